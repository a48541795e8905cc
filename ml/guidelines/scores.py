"""To whom each guideline score applies. Outside that it is withheld with the reason, never clipped."""

from collections.abc import Callable, Iterable

import numpy as np

from ml.estimate import Estimate, Limits, describe_range
from ml.guidelines import mesa, prevent, score2, smart2, us_cohorts
from ml.inputs.catalogue import CHOICES, INPUTS
from ml.inputs.home import HOME_AVERAGE, USES_HOME_AVERAGE
from ml.inputs.people import CORONARY_DISEASES, OTHER_ARTERY_DISEASES, People
from ml.inputs.units import CHOLESTEROL_MMOL
from ml.wording import gettext_noop as _

Scores = dict[str, Estimate]
LIPIDS = ("total_cholesterol", "hdl")
# PREVENT's and PCE's limits. The other first-event scores publish none, and were checked over the same span.
RANGES: dict[str, tuple[float, float]] = {
    "systolic_bp": (90, 200),
    "total_cholesterol": (130, 320),
    "hdl": (20, 100),
    "egfr": (15, 140),
    "uacr": (0.1, 25_000),
    "hba1c": (3, 15),
}
PREVENT_OPTIONAL = ("uacr", "hba1c")
# Those of its official calculator, which gives none for cholesterol and no upper one for eGFR.
SMART2_RANGES: dict[str, tuple[float, float]] = {
    "systolic_bp": (70, 200),
    "total_cholesterol": (70, 320),
    "egfr": (30, 140),
    "hs_crp": (0.1, 15),
    "years_since_first_event": (0, 30),
}
WHITE = CHOICES["race_ethnicity"].code("white")


def compute(people: People, offered: Iterable[str]) -> Scores:
    return {name: score for family in offered for name, score in FAMILIES[family](people).items()}


def meant_for(people: People) -> dict[str, np.ndarray]:
    """The scores that are only for some people, and who those are. Others need not hear why they have none."""
    return {"smart2_10y": people.has_artery_disease, "mesa_chd_10y": ~np.isnan(people["calcium_score"])}


def _any_score(limits: Limits) -> Limits:
    return (
        limits.unless(limits.people["pregnant"] == 1, _("This score does not apply in pregnancy."))
        .needing("age", "sex", "smoking", "diabetes", "systolic_bp")
        .noting(limits.people.has_any(HOME_AVERAGE), USES_HOME_AVERAGE)
    )


def _first_event(people: People) -> Limits:
    why = _("This score is not for people who already have heart or artery disease.")
    return _any_score(Limits(people).unless(people.has_cvd, why)).within(
        "systolic_bp", *RANGES["systolic_bp"]
    )


def _with_lipids(limits: Limits, among: np.ndarray | bool = True) -> Limits:
    in_mmol = CHOLESTEROL_MMOL.to_standard
    return (
        limits.needing(*LIPIDS, among=among)
        .within(
            "total_cholesterol",
            *RANGES["total_cholesterol"],
            among=among,
            also=(in_mmol(3.36), in_mmol(8.28)),
        )
        .within("hdl", *RANGES["hdl"], among=among, also=(in_mmol(2.59),))
    )


def _prevent(people: People) -> Scores:
    limits = _first_event(people).needing("egfr", "bp_medication").within("egfr", *RANGES["egfr"])
    usable = people.without()
    for name in PREVENT_OPTIONAL:
        low, high = RANGES[name]
        unusable = (people[name] < low) | (people[name] > high)
        usable[name][unusable] = np.nan
        note = _("%(label)s was left out, being outside %(range)s.")
        limits = limits.noting(
            unusable, note, label=INPUTS[name].label, range=describe_range(name, low, high)
        )
    risks = prevent.risks(usable, prevent.choose_model(usable))
    by_lipids = _with_lipids(limits).needing("statin")
    by_weight = limits.needing("bmi").within("bmi", 18.5, 39.9)
    scores = {}
    for horizon, (years, oldest) in enumerate(zip(prevent.HORIZONS, (79, 59), strict=True)):
        arteries, heart_failure = by_lipids.aged(30, oldest), by_weight.aged(30, oldest)
        for index, outcome in enumerate(prevent.OUTCOMES):
            own = heart_failure if outcome == "heart_failure" else arteries
            scores[f"prevent_{outcome.removeprefix('total_')}_{years}y"] = own.on(risks[:, horizon, index])
    return scores


