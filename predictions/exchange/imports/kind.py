from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Window
from django.db.models.functions import RowNumber
from django.http import HttpRequest
from django.utils.translation import gettext_lazy

from accounts.export import HeldFile, json_file
from ml.inputs.home import HOME_AVERAGE
from ml.plan.facts import BLOOD_PRESSURE
from ml.readers.dates import Precision
from predictions.check.observations import blood_pressure, home_average, observation_of
from predictions.exchange.imports import presenter
from predictions.exchange.imports.days import stated_day
from predictions.exchange.imports.result import ABOUT_THE_PERSON, ImportInputs
from predictions.models import ImportedValue, Record
from predictions.plan.facts import value_of
from predictions.records import timeline
from predictions.records.exported import Exported, Observation
from predictions.records.kinds import Kind, Statement

PAGE_SIZE = 50
MOST_FACTS = 500  # of one thing, the newest: the plan and the charts read every fact
DOWNLOADED = ("name", "number", "diastolic", "choice", "at", "precision", "is_average", "at_home")


class ImportKind(Kind[ImportInputs]):
    name = "import"
    label = gettext_lazy("Import")
    inputs_type = ImportInputs
    template = "predictions/imports/record.html"
    needs_review = has_own_advice = False

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        values = record.imported_values.order_by("-at", "name", "pk")
        page = Paginator(values, PAGE_SIZE).get_page(request.GET.get("page"))
        return {
            "summary": self.summary(record),
            "has_missing_pages": self.inputs_of(record).has_missing_pages,
            "page": page,
            "values": presenter.rows(page),
            "rows": timeline.rows(record.parts.order_by("kind", "-occurred_at")),
        }

    def summary(self, record: Record) -> str:
        return presenter.summary(self.inputs_of(record))

    def facts(self, record: Record) -> Iterator[Statement]:
        place = Window(RowNumber(), partition_by="name", order_by=F("at").desc())
        for each in record.imported_values.annotate(place=place).filter(place__lte=MOST_FACTS):
            at = min(each.at, record.created_at)  # a clock in another zone can be ahead
            value = value_of(each.name, each.number, each.diastolic, each.choice)
            yield Statement(each.name, value, at=at, unit=each.unit)
            if each.at_home:
                yield Statement(HOME_AVERAGE, "yes", at=at)

    def exported(self, record: Record) -> Iterator[Exported]:
        return map(
            _observation, record.imported_values.exclude(name__in=ABOUT_THE_PERSON).order_by("at", "pk")
        )

    def files(self, record: Record) -> list[HeldFile]:
        values = list(record.imported_values.order_by("at", "pk").values(*DOWNLOADED))
        return [json_file("values.json", values)] if values else []


IMPORT = ImportKind()


def _observation(value: ImportedValue) -> Observation:
    when = value.at if value.precision == Precision.TIME else stated_day(value.at, value.precision)
    if value.name != BLOOD_PRESSURE:
        return observation_of(value.name, value.choice or value.number or 0.0, value.unit, when)
    numbers = (value.number, value.diastolic)
    return (
        home_average(value.at, numbers)
        if value.at_home
        else blood_pressure(when, numbers, is_average=value.is_average)
    )
