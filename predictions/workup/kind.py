from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext_lazy

from ml.plan.facts import BLOOD_PRESSURE, BloodPressure, Standing
from ml.tabular.workup import model as coronary
from ml.tabular.workup.assessment import CoronaryAssessment, assess
from predictions.models import Queue, Record, State
from predictions.records.exported import Exported, Report
from predictions.records.kinds import ComputedKind, Condition, Outcome, Statement
from predictions.workup.presenter import WorkupPresenter, value_rows
from predictions.workup.result import PublishedWorkup, WorkupInputs


class Workup(ComputedKind[WorkupInputs, CoronaryAssessment]):
    name = "workup"
    label = gettext_lazy("Coronary work-up")
    inputs_type = WorkupInputs
    result_type = CoronaryAssessment
    queue = Queue.FORMS
    template = "predictions/workup/result.html"
    stylesheets = ("css/result.css",)

    def compute(self, record: Record) -> Outcome[CoronaryAssessment]:
        model = coronary.load()
        return Outcome(
            assess(model, self.inputs_of(record).answers), model.folder.version, model.folder.checksum
        )

    def warm_up(self) -> None:
        coronary.load()

    def present(self, record: Record) -> WorkupPresenter:
        return WorkupPresenter(self.inputs_of(record), self.result_of(record))

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        return {
            "values": value_rows(self.inputs_of(record)),
            "workup": self.present(record) if record.state == State.DONE else None,
        }

    def summary(self, record: Record) -> str:
        return self.present(record).summary

    def facts(self, record: Record) -> Iterator[Statement]:
        inputs = self.inputs_of(record)
        if "trestbps" in inputs.answers:
            yield Statement(BLOOD_PRESSURE, BloodPressure(inputs.quantity("trestbps"), None))
        if record.state == State.DONE:
            probability = self.result_of(record).probability
            yield Statement("coronary_probability", probability, Standing.FOUND, method=record.model_checksum)

    def evidence(self, record: Record) -> dict[Condition, str]:
        return {Condition.CORONARY: self.summary(record)}

    def answers(self, record: Record) -> dict[str, float | str]:
        return self.inputs_of(record).answers

    def published(self, record: Record) -> PublishedWorkup | None:
        if record.state != State.DONE:
            return None
        return PublishedWorkup.model_validate(self.result_of(record), from_attributes=True)

    def exported(self, record: Record) -> list[Exported]:
        return [Report([self.summary(record)])] if record.state == State.DONE else []


WORKUP = Workup()
