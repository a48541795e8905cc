"""Counts for the metrics. A worker gathers them in memory and adds them to the database between jobs."""

import math
from collections import defaultdict, deque

from django.db.models import F

from predictions.models import Tally

BANDS_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900)

_unsaved: deque[tuple[str, str, float]] = deque()


def note(kind: str, outcome: str, seconds: float) -> None:
    _unsaved.append((kind, outcome, seconds))


def save() -> None:
    times = defaultdict(list)
    while _unsaved:
        kind, outcome, seconds = _unsaved.popleft()
        band = next((limit for limit in BANDS_SECONDS if seconds <= limit), math.inf)
        times[kind, outcome, band].append(seconds)
    for (kind, outcome, band), taken in times.items():
        row, _ = Tally.objects.get_or_create(kind=kind, outcome=outcome, within_seconds=band)
        Tally.objects.filter(pk=row.pk).update(
            count=F("count") + len(taken), seconds=F("seconds") + sum(taken)
        )
