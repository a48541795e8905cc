"""How a list of medicines answers the form's questions. Each of these facts has a question as its value."""

from collections.abc import Sequence
from dataclasses import replace

from ml.plan.facts import Fact

TAKEN, STOPPED = "medicine_taken", "medicine_stopped"


def with_medicine_answers(facts: Sequence[Fact]) -> list[Fact]:
    """Stopping one makes the answer no only if no other on the list still makes it yes."""
    still_yes = {fact.value for fact in facts if fact.name == TAKEN}
    answers = [
        replace(fact, name=str(fact.value), value="yes" if fact.name == TAKEN else "no")
        for fact in facts
        if fact.name == TAKEN or (fact.name == STOPPED and fact.value not in still_yes)
    ]
    return [*(fact for fact in facts if fact.name not in (TAKEN, STOPPED)), *answers]
