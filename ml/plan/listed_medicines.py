"""How a list of medicines answers the form's questions. Each of these facts has a question as its value."""

from collections.abc import Sequence
from dataclasses import replace

from ml.plan.facts import Fact

TAKEN, STOPPED = "medicine_taken", "medicine_stopped"
UNRECOGNISED = "unrecognised"  # in place of a question, for a medicine that might answer any


def with_medicine_answers(facts: Sequence[Fact]) -> list[Fact]:
    """Stopping one makes the answer no only if no other on the list still makes it yes.

    Beside an unrecognised one, such as a brand of the same kind, the answer is no longer known.
    """
    still_yes = {fact.value for fact in facts if fact.name == TAKEN}
    once_stopped = None if UNRECOGNISED in still_yes else "no"
    answers = [
        replace(fact, name=str(fact.value), value="yes" if fact.name == TAKEN else once_stopped)
        for fact in facts
        if fact.value != UNRECOGNISED
        if fact.name == TAKEN or (fact.name == STOPPED and fact.value not in still_yes)
    ]
    return [*(fact for fact in facts if fact.name not in (TAKEN, STOPPED)), *answers]
