import io
import json
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from ml.tabular.training.comparison import folds, other_tasks
from ml.tabular.training.comparison.methods import METHODS, Setting
from ml.tabular.training.comparison.metrics import Judge, Predictions
from ml.tabular.training.comparison.run import Run
from ml.tabular.training.comparison.task import QUICK, Task, stratified


def invented(rows=200, classes=2, seed=0, **fields):
    random = np.random.default_rng(seed)
    features, labels = random.normal(size=(rows, 5)), random.permutation(rows) % classes
    features[:, 0] += 1.5 * labels
    names = tuple("abc"[:classes])
    return Task(
        "t", "", "", "", features, tuple("vwxyz"), labels, names, stratified(labels, 2, 0), (), **fields
    )


@settings(max_examples=15)
@given(st.integers(2, 3), st.integers(0, 1000))
def test_every_figure_agrees_with_scikit_learn(classes, seed):
    random = np.random.default_rng(seed)
    task = invented(60, classes, seed, weights=random.uniform(1, 3, 60))
    counts = random.integers(1, 4, (60, classes))  # so there are many ties
    shares, called = counts / counts.sum(axis=1, keepdims=True), counts.argmax(axis=1)
    figures = Judge(task).figures(Predictions(shares, called, 0, 0))
    truth, weighted = task.labels[task.tested], {"sample_weight": task.weights[task.tested]}
    scored = [1] if classes == 2 else range(classes)

    def mean_of(metric, given):
        return np.mean([metric(truth == one, given(one), **weighted) for one in scored])

    expected = {
        "accuracy": metrics.accuracy_score(truth, called, **weighted),
        "mcc": metrics.matthews_corrcoef(truth, called, **weighted),
        "precision": mean_of(metrics.precision_score, called.__eq__),
        "recall": mean_of(metrics.recall_score, called.__eq__),
        "f1": mean_of(metrics.f1_score, called.__eq__),
        "specificity": mean_of(lambda a, b, **rest: metrics.recall_score(~a, ~b, **rest), called.__eq__),
        "auc": mean_of(metrics.roc_auc_score, lambda one: shares[:, one]),
        "brier": mean_of(metrics.brier_score_loss, lambda one: shares[:, one]),
    }
    assert {name: figures[name][0] for name in expected} == pytest.approx(expected, abs=1e-4)
    assert figures["auc"][1] < figures["auc"][0] < figures["auc"][2]


@pytest.mark.parametrize("name", ["logistic", "hdpm", "cspso_drnn", "pca_voting"])
def test_nothing_is_fitted_on_the_test_rows(name):
    task = invented()
    task.features[::7, 1] = np.nan
    task = replace(task, folds=task.folds[:1])
    others = task.tested[1:]
    altered = replace(task, features=task.features.copy(), labels=task.labels.copy())
    altered.features[others] *= 50
    altered.labels[task.tested] ^= 1
    before, after = (
        folds.cross_predict(METHODS[name].estimator(Setting(each, QUICK, 0)), each, each.features)
        for each in (task, altered)
    )
    assert after.probabilities[0] == pytest.approx(before.probabilities[0], abs=1e-6)


def test_shuffled_labels_give_chance_where_the_true_ones_are_learnt(tmp_path):
    """A forest remembers its rows, so the control would also show any that were both learnt and tested."""
    task = replace(invented(1000), methods=("logistic", "forest"))
    for method in Run(QUICK, 0, tmp_path).compare(task)["tasks"]["t"]["methods"].values():
        assert method["auc"][0] > 0.8, method["label"]
        assert method["shuffled"]["auc"][0] == pytest.approx(0.5, abs=0.07), method["label"]


def test_smote_before_the_split_makes_noise_look_like_skill(tmp_path):
    random = np.random.default_rng(0)
    labels = (random.random(1500) < 0.3).astype(int)
    noise = replace(
        invented(1500, balance=True),
        features=random.integers(0, 2, (1500, 5)) + [0, 0, 0, 0, 1000] * random.normal(size=(1500, 5)),
        labels=labels,
    )
    run, results = Run(QUICK, 0, tmp_path), {}
    for task in (noise, other_tasks.with_smote_first(noise, 0)):
        results |= run.compare(replace(task, methods=("forest",)))["tasks"]
    honest, leaky = (each["methods"]["forest"]["auc"] for each in results.values())
    assert honest[1] < 0.5 < honest[2]
    assert leaky[1] > 0.55


def evaluate(folder, data, *options):
    printed = io.StringIO()
    paths = {"data": data, "out": folder / "results.json", "checkpoints": folder / "checkpoints"}
    call_command("evaluate", "--quick", *options, **paths, stdout=printed, stderr=io.StringIO())
    return json.loads(paths["out"].read_text()), printed.getvalue()


def test_the_command_compares_on_a_users_file_and_resumes(tmp_path, monkeypatch):
    task = invented(240)
    lines = [
        f"{a:.2f},{50 + 9 * b:.0f},{'MF'[int(c > 0)]},{['no', 'yes'][y]}"
        for (a, b, c, *_), y in zip(task.features, task.labels, strict=True)
    ]
    (tmp_path / "own.csv").write_text("\n".join(["marker,age,sex,ill", *lines]))
    results, printed = evaluate(tmp_path, tmp_path / "own.csv", "--label", "ill")
    methods = results["tasks"]["own"]["methods"]
    assert methods.pop("age")["auc"][0] < 0.6
    assert len(methods) == 16
    for method in methods.values():
        assert method["auc"][0] > 0.7, method["label"]
        assert abs(method["shuffled"]["auc"][0] - 0.5) < 0.15, method["label"]
        assert set(method["groups"]) == {"sex f", "sex m"}
        assert f"| {method['label']}" in printed
    assert results["tasks"]["own"]["data"]["columns"][0]["with_outcome"] > 0.5

    monkeypatch.setattr(folds, "cross_predict", None)  # so anything computed again would fail
    assert (
        evaluate(tmp_path, tmp_path / "own.csv", "--label", "ill")[0]["tasks"]["own"]["methods"]["mlp"]
        == methods["mlp"]
    )


@pytest.mark.parametrize(
    ("data", "options", "why"),
    [
        ("", ["--tasks", "cardio"], "There is no .*cardio_train.csv"),
        ("", ["--tasks", "nonsense"], "Choose from: nhanes_risk"),
        ("absent.csv", ["--label", "ill"], "absent.csv: No such file"),
        ("absent.csv", [], "together with --label"),
    ],
)
def test_a_wrong_path_or_task_is_named(tmp_path, data, options, why):
    with pytest.raises(CommandError, match=why):
        evaluate(tmp_path, tmp_path / data, *options)


def test_the_public_data_gives_the_expected_baselines(shared, tmp_path, monkeypatch):
    compare = Run.compare
    monkeypatch.setattr(Run, "compare", lambda run, task: compare(run, replace(task, methods=("logistic",))))
    ranges = {
        "uci_by_hospital": (0.78, 0.81),
        "cleveland": (0.87, 0.92),
        "cardio": (0.77, 0.83),
        "framingham": (0.69, 0.76),
        "synthetic": (0.44, 0.56),
    }
    results, _ = evaluate(tmp_path, shared / "data", "--tasks", *ranges, "selectors")
    for name, (low, high) in ranges.items():
        assert low < results["tasks"][name]["methods"]["logistic"]["auc"][0] < high, name
    assert results["grid"]["tested"] == 297
    for selector in results["grid"]["selectors"].values():
        assert all(0.75 < figures["accuracy"][0] < 0.87 for figures in selector["classifiers"].values())
