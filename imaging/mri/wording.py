"""A stored result in words: for the patient, for the history, and for a clinician."""

from typing import Any

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imaging.reading.advice import Advice
from predictions.records.kinds import Condition

Result = dict[str, Any]

CLEAR_MATCH = 0.6

PATTERNS = {
    "normal": (
        gettext_lazy("Normal heart"),
        gettext_lazy("The size, walls and pumping are like those of healthy hearts."),
    ),
    "previous_infarction": (
        gettext_lazy("Past heart attack"),
        gettext_lazy("In this pattern, part of the heart's wall moves less than the rest."),
    ),
    "dilated_cardiomyopathy": (
        gettext_lazy("Dilated cardiomyopathy"),
        gettext_lazy("In this pattern, the heart's main pump is larger and weaker than usual."),
    ),
    "hypertrophic_cardiomyopathy": (
        gettext_lazy("Hypertrophic cardiomyopathy"),
        gettext_lazy("In this pattern, the heart's muscle is thicker than usual."),
    ),
    "abnormal_right_ventricle": (
        gettext_lazy("Enlarged or weak right ventricle"),
        gettext_lazy("In this pattern, the side that pumps blood to the lungs is large or weak."),
    ),
}
SERIOUS = {
    "lv_ef_percent": gettext_lazy(
        "The heart's main pump (the left ventricle) pushes out %(value)s of its blood with each beat. "
        "That is much less than usual."
    ),
    "rv_ef_percent": gettext_lazy(
        "The side that pumps to the lungs (the right ventricle) pushes out %(value)s of its blood with each "
        "beat. That is less than usual."
    ),
    "max_wall_mm": gettext_lazy("The heart's wall is %(value)s at its thickest. That is thicker than usual."),
}
ADVICE = {
    "high": Advice(
        gettext_lazy("See a doctor soon"),
        gettext_lazy("A doctor should look at this scan soon"),
        gettext_lazy("See your doctor within a week, and show them this page."),
    ),
    "raised": Advice(
        gettext_lazy("See a doctor"),
        gettext_lazy("This scan shows something to talk over with a doctor"),
        gettext_lazy("See your doctor within a month, and show them this page."),
    ),
    "borderline": Advice(
        gettext_lazy("Ask at your next visit"),
        gettext_lazy("This scan is worth a word with your doctor"),
        gettext_lazy("Show this page to your doctor at your next visit."),
    ),
    "low": Advice(
        gettext_lazy("Nothing stands out"),
        gettext_lazy("Nothing stands out in what we measured"),
        gettext_lazy("Still ask for the hospital's own report, and see a doctor about any symptoms."),
    ),
}


def amount(result: Result, key: str, value: float | None = None) -> str:
    """A measurement with its unit; or `value` in the same unit."""
    quantity = result["quantities"][key]
    value = result["measurements"][key] if value is None else value
    # number_format alone would cut the digits off rather than round them.
    number = number_format(f"{value:z.{quantity['decimals']}f}")
    return f"{number}%" if quantity["unit"] == "%" else f"{number}\u00a0{quantity['unit']}".strip()


def measured(result: Result, key: str) -> str:
    shown = amount(result, key)
    return _("about %(value)s") % {"value": shown} if result["rough"] else shown


def is_clear(result: Result) -> bool:
    return bool(result["findings"][result["pattern"]] >= CLEAR_MATCH)


def is_abnormal(result: Result) -> bool:
    return any(grade["clearly_abnormal"] for grade in result["grades"].values())


def matches(scores: dict[str, float]) -> list[dict[str, Any]]:
    """Best first, and never 100, which would read as certainty."""
    ranked = sorted(scores.items(), key=lambda pair: -pair[1])
    return [{"name": PATTERNS[key][0], "score": min(99, round(100 * score))} for key, score in ranked]


def pattern_line(result: Result) -> str:
    if not result["pattern"]:
        return _("Rough measurements, with no pattern.") if result["rough"] else _("No pattern fits.")
    line = (
        _("Closest pattern: %(name)s.")
        if is_clear(result)
        else _("Closest pattern: %(name)s (a weak match).")
    )
    return line % {"name": PATTERNS[result["pattern"]][0].lower()}


def summary(result: Result) -> str:
    parts = [_("Ejection fraction %(value)s.") % {"value": measured(result, "lv_ef_percent")}]
    if result["grades"]["max_wall_mm"]["serious"]:
        parts.append(_("Thickest wall %(value)s.") % {"value": measured(result, "max_wall_mm")})
    if result["grades"]["rv_ef_percent"]["serious"]:
        parts.append(_("Right ventricle's %(value)s.") % {"value": measured(result, "rv_ef_percent")})
    return " ".join([*parts, pattern_line(result)])


def evidence(result: Result) -> dict[Condition, str]:
    """A scan that gave no pattern says nothing about infarction, which then stays "not assessed"."""
    pattern = result["pattern"]
    numbers = _("LV ejection fraction %(lv)s, RV %(rv)s, thickest wall %(wall)s.") % {
        "lv": measured(result, "lv_ef_percent"),
        "rv": measured(result, "rv_ef_percent"),
        "wall": measured(result, "max_wall_mm"),
    }
    found = {Condition.CARDIOMYOPATHY: f"{numbers} {pattern_line(result)}"}
    if pattern == "previous_infarction":
        found[Condition.INFARCTION] = f"{pattern_line(result)} {_('Cine images do not show scar.')}"
    elif pattern:
        found[Condition.INFARCTION] = _(
            "Previous infarction is not the closest pattern. Cine images do not exclude an infarct."
        )
    return found
