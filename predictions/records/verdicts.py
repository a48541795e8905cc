"""What a record's reviews add up to. Each clinician's word stands until they themself change it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from uuid import UUID

from predictions.models import Record, Review, Verdict


@dataclass(frozen=True)
class Verdicts:
    """Agreements and disputes are those of the current version. A request outlasts the version."""

    agreements: list[Review]
    disputes: list[Review]
    requests: list[Review]

    @property
    def is_contested(self) -> bool:
        return bool(self.disputes or self.requests)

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
    judgements: dict[UUID | str, list[Review]] = {}
    for review in record.reviews.all() if reviews is None else reviews:
        author = review.clinician_id or review.clinician_name
        if review.verdict == Verdict.MORE:
            requests.setdefault(author, []).append(review)
            continue
        requests.pop(author, None)
        if review.version == record.version:
            unchanged = [each for each in judgements.get(author, []) if each.verdict == review.verdict]
            judgements[author] = [*unchanged, review]
    standing = [review for own in judgements.values() for review in own]
    return Verdicts(
        agreements=[review for review in standing if review.verdict == Verdict.AGREE],
        disputes=[review for review in standing if review.verdict == Verdict.DISAGREE],
        requests=[review for own in requests.values() for review in own],
    )


def carry_requests_over(corrected: Record, correction: Record) -> None:
    """Correcting an entry does not answer a clinician who has asked for more."""
    for request in verdicts_of(corrected).requests:
        request.pk, request.record, request.version = None, correction, Review.BEFORE_CORRECTION
        request.save()
