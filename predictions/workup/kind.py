from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext, gettext_lazy

from ml.refusal import Refusal
from ml.tabular.risk_model import probability
from ml.tabular.workup import model as coronary
from ml.tabular.workup.inputs import as_rows
from ml.wording import render
from predictions.models import Queue, Record
from predictions.records import kinds
from predictions.records.untyped import Untyped
from predictions.workup import wording


class Workup(kinds.ComputedKind[Untyped, Untyped]):
    inputs_type = result_type = Untyped
    name = "workup"
    label = gettext_lazy("Coronary work-up")
    queue = Queue.FORMS
    template = "predictions/workup/result.html"
    stylesheets = ("css/result.css",)
    printed = ("probability", "likely_grade", "grade_shares")
    conditions = (kinds.Condition.CORONARY,)

    def compute(self, record: Record) -> kinds.Outcome:
        model, rows = coronary.load(), as_rows(record.inputs["answers"])
        for who, why in model.exclusions(rows):
            if who[0]:
                raise Refusal(render(why))
        log_odds = model.log_odds(rows)
        result = {
            "probability": float(probability(log_odds)[0]),
            "likely_grade": int(model.severity.likely(log_odds)[0]),
            "grade_shares": model.severity.shares(log_odds)[0].tolist(),
            "odds_ratios": model.odds_ratios(rows[0]),
            "validation": model.folder.card["validation"],
        }
        return kinds.Outcome(Untyped(**result), model.folder.version, model.folder.checksum)

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        return {"values": wording.values(record.inputs), "workup": record.result and wording.result(record)}

    def summary(self, record: Record) -> str:
        text = gettext(
            "Chance of significant coronary disease, if referred with suspected disease: %(chance)s."
        )
        return text % {"chance": wording.chance(record.result["probability"])}

    def evidence(self, record: Record) -> dict[kinds.Condition, str]:
        return {kinds.Condition.CORONARY: self.summary(record)}

    def exported(self, record: Record) -> Any:
        return ()

    def warm_up(self) -> None:
        coronary.load()
