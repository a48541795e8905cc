"""The results as Markdown, for the terminal and the docs."""

from collections.abc import Iterable, Sequence
from typing import Any

from ml.tabular.training.comparison.task import REFERENCE

START, END = "<!-- results start -->", "<!-- results end -->"


def markdown(results: dict[str, Any]) -> str:
    tasks, parts = results["tasks"], []
    if results["claims"]:
        parts.append(_claims(results))
    if "challenge" in results:
        parts.append(_challenge(results["challenge"]))
    parts += map(_task, tasks.values())
    if "grid" in results:
        parts.append(_grid(results["grid"]))
    return "\n\n".join(parts)


def with_results(page: str, results: dict[str, Any]) -> str:
    before, after = page.partition(START)[0], page.partition(END)[2]
    return f"{before}{START}\n\n{_headline(results['tasks'])}\n\n{END}{after}"


def _headline(tasks: dict[str, Any]) -> str:
    rows = []
    for name, task in tasks.items():
        best = _ranked(task)[0]
        aucs = (f"{method['auc'][0]:.3f}" for method in (best, task["methods"][REFERENCE]))
        rows.append((f"`{name}`", best["label"], *aucs))
    return _table(("Task", "Best method", "Its AUC", "Logistic regression's"), rows)


def _ranked(task: dict[str, Any]) -> list[dict[str, Any]]:
    """One that could score only some of the people is not comparable, and comes last."""
    return sorted(task["methods"].values(), key=lambda own: (own["tested"] < task["tested"], -own["auc"][0]))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def _interval(figure: list[float], form: str = ".3f") -> str:
    return "{:{form}} ({:{form}} to {:{form}})".format(*figure, form=form)


def _heading(task: dict[str, Any]) -> str:
    return f"### {task['title']}\n\n{task['about']} {task['split']} {task['people']:,} rows, {task['tested']:,} tested."


def _task(task: dict[str, Any]) -> str:
    shares = ("accuracy", "precision", "recall", "f1", "specificity", "mcc")
    header = (
        "Method",
        "AUC (95%)",
        *map(str.capitalize, shares[:-1]),
        "MCC",
        "Brier",
        "Shuffled AUC",
        "CPU s",
    )
    rows = [
        (
            method["label"]
            + f" (on only {method['tested']:,}, so not ranked)" * (method["tested"] < task["tested"])
            + (" ↑" * (method["lead"][1] > 0) + " ↓" * (method["lead"][2] < 0)),
            _interval(method["auc"]),
            *(f"{method[name][0]:.3f}" for name in (*shares, "brier")),
            f"{method['shuffled']['auc'][0]:.2f}",
            f"{method['seconds']:.1f}",
        )
        for method in _ranked(task)
    ]
    return f"{_heading(task)}\n\n{_table(header, rows)}"


def _grid(grid: dict[str, Any]) -> str:
    selectors = grid["selectors"]
    rows = [
        (name, *(f"{own['classifiers'][name]['accuracy'][0]:.3f}" for own in selectors.values()))
        for name in next(iter(selectors.values()))["classifiers"]
    ]
    return f"{_heading(grid)}\n\n{_table(('Accuracy', *selectors), rows)}"


def _claims(results: dict[str, Any]) -> str:
    rows = []
    for claim in results["claims"]:
        ours = results["tasks"][claim["task"]]["methods"][claim["method"]]
        rows.append(
            (
                ours["label"],
                f"{claim['accuracy']:.1%}",
                claim["note"],
                _interval(ours["accuracy"], ".1%"),
                claim["task"],
            )
        )
    return "### Beside the papers\n\n" + _table(("Method", "Reported accuracy", "Note", "Ours", "On"), rows)


def _challenge(challenge: dict[str, Any]) -> str:
    rows = [
        (name, _interval(own["lead"], "+.4f"), f"{own['observed_over_expected'][0]:.2f}")
        for name, own in list(challenge["methods"].items())[1:]  # the first is the model itself
    ]
    return (
        f"### Rivals to the heart-death model\n\n{challenge['folds']}-fold cross-validation against a "
        f"smaller copy of it, among the {challenge['people']:,} people that it learnt from. The figures are "
        "weighted to stand in for people followed for under ten years.\n\n"
        + _table(("Method", "Lead in AUC (95%)", "Observed / expected"), rows)
    )
