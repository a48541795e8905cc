"""The served model of coronary disease in people who were referred with suspected disease."""

import functools
import json
from dataclasses import dataclass

import numpy as np

from ml.inputs.fields import Quantity
from ml.model_folder import ModelFolder, open_model
from ml.tabular.calibration import log_ratios
from ml.tabular.chain import Chain
from ml.tabular.features import Filler
from ml.tabular.risk_model import probability
from ml.tabular.workup.features import features_of, measure
from ml.tabular.workup.inputs import COLUMNS, INPUTS, as_rows
from ml.wording import Message, gettext_noop, message

NAME = "coronary"
PARAMETERS = "parameters.json"
_FEATURES_OF_EACH = np.array([features_of(name) for name in INPUTS])


@dataclass(frozen=True)
class Severity:
    """Proportional odds among the diseased, on the log-odds of having disease at all."""

    slope: float
    intercepts: list[float]  # for grade 2 or more, 3 or more, and 4

    def shares(self, log_odds: np.ndarray) -> np.ndarray:
        """If there is disease, the chance of each grade from 1 to 4."""
        at_least = probability(self.slope * log_odds[:, None] + self.intercepts)
        return -np.diff(at_least, prepend=1, append=0)

    def likely(self, log_odds: np.ndarray) -> np.ndarray:
        """The median grade."""
        return 1 + (self.shares(log_odds).cumsum(axis=1) < 0.5).sum(axis=1)


@dataclass(frozen=True)
class Limits:
    """Beyond what any referred person had, the model has nothing to say."""

    seen_ranges: dict[str, list[float]]

    def exceeded(self, rows: np.ndarray) -> dict[str, tuple[np.ndarray, Message]]:
        """By input: who is outside its range, and the reason to give."""
        text = gettext_noop("%(label)s is outside the range that the model has seen: %(range)s.")
        found = {}
        for name, (low, high) in self.seen_ranges.items():
            declared, values = INPUTS[name], rows[:, COLUMNS[name]]
            assert isinstance(declared, Quantity)
            span = gettext_noop("%(low)s to %(high)s %(unit)s")
            seen = message(span, low=f"{low:g}", high=f"{high:g}", unit=declared.units[0].label)
            why = message(text, label=declared.label, range=seen)
            found[name] = ((values < low) | (values > high), why)
        return found


class CoronaryModel:
    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        parameters = json.loads((folder.path / PARAMETERS).read_bytes())
        self.severity = Severity(**parameters["severity"])
        self._limits = Limits(parameters["seen_ranges"])
        self._filler = Filler(*map(np.array, parameters["filler"]))
        self._weights, self._intercept = np.array(parameters["weights"]), parameters["intercept"]
        self._typical = np.array(parameters["typical"], np.float32)
        self._boosters = [Chain(folder, files) for files in parameters["boosters"]]

    def log_odds(self, rows: np.ndarray) -> np.ndarray:
        return self._from_filled(self._filler.fill(measure(rows)))

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return probability(self.log_odds(rows))

    def odds_ratios(self, row: np.ndarray) -> dict[str, float]:
        """For each input that is known, how it moves the odds from those with the average referral's value."""
        filled = self._filler.fill(measure(row[None]))
        own, *averaged = self._from_filled(
            np.vstack([filled, np.where(_FEATURES_OF_EACH, self._typical, filled)])
        )
        return {
            name: float(np.exp(own - averaged[at])) for name, at in COLUMNS.items() if not np.isnan(row[at])
        }

    def exclusions(self, rows: np.ndarray) -> list[tuple[np.ndarray, Message]]:
        return list(self._limits.exceeded(rows).values())

    def _from_filled(self, filled: np.ndarray) -> np.ndarray:
        boosted = np.mean([log_ratios(booster(filled))[:, 0] for booster in self._boosters], axis=0)
        return filled @ self._weights + self._intercept + boosted


def checked(folder: ModelFolder) -> CoronaryModel:
    model = CoronaryModel(folder)
    folder.check_known_answer(model.predict(as_rows(*folder.card["known_answer"]["input"])), tolerance=1e-5)
    return model


@functools.cache
def load() -> CoronaryModel:
    return checked(open_model(NAME))


@functools.cache
def limits() -> Limits:
    """For a web process, which loads no model."""
    return Limits(json.loads((open_model(NAME).path / PARAMETERS).read_bytes())["seen_ranges"])
