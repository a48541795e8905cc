"""One page to take to the doctor."""

import io
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from xml.sax.saxutils import escape

import font_roboto
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Flowable, KeepInFrame, Paragraph, SimpleDocTemplate, Table

from predictions.check.presenter import CheckPresenter
from predictions.models import Record

LATEST_REVIEWS = 3
MARGIN = 40
WIDTH = A4[0] - 2 * MARGIN - 12  # the frame pads each side by 6
# The fonts built into PDF readers stop at Western European letters, and names do not.
registerFont(TTFont("Roboto", font_roboto.Roboto))
registerFont(TTFont("Roboto-Bold", font_roboto.RobotoBold))
BODY = ParagraphStyle("body", fontName="Roboto", fontSize=9, leading=11.5, spaceAfter=2)
STRONG = ParagraphStyle("strong", BODY, fontName="Roboto-Bold", fontSize=10.5, leading=13.5)
HEADING = ParagraphStyle(
    "heading", STRONG, fontSize=12, leading=15, spaceBefore=9, textColor=HexColor("#0b5d6b")
)
TITLE = ParagraphStyle("title", HEADING, fontSize=18, leading=23, spaceBefore=0)
RULED = [
    ("LINEBELOW", (0, 0), (-1, -1), 0.3, HexColor("#b8c4ca")),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ("LEFTPADDING", (0, 0), (-1, -1), 0),
    ("TOPPADDING", (0, 0), (-1, -1), 1),
    ("BOTTOMPADDING", (0, 0), (-1, -1), 2),
]


def pdf(check: CheckPresenter) -> bytes:
    buffer = io.BytesIO()
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), MARGIN)
    document = SimpleDocTemplate(buffer, pagesize=A4, title=_("Heart check"), author="CardioWeb", **margins)
    content = [*_summary(check), *_scores(check), *_answers(check), *_small_print(check.record)]
    document.build([KeepInFrame(0, 0, content, mode="shrink")])
    return buffer.getvalue()


def _text(text: object, style: ParagraphStyle = BODY) -> Paragraph:
    return Paragraph(escape(str(text)), style)  # a paragraph reads markup, and names and notes are not


def _table(rows: Sequence[Sequence[object]], *shares: float) -> Table:
    return Table(
        [[_text(cell) for cell in row] for row in rows],
        [WIDTH * share for share in shares],
        style=RULED,
        hAlign="LEFT",
    )


def _summary(check: CheckPresenter) -> Iterator[Flowable]:
    record = check.record
    yield _text(_("CardioWeb heart check"), TITLE)
    day = date_format(check.day, "j F Y")
    yield _text(" · ".join(filter(None, [record.patient.name, record.patient.email, day])))
    if record.patient.is_example:
        yield _text(_("An invented example, not a real person."), STRONG)
    if record.corrected_by_id:
        yield _text(_("This entry has been corrected. It no longer counts."), STRONG)
    if record.entered_by_name:
        yield _text(_("Entered by %(name)s") % {"name": record.entered_by_name})
    yield _text(_("Risk band: %(band)s") % {"band": check.band_label or _("None")}, HEADING)
    if record.message:
        yield _text(_(record.message))
    step = check.next_step
    if check.severe_blood_pressure and not (step and step.is_emergency):
        yield _text(
            _(
                "Call emergency services now if you also have chest or back pain, trouble breathing or speaking, weakness, numbness or changed sight."
            ),
            STRONG,
        )
    if step:
        yield _text(step.heading, STRONG)
        yield _text(step.detail)
    for line in filter(None, [*check.why, check.calcium_percentile, *check.also]):
        yield _text(f"• {line}")
    if check.applies:
        yield _text(_("In the next ten years"), HEADING)
        for risk in filter(None, (check.coronary_event, *check.risks)):
            yield _text(f"{risk.label}: {risk.percent or _('No number')}", STRONG)
            yield _text(" ".join(([risk.in_words, risk.source] if risk.percent else []) + risk.remarks))
    if explanation := check.explanation:
        yield _text(f"{explanation.beside_peers} {explanation.interval}")
        if explanation.shows_heart_age:
            yield _text(f"{_('Heart age')}: {explanation.heart_age}")


def _scores(check: CheckPresenter) -> Iterator[Flowable]:
    if not check.applies:
        return
    yield _text(_("Guideline scores"), HEADING)
    withheld = _("Withheld")
    if prevent := check.prevent_table:
        rows = [(row.label, row.ten or withheld, row.thirty or withheld) for row in prevent.rows]
        yield _table([(_("PREVENT (AHA 2023)"), _("10 years"), _("30 years")), *rows], 0.56, 0.12, 0.32)
        yield _text(" ".join(prevent.remarks))
    if others := [
        (f"{score.label}: {score.counts}", score.percent or withheld, " ".join(score.remarks))
        for score in check.other_scores
    ]:
        yield _table([(_("Other scores"), _("10 years"), _("Notes")), *others], 0.56, 0.12, 0.32)
    if check.explanation:
        yield _text(check.explanation.for_clinician)


def _answers(check: CheckPresenter) -> Iterator[Flowable]:
    yield _text(_("Answers (anything not listed is unknown)"), HEADING)
    cells = [
        (row.label, row.value + (f" ({date_format(row.since, 'j M Y')})" if row.since else ""))
        for row in check.answer_rows
    ]
    half = (len(cells) + 1) // 2
    rows = [(*left, *right) for left, right in zip_longest(cells[:half], cells[half:], fillvalue=("", ""))]
    yield _table(rows, 0.27, 0.23, 0.27, 0.23)


def _small_print(record: Record) -> Iterator[Flowable]:
    if reviews := list(record.reviews.all())[-LATEST_REVIEWS:]:
        yield _text(_("Latest reviews"), HEADING)
    for review in reviews:
        yield _text(f"{review.clinician_name}: {review.get_verdict_display()}. {review.note}")
    yield _text(_("About this report"), HEADING)
    yield _text(
        _(
            "CardioWeb supports decisions. It is not a certified medical device, and does not replace a doctor."
        )
    )
    if record.model_version:
        yield _text(_("Model: %(version)s") % {"version": record.model_version})
