"""A scan that misses part of the heart can raise what is known of its calcium, but never lower it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ml.inputs.findings import AT_LEAST
from ml.inputs.people import encode
from ml.plan.facts import Fact

BOUNDED_BY = {bound: name for name, bound in AT_LEAST.items()}


def with_lower_bounds(facts: Iterable[Fact]) -> Iterator[Fact]:
    """Oldest first. A bound above the known value stands in for it, until a whole measurement follows."""
    known = dict.fromkeys(AT_LEAST, 0.0)
    for fact in facts:
        if fact.name in AT_LEAST:
            known[fact.name] = _amount(fact)
            yield fact
            yield replace(fact, name=AT_LEAST[fact.name], value=None)
        elif (name := BOUNDED_BY.get(fact.name)) is None:
            yield fact
        elif _amount(fact) > known[name]:
            known[name] = _amount(fact)
            yield fact
            yield replace(fact, name=name)


def _amount(fact: Fact) -> float:
    return encode(fact.name, fact.value) if isinstance(fact.value, float | int | str) else 0
