"""A signed echo's PDF, with the frames that were measured."""

from base64 import b64encode
from collections.abc import Iterator

from django.utils.translation import gettext as _

from accounts.wording import say
from imaging.echo import clips
from imaging.echo.reading.presenter import MODEL_LIMITS, VIEW_NAMES, ReadingPresenter, summary_of
from imaging.echo.reading.standing import SignedEcho
from imaging.echo.reading.types import Corrections, KeyFrame
from imaging.echo.result import ClipSummary, EchoResult
from imaging.reading.export.pdf_report import scan_pdf
from predictions.models import Record
from predictions.pdf import WIDTH, Block, Figure, Style, figures, paragraph, svg_points, table

PICTURE_SIZE = (WIDTH / 2 - 12, 190)  # at most, in points
PEN = "#ff8f7a"


def pdf(signed: SignedEcho) -> bytes:
    return scan_pdf(signed.record, signed.reading, _content(signed))


def _content(signed: SignedEcho) -> Iterator[Block]:
    result, corrections = signed.result, signed.corrections()
    yield paragraph(_("Measurements"), Style.HEADING)
    yield paragraph(summary_of(result))
    if not (result and corrections):
        return
    yield from (paragraph(say(warning)) for warning in result.measurements.warnings)
    rows = (
        (row.term, row.value, *((row.standing.range, row.standing.level) if row.standing else ("", "")))
        for row in ReadingPresenter(result).rows()
    )
    yield table(rows, 0.4, 0.2, 0.2, 0.2, heads=(_("Measure"), _("This scan"), _("Usual range"), ""))
    yield from _pictures(signed.record, corrections)
    yield paragraph(_("About this report"), Style.HEADING)
    yield paragraph(_("A model outlined the left ventricle, and the clinician checked the outlines."))
    yield paragraph(str(MODEL_LIMITS))
    yield paragraph(_("Ranges: %(source)s") % {"source": ReadingPresenter.range_source})
    yield paragraph(f"{result.model_version}. {say(result.terms)}")


def _pictures(record: Record, corrections: Corrections) -> Iterator[Block]:
    echo = EchoResult.model_validate(record.result)
    for view, corrected in corrections.views.items():
        clip, jpegs = echo.clips[corrected.number - 1], clips.jpeg_frames(record, corrected.number)
        title = _("%(view)s, clip %(number)s") % {"view": VIEW_NAMES[view], "number": clip.number}
        yield paragraph(title, Style.HEADING)
        keys = ((_("End-diastole"), corrected.ed), (_("End-systole"), corrected.es))
        yield figures(*(_outlined(caption, jpegs[key.frame], key, clip) for caption, key in keys))


def _outlined(caption: str, jpeg: bytes, key: KeyFrame, clip: ClipSummary) -> Figure:
    size = f'width="{clip.columns}" height="{clip.rows}"'
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>'
        f'<image {size} href="data:image/jpeg;base64,{b64encode(jpeg).decode()}"/>'
        f'<polygon points="{svg_points(key.outline)}" fill="none" stroke="{PEN}" stroke-width="{clip.rows / 200}"/></svg>'
    )
    down, across = clip.pixel_spacing_mm or (1, 1)
    width, height = clip.columns * across, clip.rows * down
    scale = min(PICTURE_SIZE[0] / width, PICTURE_SIZE[1] / height)
    return Figure(svg=svg, width=width * scale, height=height * scale, caption=caption)
