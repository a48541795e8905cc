"""A clinician's marks on a calcium CT, and their scores. Each saving adds a marking, and the latest counts."""

from django.db.models import Prefetch, prefetch_related_objects

from accounts.access import log_access
from accounts.models import Action, User
from imaging.ct.result import CtResult
from imaging.models import Marking
from ml.ct.agatston import Marks
from ml.ct.grades import CalciumScores, allowing_for
from ml.stored import as_json
from predictions.models import Record
from predictions.records.access import changing_record
from predictions.records.awaiting import mark_as_seen
from predictions.records.versions import start_new_version


def prefetch(records: list[Record]) -> None:
    """Without the marks themselves, which are large and which no list shows."""
    prefetch_related_objects(records, Prefetch("markings", Marking.objects.defer("marks").order_by("-pk")))


def newest_first(record: Record) -> list[Marking]:
    prefetch([record])  # makes no query if they are loaded
    return list(record.markings.all())


def scores_of(marking: Marking) -> CalciumScores:
    return CalciumScores.model_validate(marking.scores)


def scores_to_show(record: Record, marking: Marking) -> CalciumScores:
    """A marking from version 0.1 does not itself say that its scan missed part of the heart."""
    return allowing_for(scores_of(marking), CtResult.model_validate(record.result).caveats)


def latest_scores(record: Record) -> CalciumScores | None:
    return next((scores_to_show(record, marking) for marking in newest_first(record)), None)


def add_marking(record: Record, clinician: User, marks: Marks, scores: CalciumScores) -> None:
    """It is the record's next version. The caller tells the patient."""
    with changing_record(record):
        record.markings.create(
            clinician=clinician,
            clinician_name=str(clinician),
            marks=marks,
            scores=as_json(scores, CalciumScores),
        )
        Record.objects.filter(pk=record.pk).update(band=scores.band)
        start_new_version(record)
        mark_as_seen([record], clinician)
        log_access(clinician, record.patient_id, Action.REVIEWED, record.pk)
