"""Second opinions on a health form: other hybrids' estimates of heart death, and ANFIS's stage."""

import functools
import itertools
import json
from collections.abc import Callable, Iterable

import numpy as np
from pydantic import ConfigDict, Field

from ml.inputs.people import People
from ml.model_folder import ModelFolder, open_model
from ml.stored import Stored
from ml.tabular import fuzzy
from ml.tabular.calibration import Calibration
from ml.tabular.chain import Chain
from ml.tabular.features import Feature, Filler, measure
from ml.tabular.figure import Figure

NAME = "second_opinions"
PARAMETERS = "parameters.json"
RULES = "rules.npz"
RULES_SHOWN = 3
# Estimates disagree widely when the highest is both this many times the lowest, and this far above it.
WIDE_RATIO, WIDE_GAP = 4, 0.05


class Premise(Stored):
    """One input's part in a rule: which of its membership functions, and where that one peaks."""

    input: str
    level: int
    levels: int
    peak: float


class FiredRule(Stored):
    model_config = ConfigDict(serialize_by_alias=True, validate_by_name=True)

    strength: float
    premises: list[Premise] = Field(validation_alias="if", serialization_alias="if")
    then: int  # a place in fuzzy.STAGES


class Stage(Stored):
    resembles: int  # a place in fuzzy.STAGES
    shares: list[float]  # of people with such answers, in each stage
    usual_shares: list[float]  # of everyone surveyed
    rules: list[FiredRule]


class Validation(Stored):
    """How one model did on people whom it never saw."""

    label: str
    tested: int
    auc: Figure
    brier: Figure
    recall: Figure
    confusion: list[list[int]]
    observed_over_expected: float
    change_without_labs: float | None = Field(default=None, exclude_if=lambda change: change is None)


class SecondOpinion(Stored):
    heart_death: dict[str, float]  # by model
    stage: Stage
    validation: dict[str, Validation]  # by model, as on the card at the time

    @property
    def stage_validation(self) -> Validation:
        return self.validation["stages"]


class Opinions:
    def __init__(self, folder: ModelFolder) -> None:
        self.folder = folder
        parameters = json.loads((folder.path / PARAMETERS).read_bytes())
        self._filler = Filler(*map(np.array, parameters["filler"]))
        self._stage_shares = np.array(parameters["stage_shares"])
        self._calibrations = {
            name: Calibration(*map(np.array, arrays)) for name, arrays in parameters["calibrations"].items()
        }
        with np.load(folder.path / RULES) as consequents:
            risk_rules, self._stage_rules = (
                fuzzy.Rules(list(map(np.array, parameters["peaks"][name])), consequents[name])
                for name in ("anfis", "stages")
            )
        self._models: dict[str, Callable[[np.ndarray], np.ndarray]] = {
            name: Chain(folder, files) for name, files in parameters["graphs"].items()
        }
        self._models["anfis"] = lambda filled: fuzzy.as_shares(risk_rules.outputs(filled[:, fuzzy.COLUMNS]))

    def on(self, person: People) -> SecondOpinion:
        return SecondOpinion(
            heart_death={name: risk[0] for name, risk in self.risks(person).items()},
            stage=self.explain_stage(person),
            validation=self.folder.card["validation"],
        )

    def risks(self, people: People) -> dict[str, np.ndarray]:
        filled = self._filler.fill(measure(people))
        return {
            name: self._calibrations[name].apply(model(filled))[:, 1] for name, model in self._models.items()
        }

    def stages(self, people: People) -> np.ndarray:
        """Of people with the same seven answers, the share in each stage."""
        return self._as_stages(self._stage_rules.outputs(fuzzy.stage_inputs(self._filler, measure(people))))

    def explain_stage(self, person: People) -> Stage:
        """The stage of which these answers are most typical, and the rules that fired most strongly.

        Rules that differ only in an unknown answer are told as one, without it.
        """
        measured, rules = measure(person), self._stage_rules
        row, known = fuzzy.stage_inputs(self._filler, measured), ~np.isnan(measured[0, fuzzy.COLUMNS])
        strengths = fuzzy.firing(row, rules.peaks).reshape(tuple(fuzzy.INPUTS.values()))
        said = strengths[..., None] * (fuzzy.with_constant(row)[0] @ rules.consequents).reshape(
            *strengths.shape, -1
        )
        strengths, said = (each.sum(axis=tuple(np.flatnonzero(~known))) for each in (strengths, said))
        strongest = [
            at for at in np.argsort(-strengths, axis=None)[:RULES_SHOWN] if strengths.flat[at] >= 0.01
        ]
        said = said.reshape(strengths.size, -1)
        shares = self._as_stages(
            np.vstack([said.sum(axis=0), said[strongest] / strengths.flat[strongest][:, None]])
        )
        resembles, *concluded = (shares / self._stage_shares).argmax(axis=1).tolist()
        known_inputs = list(itertools.compress(zip(fuzzy.INPUTS, rules.peaks, strict=True), known))
        fired = [
            FiredRule(
                strength=strengths.flat[at],
                premises=_premises(known_inputs, np.unravel_index(at, strengths.shape)),
                then=stage,
            )
            for at, stage in zip(strongest, concluded, strict=True)
        ]
        return Stage(
            resembles=resembles,
            shares=shares[0].tolist(),
            usual_shares=self._stage_shares.tolist(),
            rules=fired,
        )

    def self_check(self, people: People) -> np.ndarray:
        return np.column_stack([*self.risks(people).values(), self.stages(people)])

    def _as_stages(self, outputs: np.ndarray) -> np.ndarray:
        return self._calibrations["stages"].apply(fuzzy.as_shares(outputs))


def _premises(inputs: list[tuple[Feature, np.ndarray]], levels: Iterable[np.integer]) -> list[Premise]:
    return [
        Premise(
            input=feature.input,
            level=int(level),
            levels=len(peaks),
            peak=feature.best + float(peaks[level]) * (feature.worst - feature.best),
        )
        for (feature, peaks), level in zip(inputs, levels, strict=True)
    ]


def disagree_widely(risks: Iterable[float]) -> bool:
    lowest, *_, highest = sorted(risks)
    return highest >= WIDE_RATIO * lowest and highest - lowest >= WIDE_GAP


def checked(folder: ModelFolder) -> Opinions:
    model = Opinions(folder)
    people = People.from_answers(*folder.card["known_answer"]["input"])
    folder.check_known_answer(model.self_check(people), tolerance=1e-4)
    return model


@functools.cache
def load() -> Opinions:
    return checked(open_model(NAME))
