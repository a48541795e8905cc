"""The results file that `manage.py evaluate` wrote, arranged for the pages."""

import functools
import json
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from ml import model_folder
from ml.tabular import risk_model
from predictions.comparison import plots
from predictions.comparison.columns import label_of

FILE = model_folder.SHIPPED.parent / "tabular" / "comparison.json"
REFERENCE = "logistic"
# Why a method scores far below what its name would lead a reader to expect.
NOTES = {
    "diamond_forrester": gettext_noop(
        "Diamond–Forrester does badly here because it is meant for people with chest pain. About half of these "
        "patients were recorded as having none. It ranks them low, yet they had disease most often."
    ),
}


@functools.cache
def load() -> dict[str, Any]:
    return dict(json.loads(FILE.read_bytes()))


def overview() -> dict[str, Any]:
    results = load()
    tasks = results["tasks"]
    leak = tasks["synthetic_leak"]["methods"]
    honest = {name: task for name, task in tasks.items() if not task["leaks"]}
    controls = [
        method["shuffled"]["auc"][0] for task in honest.values() for method in task["methods"].values()
    ]
    return results | {
        "rivals": list(results["challenge"]["methods"].items())[1:],  # the first is the model itself
        "claims": [
            claim
            | {
                "ours": tasks[claim["task"]]["methods"][claim["method"]],
                "data": tasks[claim["task"]]["title"],
            }
            for claim in results["claims"]
        ],
        "leak": [
            {"label": method["label"], "leaky": method, "honest": tasks["synthetic"]["methods"][name]}
            for name, method in leak.items()
        ],
        "summaries": [task | {"name": name, "verdict": _verdict(task)} for name, task in tasks.items()],
        "controls": {"count": len(controls), "lowest": min(controls), "highest": max(controls)},
    }


def task(name: str, chosen: str | None) -> dict[str, Any]:
    found = load()["tasks"][name]
    methods = [
        own | {"name": key, "bar": plots.interval_bar(own["auc"])} for key, own in found["methods"].items()
    ]
    ranked = _by_auc([own for own in methods if own["tested"] == found["tested"]])
    chosen = chosen or ranked[0]["name"]
    method, reference = found["methods"][chosen], found["methods"][REFERENCE]
    rival = reference if chosen != REFERENCE and method["tested"] == reference["tested"] else {}
    return {
        "name": name,
        "task": found,
        "verdict": _verdict(found),
        "methods": ranked,
        "set_apart": [
            own | {"beside": _on_the_same_people(own, ranked)}
            for own in methods
            if own["tested"] != found["tested"]
        ],
        "notes": [note for key, note in NOTES.items() if key in found["methods"]],
        "chosen": chosen,
        "method": method,
        "rival": rival,
        "is_weighted": sum(map(sum, reference["confusion"])) != reference["tested"],
        "heart_death": _heart_death(found["methods"]),
        "trained_here": chosen != risk_model.NAME,  # that one is scored as shipped
        "roc": plots.roc(method["roc"], rival.get("roc", [])),
        "calibration": plots.calibration(method["calibration"], rival.get("calibration", [])),
        "confusion": [
            {"label": label, "cells": plots.confusion_cells(row)}
            for label, row in zip(found["classes"], method["confusion"], strict=True)
        ],
        "columns": [
            column | {"label": label_of(column["name"]), "bars": plots.histogram(column["histogram"])}
            for column in found["data"]["columns"]
        ],
        "pairs": [
            (label_of(first), label_of(second), correlation)
            for first, second, correlation in found["data"]["strongest_pairs"]
        ],
    }


def _by_auc(methods: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return sorted(methods, key=lambda method: -method["auc"][0])


def _on_the_same_people(method: dict[str, Any], others: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Our model and the baselines, where a group holds just those whom `method` could score."""
    whole = (name for name, group in method["groups"].items() if group["people"] == method["tested"])
    name = next(whole, None)
    return _by_auc(
        [
            {"label": other["label"], "auc": group["auc"]}
            for other in others
            if other["role"] != "published"
            and (group := other["groups"].get(name))
            and group["people"] == method["tested"]
        ]
    )


def _heart_death(methods: dict[str, Any]) -> dict[str, float] | None:
    """Its figure in this test and in its own."""
    if risk_model.NAME not in methods:
        return None
    card = json.loads((model_folder.SHIPPED / risk_model.NAME / model_folder.CARD).read_bytes())
    return {"here": methods[risk_model.NAME]["auc"][0], "own": card["validation"]["all_adults"]["c_index"]}


def selectors() -> dict[str, Any]:
    grid = load()["grid"]
    rows = [
        {
            "name": name,
            "usual": [label_of(column) for column, share in own["kept"].items() if share > 0.5],
            **own,
        }
        for name, own in grid["selectors"].items()
    ]
    return {"task": grid, "selectors": rows}


def _verdict(task: dict[str, Any]) -> str:
    if task["leaks"]:
        return _("No real skill: shuffled labels do as well.")
    leads = [method["lead"] for method in task["methods"].values() if method["role"] == "published"]
    text = _(
        "Of %(count)s published methods, %(better)s clearly beat logistic regression and %(worse)s clearly lost to it."
    )
    return text % {
        "count": len(leads),
        "better": sum(low > 0 for _lead, low, _high in leads),
        "worse": sum(high < 0 for _lead, _low, high in leads),
    }
