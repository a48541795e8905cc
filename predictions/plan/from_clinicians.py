"""What clinicians have added to a plan: days for a follow-up, open requests, disputed results and notes."""

from dataclasses import dataclass
from datetime import timedelta
from itertools import groupby
from operator import attrgetter
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from accounts.models import Share
from predictions.models import Review, Verdict
from predictions.records import timeline
from predictions.records.verdicts import verdicts_of

NOTES_SHOWN_FOR = timedelta(days=30)


@dataclass(frozen=True)
class Remark:
    review: Review
    title: str  # of its record


def follow_ups(patient_id: UUID) -> list[Share]:
    shares = Share.objects.in_force().filter(patient=patient_id)
    return list(shares.exclude(follow_up_on=None).select_related("clinician").order_by("follow_up_on"))


def open_remarks(patient_id: UUID) -> list[Remark]:
    """The requests and disputes that stand, and recent notes that came with an agreement. Newest first.

    Only its author can end a request, so it is left out while they cannot see the patient.
    """
    since = timezone.now() - NOTES_SHOWN_FOR
    with_remark = Review.objects.filter(record__patient=patient_id, record__corrected_by=None).exclude(
        Q(note="") | Q(created_at__lt=since), verdict=Verdict.AGREE
    )
    reviews = Review.objects.filter(record__in=with_remark.values("record")).select_related("record")
    authors_share = Share.objects.in_force().filter(patient=patient_id, clinician=OuterRef("clinician"))
    reviews = reviews.filter(~Q(verdict=Verdict.MORE) | Exists(authors_share))
    remarks = []
    for record, own in groupby(reviews.order_by("record", "created_at"), attrgetter("record")):
        verdicts = verdicts_of(record, own)
        notes = [each for each in verdicts.agreements if each.note and each.created_at >= since]
        shown = verdicts.requests + verdicts.disputes + notes
        remarks += [Remark(each, timeline.title_of(record)) for each in shown]
    return sorted(remarks, key=lambda remark: remark.review.created_at, reverse=True)
