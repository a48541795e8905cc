"""A clinician's marks on a calcium CT, and their scores. Each saving adds a marking, and the latest counts."""

from django.db.models import Prefetch, prefetch_related_objects
from django.utils.translation import gettext

from accounts.access import log_access
from accounts.emails import notify
from accounts.models import Action, User
from imaging.models import Marking
from ml.ct.agatston import Marks
from ml.ct.grades import CalciumScores
from ml.stored import as_json
from predictions.models import Record
from predictions.records.access import changing_record


def prefetch(records: list[Record]) -> None:
    """Without the marks themselves, which are large and which no list shows."""
    prefetch_related_objects(records, Prefetch("markings", Marking.objects.defer("marks").order_by("-pk")))


def newest_first(record: Record) -> list[Marking]:
    prefetch([record])  # makes no query if they are loaded
    return list(record.markings.all())


def scores_of(marking: Marking) -> CalciumScores:
    return CalciumScores.model_validate(marking.scores)


def latest_scores(record: Record) -> CalciumScores | None:
    return next(map(scores_of, newest_first(record)), None)


def add_marking(record: Record, clinician: User, marks: Marks, scores: CalciumScores) -> None:
    with changing_record(record):
        marking = record.markings.create(
            clinician=clinician,
            clinician_name=str(clinician),
            marks=marks,
            scores=as_json(scores, CalciumScores),
        )
        Record.objects.filter(pk=record.pk).update(band=scores.band, reviewed_at=marking.created_at)
        log_access(clinician, record.patient_id, Action.REVIEWED, record.pk)
    notify(record.patient.email, gettext("Something new is ready for you"))
