"""An exam that is already in its patient's history makes no second entry. No other history is looked at."""

import logging
from collections.abc import Iterable
from uuid import UUID

from django.db.models import QuerySet

from imaging.intake.strip_copies import StripCopies
from imaging.models import Study, Upload
from imaging.reading import studies
from imaging.reading.kind import Addition, ExamKind, kind_for
from imaging.single_lead.kind import SingleLeadStrip
from ml.readers.exams import Exam, SingleLeadEcg
from ml.readers.fingerprints import fingerprint
from ml.refusal import Refusal
from predictions.models import Record, State
from predictions.models.record import RecordQuerySet
from predictions.records.kinds import kind_of

logger = logging.getLogger(__name__)


class Repeats:
    """Those of one upload."""

    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        self.record_ids: set[UUID] = set()
        self._known: dict[str, dict[str, UUID]] = {}  # by kind, then fingerprint
        self._additions: dict[str, Addition] = {}  # by fingerprint
        self._strips = StripCopies(self._studies().filter(record__kind=SingleLeadStrip.name), upload.pk)

    def note(self, exam: Exam) -> bool:
        """Whether it is a repeat, which then needs no measuring."""
        kind = kind_for(exam).name
        if kind not in self._known:
            stored = self._studies().filter(record__kind=kind)
            for study in stored.filter(fingerprint=""):
                self._add_fingerprint(study)
            self._known[kind] = dict(stored.values_list("fingerprint", "record_id"))
        record_id = self._known[kind].get(key := fingerprint(exam))
        if addition := kind_for(exam).addition(exam):
            self._additions[key] = addition
        if not record_id and isinstance(exam, SingleLeadEcg):
            if self._strips.came_earlier(exam):
                return True
            record_id = self._strips.in_history(exam)
        if record_id:
            self.record_ids.add(record_id)
        return bool(record_id)

    def store(self, measured: Iterable[Study]) -> set[Study]:
        """Returns those that are still new. Call it under the patient's lock: another upload may have won."""
        known = dict(self._studies().values_list("fingerprint", "record_id"))
        new: dict[str, Study] = {}
        for study in measured:
            if study.fingerprint in known:
                self.record_ids.add(known[study.fingerprint])
            else:
                new.setdefault(study.fingerprint, study)
        for key in self._additions.keys() & known.keys():
            self._additions[key](Record.objects.get(pk=known[key]), self.upload)
        Upload.objects.filter(pk=self.upload.pk).update(repeats=sorted(map(str, self.record_ids)))
        return set(new.values())

    def _studies(self) -> QuerySet[Study]:
        """One whose job failed has no result, so it may be sent again."""
        return Study.objects.filter(record__patient=self.upload.patient_id).exclude(
            record__state=State.FAILED
        )

    def _add_fingerprint(self, study: Study) -> None:
        """To a study that 0.1.0 stored."""
        try:
            exam = studies.reopen(study, lambda _: None, job_id=self.upload.pk)
        except (Refusal, FileNotFoundError):
            logger.warning("Study %s could not be read, so a repeat of it will go unnoticed.", study.pk)
        else:
            Study.objects.filter(pk=study.pk).update(fingerprint=fingerprint(exam))


def repeated_by(upload: Upload) -> RecordQuerySet:
    """Those that are still in the history."""
    return Record.objects.history_of(upload.patient_id).filter(pk__in=upload.repeats)


def added_to_any(upload: Upload) -> bool:
    """Whether a repeat brought something new, such as an echo's report."""
    return any(
        isinstance(kind := kind_of(record), ExamKind) and kind.was_added_to(record, upload)
        for record in repeated_by(upload)
    )
