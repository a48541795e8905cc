from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext, gettext_lazy

from ml import model_folder
from ml.band import Band
from ml.inputs.people import People
from ml.refusal import Refusal
from ml.risk import assessment, heart_death
from ml.tabular import risk_model
from ml.wording import gettext_noop, message, render
from predictions.check import changes
from predictions.check.profile import FORM
from predictions.check.result import Result, remarks_on
from predictions.models import Queue, Record
from predictions.records import kinds
from predictions.records.untyped import Untyped

SWITCHED_OFF = message(gettext_noop("This site has switched our model off."))


class Check(kinds.ComputedKind[Untyped, Untyped]):
    inputs_type = result_type = Untyped
    name = FORM
    label = gettext_lazy("Heart check")
    queue = Queue.FORMS
    template = "predictions/check/result.html"
    stylesheets = ("css/result.css",)
    scripts = ("js/what-if.js",)

    def compute(self, record: Record) -> kinds.Outcome:
        person = People.from_answers(record.inputs["answers"])
        for who, why in heart_death.population_limits(person).exclusions:
            if who[0]:
                raise Refusal(render(why))
        if model_folder.is_switched_off(risk_model.NAME):
            return kinds.Outcome(
                Untyped(**record.result | {"heart_death": {"value": None, "remarks": [SWITCHED_OFF]}}), "", ""
            )
        model = risk_model.load()
        result = assessment.with_model(record.result, model, person)
        band = assessment.band_of(result)
        return kinds.Outcome(
            Untyped(**result),
            model.folder.version,
            model.folder.checksum,
            None if band is None else Band(band),
        )

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        return {
            "result": Result(record),
            "earlier_versions": _earlier_versions(record) if record.inputs["is_correction"] else [],
            "changes": None if record.is_pending else changes.since_last(record),
        }

    def summary(self, record: Record) -> str:
        shown = [number for number in Result(record).numbers if number.value is not None]
        words = gettext("%(label)s in ten years: %(percent)s.")
        return " ".join(words % {"label": number.label, "percent": number.percent} for number in shown)

    def published(self, record: Record) -> dict[str, Any]:
        result = Result(record)
        estimates = {"heart_death_10y": result.model, **result.scores}
        return Untyped(
            risks={
                name: {"value": estimate.get("value"), "remarks": remarks_on(estimate)}
                for name, estimate in estimates.items()
            },
            heart_attack_or_stroke=record.result["headline"],
            heart_age=result.heart_age or None,
            next_step=result.next_step and f"{result.next_step.action}. {result.next_step.detail}",
            why=result.why,
            also=result.also,
        )

    def exported(self, record: Record) -> Any:
        return ()

    def answers(self, record: Record) -> Any:
        return record.inputs["answers"]

    def band_label(self, record: Record) -> str:
        return Result(record).band_label

    def warm_up(self) -> None:
        risk_model.load()


def _earlier_versions(record: Record) -> list[Record]:
    return list(record.corrects.defer("inputs", "result").order_by("-created_at").prefetch_related("reviews"))
