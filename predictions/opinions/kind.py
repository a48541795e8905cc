from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest

from accounts.export import HeldFile, json_file
from accounts.models import Share
from ml import model_folder
from ml.risk.assessment import ExplainedEstimate
from ml.tabular import opinions
from predictions.check.kind import CHECK, Check
from predictions.jobs import lifecycle
from predictions.models import Record, SecondOpinions, State
from predictions.opinions.presenter import OpinionsPresenter, Panel
from predictions.opinions.result import result_of

EXPORTED = ("state", "finished_at", "result", "model_version", "model_checksum")


class CheckWithOpinions(Check):
    def ended(self, record: Record) -> None:
        super().ended(record)
        # Only clinicians read them. One who comes later asks for them then.
        if Share.objects.filter(patient=record.patient_id).exists() and _served_estimate(record):
            lifecycle.follow_with(SecondOpinions(record=record, queue=record.queue))

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        return super().context(request, record) | {"opinions_panel": panel(request, record)}

    def files(self, record: Record) -> Iterator[HeldFile]:
        yield from super().files(record)
        for held in SecondOpinions.objects.filter(record=record).values(*EXPORTED):
            yield json_file("second-opinions.json", held)

    def warm_up(self) -> None:
        super().warm_up()
        if not model_folder.is_switched_off(opinions.NAME):
            opinions.load()


def panel(request: HttpRequest, record: Record) -> Panel | None:
    """For a clinician only. It asks for any that are missing, as for a check from before the patient shared."""
    if record.patient_id == request.user.pk or not (served := _served_estimate(record)):
        return None
    job = SecondOpinions.objects.filter(record=record).first() or _ask(record)
    return Panel(job, OpinionsPresenter(result_of(job), served.value) if job.state == State.DONE else None)


def _served_estimate(record: Record) -> ExplainedEstimate | None:
    """The one to give opinions on. Where our own model gives no number, the others do not apply either."""
    return None if model_folder.is_switched_off(opinions.NAME) else CHECK.result_of(record).explained


def _ask(record: Record) -> SecondOpinions:
    job, created = SecondOpinions.objects.get_or_create(record=record, defaults={"queue": record.queue})
    if created:
        lifecycle.enqueue(job)
    return job
