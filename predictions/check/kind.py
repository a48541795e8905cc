from datetime import datetime
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy

from ml import model_folder
from ml.band import Band
from ml.plan.single_check import CheckResult, SingleCheck
from ml.refusal import Refusal
from ml.risk import assessment, heart_death
from ml.tabular import risk_model
from predictions.check import changes_presenter, export, facts
from predictions.check.changes_presenter import Changes
from predictions.check.presenter import CheckPresenter
from predictions.check.result import CheckInputs, PublishedCheck
from predictions.models import Queue, Record
from predictions.models.record import RecordQuerySet
from predictions.plan.stored import plan_of
from predictions.records.exported import Exported
from predictions.records.kinds import ComputedKind, Outcome, Statement


class Check(ComputedKind[CheckInputs, CheckResult]):
    """It has a result in every state: the guidelines' part is saved with it, and a worker adds our model's."""

    name = "form"
    label = gettext_lazy("Heart check")
    inputs_type = CheckInputs
    result_type = CheckResult
    queue = Queue.FORMS
    template = "predictions/check/result.html"
    alert_template = "predictions/check/alert.html"
    stylesheets = ("css/result.css",)
    scripts = ("js/what-if.js", "js/folds.js")
    correctable = dict.fromkeys(("atrial_fibrillation", "prior_heart_attack"), ())

    def compute(self, record: Record) -> Outcome[CheckResult]:
        check, so_far = single_check(self.inputs_of(record), record.occurred_at), self.result_of(record)
        for who, why in heart_death.population_limits(check.person).exclusions:
            if who[0]:
                raise Refusal(why)
        if model_folder.is_switched_off(risk_model.NAME):
            return Outcome(assessment.with_model_switched_off(so_far))
        model = risk_model.load()
        result = check.with_model(so_far, model)
        return Outcome(result, model.folder.version, model.folder.checksum, result.band)

    def warm_up(self) -> None:
        risk_model.load()

    def present(self, record: Record) -> CheckPresenter:
        return CheckPresenter(record, self.inputs_of(record), self.result_of(record))

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        check, is_own = self.present(record), request.user.pk == record.patient_id
        return {
            "result": check,
            "in_plan": None if is_own else _in_plan(record),
            "earlier_versions": _earlier_versions(record) if check.inputs.is_correction else [],
            "after_step": check.since_step(_band_before_step(check)) if is_own else "",
            "has_earlier_check": is_own and not record.is_pending and self._checks_before(record).exists(),
            "changes": None if is_own or record.is_pending else self.changes_since_last(check),
        }

    def summary(self, record: Record) -> str:
        return self.present(record).summary

    def facts(self, record: Record) -> list[Statement]:
        return [
            *facts.of_answers(record, self.inputs_of(record)),
            *facts.of_scores(record, self.result_of(record)),
        ]

    def band_label(self, record: Record) -> str:
        return self.present(record).band_label

    def answers(self, record: Record) -> dict[str, float | str]:
        return self.inputs_of(record).stated

    def published(self, record: Record) -> PublishedCheck:
        """A refused check has no numbers, but may still carry an urgent step."""
        return self.present(record).published()

    def exported(self, record: Record) -> list[Exported]:
        return [export.risk_assessment(self.present(record))]

    def _checks_before(self, record: Record) -> RecordQuerySet:
        checks = Record.objects.history_of(record.patient_id).filter(kind=self.name)
        return checks.filter(occurred_at__lt=record.occurred_at)

    def changes_since_last(self, check: CheckPresenter) -> Changes | None:
        last = self._checks_before(check.record).listed().first()
        return changes_presenter.between(self.present(last), check) if last else None


CHECK = Check()


def single_check(inputs: CheckInputs, occurred_at: datetime) -> SingleCheck:
    return SingleCheck(
        inputs.stated, timezone.localdate(occurred_at), settings.OFFERED_SCORES, inputs.measured_on
    )


def _in_plan(record: Record) -> dict[str, Any]:
    """The stored advice is in the patient's words, so a clinician reads the parts of the plan that rest on it."""
    plan, own = plan_of(record.patient_id), str(record.pk)
    return {
        "steps": [step for step in plan.steps if own in step.record_ids],
        "reasons": [reason for reason in (*plan.reasons, *plan.notes) if own in reason.record_ids],
    }


def _earlier_versions(record: Record) -> list[Record]:
    return list(record.corrects.defer("inputs", "result").order_by("-created_at").prefetch_related("reviews"))


def _band_before_step(check: CheckPresenter) -> Band | None:
    if check.inputs.is_correction or check.record.is_pending or check.day != timezone.localdate():
        return None
    band = check.record.corrects.order_by("-created_at").values_list("band", flat=True).first()
    return None if band is None else Band(band)
