"""Tests of blood and urine."""

from ml.band import Band
from ml.inputs.units import CHOLESTEROL_MMOL
from ml.plan import treatment
from ml.plan.profile import LIPIDS, PRESSURE
from ml.plan.rules.rule import FEW_DAYS, FORTNIGHT, MONTH, QUARTER, WEEK, Action, Rule
from ml.plan.types import Topic, Verdict
from ml.wording import gettext_noop as _


def _about_cholesterol(days: int, detail: str) -> Action:
    return Action(
        days, _("See a doctor about your cholesterol"), detail, _("Review lipids and their treatment")
    )


def _about_kidneys(days: int, detail: str) -> Action:
    return Action(days, _("See a doctor about your kidneys"), detail, _("Repeat eGFR and ACR, and review"))


def _about_sugar(days: int, detail: str) -> Action:
    return Action(
        days, _("See a doctor about your blood sugar"), detail, _("Review glycaemia and cardiovascular risk")
    )


IN_FAMILIES = _(
    "A level this high often runs in families, and it can be treated. Close family may need a test too."
)
REPEAT_KIDNEY_TESTS = _about_kidneys(
    MONTH,
    _("Ask for a repeat blood test and a urine test. Looking after your kidneys also protects your heart."),
)
DIABETES_REVIEW = _(
    "Have your blood pressure, cholesterol and kidneys checked each year, and ask about your heart."
)

KIDNEYS = (
    Rule(
        ("egfr",),
        lambda p: p["egfr"] < 30,
        _("Your kidneys work much less well than they should: your eGFR is under 30."),
        _("eGFR <30."),
        topic=Topic.KIDNEYS,
        band=Band.HIGH,
        action=_about_kidneys(WEEK, _("If you already have a kidney team, follow their plan.")),
    ),
    Rule(
        ("egfr",),
        lambda p: p.follows_esc & (p["egfr"] < 60),
        _("Your kidney function (eGFR) is under 60. European guidelines count that as a high risk."),
        _("eGFR 30–59: ESC high risk."),
        topic=Topic.KIDNEYS,
        band=Band.HIGH,
        action=REPEAT_KIDNEY_TESTS,
    ),
    Rule(
        ("egfr",),
        lambda p: p["egfr"] < 60,
        _("Your kidney function (eGFR) is under 60."),
        _("eGFR 30–59."),
        topic=Topic.KIDNEYS,
        band=Band.RAISED,
        action=REPEAT_KIDNEY_TESTS,
    ),
    Rule(
        ("uacr",),
        lambda p: p["uacr"] > 300,
        _("Your urine test shows a lot of protein."),
        _("ACR >300 mg/g (A3)."),
        topic=Topic.KIDNEYS,
        action=_about_kidneys(FORTNIGHT, _("A lot of protein in urine can be a sign of kidney damage.")),
    ),
    Rule(
        ("uacr",),
        lambda p: p["uacr"] >= 30,
        _("Your urine test shows some protein. That can be an early sign of kidney strain."),
        _("ACR 30–300 mg/g (A2)."),
        topic=Topic.KIDNEYS,
        action=REPEAT_KIDNEY_TESTS,
    ),
)

BLOOD_SUGAR = (
    Rule(
        ("hba1c",),
        lambda p: p["hba1c"] >= 10,
        _("Your HbA1c is very high."),
        _("HbA1c ≥10%% (86 mmol/mol)."),
        topic=Topic.BLOOD_SUGAR,
        action=_about_sugar(FEW_DAYS, _("Get help today if you are very thirsty, being sick or drowsy.")),
    ),
    Rule(
        ("hba1c",),
        lambda p: p["hba1c"] >= 8,
        _("Your HbA1c is high."),
        _("HbA1c ≥8%% (64 mmol/mol)."),
        topic=Topic.BLOOD_SUGAR,
        action=_about_sugar(
            FORTNIGHT, _("Blood sugar this high harms the heart, eyes and kidneys, and it can be treated.")
        ),
    ),
    Rule(
        ("hba1c",),
        lambda p: p["hba1c"] >= 6.5,
        _("Your HbA1c is in the range for diabetes."),
        _("HbA1c ≥6.5%% (48 mmol/mol)."),
        topic=Topic.BLOOD_SUGAR,
        action=_about_sugar(
            MONTH,
            _(
                "If you have not been told that you have diabetes, ask for a second test. If you have, ask about your target."
            ),
        ),
    ),
    Rule(
        ("diabetes", "diabetes_organ_damage", "uacr"),
        lambda p: p.diabetic_organ_damage,
        _("You have diabetes, with signs that it has harmed your kidneys, eyes or nerves."),
        _("Diabetes with organ damage."),
        topic=Topic.BLOOD_SUGAR,
        band=Band.HIGH,
        action=_about_sugar(MONTH, DIABETES_REVIEW),
    ),
    Rule(
        ("diabetes", "age_at_diabetes_diagnosis", "smoking", "told_high_bp", "bmi", *PRESSURE, *LIPIDS),
        lambda p: p.follows_esc & p.esc_high_risk_diabetes,
        _(
            "You have had diabetes for ten years, or have it with another risk factor. European guidelines count that as a high risk."
        ),
        _("Diabetes for ≥10 years or with another risk factor: at least ESC high risk."),
        topic=Topic.BLOOD_SUGAR,
        band=Band.HIGH,
        action=_about_sugar(MONTH, DIABETES_REVIEW),
    ),
    Rule(
        ("diabetes",),
        lambda p: p.diabetic,
        _("You have diabetes."),
        _("Diabetes."),
        topic=Topic.BLOOD_SUGAR,
        band=Band.BORDERLINE,
        action=_about_sugar(QUARTER, DIABETES_REVIEW),
    ),
)

