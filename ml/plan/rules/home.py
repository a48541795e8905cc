"""Readings taken at home. The average is judged by home limits, and the latest alone only where it is a danger."""

from dataclasses import replace

import numpy as np

from ml.band import Band
from ml.inputs.home import HOME_PRESSURE, HOME_PULSE
from ml.plan import treatment
from ml.plan.profile import PRESSURE, Profile
from ml.plan.rules import pregnancy, vital_signs
from ml.plan.rules.rule import FEW_DAYS, FORTNIGHT, MONTH, QUARTER, Finding, Rule, Test
from ml.plan.types import Topic, Verdict
from ml.wording import gettext_noop as _


def in_clinic_only(rule: Rule) -> Rule:
    """A rule on blood pressure gives way to the ones here while a home average stands."""
    if rule.topic != Topic.BLOOD_PRESSURE:
        return rule
    return replace(rule, applies=lambda p: ~p.has_home_average & rule.applies(p))


def _reading_from(p: Profile, systolic: int, diastolic: int) -> np.ndarray:
    return (p["home_systolic"] >= systolic) | (p["home_diastolic"] >= diastolic)


def _on_average(applies: Test, text: str, clinical_text: str, days: int, band: Band | None = None) -> Rule:
    action = vital_signs.about_pressure(days, _("Take your home readings with you."))
    return Rule(
        PRESSURE,
        lambda p: p.has_home_average & applies(p),
        text,
        clinical_text,
        topic=Topic.BLOOD_PRESSURE,
        band=band,
        action=replace(action, clinical_text=_("Review treatment against the home average")),
    )


EMERGENCIES = (
    Rule(
        (*HOME_PRESSURE, "pregnant"),
        lambda p: p.pregnant & _reading_from(p, 160, 110),
        _("You are pregnant, and a blood pressure that you took at home was dangerously high."),
        _("Home reading ≥160/110 in pregnancy."),
        topic=Topic.BLOOD_PRESSURE,
        action=pregnancy.GO_TO_HOSPITAL,
        if_old=pregnancy.CALL_ABOUT_OLD_PRESSURE,
    ),
)
OTHER_DANGERS = (
    Rule(
        (*HOME_PRESSURE, "pregnant"),
        lambda p: p.pregnant & _reading_from(p, 140, 90),
        _("You are pregnant, and a blood pressure that you took at home was high."),
        _("Home reading ≥140/90 in pregnancy."),
        topic=Topic.BLOOD_PRESSURE,
        action=pregnancy.CALL_ABOUT_PRESSURE,
        if_old=pregnancy.CALL_ABOUT_OLD_PRESSURE,
    ),
    Rule(
        HOME_PRESSURE,
        lambda p: _reading_from(p, 180, 120),
        _(
            "A blood pressure that you took at home was very high: the top number 180 or more, or the bottom 120 or more."
        ),
        _("Home reading ≥180/120."),
        topic=Topic.BLOOD_PRESSURE,
        band=Band.HIGH,
        action=vital_signs.REPEAT_HIGH_PRESSURE,
        if_old=vital_signs.ABOUT_OLD_PRESSURE,
    ),
    Rule(
        HOME_PRESSURE,
        lambda p: _reading_from(p, 180, 110),
        _("A blood pressure that you took at home was very high: the bottom number 110 or more."),
        _("Home reading with diastolic pressure ≥110."),
        topic=Topic.BLOOD_PRESSURE,
        action=vital_signs.REPEAT_AND_SEE_DOCTOR,
        if_old=vital_signs.ABOUT_OLD_PRESSURE,
    ),
    Rule(
        ("home_systolic",),
        lambda p: p.adult & (p["home_systolic"] < 80),
        _("A blood pressure that you took at home was very low."),
        _("Home reading with systolic pressure <80."),
        topic=Topic.BLOOD_PRESSURE,
        action=vital_signs.REPEAT_LOW_PRESSURE,
        if_old=vital_signs.ABOUT_OLD_PRESSURE,
    ),
    Rule(
        (HOME_PULSE,),
        lambda p: p.adult & vital_signs.is_dangerous_pulse(p[HOME_PULSE]),
        _("A pulse that you took at home was very fast or very slow."),
        _("Home pulse >120 or <40."),
        topic=Topic.PULSE,
        action=vital_signs.REPEAT_PULSE,
        if_old=vital_signs.ABOUT_OLD_PULSE,
    ),
)

# `pressure_from` takes a clinic's limit, and applies the one that matches it at home.
AVERAGES = (
    Rule(
        (*PRESSURE, "pregnant"),
        lambda p: p.has_home_average & p.pregnant & p.pressure_from(140, 90),
        _("You are pregnant, and your average blood pressure at home is high."),
        _("Home average ≥135/85 in pregnancy."),
        topic=Topic.BLOOD_PRESSURE,
        action=pregnancy.CALL_TODAY,
    ),
    _on_average(
        lambda p: p.pressure_from(180, 110),
        _(
            "Your average blood pressure at home is very high: the top number is 180 or more, or the bottom 110 or more."
        ),
        _("Home average ≥180/110."),
        FEW_DAYS,
        Band.HIGH,
    ),
    _on_average(
        lambda p: p.pressure_from(160, 100),
        _(
            "Your average blood pressure at home is well above normal: the top number is 150 or more, or the bottom 95 or more."
        ),
        _("Home average ≥150/95 (clinic 160/100)."),
        FORTNIGHT,
        Band.RAISED,
    ),
    _on_average(
        lambda p: p.pressure_from(140, 90),
        _(
            "Your average blood pressure at home is high: the top number is 135 or more, or the bottom 85 or more."
        ),
        _("Home average ≥135/85 (clinic 140/90)."),
        MONTH,
        Band.BORDERLINE,
    ),
    _on_average(
        vital_signs.has_stage_1_hypertension,
        _(
            "Your average blood pressure at home is in the range called stage 1 hypertension: the top number is 130 or more, or the bottom 80 or more."
        ),
        _("Home average ≥130/80 (stage 1, AHA/ACC 2025)."),
        QUARTER,
        Band.BORDERLINE,
    ),
    replace(
        _on_average(
            lambda p: p.above_pressure_goal & treatment.BP_MEDICINE.gives(p, Verdict.RECOMMENDED),
            _("For someone with your risk, guidelines advise treatment to bring this home average down."),
            _("The home average is above goal, and a medicine is recommended."),
            MONTH,
        ),
        inputs=(*PRESSURE, "diabetes", "egfr", "uacr"),
    ),
    _on_average(
        lambda p: p.above_pressure_goal & treatment.BP_MEDICINE.gives(p, Verdict.CONSIDER),
        _("Your average blood pressure at home is a little high for someone with your risk."),
        _("Home average ≥130/80 at raised risk."),
        QUARTER,
    ),
    replace(
        _on_average(
            lambda p: p.adult & (p["systolic_bp"] < 80),
            _("Your average blood pressure at home is very low."),
            _("Home average with systolic pressure <80."),
            FEW_DAYS,
        ),
        inputs=("systolic_bp",),
    ),
)

RULES = (*OTHER_DANGERS, *AVERAGES)

NOTES = (
    Finding(
        HOME_PRESSURE,
        lambda p: p.adult & ~p.pregnant & ~p.has_home_average & _reading_from(p, 135, 85),
        _(
            "Your latest blood pressure at home was high. One reading is not a diagnosis: a guided week in your diary will tell."
        ),
        _("The latest home reading is ≥135/85, with too few new readings for an average."),
    ),
)
