"""A work-up's values and result, in words."""

import math
from typing import Any

from django.utils.translation import gettext as _

from ml.tabular.workup.inputs import INPUTS, TESTS
from predictions.check.numbers import answer_in_words, out_of_100
from predictions.models import Record

NOTABLE_ODDS_RATIO = 1.1
FULL_BAR_ODDS_RATIO = 4


def chance(probability: float) -> str:
    """In whole numbers, and never certain: 900 people cannot support more."""
    if probability > 0.95:
        return _("over 95%")
    return _("under 5%") if probability < 0.05 else f"{probability:.0%}"


def values(inputs: dict[str, Any]) -> list[tuple[str, str]]:
    return [(_(declared.label), answer_in_words(name, inputs, INPUTS)) for name, declared in INPUTS.items()]


def result(record: Record) -> dict[str, Any]:
    found, answers = record.result, record.inputs["answers"]
    ratios = sorted(found["odds_ratios"].items(), key=lambda pair: -abs(math.log(pair[1])))
    return found | {
        "chance": chance(found["probability"]),
        "affected": min(max(out_of_100(found["probability"]), 1), 99),
        "effects": [
            _effect(name, ratio, record.inputs)
            for name, ratio in ratios
            if max(ratio, 1 / ratio) >= NOTABLE_ODDS_RATIO
        ],
        "unknown": [_(INPUTS[name].label) for name in TESTS if name not in answers],
    }


def _effect(name: str, ratio: float, inputs: dict[str, Any]) -> dict[str, Any]:
    width = 50 * min(abs(math.log(ratio, FULL_BAR_ODDS_RATIO)), 1)
    text = (
        _("%(value)s: raises the odds, × %(ratio).1f")
        if ratio > 1
        else _("%(value)s: lowers the odds, × %(ratio).1f")
    )
    return {
        "label": _(INPUTS[name].label),
        "words": text % {"value": answer_in_words(name, inputs, INPUTS), "ratio": ratio},
        "raises": ratio > 1,
        "x": f"{50 if ratio > 1 else 50 - width:.1f}",
        "width": f"{width:.1f}",
    }
