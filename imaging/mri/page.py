"""What the result page's templates need, from the stored result alone."""

from datetime import date
from typing import Any

from django.utils.formats import date_format, number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imaging.image_cnn.panel import panel
from imaging.mri.curve import curve
from imaging.mri.wording import (
    ADVICE,
    PATTERNS,
    SERIOUS,
    Result,
    amount,
    is_abnormal,
    is_clear,
    matches,
    measured,
    pattern_line,
)
from imaging.reading.person import SEXES

USUAL_BEAT_MS = 1000
LEVELS = {
    "low": gettext_lazy("Below range"),
    "normal": gettext_lazy("In range"),
    "high": gettext_lazy("Above range"),
}
_EF = gettext_lazy("Ejection fraction"), gettext_lazy("The share of its blood pushed out in a beat")
_EDV = gettext_lazy("Volume when full"), gettext_lazy("End-diastolic volume")
_ESV = gettext_lazy("Volume after a beat"), gettext_lazy("End-systolic volume")
_SV = gettext_lazy("Blood pumped in a beat"), gettext_lazy("Stroke volume")
TABLES = (
    (
        gettext_lazy("Left ventricle"),
        gettext_lazy("Pumps blood to the body"),
        {
            "lv_ef_percent": _EF,
            "lv_edv_ml": _EDV,
            "lv_esv_ml": _ESV,
            "lv_sv_ml": _SV,
            "lv_mass_g": (gettext_lazy("Weight of the muscle"), gettext_lazy("Mass")),
            "max_wall_mm": (gettext_lazy("Thickest wall"), gettext_lazy("When the heart is full")),
        },
    ),
    (
        gettext_lazy("Right ventricle"),
        gettext_lazy("Pumps blood to the lungs"),
        {"rv_ef_percent": _EF, "rv_edv_ml": _EDV, "rv_esv_ml": _ESV, "rv_sv_ml": _SV},
    ),
)


def context(result: Result) -> dict[str, Any]:
    advice = ADVICE[result["band"]]
    if result["rough"] and result["band"] == "borderline":
        advice = advice._replace(headline=_("We could measure this scan only roughly"))
    grades = result["grades"]
    return {
        "advice": advice,
        "points": _points(result),
        "tables": [
            {
                "name": name,
                "role": role,
                "rows": [_row(result, key, *map(str, words)) for key, words in rows.items()],
            }
            for name, role, rows in TABLES
        ],
        "body_surface": amount(result, "bsa_m2") if "bsa_m2" in result["measurements"] else None,
        "details": [_detail(name, **detail) for name, detail in result["person"].items() if detail],
        "range_sources": list(dict.fromkeys(grade["range"]["source"] for grade in grades.values())),
        "matches": _matches(result),
        "reasons": [_reason(result, reason) for reason in result["reasons"]],
        "image_opinion": panel(result),
        "curve": curve(result["beat"]),
        **_beat(result["beat"]),
    }


def _points(result: Result) -> list[str]:
    """Why the headline says what it does."""
    grades = result["grades"]
    points = [SERIOUS[key] % {"value": measured(result, key)} for key in SERIOUS if grades[key]["serious"]]
    outside = [grade for grade in grades.values() if grade["level"] != "normal" and not grade["serious"]]
    if any(grade["clearly_abnormal"] for grade in outside):
        points.append(_("At least one measurement is well outside its usual range. They are marked below."))
    elif outside:
        points.append(_("At least one measurement is outside its usual range. They are marked below."))
    elif not points:
        points.append(_("Every measurement that has a usual range is within it."))
    if "bsa_m2" not in result["measurements"]:
        points.append(_("We could not check the heart's size against a range, without height and weight."))
    if result["rough"]:
        points.append(_("This scan has less detail than we need, so its numbers are only rough."))
    elif pattern := result["pattern"]:
        points.append(f"{pattern_line(result)} {PATTERNS[pattern][1] if is_clear(result) else ''}".strip())
    return points


def _row(result: Result, key: str, name: str, meaning: str) -> dict[str, Any]:
    """A volume or mass is graded for body size, so its range and grade stand beside the indexed value."""
    indexed = f"{key}_m2" if f"{key}_m2" in result["measurements"] else None
    row: dict[str, Any] = {
        "name": name,
        "meaning": meaning,
        "value": measured(result, key),
        "indexed": indexed and measured(result, indexed),
    }
    if grade := result["grades"].get(indexed or key):
        tone = "high" if grade["serious"] else "raised" if grade["clearly_abnormal"] else "borderline"
        row |= {
            "range": _range(result, indexed or key, grade["range"]["low"], grade["range"]["high"]),
            "level": LEVELS[grade["level"]],
            "tone": "low" if grade["level"] == "normal" else tone,
        }
    return row


def _range(result: Result, key: str, low: float | None, high: float | None) -> str:
    if low is None:
        return _("up to %(limit)s") % {"limit": amount(result, key, high)}
    if high is None:
        return _("%(limit)s or more") % {"limit": amount(result, key, low)}
    return f"{number_format(f'{low:g}')}–{amount(result, key, high)}"


def _detail(name: str, value: Any, form_date: str | None) -> str:
    if name == "sex":
        detail = _("Sex: %(value)s") % {"value": SEXES[value]}
    elif name == "height_cm":
        detail = _("Height: %(value).0f cm") % {"value": value}
    else:
        detail = _("Weight: %(value).0f kg") % {"value": value}
    if form_date is None:
        return _("%(detail)s, from the scan") % {"detail": detail}
    day = date_format(date.fromisoformat(form_date), "j F Y")
    return _("%(detail)s, from the heart check of %(day)s") % {"detail": detail, "day": day}


def _matches(result: Result) -> list[dict[str, Any]]:
    """Without "normal" beside a clearly abnormal measurement, however low its score."""
    if not result["pattern"]:
        return []
    left_out = "normal" if is_abnormal(result) else None
    return matches({key: score for key, score in result["findings"].items() if key != left_out})


def _reason(result: Result, reason: dict[str, Any]) -> dict[str, str]:
    key = reason["key"]
    return {
        "name": _(result["quantities"][key]["label"]),
        "value": amount(result, key, reason["value"]),
        "typical": amount(result, key, reason["typical_normal"]),
    }


def _beat(beat: dict[str, Any]) -> dict[str, Any]:
    times, phases = beat["times_ms"], len(beat["lv_ml"])
    frames = [{"lv": round(lv), "rv": round(rv)} for lv, rv in zip(beat["lv_ml"], beat["rv_ml"], strict=True)]
    frame_ms = (times[-1] - times[0]) / (phases - 1) if times else USUAL_BEAT_MS / phases
    return {"frames": frames, "frame_ms": max(1, round(frame_ms))}
