"""What a worker does with an echo: it lists the clips and takes the report's findings, and measures nothing."""

from imaging.echo import clips
from imaging.echo.result import EJECTION_FRACTION, ClipSummary, EchoResult, ReportedFinding, is_possible
from imaging.reading.kind import Analysis
from imaging.reading.studies import Drawings
from ml.echo.tracing import view_chances
from ml.model_folder import ModelUnavailable
from ml.readers.echo.clips import grey_frames, why_not_measurable
from ml.readers.exams import Echo, EchoClip, EchoFrames, EchoReport, EchoView, require_adult
from ml.refusal import Refusal

SAMPLED_AT = (0, 0.38, 1)  # of a clip. One of a single beat is at end-systole near the second
# A grade between two counts as the worse.
NEAREST_GRADES = {"trace": "none", "mild_to_moderate": "moderate", "moderate_to_severe": "severe"}


def analyse(echo: Echo) -> Analysis[EchoResult]:
    require_adult(echo.subject)
    result = EchoResult(
        clips=tuple(map(_summary, echo.clips)),
        is_named_cardiac=echo.is_named_cardiac,
        disc_findings=findings_of(echo.report) if echo.report else {},
        warnings=echo.warnings,
    )
    return Analysis(result, lambda: Drawings(clips.viewer_json(echo.clips)), model_version="")


def _summary(clip: EchoClip) -> ClipSummary:
    (frames, rows, columns), times = clip.shape, clip.frame_times_ms
    return ClipSummary(
        number=clip.number,
        frames=frames,
        rows=rows,
        columns=columns,
        mode=clip.mode,
        view=clip.view,
        pixel_spacing_mm=clip.pixel_spacing_mm,
        frame_ms=round(times[-1] / (frames - 1), 2) if times and not clip.is_still else None,
        is_deidentified=clip.is_deidentified,
        view_chances=_view_chances(clip),
    )


def _view_chances(clip: EchoClip) -> dict[EchoView, float]:
    """An echo plays without the network, which a site may have switched off."""
    if why_not_measurable(clip.mode, clip.shape[0]):
        return {}
    jpegs = clip.jpeg_frames()
    sampled = grey_frames([jpegs[round(share * (len(jpegs) - 1))] for share in SAMPLED_AT])
    try:
        chances = view_chances(EchoFrames(sampled, clip.pixel_spacing_mm))
    except (ModelUnavailable, Refusal):
        return {}
    return {view: round(chance, 2) for view, chance in chances.items()}


def findings_of(report: EchoReport) -> dict[str, ReportedFinding]:
    amounts = {
        EJECTION_FRACTION: report.ejection_fraction_percent,
        "septum_mm": report.septum_mm,
        "posterior_wall_mm": report.posterior_wall_mm,
    }
    values: dict[str, float | str] = {name: float(each) for name, each in amounts.items() if each is not None}
    for each in report.valves:
        values[f"{each.valve}_{each.lesion}"] = NEAREST_GRADES.get(each.grade, each.grade)
    return {name: ReportedFinding(value=value) for name, value in values.items() if is_possible(name, value)}
