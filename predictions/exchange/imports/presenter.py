"""An import's values in words."""

from collections.abc import Iterable
from typing import NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.wording import local_figures
from ml.inputs.catalogue import INPUTS
from ml.plan.facts import BLOOD_PRESSURE
from ml.readers.dates import Precision
from ml.readers.health_records.history import LeftOut, Reason
from predictions.exchange.imports.days import day_of
from predictions.exchange.imports.result import (
    ABOUT_THE_PERSON,
    SOURCES,
    Day,
    ImportInputs,
    NewestValue,
    Series,
)
from predictions.models import ImportedValue
from predictions.plan.facts import value_of
from predictions.plan.readings import Units

DATE_FORMATS = {Precision.YEAR.value: "Y", Precision.MONTH.value: "YEAR_MONTH_FORMAT"}
ABOUT_THE_LIST = (Reason.LISTED_OTHERWISE, Reason.LIST_IS_FULL)


class ValueRow(NamedTuple):
    label: str
    value: str
    day: str


class SeriesRow(NamedTuple):
    label: str
    total: int
    first: str
    last: str
    newest: str
    is_outdated: bool


class LeftOutGroup(NamedTuple):
    why: str
    total: int
    entries: list[LeftOut]

    @property
    def needs_a_look(self) -> bool:
        """We would have used these."""
        return bool(self.entries[0].name) or self.entries[0].reason in ABOUT_THE_LIST


def label_of(name: str, *, at_home: bool = False) -> str:
    label = _("Blood pressure") if name == BLOOD_PRESSURE else _(INPUTS[name].label)
    return _("%(what)s, at home") % {"what": label} if at_home else label


def _written_day(name: str, day: Day) -> str:
    if not day.precision:
        return _("When imported") if name in ABOUT_THE_PERSON else _("No date")
    return date_format(day.on, DATE_FORMATS.get(day.precision))


def _written(name: str, value: ImportedValue | NewestValue) -> str:
    text = Units({name: value.unit}).written(
        name, value_of(name, value.number, value.diastolic, value.choice)
    )
    return _("%(value)s (an average)") % {"value": text} if value.is_average else text


def rows(values: Iterable[ImportedValue]) -> list[ValueRow]:
    return [
        ValueRow(
            label_of(each.name, at_home=each.at_home),
            _written(each.name, each),
            _written_day(each.name, day_of(each)),
        )
        for each in values
    ]


def series_rows(series: Iterable[Series]) -> list[SeriesRow]:
    return [
        SeriesRow(
            label=label_of(each.name, at_home=each.at_home),
            total=each.count,
            first=_written_day(each.name, each.first),
            last=_written_day(each.name, each.last),
            newest=_written(each.name, each.newest),
            is_outdated=each.is_outdated,
        )
        for each in series
    ]


def summary(inputs: ImportInputs) -> str:
    readings, values, medicines = inputs.home_reading_count, inputs.value_count, inputs.medicine_count
    counts = (
        (readings, ngettext("%(count)s home reading", "%(count)s home readings", readings)),
        (values, ngettext("%(count)s result or condition", "%(count)s results and conditions", values)),
        (medicines, ngettext("%(count)s medicine", "%(count)s medicines", medicines)),
    )
    brought = ", ".join(text % {"count": local_figures(f"{count:,}")} for count, text in counts if count)
    return _("From %(source)s: %(brought)s.") % {"source": SOURCES[inputs.source], "brought": brought}


def by_reason(left_out: Iterable[LeftOut]) -> list[LeftOutGroup]:
    """What we have no use for comes last."""
    groups: dict[Reason, list[LeftOut]] = {}
    for each in sorted(left_out, key=lambda each: each.reason is Reason.NOT_USED):
        groups.setdefault(each.reason, []).append(each)
    return [
        LeftOutGroup(_(reason.sentence), sum(each.count for each in entries), entries)
        for reason, entries in groups.items()
    ]
