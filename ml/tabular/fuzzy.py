"""The forward pass of ANFIS, a first-order Takagi–Sugeno system. Training and serving share it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ml.tabular.features import FEATURES, Feature, Filler
from ml.wording import gettext_noop as _

# The paper's seven inputs, each with its number of membership functions: 768 rules in all.
INPUTS = {
    Feature("total_cholesterol", 170, 350): 4,
    Feature("systolic_bp", 110, 210): 3,
    Feature("diabetes"): 2,
    Feature("irregular_pulse"): 2,
    Feature("smoking", 1, 2): 2,
    Feature("short_of_breath"): 2,
    Feature("age", 20, 85): 4,
}
COLUMNS = [FEATURES.index(feature) for feature in INPUTS]
STAGES = (_("Normal"), _("Early"), _("Advanced"))
SOFTNESS = 0.03
_SEEN_FOR_STAGES = np.array([feature in INPUTS or feature.input in ("age", "sex") for feature in FEATURES])


def stage_inputs(filler: Filler, measured: np.ndarray) -> np.ndarray:
    """The other answers are hidden first. They include the diagnoses, which would leak into the gaps."""
    return filler.fill(np.where(_SEEN_FOR_STAGES, measured, np.nan))[:, COLUMNS]


def firing(rows: np.ndarray, peaks: Sequence[np.ndarray]) -> np.ndarray:
    """How strongly each rule fires, shaped (row, rule).

    A triangle's feet are its neighbours' peaks, and the outer two stay at 1 beyond theirs. So every row
    fires some rule, and the strengths already sum to 1.
    """
    strengths = np.ones((len(rows), 1), np.float32)
    for column, own in zip(rows.T, peaks, strict=True):
        places = np.arange(len(own), dtype=float)
        degrees = np.maximum(1 - abs(np.interp(column, own, places)[:, None] - places), 0).astype(np.float32)
        strengths = (strengths[:, :, None] * degrees[:, None, :]).reshape(len(rows), -1)
    return strengths


def with_constant(rows: np.ndarray) -> np.ndarray:
    return np.column_stack([rows, np.ones(len(rows))]).astype(np.float32)


def as_shares(outputs: np.ndarray) -> np.ndarray:
    """Least squares can overshoot 0 and 1. This makes shares of the outputs, and keeps their order."""
    positive = np.logaddexp(0, outputs.astype(float) / SOFTNESS)
    return positive / positive.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Rules:
    peaks: list[np.ndarray]  # for each input, rising
    consequents: np.ndarray  # (rule, input and then a constant, class)

    def outputs(self, rows: np.ndarray) -> np.ndarray:
        mixed = np.tensordot(firing(rows, self.peaks), self.consequents, axes=1)
        return np.einsum("ni,nik->nk", with_constant(rows), mixed)
