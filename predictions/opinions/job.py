from typing import Any

from ml.inputs.people import People
from ml.tabular import opinions
from predictions.jobs.registry import JobType
from predictions.models import SecondOpinions
from predictions.records.kinds import Outcome


class SecondOpinionsJob(JobType[SecondOpinions, Outcome[Any]]):
    model = SecondOpinions

    def compute(self, job: SecondOpinions) -> Outcome[Any]:
        model, person = opinions.load(), People.from_answers(job.record.inputs["answers"])
        result = {
            "heart_death": {name: float(risk[0]) for name, risk in model.risks(person).items()},
            "stage": model.explain_stage(person),
            "validation": model.folder.card["validation"],
        }
        return Outcome(result, model.folder.version, model.folder.checksum)

    def store(self, job: SecondOpinions, product: Outcome[Any]) -> None:
        SecondOpinions.objects.filter(pk=job.pk).update(
            result=product.result, model_version=product.model_version, model_checksum=product.model_checksum
        )
