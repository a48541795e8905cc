"""Ties each part of a plan to the facts behind it."""

from collections.abc import Iterable
from typing import TypedDict

from ml.band import Band
from ml.plan.facts import Fact, Standing
from ml.plan.types import Reason, Sourced
from ml.wording import Message


class Sources(TypedDict):
    record_ids: list[str]
    unchecked: bool


def of_facts(facts: list[Fact]) -> Sources:
    return Sources(
        record_ids=list(dict.fromkeys(fact.record_id for fact in facts)),
        unchecked=any(fact.standing == Standing.FOUND for fact in facts),
    )


def of_parts(parts: Iterable[Sourced]) -> Sources:
    parts = list(parts)
    return Sources(
        record_ids=list(dict.fromkeys(record_id for part in parts for record_id in part.record_ids)),
        unchecked=any(part.unchecked for part in parts),
    )


def reason(text: Message, clinical_text: Message, facts: list[Fact], band: Band | None = None) -> Reason:
    """Of several questions that could each give the reason, it cites those that did."""
    facts = [fact for fact in facts if fact.value != "no"] or facts
    return Reason(
        text=text,
        clinical_text=clinical_text,
        band=band,
        fact_names=[fact.name for fact in facts],
        **of_facts(facts),
    )