CHOLESTEROL = (
    Rule(
        LIPIDS,
        lambda p: p.severe_cholesterol,
        _("Your cholesterol is very high, and possibly inherited."),
        _(
            "LDL ≥190 mg/dL (4.9 mmol/L), non-HDL ≥220 (5.7) or total >8 mmol/L: possible familial hypercholesterolaemia."
        ),
        topic=Topic.CHOLESTEROL,
        band=Band.HIGH,
        action=_about_cholesterol(FORTNIGHT, IN_FAMILIES),
    ),
    Rule(
        ("familial_hypercholesterolaemia",),
        lambda p: p.inherited_cholesterol,
        _("You have inherited high cholesterol."),
        _("Familial hypercholesterolaemia."),
        topic=Topic.CHOLESTEROL,
        band=Band.HIGH,
        action=_about_cholesterol(MONTH, _("Ask whether it is on target. Close family may need a test too.")),
    ),
    Rule(
        LIPIDS,
        lambda p: p.high_cholesterol | (p["total_cholesterol"] >= CHOLESTEROL_MMOL.to_standard(7.5)),
        _("Your cholesterol is high."),
        _("LDL ≥160 mg/dL (4.1 mmol/L), non-HDL ≥190 (4.9) or total ≥7.5 mmol/L."),
        topic=Topic.CHOLESTEROL,
        band=Band.BORDERLINE,
        action=_about_cholesterol(
            MONTH, _("High cholesterol can run in families. Treating it early does the most good.")
        ),
    ),
    Rule(
        ("triglycerides",),
        lambda p: p["triglycerides"] >= 880,
        _("Your triglycerides, a fat in the blood, are very high."),
        _("Triglycerides ≥880 mg/dL (10 mmol/L): risk of pancreatitis."),
        topic=Topic.CHOLESTEROL,
        action=_about_cholesterol(
            WEEK,
            _(
                "Very high triglycerides can inflame the pancreas. Drink no alcohol, and get help at once for bad belly pain."
            ),
        ),
    ),
    Rule(
        ("triglycerides",),
        lambda p: p["triglycerides"] >= 500,
        _("Your triglycerides, a fat in the blood, are high."),
        _("Triglycerides ≥500 mg/dL (5.6 mmol/L)."),
        topic=Topic.CHOLESTEROL,
        action=_about_cholesterol(
            MONTH, _("Ask for a fasting test. Less alcohol and sugar bring triglycerides down.")
        ),
    ),
    Rule(
        ("lpa",),
        lambda p: p["lpa"] >= 430,
        _("Your Lp(a), an inherited kind of cholesterol, is very high."),
        _("Lp(a) ≥430 nmol/L, or its like by mass: a risk that rivals familial hypercholesterolaemia."),
        topic=Topic.CHOLESTEROL,
        action=_about_cholesterol(
            MONTH, _("Lowering your other risks matters all the more. Close family may need a test too.")
        ),
    ),
    Rule(
        (*LIPIDS, *treatment.DISEASES, "calcium_score", "diabetes", "egfr", "statin"),
        lambda p: treatment.STATIN.gives(p, Verdict.RECOMMENDED) & ~p.has_any("statin"),
        _("For someone with your risk, guidelines advise a medicine that lowers cholesterol."),
        _("A statin is recommended, and none is known to be taken."),
        topic=Topic.CHOLESTEROL,
        action=_about_cholesterol(
            MONTH, _("Ask what treatment would do for you, and what level to aim for.")
        ),
    ),
)

RULES = (*BLOOD_SUGAR, *KIDNEYS, *CHOLESTEROL)
