"""What the methods are compared on, and how much they may spend."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from ml.wording import gettext_noop as _

REFERENCE = "logistic"  # the method that every other is measured against
Fold = tuple[np.ndarray, np.ndarray]  # rows to learn from, and rows to test on


@dataclass(frozen=True)
class Budget:
    name: str
    people: int | None  # a random sample of each task, or everyone
    folds: int
    slow_rows: int  # what the networks, forests and searches learn from
    evaluations: int  # of a network, in each search
    genetic_evaluations: int
    leave_one_out: bool


DEFAULT = Budget("default", None, 5, 5000, 40, 80, leave_one_out=True)
QUICK = Budget("quick", 2500, 2, 600, 5, 10, leave_one_out=False)


@dataclass(frozen=True)
class Task:
    name: str
    title: str
    about: str
    split: str
    features: np.ndarray  # NaN is unknown
    columns: tuple[str, ...]
    labels: np.ndarray  # positions in `classes`
    classes: tuple[str, ...]
    folds: list[Fold]
    methods: tuple[str, ...]
    categories: tuple[int, ...] = ()  # the columns that hold codes
    groups: dict[str, np.ndarray] = field(default_factory=dict)
    inputs: dict[str, np.ndarray] = field(default_factory=dict)  # for methods that do not read `features`
    weights: np.ndarray | None = None
    explored: tuple[tuple[str, ...], np.ndarray] | None = None  # columns as recorded, if `features` is not
    visits: int = 1
    balance: bool = False  # with SMOTE, inside each training fold
    leaks: bool = False  # a demonstration: SMOTE comes before the split
    auc_by_fold: bool = False

    @property
    def tested(self) -> np.ndarray:
        return np.concatenate([test for _, test in self.folds])

    def shuffled(self, seed: int) -> "Task":
        """The control. Where there are several folds, it learns once, from half, and is tested on the rest."""
        order = np.random.default_rng(seed).permutation(len(self.labels))
        labels, weights = self.labels[order], None if self.weights is None else self.weights[order]
        folds = self.folds if len(self.folds) == 1 else stratified(labels, 2, seed)[:1]
        return replace(self, labels=labels, weights=weights, folds=folds, auc_by_fold=False)


def stratified(labels: np.ndarray, count: int, seed: int, person: Any = None) -> list[Fold]:
    splitter = StratifiedGroupKFold if person is not None else StratifiedKFold
    return list(splitter(count, shuffle=True, random_state=seed).split(labels, labels, person))


def sample(count: int, budget: Budget, seed: int) -> np.ndarray:
    return np.sort(np.random.default_rng(seed).permutation(count)[: budget.people])


def by_sex_and_age(male: np.ndarray, age: np.ndarray) -> dict[str, np.ndarray]:
    return {
        _("Women"): male == 0,
        _("Men"): male == 1,
        _("Under 45"): age < 45,
        _("45 to 59"): (age >= 45) & (age < 60),
        _("60 and over"): age >= 60,
    }
