"""Advice on medicines, with the guideline and the rule that fired."""

from ml.guidelines import cha2ds2_va
from ml.inputs.catalogue import INPUTS
from ml.plan import sources
from ml.plan.case import Case
from ml.plan.rules.rule import Test
from ml.plan.treatment import Medicine
from ml.plan.types import MedicineAdvice, Reason, StrokeRisk, Verdict
from ml.wording import gettext_noop as _
from ml.wording import message

ENHANCING_HISTORY = (
    "family_history",
    "south_asian_ancestry",
    "inflammatory_disease",
    "hiv",
    "pregnancy_complication",
    "early_menopause",
)
# ACC/AHA 2026's limits, in standard units. That of triglycerides is for a sample that may not be fasting.
ENHANCING_FROM = {"lpa": 125, "hs_crp": 2, "apob": 120, "triglycerides": 175}
ESC_ENHANCING_FROM = {"lpa": 105}
NOTES: tuple[tuple[Test, str], ...] = (
    (
        lambda p: p.risk.has_score & p.risk.is_beyond_range,
        _(
            "A value is outside the score's range, so any risk here is taken at the nearest value that it covers."
        ),
    ),
    (lambda p: ~p.knows("country"), _("The country is unknown, so the US guideline is used.")),
    (
        lambda p: p.has_home_average,
        _("BP is a home average, for which 135/85 stands for a clinic's 140/90, and 150/95 for 160/100."),
    ),
)


def medicine_advice(case: Case, medicine: Medicine) -> MedicineAdvice:
    row = medicine.rows[medicine.fired(case.profile)[-1]]
    guideline = medicine.esc if case.now(lambda p: p.follows_esc) else medicine.acc_aha
    return MedicineAdvice(
        verdict=row.verdict,
        guideline=guideline.name,
        recommendation_class=row.recommendation_class,
        rule=message(row.text),
        notes=[message(note) for applies, note in NOTES if row.verdict and case.now(applies)],
        **case.sources(medicine.inputs),
    )


def risk_enhancers(case: Case) -> list[Reason]:
    def reason(name: str, text: str) -> Reason:
        worded = message(text, label=INPUTS[name].label)
        return sources.reason(worded, worded, case.history.behind([name]))

    history = [reason(name, "%(label)s.") for name in ENHANCING_HISTORY if case.value(name)]
    limits = ENHANCING_FROM | (ESC_ENHANCING_FROM if case.now(lambda p: p.follows_esc) else {})
    raised = [name for name, limit in limits.items() if (case.value(name) or 0) >= limit]
    return history + [reason(name, _("%(label)s: raised.")) for name in raised]


def stroke_risk(case: Case) -> StrokeRisk | None:
    if not case.now(lambda p: p.fibrillates):
        return None
    points = int(cha2ds2_va.points(case.profile)[-1])
    verdict: Verdict | None = Verdict.NOT_NOW
    if case.now(lambda p: p.pregnant):
        verdict = None
    elif points >= cha2ds2_va.RECOMMENDED_FROM:
        verdict = Verdict.RECOMMENDED
    elif points >= cha2ds2_va.CONSIDER_FROM:
        verdict = Verdict.CONSIDER
    is_at_least = case.now(cha2ds2_va.may_be_higher)
    if verdict == Verdict.NOT_NOW and (is_at_least or case.value("anticoagulant")):
        verdict = None
    rule = _(
        "ESC 2024: in confirmed atrial fibrillation, anticoagulation is recommended from CHA₂DS₂-VA 2 and considered at 1. "
        "Hypertrophic cardiomyopathy or amyloidosis warrants it at any score."
    )
    return StrokeRisk(
        points=points,
        is_at_least=is_at_least,
        anticoagulation=verdict,
        rule=message(rule),
        **case.sources(("atrial_fibrillation", "ecg_atrial_fibrillation", *cha2ds2_va.INPUTS)),
    )
