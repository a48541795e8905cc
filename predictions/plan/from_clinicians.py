"""What clinicians have added to a plan: days for a follow-up, open requests, and disputed results."""

from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from uuid import UUID

from accounts.models import Share
from predictions.models import Review, Verdict
from predictions.records import timeline
from predictions.records.verdicts import verdicts_of


@dataclass(frozen=True)
class Remark:
    review: Review
    title: str  # of its record


def follow_ups(patient_id: UUID) -> list[Share]:
    shares = Share.objects.in_force().filter(patient=patient_id)
    return list(shares.exclude(follow_up_on=None).select_related("clinician").order_by("follow_up_on"))


def open_remarks(patient_id: UUID) -> list[Remark]:
    """The requests and disputes that stand, newest first."""
    contested = Review.objects.filter(record__patient=patient_id, record__corrected_by=None).exclude(
        verdict=Verdict.AGREE
    )
    reviews = Review.objects.filter(record__in=contested.values("record")).select_related("record")
    remarks = []
    for record, own in groupby(reviews.order_by("record", "created_at"), attrgetter("record")):
        verdicts = verdicts_of(record, own)
        remarks += [Remark(each, timeline.title_of(record)) for each in verdicts.requests + verdicts.disputes]
    return sorted(remarks, key=lambda remark: remark.review.created_at, reverse=True)
