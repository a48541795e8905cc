"""One page to take to the doctor."""

from collections.abc import Iterator
from itertools import zip_longest

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from reportlab.platypus import Flowable

from predictions.check.presenter import CheckPresenter
from predictions.models import Record
from predictions.pdf import HEADING, STRONG, TITLE, one_page, paragraph, table

LATEST_REVIEWS = 3


def pdf(check: CheckPresenter) -> bytes:
    content = [*_summary(check), *_scores(check), *_answers(check), *_small_print(check.record)]
    return one_page(_("Heart check"), content)


def _summary(check: CheckPresenter) -> Iterator[Flowable]:
    record = check.record
    yield paragraph(_("CardioWeb heart check"), TITLE)
    day = date_format(check.day, "j F Y")
    yield paragraph(" · ".join(filter(None, [record.patient.name, record.patient.email, day])))
    if record.patient.is_example:
        yield paragraph(_("An invented example, not a real person."), STRONG)
    if record.corrected_by_id:
        yield paragraph(_("This entry has been corrected. It no longer counts."), STRONG)
    if record.entered_by_name:
        yield paragraph(_("Entered by %(name)s") % {"name": record.entered_by_name})
    yield paragraph(_("Risk band: %(band)s") % {"band": check.band_label or _("None")}, HEADING)
    if record.message:
        yield paragraph(_(record.message))
    step = check.next_step
    if check.severe_blood_pressure and not (step and step.is_emergency):
        yield paragraph(
            _(
                "Call emergency services now if you also have chest or back pain, trouble breathing or speaking, weakness, numbness or changed sight."
            ),
            STRONG,
        )
    if step:
        yield paragraph(step.heading, STRONG)
        yield paragraph(step.detail)
    for line in filter(None, [*check.why, check.calcium_percentile, *check.also]):
        yield paragraph(f"• {line}")
    if check.applies:
        yield paragraph(_("In the next ten years"), HEADING)
        for risk in filter(None, (check.coronary_event, *check.risks)):
            yield paragraph(f"{risk.label}: {risk.percent or _('No number')}", STRONG)
            yield paragraph(" ".join(([risk.in_words, risk.source] if risk.percent else []) + risk.remarks))
    if explanation := check.explanation:
        yield paragraph(f"{explanation.beside_peers} {explanation.interval}")
        if explanation.shows_heart_age:
            yield paragraph(f"{_('Heart age')}: {explanation.heart_age}")


def _scores(check: CheckPresenter) -> Iterator[Flowable]:
    if not check.applies:
        return
    yield paragraph(_("Guideline scores"), HEADING)
    withheld = _("Withheld")
    if prevent := check.prevent_table:
        rows = [(row.label, row.ten or withheld, row.thirty or withheld) for row in prevent.rows]
        yield table([(_("PREVENT (AHA 2023)"), _("10 years"), _("30 years")), *rows], 0.56, 0.12, 0.32)
        yield paragraph(" ".join(prevent.remarks))
    if others := [
        (f"{score.label}: {score.counts}", score.percent or withheld, " ".join(score.remarks))
        for score in check.other_scores
    ]:
        yield table([(_("Other scores"), _("10 years"), _("Notes")), *others], 0.56, 0.12, 0.32)
    if check.explanation:
        yield paragraph(check.explanation.for_clinician)


def _answers(check: CheckPresenter) -> Iterator[Flowable]:
    yield paragraph(_("Answers (anything not listed is unknown)"), HEADING)
    cells = [
        (row.label, row.value + (f" ({date_format(row.since, 'j M Y')})" if row.since else ""))
        for row in check.answer_rows
    ]
    half = (len(cells) + 1) // 2
    rows = [(*left, *right) for left, right in zip_longest(cells[:half], cells[half:], fillvalue=("", ""))]
    yield table(rows, 0.27, 0.23, 0.27, 0.23)


def _small_print(record: Record) -> Iterator[Flowable]:
    if reviews := list(record.reviews.all())[-LATEST_REVIEWS:]:
        yield paragraph(_("Latest reviews"), HEADING)
    for review in reviews:
        yield paragraph(f"{review.in_words}. {review.note}")
    yield paragraph(_("About this report"), HEADING)
    yield paragraph(
        _(
            "CardioWeb supports decisions. It is not a certified medical device, and does not replace a doctor."
        )
    )
    if record.model_version:
        yield paragraph(_("Model: %(version)s") % {"version": record.model_version})
