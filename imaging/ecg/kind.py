"""A 12-lead ECG as the history sees it. The web process loads this, so the model is imported late."""

from collections.abc import Iterator
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from imaging.ecg.presenter import EcgPresenter
from imaging.ecg.result import EcgResult, PublishedEcg, Trace
from imaging.ecg.trace_presenter import TracePresenter
from imaging.reading.advice import Advice
from imaging.reading.kind import Analysis, ExamKind, Progress
from ml.inputs.catalogue import QUANTITIES
from ml.plan import findings
from ml.plan.facts import Standing
from ml.plan.rules.rule import RECENT_DAYS
from ml.readers.exams import Ecg
from predictions.files import file_store
from predictions.models import Record
from predictions.records.exported import Amount, Category, Concept, Observation, Report
from predictions.records.kinds import Condition, Statement, statements

HEART_RATE = Concept("Heart rate", QUANTITIES["pulse"].loinc[0])
RR_VARIATION = Concept("R-R interval: standard deviation over mean")
LONGEST_RR = Concept("Longest time without a beat")


class TwelveLeadEcg(ExamKind[EcgResult]):
    name = "ecg"
    label = _("ECG")
    exam_type = Ecg
    result_type = EcgResult
    result_template = "imaging/ecg.html"
    stylesheets = ("imaging/result.css", "imaging/ecg.css")
    correctable = {
        **dict.fromkeys(("ecg_st_elevation", "ecg_infarction", "ecg_atrial_fibrillation"), ()),
        "atrial_fibrillation": ("ecg_atrial_fibrillation",),
    }

    def warm_up(self) -> None:
        from imaging.ecg import job

        job.warm_up()

    def analyse(self, exam: Ecg, progress: Progress | None = None) -> Analysis[EcgResult]:
        from imaging.ecg import job

        return job.analyse(exam)

    def result_context(self, record: Record) -> dict[str, Any]:
        return {"presenter": self._presenter(record), "trace": _trace_presenter(record)}

    def summary(self, record: Record) -> str:
        return self._presenter(record).summary()

    def evidence(self, record: Record) -> dict[Condition, str]:
        return self._presenter(record).evidence()

    def findings(self, record: Record) -> list[Statement]:
        result = self.result_of(record)
        found = findings.of_ecg(dict(result.concerns), result.emergencies, result.findings or ())
        return statements(found, Standing.FOUND)

    def advice(self, record: Record) -> Advice:
        return self._presenter(record).advice()

    def public_result(self, result: EcgResult) -> PublishedEcg:
        return PublishedEcg.model_validate(dict(result), extra="ignore")

    def report(self, record: Record) -> Iterator[Report]:
        presenter = self._presenter(record)
        result, measured = presenter.result, presenter.result.measurements
        observations = [
            Observation(category, self.known_time(record), what, amount, method="Automatic, from an ECG")
            for category, what, amount in (
                (Category.VITAL_SIGNS, HEART_RATE, Amount(measured.heart_rate_bpm, "/min")),
                (Category.PROCEDURE, RR_VARIATION, Amount(measured.rr_variation_percent, "%")),
                (Category.PROCEDURE, LONGEST_RR, Amount(measured.longest_rr_ms, "ms")),
            )
        ]
        yield Report(
            [presenter.summary(), *presenter.evidence().values(), *result.warnings, result.terms],
            observations,
        )

    def _presenter(self, record: Record) -> EcgPresenter:
        age = timezone.localdate() - timezone.localdate(record.occurred_at)
        return EcgPresenter(self.result_of(record), is_old=age.days > RECENT_DAYS)


def _trace_presenter(record: Record) -> TracePresenter | None:
    try:
        with file_store.read(record.study.viewer) as file:
            return TracePresenter(Trace.model_validate_json(file.read()))
    except file_store.Unavailable:  # the advice may be urgent, and needs no file
        return None
