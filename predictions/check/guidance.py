"""A stored check's band, the reasons for it, and what to do."""

from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from ml.band import Band
from ml.risk import assessment, banding
from predictions.check import advice, numbers
from predictions.models import Record
from predictions.records.kinds import BAND_NAMES

OLD_AGE = 75


class Guidance:
    def __init__(self, record: Record) -> None:
        self.record = record
        self.stored: dict[str, Any] = record.result
        self.answers: dict[str, Any] = record.inputs["answers"]
        self.reasons: dict[str, int] = self.stored["reasons"]
        self.scores: dict[str, Any] = self.stored["scores"]
        self.scored_by = next((rule for rule in banding.SCORED if rule in self.reasons), None)

    @property
    def applies(self) -> bool:
        """False for a child or in pregnancy, where no number is given at all."""
        return self.stored["what_if"] is not None

    @cached_property
    def band(self) -> Band | None:
        """None where nothing gives one, and while the model might still raise it."""
        band = assessment.band_of(self.stored)
        settled = self.scored_by or band == Band.HIGH or not self.record.is_pending
        return Band(band) if band is not None and settled else None

    @property
    def band_label(self) -> str:
        if self.band is None:
            return ""
        if self.scored_by or self.band == Band.HIGH:
            return str(BAND_NAMES[self.band])
        return _("At least %(band)s") % {"band": BAND_NAMES[self.band].lower()}

    @property
    def band_scale(self) -> list[dict[str, Any]]:
        return [{"slug": band.slug, "name": BAND_NAMES[band], "current": band == self.band} for band in Band]

    @property
    def severe_blood_pressure(self) -> bool:
        return "severe_blood_pressure" in self.reasons

    @cached_property
    def _steps(self) -> list[tuple[str | Band, advice.Step]]:
        """Every step that applies, most urgent first."""
        applying: set[str | Band] = {*self.reasons, *self.stored["flags"]}
        if self.scored_by:
            by_score = Band(self.reasons[self.scored_by])
            with_age = by_score == Band.HIGH and self.answers["age"] >= OLD_AGE and len(self.reasons) == 1
            applying.add("high_with_age" if with_age else by_score)
        elif self.applies and not self.record.is_pending:
            applying.add("no_score")
        if self.answers.get("pregnant") == "yes":
            applying -= advice.NOT_IN_PREGNANCY
        return sorted(
            (item for item in advice.STEPS.items() if item[0] in applying),
            key=lambda item: item[1].within_days,
        )

    @property
    def next_step(self) -> advice.Step | None:
        return self._steps[0][1] if self._steps else None

    @cached_property
    def also(self) -> list[str]:
        topics: dict[object, tuple[str | Band, advice.Step]] = {}
        for key, step in self._steps:
            topics.setdefault(step.topic or key, (key, step))
        later = [
            f"{step.action}. {step.detail}"
            for key, step in list(topics.values())[1:]
            if key not in advice.GENERAL
        ]
        return later + [str(note) for flag, note in advice.NOTES.items() if flag in self.stored["flags"]]

    @cached_property
    def why(self) -> list[str]:
        rules = sorted(self.reasons, key=lambda rule: -self.reasons[rule])
        if "severe_blood_pressure" in rules:
            rules.remove("high_blood_pressure")
        return [reason for rule in rules if (reason := self._because(rule))]

    def _because(self, rule: str) -> str:
        if rule == "thirty_year_risk":
            return advice.FLOORS[rule] % {
                "thirty_years": numbers.percent(self.scores["prevent_ascvd_30y"]["value"])
            }
        if rule in advice.FLOORS:
            return str(advice.FLOORS[rule])
        band = Band(self.reasons[rule])
        if band != self.band:
            return str(advice.OVER_THE_SCORE) if self.stored["headline"] else ""
        if rule == "prevent" and self.scores["prevent_ascvd_10y"]["value"] < banding.PREVENT_ASCVD_CUTS[band]:
            return advice.BY_TOTAL_RISK % {"total": numbers.percent(self.scores["prevent_cvd_10y"]["value"])}
        return advice.SCORES[rule] % {"band": BAND_NAMES[band].lower()}
