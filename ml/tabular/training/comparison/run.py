"""The whole comparison, from data folders to the results."""

import functools
import warnings
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ml.tabular.training import nhanes, uci
from ml.tabular.training.comparison import (
    challenge,
    explore,
    folds,
    grid,
    nhanes_tasks,
    other_tasks,
    uci_tasks,
)
from ml.tabular.training.comparison.methods import METHODS, Setting
from ml.tabular.training.comparison.metrics import Judge, Predictions, auc, weightings, with_interval
from ml.tabular.training.comparison.papers import CLAIMS
from ml.tabular.training.comparison.task import REFERENCE, Budget, Task, sample, stratified


@dataclass(frozen=True)
class Run:
    budget: Budget
    seed: int
    checkpoints: Path

    def results(self, parts: Sequence[Callable[[], dict[str, Any]]]) -> dict[str, Any]:
        found: dict[str, Any] = {"budget": asdict(self.budget), "seed": self.seed, "tasks": {}}
        # One thread, so that times are comparable and a seed gives the same result anywhere.
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # iterations are capped on purpose
            for part in parts:
                new = part()
                found |= new | {"tasks": found["tasks"] | new.get("tasks", {})}
        ran = {(name, method) for name, task in found["tasks"].items() for method in task["methods"]}
        return found | {"claims": [claim._asdict() for claim in CLAIMS if (claim.task, claim.method) in ran]}

    def parts(self, data: Path) -> dict[str, Callable[[], dict[str, Any]]]:
        budget, seed = self.budget, self.seed
        survey = functools.cache(lambda: nhanes_tasks.survey(data, budget, seed))
        synthetic = functools.cache(lambda: other_tasks.synthetic(data, budget, seed))
        return {
            "nhanes_risk": lambda: self.compare(nhanes_tasks.risk_beside_served(survey(), seed)),
            "challenge": lambda: self._challenge(nhanes.load(data).split(seed)[0]),
            "uci_by_hospital": lambda: self.compare(uci_tasks.by_hospital(uci.load(data))),
            "cleveland": lambda: self.compare(uci_tasks.cleveland(uci.load(data), budget, seed)),
            "uci_pooled": lambda: self.compare(uci_tasks.pooled(uci.load(data), budget, seed)),
            "selectors": lambda: self._cross(grid.task(uci.load(data), budget, seed)),
            "nhanes_stages": lambda: self.compare(nhanes_tasks.stages(survey())),
            "cardio": lambda: self.compare(other_tasks.cardio(data, budget, seed)),
            "framingham": lambda: self.compare(other_tasks.framingham(data, budget, seed)),
            "synthetic": lambda: self.compare(synthetic()),
            "synthetic_leak": lambda: self.compare(
                other_tasks.with_smote_first(synthetic(), seed),
                other_tasks.with_smote_first(synthetic().shuffled(seed), seed),
            ),
        }

    def compare(self, task: Task, control: Task | None = None) -> dict[str, Any]:
        control = control or task.shuffled(self.seed)
        judge, control_judge, methods = Judge(task), Judge(control), {}
        reference = self._predict(task, REFERENCE)
        for name in (progress := tqdm(task.methods, task.name, unit="method")):
            progress.set_postfix_str(name)
            predictions, shuffled = self._predict(task, name), self._predict(control, name)
            methods[name] = {
                "label": METHODS[name].label,
                "role": METHODS[name].role,
                **judge.figures(predictions),
                **judge.curves(predictions),
                "lead": judge.lead(predictions, reference),
                "groups": judge.groups(predictions),
                "shuffled": _control(control_judge, shuffled),
            }
        described = _heading(task) | {"methods": methods, "data": explore.describe(task)}
        return {"tasks": {task.name: described}}

    def _predict(self, task: Task, name: str) -> Predictions:
        estimator = METHODS[name].estimator(Setting(task, self.budget, self.seed))
        inputs = task.inputs.get(name, task.features)
        return folds.remembered(
            self.checkpoints,
            f"{task.name}-{name}",
            (estimator, inputs, task.labels, task.weights, task.folds),
            lambda: folds.cross_predict(estimator, task, inputs),
        )

    def _cross(self, task: Task) -> dict[str, Any]:
        def predict(selector: str, on: Task) -> Any:
            depends_on = (grid.classifiers(self.seed), on.features, on.labels, on.folds)
            compute = functools.partial(grid.cross_predict, selector, on, self.seed)
            return folds.remembered(self.checkpoints, f"{task.name}-{selector}", depends_on, compute)

        control = task.shuffled(self.seed)
        judge, control_judge, selectors = Judge(task), Judge(control), {}
        for selector in tqdm(grid.SELECTORS, task.name, unit="selector"):
            (predictions, kept), (shuffled, _) = predict(selector, task), predict(selector, control)
            selectors[selector] = {
                "kept": dict(zip(task.columns, kept.round(3).tolist(), strict=True)),
                "classifiers": {
                    name: judge.figures(own) | {"shuffled": _control(control_judge, shuffled[name])}
                    for name, own in predictions.items()
                },
            }
        return {"grid": _heading(task) | {"selectors": selectors}}

    def _challenge(self, cohort: nhanes.Cohort) -> dict[str, Any]:
        cohort = cohort.take(sample(len(cohort), self.budget, self.seed))
        splits = stratified(cohort.outcome, min(3, self.budget.folds), self.seed)
        by_fold = [
            folds.remembered(
                self.checkpoints,
                "challenge",
                (cohort, fold, self.seed),
                functools.partial(challenge.predict, cohort, fold, self.seed),
            )
            for fold in tqdm(splits, "challenge", unit="fold")
        ]
        tested = cohort.take(np.concatenate([test for _, test in splits]))
        weight = tested.censoring_weights()
        known = weight > 0
        outcome, weights = tested.outcome[known], weightings(known.sum()) * weight[known]
        risks = {name: np.concatenate([fold[name] for fold in by_fold])[known] for name in by_fold[0]}
        aucs = {name: auc(outcome, risk, weights) for name, risk in risks.items()}
        rivals = {
            name: {
                "auc": with_interval(aucs[name]),
                "lead": with_interval(aucs[name] - aucs[challenge.SERVED]),
                "observed_over_expected": with_interval(weights @ outcome / (weights @ risk)),
            }
            for name, risk in risks.items()
        }
        return {"challenge": {"people": len(cohort), "folds": len(splits), "methods": rivals}}


def _heading(task: Task) -> dict[str, Any]:
    return {name: getattr(task, name) for name in ("title", "about", "split", "classes", "leaks")} | {
        "people": len(task.labels),
        "tested": len(task.tested),
        "folds": len(task.folds),
        "counts": np.bincount(task.labels).tolist(),
    }


def _control(judge: Judge, shuffled: Predictions) -> dict[str, Any]:
    figures = judge.figures(shuffled)
    return {name: figures[name] for name in ("auc", "accuracy", "seconds")}
