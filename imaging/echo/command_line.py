"""What `analyze --a4c` prints: a tracing's numbers, which no clinician has checked."""

from pathlib import Path
from typing import Any

from imaging.echo.kind import Echocardiogram
from imaging.intake.paths import NO_MASKS, MaskFolder
from ml.echo.analysis import analyse
from ml.echo.reference import Sex, grade
from ml.readers.named_clips import read_named_clips
from ml.wording import render

NUMBERS = {"lv_edv_ml", "lv_esv_ml", "lv_ef_percent"}


def measure_clips(paths: list[Path], masks: MaskFolder | None, sex: Sex | None) -> dict[str, Any]:
    """The four-chamber clip comes first."""
    clips = read_named_clips(paths)
    analysis = analyse(*clips.frames)
    tracings = list(analysis.tracings.values())
    grades = grade(analysis.measurements, sex or clips.subject.sex)
    warnings = list(map(render, analysis.warnings))
    for path, tracing in zip(paths, tracings, strict=True):
        if masks and not masks.write(path, tracing.masks):
            warnings.append(f"{path}: {NO_MASKS}")
    return {
        "kind": Echocardiogram.name,
        "model": tracings[0].model,
        "method": analysis.measurements.method,
        "measurements": analysis.measurements.model_dump(include=NUMBERS),
        "grades": {name: each.model_dump() for name, each in grades.items()},
        "key_frames": {
            view.name.lower(): {"end_diastole": tracing.beat.ed_frame, "end_systole": tracing.beat.es_frame}
            for view, tracing in analysis.tracings.items()
        },
        "warnings": warnings,
        "terms": tracings[0].terms,
        "exam_date": clips.exam_date and clips.exam_date.isoformat(),
    }
