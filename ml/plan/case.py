"""One person's history with the rules applied to it: what each part of the plan is made from."""

import itertools
import math
from collections.abc import Collection, Iterable
from datetime import date
from typing import TypeVar

from ml.inputs.findings import BANDS
from ml.plan import columns, sources
from ml.plan.facts import Fact
from ml.plan.history import History
from ml.plan.profile import Profile
from ml.plan.rules import RULES
from ml.plan.rules.rule import Finding, Rule, Test
from ml.plan.score_band import NO_BAND
from ml.plan.types import Reason
from ml.wording import message

AnyFinding = TypeVar("AnyFinding", bound=Finding)


class Case:
    def __init__(self, facts: Iterable[Fact], today: date, offered: Collection[str]) -> None:
        self.today = today
        self.history = History(facts, today)
        self.profile = Profile(self.history.people, offered)  # a row for each of the history's days
        self.holds = columns.holding(self.profile)

    @property
    def fired(self) -> list[Rule]:
        """The rules that hold today, highest band first."""
        rules = itertools.compress(RULES, self.holds[:, -1])
        return sorted(rules, key=lambda rule: NO_BAND if rule.band is None else rule.band, reverse=True)

    def now(self, applies: Test) -> bool:
        return bool(applies(self.profile)[-1])

    def value(self, name: str) -> float | None:
        value = float(self.profile[name][-1])
        return None if math.isnan(value) else value

    def sources(self, names: Iterable[str]) -> sources.Sources:
        return sources.of_facts(self.history.behind(names))

    def true_of(self, findings: Iterable[AnyFinding]) -> list[AnyFinding]:
        return [finding for finding in findings if self.now(finding.applies)]

    def reasons(self, findings: Iterable[Finding]) -> list[Reason]:
        """Given the gravest first. Of findings about the same inputs, only the first is kept."""
        gravest: dict[tuple[str, ...], Finding] = {}
        for finding in findings:
            gravest.setdefault(finding.inputs, finding)
        for finding in list(gravest.values()):
            if finding.outweighs in gravest and self._same_records(finding.inputs, finding.outweighs):
                del gravest[finding.outweighs]
        return [self._reason(finding) for finding in gravest.values()]

    def _same_records(self, one: Iterable[str], other: Iterable[str]) -> bool:
        return self.sources(one)["record_ids"] == self.sources(other)["record_ids"]

    def _reason(self, finding: Finding) -> Reason:
        band = finding.band if isinstance(finding, Rule) else None
        gaps = {"band": BANDS[band.slug]} if band is not None and "%(band)s" in finding.text else {}
        text, clinical_text = message(finding.text, **gaps), message(finding.clinical_text, **gaps)
        return sources.reason(text, clinical_text, self.history.behind(finding.inputs), band)
