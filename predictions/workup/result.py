"""What a work-up stores. Its result is `ml.tabular.workup.assessment.CoronaryAssessment`."""

from ml.tabular.workup.inputs import INPUTS
from predictions.check.answers import FormAnswers


class WorkupInputs(FormAnswers):
    catalogue = INPUTS
