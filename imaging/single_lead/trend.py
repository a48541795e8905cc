"""All of a patient's strips together."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from ml.plan import strips
from ml.plan.facts import Standing
from predictions.plan.facts import facts_of

# A condition on facts. A clinician's dispute takes a strip off the list, and their own value can put it on.
SUGGESTS_FIBRILLATION = Q(name=strips.FIBRILLATION, choice__in=strips.SUGGESTIVE) & ~Q(
    standing=Standing.DISPUTED
)


@dataclass(frozen=True)
class Tally:
    total: int
    suggestive: int
    unchecked: int  # of the suggestive ones

    def in_words(self) -> str:
        total = ngettext("%s strip.", "%s strips in all.", self.total) % self.total
        if not self.suggestive:
            return f"{total} {_('None suggests atrial fibrillation.')}"
        found = ngettext(
            "%s suggests atrial fibrillation.", "%s suggest atrial fibrillation.", self.suggestive
        )
        return f"{total} {found % self.suggestive}"


def tally_of(patient_id: UUID) -> Tally:
    facts = facts_of(patient_id)
    counts = facts.filter(SUGGESTS_FIBRILLATION).aggregate(
        suggestive=Count("record", distinct=True), unchecked=Count("pk", filter=Q(standing=Standing.FOUND))
    )
    return Tally(total=facts.filter(name=strips.RATE).count(), **counts)
