"""Entering things for an example patient on a day that has passed, through what the pages call."""

import time as clock
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from uuid import UUID, uuid4

from django.core.files.base import ContentFile
from django.core.management import CommandError
from django.db.models import DateTimeField, Model, QuerySet
from django.forms import Form
from django.http import QueryDict
from django.utils import timezone
from django.utils.http import urlencode

from accounts.models import AccessEntry, User
from imaging.intake import uploads
from imaging.models import Upload
from predictions.check.form import HealthForm
from predictions.check.kind import CHECK
from predictions.check.profile import latest_check
from predictions.check.saving import save_check
from predictions.check.standing_answers import draft_for
from predictions.diary.result import NewReading
from predictions.diary.saving import add_reading
from predictions.documents import saving as documents
from predictions.documents.form import LabResultsForm
from predictions.documents.kind import DOCUMENT
from predictions.exchange.imports.job import confirm
from predictions.exchange.imports.preview import NO_DOUBT
from predictions.jobs import lifecycle
from predictions.medicines.result import Medicine
from predictions.medicines.saving import add_medicine
from predictions.models import Import, Job, Record, Review, State, Verdict
from predictions.models.history import changing_history
from predictions.models.job import PENDING
from predictions.plan.closing import close_steps
from predictions.plan.stored import plan_of
from predictions.records.awaiting import mark_as_seen
from predictions.records.reviews import add_review

Answers = Mapping[str, float | str]
WORKER_PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class PastDay:
    patient: User
    now: datetime

    def check(self, answers: Answers) -> Record:
        """The form starts from what the history holds, as the page's does."""
        last = latest_check(self.patient)
        draft = draft_for(self.patient.pk, CHECK.inputs_of(last) if last else None)
        form = HealthForm(
            {name: str(value) for name, value in {**draft.answers, **answers}.items()}, earlier=draft
        )
        _require_valid(form)
        record_id = save_check(form, self.patient, self.patient, self.now)
        _run(Record, record_id)
        return self.patient.records.get(pk=record_id)

    def guided_week(self) -> None:
        self.patient.guided_weeks.create(first_day=self.now.date())

    def readings(self, readings: Iterable[NewReading]) -> None:
        for reading in readings:
            add_reading(self.patient, reading)

    def medicine(self, name: str, dose: str) -> None:
        add_medicine(self.patient, Medicine(name=name, dose=dose, started_on=self.now.date()))

    def upload(self, content: bytes) -> UUID:
        """Returns the id that its entry takes."""
        uploads.send_whole(self.patient, self.patient, [ContentFile(content)], upload_id := uuid4())
        _run(Upload, upload_id)
        _run(Record, upload_id)  # an exam that the upload's job could not measure
        return upload_id

    def lab_report(self, pdf: bytes, title: str) -> None:
        """Its results are saved as the site read them from the page."""
        record = self.patient.records.get(pk=self.upload(pdf))
        document = DOCUMENT.inputs_of(record)
        sent = {"tested_on": str(document.offered.collected)}
        for value in document.offered.values:
            sent |= {value.name: value.number, f"{value.name}_unit": value.unit}
        form = LabResultsForm(QueryDict(urlencode(sent)), document=document, units={})
        _require_valid(form)
        results = form.results()
        documents.save_results(record, results and results.model_copy(update={"saved_at": self.now}))
        documents.describe(record, title, document.offered.collected)

    def import_file(self, content: bytes) -> None:
        waiting = self.patient.imports.get(pk=self.upload(content), state=State.UNCONFIRMED)
        confirm(waiting, NO_DOUBT)
        _run(Import, waiting.pk)

    def review(self, record: Record, clinician: User, note: str) -> None:
        add_review(record, clinician, verdict=Verdict.AGREE, note=note)

    def visit(self, clinician: User, check: Record, note: str) -> None:
        """The clinician reviews the check, goes through all else that is new, and closes the plan's steps."""
        self.review(check, clinician, note)
        with changing_history(self.patient.pk):
            mark_as_seen(self.patient.records.all(), clinician)
        topics = [step.key for step in plan_of(self.patient.pk).steps]
        close_steps(self.patient, clinician, topics, seen_at=self.now)


def day_of(days_ago: int) -> date:
    return timezone.localdate() - timedelta(days_ago)


def moment(days_ago: int, hour: int, minute: int = 0) -> datetime:
    return timezone.make_aware(datetime.combine(day_of(days_ago), time(hour, minute)))


@contextmanager
def on_day(patient: User, days_ago: int, hour: int = 15) -> Iterator[PastDay]:
    """The site stamps rows with the present, so each stamp that is made within is then put back to that day."""
    began, day = timezone.now(), PastDay(patient, moment(days_ago, hour))
    yield day
    stamped: list[QuerySet[Model]] = [
        User.objects.filter(pk=patient.pk),
        patient.shares.all(),
        patient.records.all(),
        patient.readings.all(),
        patient.uploads.all(),
        patient.imports.all(),
        Review.objects.filter(record__patient=patient),
        AccessEntry.objects.filter(patient=patient),
    ]
    for rows in stamped:
        for name in (field.name for field in rows.model._meta.fields if isinstance(field, DateTimeField)):
            if (new := rows.filter(**{f"{name}__gte": began})).exists():
                new.update(**{name: day.now})


def _run(model: type[Job], job_id: UUID) -> None:
    """If the site is running, one of its workers may claim the job first."""
    deadline = clock.monotonic() + WORKER_PATIENCE_SECONDS
    while model._base_manager.filter(pk=job_id, state__in=PENDING).exists():
        if clock.monotonic() > deadline:
            raise CommandError("The site's workers did not finish an example in time. Run this again.")
        lifecycle.run(model, str(job_id))
        clock.sleep(0.01)


def _require_valid(form: Form) -> None:
    if not form.is_valid():
        raise CommandError(form.errors.as_text())
