"""The answers that raise and lower the estimate, as words and bars."""

import math
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.wording import local_figures
from ml.risk.explain import TOPICS, has_healthy_weight
from predictions.check import labels
from predictions.check.result import CheckInputs

SMALLEST_SHOWN = 0.03
LIGHT_BELOW_BMI = 18.5
LOW_SYSTOLIC = 90
HALF_WIDTH = 50  # of the bar's SVG, whose middle is "no effect"


@dataclass(frozen=True)
class Effect:
    """A row of templates/predictions/check/effects.html."""

    label: str
    words: str
    size: float  # from -1, the longest bar that lowers, to 1, the longest that raises

    @property
    def raises(self) -> bool:
        return self.size > 0

    @property
    def x(self) -> str:
        return f"{HALF_WIDTH * (1 + min(self.size, 0)):.1f}"

    @property
    def width(self) -> str:
        return f"{HALF_WIDTH * abs(self.size):.1f}"


@dataclass(frozen=True)
class Effects:
    changeable: list[Effect]
    fixed: list[Effect]


def effects(ratios: dict[str, float], inputs: CheckInputs, bmi: float) -> Effects:
    shown = {
        topic: ratio
        for topic, ratio in ratios.items()
        if abs(ratio - 1) >= SMALLEST_SHOWN and _fair(topic, ratio, inputs)
    }
    longest = max([math.log(2), *(abs(math.log(ratio)) for ratio in shown.values())])
    found = Effects([], [])
    for topic, ratio in sorted(shown.items(), key=lambda item: -item[1]):
        in_the_past = topic == "smoking" and inputs.smoking == "former" and ratio > 1
        label = labels.PAST_SMOKING if in_the_past else labels.TOPICS[topic]
        if topic == "weight" and bmi < LIGHT_BELOW_BMI:
            label = labels.LIGHT
        if ratio < 1:
            label = labels.WHEN_LOWER.get(topic, label)
        group = found.changeable if topic in labels.CHANGEABLE and not in_the_past else found.fixed
        group.append(Effect(str(label), _in_words(ratio), math.log(ratio) / longest))
    return found


def _fair(topic: str, ratio: float, inputs: CheckInputs) -> bool:
    """A "yes" can be milder than what the model expected of this person, but it is never a protection."""
    if ratio > 1 and topic == "weight":
        return not has_healthy_weight(inputs.person)  # the model favours the top of the healthy range
    if ratio > 1:
        # Without that history, the medicine alone would stand as the cause.
        return topic != "blood_pressure_history" or inputs.said_yes("told_high_bp")
    if topic == "blood_pressure" and "systolic_bp" in inputs.answers:
        return inputs.quantity("systolic_bp") >= LOW_SYSTOLIC
    return not any(inputs.answers.get(name) in ("yes", "current") for name in TOPICS[topic])


def _in_words(ratio: float) -> str:
    if ratio >= 1.95:
        return _("Raises it to %(times)s times as much") % {"times": local_figures(f"{ratio:.1f}")}
    if ratio > 1:
        return _("Raises it by %(share)s") % {"share": local_figures(f"{ratio - 1:.0%}")}
    return _("Lowers it by %(share)s") % {"share": local_figures(f"{1 - ratio:.0%}")}
