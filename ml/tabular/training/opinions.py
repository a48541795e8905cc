"""Trains, exports and validates the second opinions. They are the comparison's own NHANES models."""

import functools
import json
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from ml.inputs.people import People
from ml.model_folder import ModelFolder
from ml.refusal import Refusal
from ml.tabular import opinions
from ml.tabular.features import MODEL_INPUTS
from ml.tabular.training import graphs, nhanes, population, publishing
from ml.tabular.training.comparison import folds, nhanes_tasks
from ml.tabular.training.comparison.methods import METHODS, Setting
from ml.tabular.training.comparison.metrics import Judge, Predictions
from ml.tabular.training.comparison.task import DEFAULT, Budget, Task
from ml.tabular.training.estimators.calibrated import Calibrated
from ml.tabular.training.risk import KNOWN_PEOPLE

EXPORTED = ("autoencoder_forest", "stacking", "soft_voting", "cnn_svm", "cspso_drnn")
FEWEST_CASES = 40


def train(data: Path, out: Path, *, checkpoints: Path, seed: int, budget: Budget = DEFAULT) -> None:
    survey = nhanes_tasks.survey(data, budget, seed)
    risk, stages = nhanes_tasks.risk(survey), nhanes_tasks.stages(survey)
    if (
        min(np.bincount(task.labels, minlength=len(task.classes)).min() for task in (risk, stages))
        < FEWEST_CASES
    ):
        raise Refusal(f"Training needs {FEWEST_CASES} heart deaths, and as many people in each stage.")
    wanted = {name: (risk, name) for name in (*EXPORTED, "anfis")} | {"stages": (stages, "anfis")}
    with threadpool_limits(1):
        fitted = {
            name: _fit(Setting(task, budget, seed), method, checkpoints)
            for name, (task, method) in tqdm(wanted.items(), "Fitting")
        }
    draft = publishing.new_draft(checkpoints, opinions.NAME)
    _write_weights(draft, survey, fitted, risk, stages)

    # The figures are those of the files as served, once they are shown to match what was fitted.
    model = opinions.Opinions(ModelFolder(opinions.NAME, draft, {}))
    people = survey.cohort.people
    served = model.risks(people.take(survey.held_out & nhanes_tasks.known_outcome(survey)))
    shares = {name: np.column_stack([1 - values, values]) for name, values in served.items()}
    shares["stages"] = model.stages(people.take(survey.held_out & ~np.isnan(nhanes_tasks.stage_of(people))))
    validation = {}
    for name, (task, method) in wanted.items():
        expected = fitted[name].predict_proba(task.inputs.get(method, task.features)[task.tested])
        # Not for everyone, because a tree's thresholds round to 32 bits and a few values sit on one.
        np.testing.assert_array_less(np.quantile(np.abs(shares[name] - expected), 0.9), 1e-3, name)
        validation[name] = {"label": METHODS[method].label} | _figures(task, shares[name])
    held_out = people.take(survey.held_out)
    with_labs, without_labs = model.risks(held_out), model.risks(population.without_labs(held_out))
    for name, values in with_labs.items():
        validation[name]["change_without_labs"] = round(without_labs[name].mean() / values.mean() - 1, 4)
    publishing.publish(draft, out, _card(model, validation, int((~survey.held_out).sum()), seed))


def _fit(setting: Setting, method: str, checkpoints: Path) -> Calibrated:
    task, estimator = setting.task, METHODS[method].estimator(setting)
    given = (estimator, task, task.inputs.get(method, task.features), task.folds[0][0])
    return folds.remembered(checkpoints, f"{task.name}-{method}", given, functools.partial(folds.fit, *given))


def _write_weights(
    folder: Path, survey: nhanes_tasks.Survey, fitted: dict[str, Calibrated], risk: Task, stages: Task
) -> None:
    rules = {name: fitted[name].estimator_.rules_ for name in ("anfis", "stages")}
    np.savez_compressed(folder / opinions.RULES, **{name: own.consequents for name, own in rules.items()})
    parameters = {
        "filler": list(vars(survey.filler).values()),
        "graphs": {
            name: graphs.write(folder, name, fitted[name].estimator_, len(risk.columns)) for name in EXPORTED
        },
        "peaks": {name: own.peaks for name, own in rules.items()},
        "calibrations": {name: list(vars(own.calibration_).values()) for name, own in fitted.items()},
        "stage_shares": folds.shares(stages, stages.folds[0][0]),
    }
    (folder / opinions.PARAMETERS).write_text(json.dumps(parameters, default=np.ndarray.tolist))


def _figures(task: Task, shares: np.ndarray) -> dict[str, Any]:
    judge = Judge(task)
    figures = judge.figures(Predictions(shares, folds.call(shares, task, task.folds[0][0]), 0, 0))
    last, weights = judge.labels == len(task.classes) - 1, judge.weights[0]
    return {name: figures[name] for name in ("tested", "auc", "brier", "recall", "confusion")} | {
        "observed_over_expected": round(float(weights @ last / (weights @ shares[:, -1])), 4)
    }


def _card(model: opinions.Opinions, validation: dict[str, Any], people: int, seed: int) -> dict[str, Any]:
    return {
        "title": "Second opinions on heart death within ten years, and ANFIS's three stages",
        "intended_use": "For clinicians, beside the heart_death model and for the same people. These are "
        "calibrated, but not constrained: a worse answer can lower one. A stage is the group that seven "
        "answers resemble, from self-reported diagnoses, and never the person's own stage of disease.",
        "inputs": list(MODEL_INPUTS),
        "training_data": {
            "source": nhanes.SOURCE,
            "sampled_from_people": people,
            "seed": seed,
        },
        "terms": nhanes.TERMS,
        "validation": validation,
        "known_answer": {
            "input": KNOWN_PEOPLE,
            "output": model.self_check(People.from_answers(*KNOWN_PEOPLE)).tolist(),
        },
    }