def _score2(people: People) -> Scores:
    region = score2.region_of(people)
    older, diabetic = people["age"] >= 70, people["diabetes"] == 1
    diabetes_form = diabetic & ~older
    egfr, uacr, sbp = people["egfr"], people["uacr"], people["systolic_bp"]
    non_hdl = CHOLESTEROL_MMOL.from_standard(people.non_hdl)
    organ_damage = (egfr < 45) | (uacr > 300) | ((egfr < 60) & (uacr >= 30))  # ESC 2023 diabetes guideline
    limits = (
        _with_lipids(_first_event(people))
        .aged(40, 89)
        .unless(region == score2.NO_REGION, _("This score needs a country that has a SCORE2 region."))
        .unless(
            np.where(diabetes_form, organ_damage, egfr < 60),
            _("This score is not for people with kidney disease."),
        )
        .unless(
            diabetic & (people["diabetes_type_1"] == 1),
            _("This score is not for people with type 1 diabetes."),
        )
        .needing("age_at_diabetes_diagnosis", "hba1c", "egfr", among=diabetes_form)
        .within("hba1c", *RANGES["hba1c"], among=diabetes_form)
        .noting(older, _("This is SCORE2-OP, the form for older people."))
        .noting(diabetes_form, _("This is SCORE2-Diabetes, the form for type 2 diabetes."))
        .noting(
            (sbp >= 180) | (non_hdl >= 7),
            _(
                "Blood pressure or cholesterol is higher than the guideline's charts go, so this is less certain."
            ),
        )
    )
    values = np.full(len(people), np.nan)
    for model, who in zip(score2.MODELS, (~older & ~diabetic, older, diabetes_form), strict=True):
        if (rows := who & limits.applies).any():
            values[rows] = score2.risk(people.take(rows), model, region[rows])
    return {"score2_10y": limits.on(values)}


def _pce(people: People) -> Scores:
    race = people["race_ethnicity"]
    black = race == us_cohorts.BLACK
    limits = (
        _with_lipids(_first_event(people))
        .aged(40, 79)
        .needing("bp_medication", "race_ethnicity")
        .noting(black, _("This is the equation for Black people."))
        .noting(race == WHITE, _("This is the equation for White people."))
        .noting(
            ~black & (race != WHITE),
            _("This is the equation for White people. It may run low for South and high for East Asians."),
        )
        .noting(
            black & ((people["systolic_bp"] >= 160) | (people["hdl"] < 30)),
            _("Use with caution: it can give extreme results with high blood pressure or very low HDL."),
        )
    )
    return {"pce_10y": limits.on(us_cohorts.pce(people))}


def _framingham(people: People) -> Scores:
    no_lipids = np.isnan(people["total_cholesterol"] + people["hdl"])
    limits = (
        _with_lipids(_first_event(people), among=~no_lipids)
        .aged(30, 74)
        .needing("bp_medication")
        .needing("bmi", among=no_lipids)
        .within("bmi", 15, 50, among=no_lipids)
        .noting(no_lipids, _("This is the form that uses body mass index in place of cholesterol."))
    )
    values = np.where(no_lipids, us_cohorts.framingham(people, "bmi"), us_cohorts.framingham(people, "lipid"))
    return {"framingham_10y": limits.on(values)}


def _smart2(people: People) -> Scores:
    ratio = smart2.region_ratio(people)
    limits = (
        _any_score(Limits(people))
        .unless(~people.has_artery_disease, _("This score is only for people who have artery disease."))
        .aged(40, 80)
        .needing("hdl", *SMART2_RANGES)
        .noting(
            people.has_artery_disease,
            _(
                "This is for stable disease. It includes a constant of 0.2107 that we chose so as to match "
                "the official U-Prevent calculator. Without it, the result would be lower."
            ),
        )
        .noting(ratio == smart2.UNCALIBRATED, _("It is not calibrated for this country."))
        .noting(
            np.isnan(people["antithrombotic"]) & ~people.has_any("anticoagulant"),
            _("It assumes that no medicine against clots is taken. With one, the result would be lower."),
        )
        .noting(
            people.has_any("other_artery_disease"),
            _("It counts other artery disease as disease in the legs."),
        )
        .noting(
            ~people.has_any(*CORONARY_DISEASES, *OTHER_ARTERY_DISEASES),
            _("It assumes that the disease is coronary."),
        )
    )
    for name, (low, high) in SMART2_RANGES.items():
        limits = limits.within(name, low, high)
    with np.errstate(divide="ignore", invalid="ignore"):  # a CRP of 0 has no logarithm, and is withheld
        return {"smart2_10y": limits.on(smart2.risk(people, ratio))}


def _mesa(people: People) -> Scores:
    own_question = ~np.isnan(people["family_heart_attack"])
    limits = (
        _with_lipids(_first_event(people))
        .aged(45, 85)
        .unless(
            people["race_ethnicity"] == mesa.UNSTUDIED_RACE,
            _("This score is only for White, Black, Hispanic and Chinese people."),
        )
        .needing("calcium_score", "race_ethnicity", "bp_medication")
        .needing("cholesterol_medication", among=np.isnan(people.treats_cholesterol))
        .needing("family_heart_attack", among=np.isnan(mesa.family_heart_attack(people)))
        .noting(
            ~own_question, _("Early heart disease in the family stands in for a heart attack at any age.")
        )
    )
    return {"mesa_chd_10y": limits.on(mesa.risk(people))}


FAMILIES: dict[str, Callable[[People], Scores]] = {
    "prevent": _prevent,
    "score2": _score2,
    "pce": _pce,
    "framingham": _framingham,
    "smart2": _smart2,
    "mesa": _mesa,
}
