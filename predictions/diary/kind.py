from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.utils.translation import gettext_lazy

from accounts.export import HeldFile
from ml.inputs.home import HOME_PULSE
from ml.plan.facts import HOME_READING, BloodPressure
from ml.plan.home_average import MOST_READINGS
from predictions.diary import export, presenter
from predictions.diary.result import DiaryInputs
from predictions.models import Record
from predictions.records.exported import Exported
from predictions.records.kinds import Kind, Statement


class Diary(Kind[DiaryInputs]):
    name = "diary"
    label = gettext_lazy("Home readings")
    inputs_type = DiaryInputs
    template = "predictions/diary/record.html"
    needs_review = False
    stylesheets = ("css/diary.css",)

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        readings = record.readings.order_by("-taken_at", "-entered_at")
        page = Paginator(readings, presenter.PAGE_SIZE).get_page(request.GET.get("page"))
        return {
            "summary": self.summary(record),
            "dangerous": presenter.rows(readings.filter(is_dangerous=True)[: presenter.PAGE_SIZE]),
            "page": page,
            "rows": presenter.rows(page),
        }

    def summary(self, record: Record) -> str:
        return presenter.summary(self.inputs_of(record))

    def facts(self, record: Record) -> Iterator[Statement]:
        """Only the newest, since no older one can bear on the plan. Charts read the readings themselves."""
        newest = record.readings.order_by("-taken_at", "-entered_at")
        for each in newest.exclude(systolic_bp=None)[:MOST_READINGS]:
            pressure = BloodPressure(each.systolic_bp, each.diastolic_bp)
            yield Statement(HOME_READING, pressure, at=each.taken_at, entered_at=each.entered_at)
        for each in newest.exclude(pulse=None)[:1]:
            yield Statement(HOME_PULSE, each.pulse, at=each.taken_at, entered_at=each.entered_at)
        for each in newest.exclude(weight_kg=None)[:MOST_READINGS]:
            yield Statement(
                "weight_kg",
                each.weight_kg,
                at=each.taken_at,
                entered_at=each.entered_at,
                unit=each.weight_unit,
            )

    def exported(self, record: Record) -> Iterator[Exported]:
        return export.for_health_systems(record, self.inputs_of(record))

    def files(self, record: Record) -> list[HeldFile]:
        return [HeldFile("readings.csv", lambda: export.as_csv(record))]


DIARY = Diary()
