"""In pregnancy, much that could otherwise wait is for a midwife today."""

from dataclasses import replace

import numpy as np

from ml.inputs.people import People
from ml.plan.profile import PRESSURE
from ml.plan.rules.rule import TODAY, Action, Rule
from ml.plan.types import Topic
from ml.wording import gettext_noop as _

ANSWERS_THAT_MATTER = (
    "diabetes",
    "told_high_bp",
    "bp_medication",
    "cholesterol_medication",
    "statin",
    "antithrombotic",
    "anticoagulant",
    "irregular_pulse",
    "chest_pain_exertional",
    "chest_pain_severe_30min",
    "prior_heart_attack",
    "prior_angina",
    "prior_chd",
    "prior_heart_failure",
    "prior_stroke",
    "other_artery_disease",
    "aortic_aneurysm",
    "atrial_fibrillation",
    "pacemaker",
)
WARNING_SIGNS = _(
    "Call emergency services if you have a bad headache, blurred sight, trouble breathing, chest pain, bad pain under your ribs or in your belly, vomiting, sudden swelling or trouble passing urine."
)
CALL_ABOUT_PRESSURE = Action(
    TODAY,
    _("Call your midwife or doctor now"),
    WARNING_SIGNS,
    _("Same-day obstetric assessment: repeat BP, test for proteinuria"),
)
CALL_ABOUT_OLD_PRESSURE = replace(CALL_ABOUT_PRESSURE, text=_("Call your midwife or doctor today"))
CALL_TODAY = Action(
    TODAY, _("Call your midwife or doctor today"), WARNING_SIGNS, _("Same-day obstetric assessment")
)
GO_TO_HOSPITAL = Action(
    TODAY,
    _("Go to hospital now, or call emergency services"),
    _("Blood pressure this high is an emergency in pregnancy, even if you feel well. Don't drive yourself."),
    _("Emergency obstetric admission"),
    is_emergency=True,
)


def needs_hospital_now(people: People) -> np.ndarray:
    return people.has_any("pregnant") & ((people["systolic_bp"] >= 160) | (people["diastolic_bp"] >= 110))


RULES = (
    Rule(
        (*PRESSURE, "pregnant"),
        needs_hospital_now,
        _("You are pregnant, and your blood pressure is dangerously high."),
        _("Severe hypertension in pregnancy (≥160/110)."),
        topic=Topic.BLOOD_PRESSURE,
        action=GO_TO_HOSPITAL,
        if_old=CALL_ABOUT_OLD_PRESSURE,
    ),
    Rule(
        (*PRESSURE, "pregnant"),
        lambda p: p.pregnant & p.pressure_from(140, 90),
        _("You are pregnant, and your blood pressure is high. That needs a check straight away."),
        _("Hypertension in pregnancy (≥140/90)."),
        topic=Topic.BLOOD_PRESSURE,
        action=CALL_ABOUT_PRESSURE,
        if_old=CALL_ABOUT_OLD_PRESSURE,
    ),
    Rule(
        ("short_of_breath", "pregnant"),
        lambda p: p.pregnant & p.has_any("short_of_breath"),
        _("You are pregnant and get short of breath. That is common, but it can be a warning sign."),
        _("Breathlessness in pregnancy."),
        topic=Topic.PREGNANCY,
        action=CALL_TODAY,
    ),
    Rule(
        ("uacr", "egfr", "pregnant"),
        lambda p: p.pregnant & p.kidney_disease,
        _("You are pregnant, and a test shows protein in your urine or weak kidneys."),
        _("ACR ≥30 mg/g or eGFR <60 in pregnancy."),
        topic=Topic.PREGNANCY,
        action=CALL_TODAY,
    ),
    Rule(
        ("hba1c", "pregnant"),
        lambda p: p.pregnant & (p["hba1c"] >= 6.5),
        _("You are pregnant, and your blood sugar is high."),
        _("HbA1c ≥6.5%% (48 mmol/mol) in pregnancy."),
        topic=Topic.PREGNANCY,
        action=CALL_TODAY,
    ),
    Rule(
        ("lvef", "valve_grade", "ecg_atrial_fibrillation", "pregnant"),
        lambda p: (
            p.pregnant & ((p["lvef"].round() < 50) | p.at_least("valve_grade", "moderate") | p.fibrillates)
        ),
        _("You are pregnant, and a heart test has found a problem."),
        _("LVEF <50%%, significant valve disease or atrial fibrillation in pregnancy."),
        topic=Topic.PREGNANCY,
        action=CALL_TODAY,
    ),
    Rule(
        (*ANSWERS_THAT_MATTER, "pregnant"),
        lambda p: p.pregnant & (p.has_cvd | p.has_any(*ANSWERS_THAT_MATTER)),
        _("Some health problems and medicines need extra care in pregnancy. Tell them about each one."),
        _("Pregnant, with a cardiovascular condition, symptom or medicine, or diabetes."),
        topic=Topic.PREGNANCY,
        action=Action(
            TODAY,
            _("Call your midwife or doctor today, unless they know all this"),
            WARNING_SIGNS,
            _("Review conditions and medicines for pregnancy today"),
        ),
    ),
)
