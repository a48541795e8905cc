from datetime import date, datetime, time
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy

from ml.medicines import answered_yes
from ml.plan.listed_medicines import STOPPED, TAKEN, UNRECOGNISED
from predictions.medicines.presenter import MedicinePresenter
from predictions.medicines.result import Medicine
from predictions.models import Record
from predictions.records.exported import Exported, MedicineTaken
from predictions.records.kinds import Kind, Statement


class MedicineKind(Kind[Medicine]):
    name = "medicine"
    label = gettext_lazy("Medicine")
    inputs_type = Medicine
    template = "predictions/medicines/record.html"
    needs_review = False

    def present(self, record: Record) -> MedicinePresenter:
        return MedicinePresenter(record, self.inputs_of(record))

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        return {"listed": self.present(record)}

    def summary(self, record: Record) -> str:
        listed = self.present(record)
        return f"{listed.medicine.in_full}. {listed.period}"

    def facts(self, record: Record) -> list[Statement]:
        """One that had already ended when it was listed speaks only of that time, so a later check outranks it."""
        medicine = self.inputs_of(record)
        if medicine.is_stopped:
            name, at = STOPPED, medicine.stop_noted_at or moment_on(medicine.stopped_on)
        else:
            name, at = TAKEN, medicine.stated_at or record.created_at
        if at is None:
            return []
        questions = answered_yes(medicine.classes) if medicine.classes else {UNRECOGNISED}
        return [
            Statement(name, question, at=at, entered_at=max(at, record.created_at))
            for question in sorted(questions)
        ]

    def exported(self, record: Record) -> list[Exported]:
        medicine = self.inputs_of(record)
        return [
            MedicineTaken(
                medicine.name, medicine.dose, medicine.started_on, medicine.stopped_on, medicine.is_stopped
            )
        ]


MEDICINE = MedicineKind()


def noon_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time(12)))


def moment_on(day: date | None) -> datetime | None:
    """For a history, in which nothing may lie ahead."""
    return min(noon_of(day), timezone.now()) if day else None


def medicines_of(patient_id: UUID) -> list[MedicinePresenter]:
    """Those still taken first, and then by name."""
    records = Record.objects.history_of(patient_id).filter(kind=MEDICINE.name).listed()
    return sorted(
        map(MEDICINE.present, records),
        key=lambda each: (each.medicine.is_stopped, each.medicine.name.casefold()),
    )
