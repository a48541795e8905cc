"""A cine's result, as the worker stores it and `analyze` prints it."""

from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext_noop

from imaging.reading.untyped import Reading
from ml.band import Band
from ml.mri.analysis import MriAnalysis
from ml.mri.quantities import QUANTITIES
from ml.mri.reference import Grade, grade
from ml.readers.exams import Cine

NOT_NORMAL = gettext_noop(
    "No pattern is named. A measurement is well outside its usual range, "
    "yet the heart does not look like any of the four diseases that the computer knows."
)


def reading_of(analysis: MriAnalysis, cine: Cine) -> Reading:
    """Without the files and the second opinion, which only a stored result has."""
    result = result_of(analysis, cine)
    return Reading(result, dict, analysis.model, analysis.checksum, Band[result["band"].upper()])


def result_of(analysis: MriAnalysis, cine: Cine) -> dict[str, Any]:
    """Names and ranges are stored with the numbers, so that a result reads the same when they change."""
    grades = grade(analysis.measurements, cine.subject.sex)
    findings = analysis.findings or {}
    pattern = max(findings, key=findings.__getitem__, default=None)
    warnings = list(analysis.warnings)
    if pattern == "normal" and any(each.clearly_abnormal for each in grades.values()):
        pattern = None
        warnings.append(NOT_NORMAL)
    reasons = analysis.reasons if pattern else ()
    named = [*analysis.measurements, *(reason.key for reason in reasons)]
    return {
        "measurements": analysis.measurements,
        "quantities": {key: asdict(QUANTITIES[key]) for key in named},
        "grades": {key: asdict(each) for key, each in grades.items()},
        "rough": analysis.rough,
        "findings": analysis.findings,
        "pattern": pattern,
        "reasons": [asdict(reason) for reason in reasons],
        "band": _band(grades, pattern).slug,
        "warnings": warnings,
        "terms": analysis.terms,
        "beat": {
            "ed_phase": analysis.ed_phase,
            "es_phase": analysis.es_phase,
            "times_ms": cine.phase_times_ms,
            "lv_ml": analysis.lv_curve_ml,
            "rv_ml": analysis.rv_curve_ml,
        },
    }


def _band(grades: dict[str, Grade], pattern: str | None) -> Band:
    if any(each.serious for each in grades.values()):
        return Band.HIGH
    if pattern not in (None, "normal") or any(each.clearly_abnormal for each in grades.values()):
        return Band.RAISED
    if pattern is None or any(each.level != "normal" for each in grades.values()):
        return Band.BORDERLINE
    return Band.LOW
