"""An MRI's numbers, with their units and usual ranges."""

from dataclasses import dataclass
from datetime import date

from django.utils.formats import date_format, number_format
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.wording import local_figures, say
from imaging.mri.result import MriResult
from imaging.reading.person import SEXES
from ml.band import Band
from ml.mri.findings import RV_FIGURES, RV_OUT_OF_STEP
from ml.mri.quantities import INDEXED, Measure
from ml.mri.reference import Range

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
            Measure.LV_EF: _EF,
            Measure.LV_EDV: _EDV,
            Measure.LV_ESV: _ESV,
            Measure.LV_SV: _SV,
            Measure.LV_MASS: (gettext_lazy("Weight of the muscle"), gettext_lazy("Mass")),
            Measure.MAX_WALL: (gettext_lazy("Thickest wall"), gettext_lazy("When the heart is full")),
        },
    ),
    (
        gettext_lazy("Right ventricle"),
        gettext_lazy("Pumps blood to the lungs"),
        {Measure.RV_EF: _EF, Measure.RV_EDV: _EDV, Measure.RV_ESV: _ESV, Measure.RV_SV: _SV},
    ),
)
_SIZES = {
    Measure.LV_EDV: gettext_lazy("LV end-diastolic volume"),
    Measure.LV_ESV: gettext_lazy("LV end-systolic volume"),
    Measure.LV_SV: gettext_lazy("LV stroke volume"),
    Measure.LV_MASS: gettext_lazy("LV mass"),
    Measure.RV_EDV: gettext_lazy("RV end-diastolic volume"),
    Measure.RV_ESV: gettext_lazy("RV end-systolic volume"),
    Measure.RV_SV: gettext_lazy("RV stroke volume"),
}
CLINICAL_TERMS = {
    **_SIZES,
    **{INDEXED[size]: format_lazy(gettext_lazy("{size}, indexed"), size=_SIZES[size]) for size in INDEXED},
    Measure.LV_EF: gettext_lazy("LV ejection fraction"),
    Measure.RV_EF: gettext_lazy("RV ejection fraction"),
    Measure.MAX_WALL: gettext_lazy("Maximal end-diastolic wall thickness"),
    Measure.RV_LV_EDV_RATIO: gettext_lazy("RV/LV end-diastolic volume ratio"),
    Measure.RV_LV_ESV_RATIO: gettext_lazy("RV/LV end-systolic volume ratio"),
}


def clinical_term(result: MriResult, measure: Measure) -> str:
    return str(CLINICAL_TERMS.get(measure) or _(result.quantities[measure].label))


@dataclass(frozen=True)
class Standing:
    level: str
    range: str
    band: Band  # gives its colour


@dataclass(frozen=True)
class Row:
    name: str
    meaning: str
    term: str  # for a clinician
    value: str
    indexed: str | None
    standing: Standing | None
    is_uncertain: bool


@dataclass(frozen=True)
class Table:
    name: str
    role: str
    rows: list[Row]


@dataclass(frozen=True)
class MeasurementsPresenter:
    result: MriResult

    def with_unit(self, measure: Measure, value: float) -> str:
        quantity = self.result.quantities[measure]
        number = f"{value:z.{quantity.decimals}f}"
        return local_figures(
            f"{number}%" if quantity.unit == "%" else f"{number}\u00a0{quantity.unit}".strip()
        )

    def value_of(self, measure: Measure) -> str:
        shown = self.with_unit(measure, self.result.measurements[measure])
        if self.result.rough:
            return _("about %(value)s") % {"value": shown}
        return f"{shown} ({self._span(measure)})" if measure in self.result.ranges else shown

    def with_doubt(self, measure: Measure) -> str:
        """For wherever no grade stands beside it."""
        shown = self.value_of(measure) if measure in self.result.measurements else self._reason(measure)
        return _("%(value)s (uncertain)") % {"value": shown} if self._is_unreliable(measure) else shown

    def doubt(self, measure: Measure) -> str:
        """Why it can't be taken at face value, if it can't."""
        if self.result.rough:
            return _("Rough: the scan has less detail than we need")
        if measure in self.result.ranges:
            return _("It could be %(range)s") % {"range": self._span(measure)}
        return _("Uncertain") if self._is_uncertain(measure) else ""

    def _is_uncertain(self, measure: Measure) -> bool:
        return self._is_unreliable(measure) or bool(
            {measure, INDEXED.get(measure)} & {*self.result.uncertain}
        )

    def _is_unreliable(self, measure: Measure) -> bool:
        return measure in RV_FIGURES and RV_OUT_OF_STEP in self.result.warnings

    def _reason(self, measure: Measure) -> str:
        return self.with_unit(
            measure, next(each.value for each in self.result.reasons if each.key == measure)
        )

    def _span(self, measure: Measure) -> str:
        low, high = self.result.ranges[measure]
        return f"{number_format(f'{low:.{self.result.quantities[measure].decimals}f}')}–{self.with_unit(measure, high)}"

    def tables(self) -> list[Table]:
        return [
            Table(str(name), str(role), [self._row(key, *map(str, words)) for key, words in rows.items()])
            for name, role, rows in TABLES
        ]

    def body_surface(self) -> str | None:
        area = self.result.measurements.get(Measure.BODY_SURFACE)
        return self.with_unit(Measure.BODY_SURFACE, area) if area else None

    def range_sources(self) -> list[str]:
        return list(dict.fromkeys(say(grade.range.source) for grade in self.result.grades.values()))

    def person_details(self) -> list[str]:
        """What the ranges were chosen by, and where each detail came from."""
        person, lines = self.result.person, []
        if sex := person.sex:
            lines.append(_with_source(_("Sex: %(value)s") % {"value": SEXES[sex.value]}, sex.form_date))
        if age := person.age_years:
            lines.append(_with_source(_("Age at the scan: %(value)d") % {"value": age.value}, age.form_date))
        for size, line in (
            (person.height_cm, _("Height: %(value).0f cm")),
            (person.weight_kg, _("Weight: %(value).0f kg")),
        ):
            if size:
                lines.append(_with_source(line % {"value": size.value}, size.form_date))
        return lines

    def _row(self, measure: Measure, name: str, meaning: str) -> Row:
        """A volume or mass is graded for body size, so its range and grade stand beside the indexed value."""
        indexed = INDEXED.get(measure)
        if indexed not in self.result.measurements:
            indexed = None
        standing = self._standing(indexed or measure)
        return Row(
            name,
            meaning,
            clinical_term(self.result, measure),
            self.value_of(measure),
            indexed and self.value_of(indexed),
            standing,
            self._is_uncertain(measure),
        )

    def _standing(self, measure: Measure) -> Standing | None:
        if not (grade := self.result.grades.get(measure)):
            return None
        return Standing(str(LEVELS[grade.level]), self._range(measure, grade.range), grade.band)

    def _range(self, measure: Measure, usual: Range) -> str:
        low, high = (None if end is None else self.with_unit(measure, end) for end in (usual.low, usual.high))
        if low is None:
            return _("up to %(limit)s") % {"limit": high}
        if high is None:
            return _("%(limit)s or more") % {"limit": low}
        return f"{number_format(f'{usual.low:g}')}–{high}"


def _with_source(detail: str, form_date: date | None) -> str:
    if form_date is None:
        return _("%(detail)s, from the scan") % {"detail": detail}
    day = date_format(form_date)
    return _("%(detail)s, from the heart check of %(day)s") % {"detail": detail, "day": day}
