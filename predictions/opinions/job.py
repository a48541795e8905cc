from ml.stored import as_json
from ml.tabular import opinions
from ml.tabular.opinions import SecondOpinion
from predictions.check.kind import CHECK
from predictions.jobs.registry import JobType
from predictions.models import SecondOpinions
from predictions.records.kinds import Outcome


class SecondOpinionsJob(JobType[SecondOpinions, Outcome[SecondOpinion]]):
    model = SecondOpinions

    def compute(self, job: SecondOpinions) -> Outcome[SecondOpinion]:
        model = opinions.load()
        return Outcome(
            model.on(CHECK.inputs_of(job.record).person), model.folder.version, model.folder.checksum
        )

    def store(self, job: SecondOpinions, product: Outcome[SecondOpinion]) -> None:
        SecondOpinions.objects.filter(pk=job.pk).update(
            result=as_json(product.result, SecondOpinion),
            model_version=product.model_version,
            model_checksum=product.model_checksum,
        )
