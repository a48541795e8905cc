"""How much one record asks for by itself, to set it beside the plan or beside other records."""

from django.conf import settings
from django.utils import timezone

from ml.band import Band
from ml.plan import build
from ml.plan.types import Plan, Triage
from predictions.models import Record
from predictions.plan.facts import facts_of_record, for_the_plan


def triage_of_record(record: Record) -> Triage:
    facts = for_the_plan(facts_of_record(record))
    return build.triage(build.case_of(facts, timezone.localdate(), offered=settings.OFFERED_SCORES))


def is_outdone(record: Record, plan: Plan) -> bool:
    """Whether the plan has a sooner step or a higher band than this record alone would give."""
    deciding = [part for part in (plan.called_for, *plan.reasons[:1]) if part]
    others = {record_id for part in deciding for record_id in part.record_ids} - {str(record.pk)}
    if record.corrected_by_id or not others:
        return False
    own = triage_of_record(record)
    return plan.urgency > own.urgency or (plan.band or Band.LOW) > (own.band or Band.LOW)


def most_urgent_first(records: list[Record]) -> list[Record]:
    """Those that are equal keep their order."""
    return sorted(records, key=lambda record: triage_of_record(record).urgency, reverse=True)
