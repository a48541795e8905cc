"""What the second opinions store. They have no inputs of their own: they read their check's."""

from ml.tabular.opinions import SecondOpinion
from predictions.models import SecondOpinions


def result_of(job: SecondOpinions) -> SecondOpinion:
    return SecondOpinion.model_validate(job.result)
