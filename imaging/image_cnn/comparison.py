"""The public page that compares the image-level CNNs, from the installed model's own results."""

import json
from pathlib import Path
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from imaging.image_cnn.curves import charts
from imaging.image_cnn.shares import from_counts
from imaging.mri.patterns_presenter import PATTERN_NAMES
from ml import model_folder
from ml.image_cnn import COMPARISON, NAME
from predictions.comparison.plots import confusion_cells
from predictions.comparison.views import fixed_page

SHORT_NAMES = {
    "normal": gettext_lazy("Normal"),
    "previous_infarction": gettext_lazy("MI"),
    "dilated_cardiomyopathy": gettext_lazy("DCM"),
    "hypertrophic_cardiomyopathy": gettext_lazy("HCM"),
    "abnormal_right_ventricle": gettext_lazy("RV"),
}


@login_not_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    folder = model_folder.installed()[NAME]
    title, written = _("Heart MRI: images or measurements?"), (folder / COMPARISON).stat().st_mtime_ns
    return fixed_page(request, title, "imaging/image_cnn/comparison.html", _context, folder, written)


def _context(folder: Path, written: int) -> dict[str, Any]:
    """`written` has the page drawn again once the model is trained again."""
    results, card = (json.loads((folder / file).read_bytes()) for file in (COMPARISON, model_folder.CARD))
    chosen = results["networks"][results["chosen"]]
    networks = [_with_charts(each) | {"is_served": each is chosen} for each in results["networks"].values()]
    classes = [{"name": PATTERN_NAMES[key], "short": SHORT_NAMES[key]} for key in results["classes"]]
    methods: list[dict[str, Any]] = [
        results["measurements"] | {"label": _("Measurements")},
        *networks,
        results["fusion"] | {"label": _("Measurements + %(network)s") % {"network": chosen["label"]}},
    ]
    for method in methods:
        for part in ("validation", "held_out"):
            method[part] = from_counts(method[part], results["people"][part])
    return results | {
        "chosen": chosen,
        "networks": networks,
        "classes": classes,
        "methods": [each | {"rows": _confusion(each["held_out"]["confusion"], classes)} for each in methods],
        "brightness": _with_charts(results["controls"]["brightness"]),
        "terms": card["terms"],
    }


def _with_charts(network: dict[str, Any]) -> dict[str, Any]:
    return network | {"charts": charts(network["curves"], network["epoch"])}


def _confusion(counts: list[list[int]], classes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [truth | {"cells": confusion_cells(row)} for truth, row in zip(classes, counts, strict=True)]
