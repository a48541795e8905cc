"""Chooses the pattern classifier by cross-validation, and fits it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from ml.mri.patterns import INPUTS, PATTERNS
from ml.mri.quantities import Measure

FOLDS = 5
REPEATS = 3


@dataclass(frozen=True)
class Row:
    """One heart's measurements, from either the expert's masks or the network's."""

    person: str
    pattern: str
    values: dict[Measure, float]
    by_network: bool


def _folds(x: np.ndarray, y: np.ndarray, people: np.ndarray, seed: int) -> list[tuple[np.ndarray, ...]]:
    return list(StratifiedGroupKFold(FOLDS, shuffle=True, random_state=seed).split(x, y, people))


def _svm(x: np.ndarray, y: np.ndarray, people: np.ndarray, seed: int) -> Any:
    """Linear, because a kernel's support vectors would be patients' rows."""
    scaler = StandardScaler().fit(x)
    svm = LinearSVC(C=0.2, random_state=seed)
    calibrated = CalibratedClassifierCV(
        svm, method="temperature", cv=_folds(x, y, people, seed), ensemble=False
    )
    (fitted,) = calibrated.fit(scaler.transform(x), y).calibrated_classifiers_
    # A softmax of scaled margins has the form of a logistic regression, which skl2onnx can export.
    softmax, sharpness = LogisticRegression(), fitted.calibrators[0].beta_
    softmax.coef_, softmax.intercept_ = (
        sharpness * fitted.estimator.coef_,
        sharpness * fitted.estimator.intercept_,
    )
    softmax.classes_ = fitted.estimator.classes_
    return make_pipeline(scaler, softmax)


def _forest(x: np.ndarray, y: np.ndarray, _people: np.ndarray, seed: int) -> Any:
    return RandomForestClassifier(200, random_state=seed).fit(x, y)


def _booster(x: np.ndarray, y: np.ndarray, _people: np.ndarray, seed: int) -> Any:
    return GradientBoostingClassifier(
        n_estimators=60, max_depth=2, max_features="sqrt", random_state=seed
    ).fit(x, y)


CANDIDATES: dict[str, Callable[..., Any]] = {
    "linear SVM": _svm,
    "random forest": _forest,
    "booster": _booster,
}


def fit_classifiers(rows: list[Row], folder: Path, *, seed: int) -> dict[str, Any]:
    """Writes the candidate with the lowest Brier score for each set of inputs, and returns the comparison."""
    y = np.array([PATTERNS.index(row.pattern) for row in rows])
    people, scored = np.array([row.person for row in rows]), np.array([row.by_network for row in rows])
    comparison = {}
    for kind, keys in INPUTS.items():
        x = np.array([[row.values[key] for key in keys] for row in rows])
        figures = {name: _cross_validate(fit, x, y, people, scored, seed) for name, fit in CANDIDATES.items()}
        chosen = min(figures, key=lambda name: figures[name]["brier_score"])
        model = to_onnx(
            CANDIDATES[chosen](x, y, people, seed),
            name=kind,
            initial_types=[("measurements", FloatTensorType([None, len(keys)]))],
            options={"zipmap": False},
        )
        onnx.save(model, folder / f"{kind}.onnx")
        comparison[kind] = {"chosen": chosen} | figures
    return comparison


def _cross_validate(
    fit: Callable[..., Any], x: np.ndarray, y: np.ndarray, people: np.ndarray, scored: np.ndarray, seed: int
) -> dict[str, float]:
    scores = np.zeros((REPEATS, len(y), len(PATTERNS)))
    for repeat in range(REPEATS):
        for learn, test in _folds(x, y, people, seed + repeat):
            scores[repeat, test] = fit(x[learn], y[learn], people[learn], seed).predict_proba(x[test])
    predicted, truth = np.concatenate(scores[:, scored]), np.tile(y[scored], REPEATS)
    return {
        "accuracy": round(float(np.mean(predicted.argmax(axis=1) == truth)), 3),
        "brier_score": round(float(brier_score_loss(truth, predicted)), 3),
    }


def medians(rows: list[Row]) -> dict[str, dict[str, float]]:
    keys = sorted({key for inputs in INPUTS.values() for key in inputs})
    return {
        pattern: {
            key: round(float(np.median([row.values[key] for row in rows if row.pattern == pattern])), 2)
            for key in keys
        }
        for pattern in PATTERNS
    }
