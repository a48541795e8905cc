"""What a work-up stores, and what the API gives of it. Its result is `CoronaryAssessment`, from `ml`."""

from pydantic import BaseModel

from ml.tabular.workup.inputs import INPUTS
from predictions.check.answers import FormAnswers


class WorkupInputs(FormAnswers):
    catalogue = INPUTS


class PublishedWorkup(BaseModel):
    probability: float
    likely_grade: int
    grade_shares: list[float]
