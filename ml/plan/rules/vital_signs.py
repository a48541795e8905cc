"""Blood pressure, pulse and weight."""

import numpy as np

from ml.band import Band
from ml.inputs.people import People
from ml.plan import treatment
from ml.plan.profile import PRESSURE, Profile
from ml.plan.rules.rule import FEW_DAYS, FORTNIGHT, MONTH, QUARTER, TODAY, WEEK, Action, Rule
from ml.plan.types import Topic, Verdict
from ml.wording import gettext_noop as _


def has_severe_blood_pressure(people: People) -> np.ndarray:
    return (people["systolic_bp"] >= 180) | (people["diastolic_bp"] >= 120)


def has_stage_1_hypertension(p: Profile) -> np.ndarray:
    return p.adult & ~p.pregnant & ~p.follows_esc & p.pressure_from(130, 80)


def is_dangerous_pulse(pulse: np.ndarray) -> np.ndarray:
    return (pulse > 120) | (pulse < 40)


def about_pressure(days: int, detail: str) -> Action:
    return Action(
        days, _("See a doctor about your blood pressure"), detail, _("Confirm BP and review treatment")
    )


MEASURE_AT_HOME = _(
    "One reading can mislead. If you can, measure your blood pressure at home for a week and take the numbers with you."
)
REPEAT_HIGH_PRESSURE = Action(
    TODAY,
    _("Measure your blood pressure again now. If it is still this high, call a doctor today"),
    _(
        "Sit still for a few minutes first. Call emergency services if you have chest or back pain, are short of breath, feel numb or weak, or find it hard to see or speak."
    ),
    _("Repeat BP today, and look for acute organ damage"),
)
REPEAT_AND_SEE_DOCTOR = about_pressure(
    FEW_DAYS, _("Measure it again at rest, and take both readings with you.")
)
REPEAT_LOW_PRESSURE = Action(
    TODAY,
    _("Measure your blood pressure again now. If it is still this low, call a doctor today"),
    _("Call emergency services if you feel faint, cold or confused."),
    _("Repeat BP and assess today"),
)
REPEAT_PULSE = Action(
    TODAY,
    _("Count your pulse again at rest. If it is the same, call a doctor today"),
    _("Call emergency services if you feel faint, are short of breath or have chest pain."),
    _("Repeat the pulse and record an ECG today"),
)
OLD_READING = _("That reading is some days old, so it may not show how you are now.")
ABOUT_OLD_PRESSURE = Action(
    WEEK,
    _("Measure your blood pressure again, and tell a doctor about both readings"),
    OLD_READING,
    _("Repeat BP"),
)
ABOUT_OLD_PULSE = Action(
    WEEK,
    _("Count your pulse again at rest, and tell a doctor about both readings"),
    OLD_READING,
    _("Repeat the pulse, and consider an ECG"),
)

RULES = (
    Rule(
        PRESSURE,
        has_severe_blood_pressure,
        _("Your blood pressure is very high: the top number is 180 or more, or the bottom 120 or more."),
        _("Severe hypertension (≥180/120)."),
        topic=Topic.BLOOD_PRESSURE,
        band=Band.HIGH,
        action=REPEAT_HIGH_PRESSURE,
        if_old=ABOUT_OLD_PRESSURE,
    ),
    Rule(
        PRESSURE,
        lambda p: p.pressure_from(180, 110),
        _("Your blood pressure is very high: the bottom number is 110 or more."),
        _("Diastolic pressure ≥110."),
        topic=Topic.BLOOD_PRESSURE,
        band=Band.HIGH,
        action=REPEAT_AND_SEE_DOCTOR,
        if_old=ABOUT_OLD_PRESSURE,
    ),
    Rule(
        PRESSURE,
        lambda p: p.pressure_from(160, 100),
        _(
            "Your blood pressure is well above normal: the top number is 160 or more, or the bottom 100 or more."
        ),
        _("BP ≥160/100."),
        topic=Topic.BLOOD_PRESSURE,
        band=Band.RAISED,
        action=about_pressure(
            FORTNIGHT,
            _(
                "A reading this high often needs treatment. If you can, measure it at home each day until then."
            ),
        ),
    ),
    Rule(
        PRESSURE,
        lambda p: p.pressure_from(140, 90),
        _("Your blood pressure is high: the top number is 140 or more, or the bottom 90 or more."),
        _("BP ≥140/90."),
        topic=Topic.BLOOD_PRESSURE,
        band=Band.BORDERLINE,
        action=about_pressure(MONTH, MEASURE_AT_HOME),
    ),
    Rule(
        PRESSURE,
        has_stage_1_hypertension,
        _(
            "Your blood pressure is in the range called stage 1 hypertension: the top number is 130 or more, or the bottom 80 or more."
        ),
        _("Stage 1 hypertension (≥130/80, AHA/ACC 2025)."),
        topic=Topic.BLOOD_PRESSURE,
        band=Band.BORDERLINE,
        action=Action(
            QUARTER,
            _("Have your blood pressure checked again"),
            _(
                "Less salt, less alcohol and more activity can bring it down. If it stays up, ask about treatment."
            ),
            _("Lifestyle advice, then repeat BP"),
        ),
    ),
    Rule(
        (*PRESSURE, "diabetes", "egfr", "uacr"),
        lambda p: p.above_pressure_goal & treatment.BP_MEDICINE.gives(p, Verdict.RECOMMENDED),
        _("For someone with your risk, guidelines advise treatment to bring this blood pressure down."),
        _("BP is above goal, and a medicine is recommended."),
        topic=Topic.BLOOD_PRESSURE,
        action=about_pressure(MONTH, MEASURE_AT_HOME),
    ),
    Rule(
        PRESSURE,
        lambda p: p.above_pressure_goal & treatment.BP_MEDICINE.gives(p, Verdict.CONSIDER),
        _("Your blood pressure is a little high for someone with your risk."),
        _("BP ≥130/80 at raised risk."),
        topic=Topic.BLOOD_PRESSURE,
        action=about_pressure(QUARTER, MEASURE_AT_HOME),
    ),
    Rule(
        ("systolic_bp",),
        lambda p: p.adult & (p["systolic_bp"] < 80),
        _("Your blood pressure is very low."),
        _("Systolic pressure <80."),
        topic=Topic.BLOOD_PRESSURE,
        action=REPEAT_LOW_PRESSURE,
        if_old=ABOUT_OLD_PRESSURE,
    ),
    Rule(
        ("pulse",),
        lambda p: p.adult & is_dangerous_pulse(p["pulse"]),
        _("Your pulse is very fast or very slow."),
        _("Resting pulse >120 or <40."),
        topic=Topic.PULSE,
        action=REPEAT_PULSE,
        if_old=ABOUT_OLD_PULSE,
    ),
    Rule(
        ("bmi",),
        lambda p: p.adult & (p["bmi"] < 17.5),
        _("You are very light for your height."),
        _("BMI <17.5."),
        topic=Topic.WEIGHT,
        action=Action(
            FORTNIGHT,
            _("See a doctor about your weight"),
            _("Being so light can strain your heart, and a doctor can help find out why."),
            _("Look for the cause of the low weight"),
        ),
    ),
    Rule(
        ("bmi",),
        lambda p: p.adult & ~p.pregnant & (p["bmi"] >= 40),
        _("You are very heavy for your height."),
        _("BMI ≥40."),
        topic=Topic.WEIGHT,
        action=Action(
            QUARTER,
            _("Ask a doctor or nurse for help with your weight"),
            _("Your weight will strain your heart over the years. Even a small loss helps."),
            _("Offer weight management"),
        ),
    ),
)
