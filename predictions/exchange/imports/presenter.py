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
from predictions.exchange.imports.days import stated_day
from predictions.exchange.imports.result import ABOUT_THE_PERSON, SOURCES, ImportInputs
from predictions.models import ImportedValue
from predictions.plan.facts import value_of
from predictions.plan.readings import Units

DATE_FORMATS = {Precision.YEAR.value: "Y", Precision.MONTH.value: "YEAR_MONTH_FORMAT"}
ABOUT_THE_LIST = (Reason.LISTED_OTHERWISE, Reason.LIST_IS_FULL)


class ValueRow(NamedTuple):
    label: str
    value: str
    day: str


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


def day_of(value: ImportedValue) -> str:
    if not value.precision:
        return _("When imported") if value.name in ABOUT_THE_PERSON else _("No date")
    return date_format(stated_day(value.at, value.precision), DATE_FORMATS.get(value.precision))


def written(value: ImportedValue) -> str:
    units = Units({value.name: value.unit})
    text = units.written(value.name, value_of(value.name, value.number, value.diastolic, value.choice))
    return _("%(value)s (an average)") % {"value": text} if value.is_average else text


def rows(values: Iterable[ImportedValue]) -> list[ValueRow]:
    return [
        ValueRow(label_of(each.name, at_home=each.at_home), written(each), day_of(each)) for each in values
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
