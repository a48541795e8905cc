"""What a record's reviews add up to. Each clinician's word stands until they themself change it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext_lazy as _

from predictions.models import Record, Review, Verdict

# These are about the person, and not about one test, so they count from the day of the review.
DIAGNOSES = {
    "atrial_fibrillation": _("Your diagnosis. No rules it out, whatever any entry so far has shown."),
    "prior_heart_attack": _("Your diagnosis. It replaces what the patient has reported."),
}


@dataclass(frozen=True)
class Verdicts:
    """Agreements and disputes are those of the current version. Requests and diagnoses outlast it."""

    agreements: list[Review]
    disputes: list[Review]
    requests: list[Review]
    earlier_diagnoses: list[Review]  # disputes of earlier versions that gave one

    @property
    def is_contested(self) -> bool:
        return bool(self.disputes or self.requests)

    def right_values(self) -> Iterator[tuple[Review, str, float | str]]:
        """Those that count, each with its review and its name."""
        for review in (*self.earlier_diagnoses, *self.disputes):
            for name, value in review.right_values.items():
                if name in DIAGNOSES or review in self.disputes:
                    yield review, name, value

    def sets_aside(self, name: str, correctable: Mapping[str, tuple[str, ...]]) -> bool:
        """A dispute that gives no right value is about the whole result."""
        return any(
            not dispute.right_values
            or any(name in (given, *correctable.get(given, ())) for given in dispute.right_values)
            for dispute in self.disputes
        )


def verdicts_of(record: Record, reviews: Iterable[Review] | None = None) -> Verdicts:
    """`reviews`, oldest first, saves a query where they are loaded but not prefetched."""
    requests: dict[UUID | str, list[Review]] = {}
    judgements: dict[tuple[UUID | str, int], list[Review]] = {}
    for review in record.reviews.all() if reviews is None else reviews:
        author = review.clinician_id or review.clinician_name
        if review.verdict == Verdict.MORE:
            requests.setdefault(author, []).append(review)
            continue
        requests.pop(author, None)
        own = judgements.setdefault((author, review.version), [])
        own[:] = [*(earlier for earlier in own if not _replaces(review, earlier)), review]
    standing = [review for own in judgements.values() for review in own]
    current = [review for review in standing if review.version == record.version]
    return Verdicts(
        agreements=[review for review in current if review.verdict == Verdict.AGREE],
        disputes=[review for review in current if review.verdict == Verdict.DISAGREE],
        requests=[review for own in requests.values() for review in own],
        earlier_diagnoses=[
            review for review in standing if review not in current and review.right_values.keys() & DIAGNOSES
        ],
    )


def carry_over(corrected: Record, correction: Record) -> None:
    """Correcting an entry neither answers a clinician's request nor undoes their diagnosis."""
    verdicts = verdicts_of(corrected)
    diagnoses = {review for review, name, _value in verdicts.right_values() if name in DIAGNOSES}
    for review in (*diagnoses, *verdicts.requests):
        review.pk, review.record, review.version = None, correction, Review.BEFORE_CORRECTION
        review.save()


def _replaces(later: Review, earlier: Review) -> bool:
    """Both are by one clinician, on one version."""
    restates_its_values = earlier.right_values and earlier.right_values.keys() <= later.right_values.keys()
    return later.verdict != earlier.verdict or bool(restates_its_values)
