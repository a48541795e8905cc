"""One person's work-up, as the model reads it."""

from collections.abc import Mapping

from ml.refusal import Refusal
from ml.stored import Stored
from ml.tabular.figure import Figure
from ml.tabular.risk_model import probability
from ml.tabular.workup.inputs import as_rows
from ml.tabular.workup.model import CoronaryModel


class MeanAuc(Stored):
    as_recorded: Figure
    without_imaging: Figure
    without_any_test: Figure


class Hospital(Stored):
    people: int
    auc: Figure
    observed: float  # the share with disease
    expected: float


class Agreement(Stored):
    exact: float
    within_one: float


class GradeAgreement(Stored):
    model: Agreement
    always_the_median: Agreement


class Validation(Stored):
    """With each hospital left out of training in turn."""

    mean_auc: MeanAuc
    hospitals: dict[str, Hospital]
    grade_among_diseased: GradeAgreement


class CoronaryAssessment(Stored):
    probability: float
    likely_grade: int  # from 1 to 4, if there is disease
    grade_shares: list[float]
    odds_ratios: dict[str, float]  # by input, for those that are known
    validation: Validation  # as on the model's card at the time


def assess(model: CoronaryModel, answers: Mapping[str, float | str]) -> CoronaryAssessment:
    rows = as_rows(answers)
    for who, why in model.exclusions(rows):
        if who[0]:
            raise Refusal(why)
    log_odds = model.log_odds(rows)
    return CoronaryAssessment(
        probability=probability(log_odds)[0],
        likely_grade=int(model.severity.likely(log_odds)[0]),
        grade_shares=model.severity.shares(log_odds)[0].tolist(),
        odds_ratios=model.odds_ratios(rows[0]),
        validation=model.folder.card["validation"],
    )
