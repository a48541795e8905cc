"""A person's numbers against their own goals."""

import math

import numpy as np

from ml.plan import treatment
from ml.plan.case import Case
from ml.plan.facts import BLOOD_PRESSURE, BloodPressure
from ml.plan.profile import LOOSER_PRESSURE_GOAL, PRESSURE, PRESSURE_GOAL, home_limit, reaches
from ml.plan.types import Target
from ml.wording import gettext_noop as _
from ml.wording import message

PREDIABETES_FROM, DIABETES_FROM, DIABETES_GOAL = 5.7, 6.5, 7.0  # HbA1c in percent, by the ADA
HEALTHY_BMI = (18.5, 25)

STANDINGS = {True: _("On target."), False: _("Above your target."), None: _("Not measured yet.")}


def targets(case: Case) -> list[Target]:
    if not case.now(lambda p: p.adult):
        return [_smoking(case)]
    if case.now(lambda p: p.pregnant):
        return [_blood_pressure(case), _smoking(case)]
    return [_blood_pressure(case), _ldl(case), _hba1c(case), _weight(case), _smoking(case)]


def _blood_pressure(case: Case) -> Target:
    in_clinic = LOOSER_PRESSURE_GOAL if case.now(lambda p: p.has_looser_pressure_goal) else PRESSURE_GOAL
    is_at_home = case.now(lambda p: p.has_home_average)
    goal = home_limit(*in_clinic) if is_at_home else in_clinic
    numbers = [case.value(name) for name in PRESSURE]
    over = [None if now is None else max(now - limit, 0) for now, limit in zip(numbers, goal, strict=True)]
    is_above = case.now(lambda p: p.above_pressure_goal)
    is_low = case.now(lambda p: p["systolic_bp"] < 90)
    is_met = False if is_above or is_low else None if numbers[0] is None else True
    text = _("Lower than usual.") if is_low else STANDINGS[is_met]
    if is_met is None and case.now(lambda p: p.knows("home_systolic")):
        text = _("Too few home readings for an average yet.")
    return Target(
        key=BLOOD_PRESSURE,
        label=message(_("Blood pressure (home average)") if is_at_home else _("Blood pressure")),
        current=BloodPressure(*numbers) if any(numbers) else None,
        goal=BloodPressure(*goal),
        distance=BloodPressure(*over) if any(numbers) else None,
        is_met=is_met,
        text=message(text),
        **case.sources(PRESSURE),
    )


def _ldl(case: Case) -> Target:
    current, limit = case.value("ldl"), float(treatment.ldl_goal(case.profile)[-1])
    goal = None if math.isnan(limit) else limit
    is_met, distance = None, None
    if current is not None and goal is not None:
        is_met = not reaches(np.array(current), int(goal))
        distance = 0 if is_met else max(current - goal, 0)
    is_estimated = current is not None and all(fact.name != "ldl" for fact in case.history.behind(["ldl"]))
    return Target(
        key="ldl",
        label=message(
            _("LDL cholesterol, worked out from your other results") if is_estimated else _("LDL cholesterol")
        ),
        current=current,
        goal=goal,
        distance=distance,
        is_met=is_met,
        text=message(
            _("From what we know, guidelines set you no target.")
            if current and not goal
            else STANDINGS[is_met]
        ),
        **case.sources(["ldl"]),
    )


def _hba1c(case: Case) -> Target:
    current, is_diabetic = case.value("hba1c"), case.now(lambda p: p.diabetic)
    goal = DIABETES_GOAL if is_diabetic else PREDIABETES_FROM
    is_met = None if current is None else current < goal
    if current is None or is_met:
        text = STANDINGS[is_met]
    elif is_diabetic:
        text = _("Above the usual target with diabetes. Your clinician may set another for you.")
    elif current >= DIABETES_FROM:
        text = _("In the range for diabetes. A second test will tell for sure.")
    else:
        text = _("In the range called prediabetes. Healthy habits can keep diabetes away.")
    return Target(
        key="hba1c",
        label=message(_("HbA1c")),
        current=current,
        goal=goal,
        distance=None if current is None else max(current - goal, 0),
        is_met=is_met,
        text=message(text),
        **case.sources(["hba1c"]),
    )


def _weight(case: Case) -> Target:
    current, bmi = case.value("weight_kg"), case.value("bmi")
    lowest, highest = HEALTHY_BMI
    is_light = bmi is not None and bmi < lowest
    is_met = None if bmi is None else lowest <= bmi < highest
    goal = distance = None
    if current and bmi:
        goal = round(current / bmi * (lowest if is_light else highest), 1)
        distance = 0 if is_met else current - goal
    return Target(
        key="weight_kg",
        label=message(_("Weight")),
        current=current,
        goal=goal,
        distance=distance,
        is_met=is_met,
        text=message(_("Under a healthy weight for your height.") if is_light else STANDINGS[is_met]),
        **case.sources(["bmi"]),
    )


def _smoking(case: Case) -> Target:
    facts = case.history.behind(["smoking"])
    current = facts[0].value if facts else None
    is_met = None if current is None else current != "current"
    texts = {
        True: _("You don't smoke."),
        False: _("You smoke. The target is to stop."),
        None: _("Not known."),
    }
    return Target(
        key="smoking",
        label=message(_("Smoking")),
        current=current,
        goal=None,
        distance=None,
        is_met=is_met,
        text=message(texts[is_met]),
        **case.sources(["smoking"]),
    )
