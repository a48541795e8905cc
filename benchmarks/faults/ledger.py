"""What was sent, and what its senders were told."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum


class Told(Enum):
    """With how often such a thing may have been saved."""

    NOT_SENT = (0,)  # such as an import that was never confirmed
    NOTHING = (0, 1)  # an answer can be lost on its way back
    SAVED = (1,)


@dataclass
class Ledger:
    forms: dict[tuple[float, float], Told] = field(default_factory=dict)  # by height and weight
    readings: dict[tuple[int, int, int], Told] = field(default_factory=dict)  # by pressure and pulse
    imports: dict[int, Told] = field(default_factory=dict)  # by number
    signings: dict[str, Told] = field(default_factory=dict)  # by conclusion
    reminded: list[str] = field(default_factory=list)  # the addresses whose reminders have fallen due
    scans: list[str] = field(default_factory=list)  # the accepted ones' ids, which their records take
    scans_sent: int = 0
    errors: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)

    def told(self) -> dict[str, int]:
        return dict(Counter(self.errors))

    def accepted(self) -> dict[str, tuple[int, int]]:
        """Of each kind, how many were acknowledged and how many were begun."""
        kinds = {
            "forms": [*self.forms.values()],
            "readings": [*self.readings.values()],
            "imports": [*self.imports.values()],
            "signings": [*self.signings.values()],
        }
        counts = {name: (told.count(Told.SAVED), len(told)) for name, told in kinds.items()}
        return counts | {"scans": (len(self.scans), self.scans_sent)}
