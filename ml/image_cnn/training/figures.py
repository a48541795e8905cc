"""Validation figures. Each is a value and then the ends of its 95% interval."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix

from ml.image_cnn.network import Run, activation_maps, scores_of
from ml.image_cnn.training.cohort import Case

RESAMPLES = 2000
DECIMALS = 6  # pages round again, and 17 of 19 stored as 0.895 would become 90%

Figure = list[float]


def scored(run: Run, cases: list[Case]) -> np.ndarray:
    return np.array([scores_of(activation_maps(run, case.pictures)) for case in cases])


def summary(scores: np.ndarray, cases: list[Case], *, first_is_normal: bool) -> dict[str, Any]:
    truth, people = np.array([case.label for case in cases]), np.array([case.person for case in cases])
    called = scores.argmax(axis=1)
    figures = {
        "accuracy": share(called == truth, people),
        "brier": mean(brier(scores, cases), people),
        "confusion": confusion_matrix(truth, called, labels=range(scores.shape[1])).tolist(),
    }
    affected = truth > 0
    if first_is_normal and 0 < affected.sum() < len(cases):
        right = (called > 0) == affected
        figures["affected"] = {
            "accuracy": share(right, people),
            "sensitivity": share(right[affected], people[affected]),
            "specificity": share(right[~affected], people[~affected]),
        }
    return figures


def brier(scores: np.ndarray, cases: list[Case]) -> np.ndarray:
    """Each case's squared error over all classes, from 0 to 2."""
    return np.square(scores - np.eye(scores.shape[1])[[case.label for case in cases]]).sum(axis=1)


def share(right: np.ndarray, people: np.ndarray) -> Figure:
    """Wilson's interval where each person counts once, since a bootstrap of all-correct answers has no width."""
    if len(set(people)) < len(people):
        return mean(right, people)
    interval = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    return np.round([right.mean(), *interval], DECIMALS).tolist()


def mean(values: np.ndarray, people: np.ndarray) -> Figure:
    return by_person(lambda rows: values[rows].mean(), people)


def by_person(statistic: Callable[[np.ndarray], float], people: np.ndarray) -> Figure:
    """A bootstrap that draws people whole. `statistic` takes row numbers, and may give NaN."""
    groups = [np.flatnonzero(people == person) for person in np.unique(people)]
    draws = np.random.default_rng(0).integers(len(groups), size=(RESAMPLES, len(groups)))
    values = [statistic(np.concatenate([groups[index] for index in draw])) for draw in draws]
    return np.round(
        [statistic(np.arange(len(people))), *np.nanpercentile(values, [2.5, 97.5])], DECIMALS
    ).tolist()
