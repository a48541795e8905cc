"""A stored check in words, for its page, the history, the report and the API."""

from datetime import date
from functools import cached_property

from django.utils import timezone
from django.utils.translation import gettext as _

from ml.plan.rules.rule import RECENT_DAYS
from predictions.check import answers_presenter, scores_presenter, what_if_presenter
from predictions.check.answers_presenter import AnswerRow
from predictions.check.guidance import Guidance
from predictions.check.heart_death_presenter import HeartDeathPresenter
from predictions.check.result import PublishedCheck, PublishedRisk
from predictions.check.scores_presenter import PreventTable, Risk, remarks_on
from predictions.check.what_if_presenter import WhatIfControls
from predictions.plan.stored import plan_of


class CheckPresenter(Guidance):
    @property
    def is_saved(self) -> bool:
        """A visitor's is not."""
        return self.record.patient_id is not None

    @cached_property
    def day(self) -> date:
        return timezone.localdate(self.record.occurred_at)

    @property
    def is_old(self) -> bool:
        """Then it no longer tells anyone to act now. The plan does that."""
        return (timezone.localdate() - self.day).days > RECENT_DAYS

    @property
    def is_emergency_now(self) -> bool:
        """Then the page says nothing else."""
        return bool(self.next_step and self.next_step.is_emergency and not self.is_old)

    @property
    def has_age_in_its_band(self) -> bool:
        """The band is above Low, though the person is no worse off than others of their age."""
        own = self.assessment.explained
        return bool(own and own.value <= own.peers and self.band and self.band == self.assessment.model_band)

    @cached_property
    def old_readings(self) -> list[AnswerRow]:
        return answers_presenter.old_readings(self.inputs, self.day)

    @cached_property
    def answer_rows(self) -> list[AnswerRow]:
        return answers_presenter.rows(self.inputs, self.assessment.derived, self.day)

    @property
    def risks(self) -> tuple[Risk, Risk]:
        return self.heart_attack_or_stroke, self.heart_death

    @property
    def clinical_risks(self) -> list[Risk]:
        return scores_presenter.clinical_risks(self.assessment)

    @cached_property
    def heart_attack_or_stroke(self) -> Risk:
        return scores_presenter.heart_attack_or_stroke(self.assessment)

    @cached_property
    def heart_death(self) -> Risk:
        return scores_presenter.heart_death(self.assessment)

    @cached_property
    def explanation(self) -> HeartDeathPresenter | None:
        if estimate := self.assessment.explained:
            return HeartDeathPresenter(
                estimate, self.inputs, self.assessment.derived.bmi, self.band, self._may_reassure
            )
        return None

    def _may_reassure(self) -> bool:
        """Neither this check, nor anything else that is known of the person, speaks against it."""
        return self.advice.may_reassure and (
            not self.is_saved or plan_of(self.record.patient_id).may_reassure
        )

    @cached_property
    def coronary_event(self) -> Risk | None:
        return scores_presenter.coronary_event(self.assessment)

    @cached_property
    def what_if(self) -> WhatIfControls | None:
        return what_if_presenter.controls(self.assessment.what_if, self.heart_attack_or_stroke.value)

    @cached_property
    def prevent_table(self) -> PreventTable | None:
        return scores_presenter.prevent_table(self.assessment)

    @cached_property
    def other_scores(self) -> list[Risk]:
        return scores_presenter.other_scores(self.assessment)

    @property
    def summary(self) -> str:
        words = _("%(label)s in ten years: %(percent)s.")
        return " ".join(
            words % {"label": risk.label, "percent": risk.percent} for risk in self.risks if risk.percent
        )

    def published(self) -> PublishedCheck:
        risks = {
            "heart_death_10y": PublishedRisk(value=self.heart_death.value, remarks=self.heart_death.remarks)
        }
        for name, score in self.assessment.scores.items():
            risks[name] = PublishedRisk(value=score.value, remarks=remarks_on(score))
        return PublishedCheck(
            risks=risks,
            heart_attack_or_stroke=self.assessment.headline,
            heart_age=self.explanation.heart_age if self.explanation else None,
            next_step=self.next_step.in_full if self.next_step else None,
            why=self.why,
            also=self.also,
        )
