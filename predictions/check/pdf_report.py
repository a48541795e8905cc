"""A check to take to the doctor, on one page where it fits."""

from collections.abc import Iterator
from itertools import zip_longest

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.wording import say
from predictions.check.presenter import CheckPresenter
from predictions.models import Record
from predictions.pdf import Block, Style, letterhead, note, one_page, paragraph, table
from predictions.plan.band_meaning import band_meaning

LATEST_REVIEWS = 3


def pdf(check: CheckPresenter) -> bytes:
    content = [
        *_heading(check),
        *_message(check),
        *_reasons(check),
        *_chances(check),
        *_scores(check),
        *_answers(check),
        *_small_print(check.record),
    ]
    return one_page(_("Heart check"), content, check.record.patient)


def _heading(check: CheckPresenter) -> Iterator[Block]:
    record = check.record
    yield from letterhead(_("CardioWeb heart check"), record.patient, date_format(check.day))
    if record.corrected_by_id:
        yield paragraph(_("This entry has been corrected. It no longer counts."), Style.STRONG)
    if record.entered_by_name:
        yield paragraph(_("Entered by %(name)s") % {"name": record.entered_by_name})


def _message(check: CheckPresenter) -> Iterator[Block]:
    """The band and the next step. Every other figure is detail."""
    yield paragraph(_("Risk band: %(band)s") % {"band": check.band_label or _("Not known")}, Style.HEADING)
    if check.band is not None:
        yield paragraph(band_meaning(check.advice))
    if step := check.next_step:
        yield paragraph(
            step.heading,
            Style.URGENT if step.is_emergency or check.advice.steps[0].within_days == 0 else Style.NEXT_STEP,
        )
        yield paragraph(step.detail)
    if check.severe_blood_pressure and not (step and step.is_emergency):
        yield paragraph(
            _(
                "Call emergency services now if you also have chest or back pain, trouble breathing or speaking, weakness, numbness or changed sight."
            ),
            Style.STRONG,
        )
    if check.record.message:
        yield paragraph(say(check.record.message))


def _reasons(check: CheckPresenter) -> Iterator[Block]:
    for heading, lines in ((_("Why"), [*check.why, check.calcium_percentile]), (_("Also"), check.also)):
        if any(lines):
            yield paragraph(heading, Style.HEADING)
            yield from (paragraph(f"• {line}") for line in lines if line)


def _chances(check: CheckPresenter) -> Iterator[Block]:
    if check.applies:
        yield paragraph(_("In detail: the next ten years"), Style.HEADING)
        rows = [
            (
                risk.label,
                risk.percent or _("No number"),
                " ".join(([risk.in_words, risk.source] if risk.percent else []) + risk.remarks),
            )
            for risk in filter(None, (check.coronary_event, *check.risks))
        ]
        yield table(rows, 0.22, 0.12, 0.66)
    if explanation := check.explanation:
        lines = [explanation.beside_peers, explanation.interval]
        if explanation.shows_heart_age:
            lines.append(_("Heart age: %(age)s.") % {"age": explanation.heart_age})
        yield paragraph(" ".join(lines))


def _scores(check: CheckPresenter) -> Iterator[Block]:
    if not check.applies:
        return
    yield paragraph(_("Guideline scores"), Style.HEADING)
    withheld = _("Withheld")
    if prevent := check.prevent_table:
        rows = [(row.label, row.ten or withheld, row.thirty or withheld) for row in prevent.rows]
        yield table(rows, 0.36, 0.12, 0.52, heads=(_("PREVENT (AHA 2023)"), _("10 years"), _("30 years")))
        yield paragraph(" ".join(prevent.remarks))
    if others := [
        (f"{score.label}: {score.counts}", score.percent or withheld, " ".join(score.remarks))
        for score in check.other_scores
    ]:
        yield table(others, 0.36, 0.12, 0.52, heads=(_("Other scores"), _("10 years"), _("Notes")))
    if check.explanation:
        yield paragraph(check.explanation.for_clinician)


def _answers(check: CheckPresenter) -> Iterator[Block]:
    yield paragraph(_("Answers (anything not listed is unknown)"), Style.HEADING)
    cells = [
        (row.label, row.value + (f" ({date_format(row.since, 'SHORT_DATE_FORMAT')})" if row.since else ""))
        for row in check.answer_rows
    ]
    half = (len(cells) + 1) // 2
    rows = [(*left, *right) for left, right in zip_longest(cells[:half], cells[half:], fillvalue=("", ""))]
    yield table(rows, 0.29, 0.21, 0.29, 0.21)


def _small_print(record: Record) -> Iterator[Block]:
    if reviews := list(record.reviews.all())[-LATEST_REVIEWS:]:
        yield paragraph(_("Latest reviews"), Style.HEADING)
    for review in reviews:
        yield paragraph(review.in_words)
        yield note(review.note)
    yield paragraph(_("About this report"), Style.HEADING)
    if record.model_version:
        yield paragraph(_("Model: %(version)s") % {"version": record.model_version})
