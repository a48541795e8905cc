"""An MRI beside the person's last one. Nothing is stored, so it follows deletions, late uploads and signings."""

from dataclasses import dataclass, field
from datetime import date

from django.db.models import prefetch_related_objects
from django.utils import timezone
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from imaging.mri.measurements_presenter import MeasurementsPresenter, clinical_term
from imaging.mri.result import MriResult
from imaging.mri.standing import StandingMri, standing_mri
from ml.mri.quantities import Measure
from predictions.models import Record, State
from predictions.records.verdicts import verdicts_of

MOST_TRIED = 5  # earlier MRIs, of which the latest may be undated or disputed
# Up to these, two measurings of an unchanged heart can differ. docs/reference/mri.md derives them.
MEASURING_ERROR = {
    Measure.LV_EF: 7,
    Measure.LV_EDV: 20,
    Measure.LV_ESV: 15,
    Measure.LV_MASS: 23,
    Measure.MAX_WALL: 3,
    Measure.RV_EF: 17,
    Measure.RV_EDV: 30,
}


@dataclass(frozen=True)
class Change:
    name: str
    term: str  # for a clinician
    before: str
    now: str
    change: str
    verdict: str
    is_real: bool


@dataclass(frozen=True)
class Comparison:
    remarks: list[str]
    earlier: Record | None = None
    day: date | None = None
    rows: list[Change] = field(default_factory=list)


def comparison_with_last(this: StandingMri) -> Comparison | None:
    """None if no other MRI may be an earlier one. Whoever sees one of a patient's records sees them all."""
    record = this.record
    mris = Record.objects.history_of(record.patient_id).filter(kind=record.kind, state=State.DONE)
    candidates = list(mris.filter(occurred_at__lt=record.occurred_at)[:MOST_TRIED])
    if not candidates:
        return None
    prefetch_related_objects([record, *candidates], "reviews")
    if reason := _why_not_compared(this):
        return Comparison([reason])
    passed_over: list[str] = []
    for earlier in candidates:
        last = standing_mri(earlier)
        if not _why_not_compared(last):
            rows = [_change(measure, last.result, this.result) for measure in MEASURING_ERROR]
            remarks = [_whose_numbers(last, this), *passed_over]
            return Comparison(remarks, earlier, timezone.localdate(earlier.occurred_at), rows)
        passed_over = [_("An MRI that has no date, or that a clinician disagrees with, is not compared.")]
    return Comparison(passed_over)


def _why_not_compared(mri: StandingMri) -> str:
    if not mri.result.dated:
        return _("This scan has no date, so we can't tell whether it came before or after the others.")
    if verdicts_of(mri.record).disputes:
        return _("A clinician disagrees with this result, so it is not compared with others.")
    return ""


def _whose_numbers(last: StandingMri, this: StandingMri) -> str:
    return {
        (True, True): _("Clinicians have signed both scans' numbers."),
        (True, False): _("The earlier scan's numbers are signed by a clinician. This one's are automatic."),
        (False, True): _("This scan's numbers are signed by a clinician. The earlier one's are automatic."),
        (False, False): _("Both scans' numbers are automatic."),
    }[bool(last.reading), bool(this.reading)]


def _change(measure: Measure, last: MriResult, this: MriResult) -> Change:
    """Between the values as they are shown, so that the row adds up."""
    before, now, quantity = MeasurementsPresenter(last), MeasurementsPresenter(this), this.quantities[measure]
    first, second = (round(result.measurements[measure], quantity.decimals) for result in (last, this))
    change = round(second - first, quantity.decimals)
    is_doubtful = bool(before.doubt(measure) or now.doubt(measure))
    is_real = not is_doubtful and abs(change) > MEASURING_ERROR[measure]
    if is_real:
        verdict = _("Higher") if change > 0 else _("Lower")
    else:
        verdict = _("Too uncertain to tell") if is_doubtful else _("Within measuring error")
    sign = "+" if change > 0 else "−" if change < 0 else ""
    unit = _("points") if quantity.unit == "%" else quantity.unit
    return Change(
        name=_(quantity.label),
        term=clinical_term(this, measure),
        before=before.value_of(measure),
        now=now.value_of(measure),
        change=f"{sign}{number_format(f'{abs(change):.{quantity.decimals}f}')}\u00a0{unit}",
        verdict=verdict,
        is_real=is_real,
    )
