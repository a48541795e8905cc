"""What the guideline for a person's country says about medicines. These words are for clinicians."""

from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ml.band import Band
from ml.guidelines import mesa
from ml.plan import score_band
from ml.plan.profile import LIPIDS, NON_HDL_OVER_LDL, PRESSURE, EscCategory, Profile, reaches
from ml.plan.score_band import PREVENT_ASCVD_CUTS, PREVENT_TOTAL_CVD_CUT, SCORE2_CUTS, THIRTY_YEAR_CUT
from ml.plan.types import Verdict
from ml.wording import gettext_noop as _

RECOMMENDED, CONSIDER, NOT_NOW = Verdict
ESC_LDL_GOALS = {
    EscCategory.VERY_HIGH: 55,
    EscCategory.HIGH: 70,
    EscCategory.MODERATE: 100,
    EscCategory.LOW: 116,
}
ESC_MODIFIERS = (
    "family_history",
    "south_asian_ancestry",
    "inflammatory_disease",
    "hiv",
    "pregnancy_complication",
)
DISEASES = (
    "prior_heart_attack",
    "prior_angina",
    "prior_chd",
    "prior_stroke",
    "other_artery_disease",
    "aortic_aneurysm",
)


@dataclass(frozen=True)
class Row:
    applies: Callable[[Profile], np.ndarray]
    verdict: Verdict | None
    recommendation_class: str
    text: str
    ldl_goal: float = np.nan


@dataclass(frozen=True)
class Guideline:
    name: str
    rows: tuple[Row, ...]


NOT_ADVISED_ON = (
    Row(
        lambda p: p.pregnant,
        None,
        "",
        _("Pregnant: these rules do not apply. Review every medicine with the obstetric team."),
    ),
    Row(lambda p: ~p.adult, None, "", _("These rules are for adults.")),
)
TOO_LITTLE_KNOWN = Row(
    lambda p: p.adult, None, "", _("No rule applies: a measurement is missing, or no risk score covers them.")
)


class Medicine:
    """The first row that applies, of the person's own guideline, is the one that fires."""

    def __init__(self, inputs: tuple[str, ...], *, acc_aha: Guideline, esc: Guideline) -> None:
        self.inputs, self.acc_aha, self.esc = inputs, acc_aha, esc
        self.rows = (*NOT_ADVISED_ON, *acc_aha.rows, *esc.rows, TOO_LITTLE_KNOWN)
        self._applying: WeakKeyDictionary[Profile, np.ndarray] = WeakKeyDictionary()

    def fired(self, people: Profile) -> np.ndarray:
        """An index into `rows` for each person."""
        return self.applying(people).argmax(axis=0)

    def applying(self, people: Profile) -> np.ndarray:
        """Whether each row applies, shaped (row, person). Many parts of a plan ask for it."""
        if people not in self._applying:
            self._applying[people] = self._apply_rows(people)
        return self._applying[people]

    def _apply_rows(self, people: Profile) -> np.ndarray:
        masks = [
            *(row.applies(people) for row in NOT_ADVISED_ON),
            *(row.applies(people) & ~people.follows_esc for row in self.acc_aha.rows),
            *(row.applies(people) & people.follows_esc for row in self.esc.rows),
            TOO_LITTLE_KNOWN.applies(people),
        ]
        return np.array(masks)

    def gives(self, people: Profile, verdict: Verdict) -> np.ndarray:
        return np.array([row.verdict == verdict for row in self.rows])[self.fired(people)]


def _very_high_risk_ascvd(p: Profile) -> np.ndarray:
    """Two major events, or one with two further conditions. Our questions cannot tell a stent from other disease."""
    events = np.sum(
        [p.has_any(name) for name in ("prior_heart_attack", "prior_stroke", "other_artery_disease")], axis=0
    )
    conditions = [p["age"] >= 65, p.smokes, p.diabetic, p.has_any("prior_heart_failure"), p.hypertensive]
    return (events >= 2) | ((events == 1) & (np.sum(conditions, axis=0) >= 2))


def _ascvd_risk_from(band: Band) -> Callable[[Profile], np.ndarray]:
    return lambda p: p.risk.ascvd >= PREVENT_ASCVD_CUTS[band]


def _zero_calcium_defers(p: Profile) -> np.ndarray:
    exceptions = p.smokes | p.has_any("family_history") | p.diabetic | (p.treats_cholesterol == 1)
    return (p["calcium_score"] == 0) & ~exceptions


def _untreated_and_very_low(p: Profile) -> np.ndarray:
    low = p.knows("ldl") & ~reaches(p["ldl"], 70) & ~reaches(p.non_hdl, 70 + NON_HDL_OVER_LDL)
    return low & (p.risk_factors == 0) & ~p.diabetic & ~p.kidney_disease & ~(p["calcium_score"] > 0)


def _high_risk_young_diabetes(p: Profile) -> np.ndarray:
    is_long = p.diabetes_years >= np.where(p.has_any("diabetes_type_1"), 20, 10)
    return p.diabetic & p.aged(20, 39) & (is_long | p.diabetic_organ_damage | p.kidney_disease)


def _esc_ldl(category: EscCategory, limit: int) -> Callable[[Profile], np.ndarray]:
    return lambda p: (p.esc_category == category) & reaches(p["ldl"], limit)


def _esc_high_risk_pressure(p: Profile) -> np.ndarray:
    high_risk = p.has_cvd | p.inherited_cholesterol | p.kidney_disease | p.diabetic
    return high_risk | (p.risk.score2 >= SCORE2_CUTS[Band.HIGH])


ALREADY_TREATED = Row(
    lambda p: p.treats_cholesterol == 1,
    None,
    "",
    _(
        "Already treated. The thresholds are for untreated values, which are not known; this is no reason to stop."
    ),
)
ON_BP_MEDICINE = _("Already treated: continue, and adjust to the goal as tolerated.")

# fmt: off
ACC_AHA_LIPIDS = Guideline("ACC/AHA 2026", (
    Row(lambda p: p.has_artery_disease & (_very_high_risk_ascvd(p) | (p["egfr"] < 60) | p.ldl_from(190)),
        RECOMMENDED, "1", _("ASCVD at very high risk, or with CKD or LDL ≥190 mg/dL: high intensity."), 55),
    Row(lambda p: p.has_artery_disease,
        RECOMMENDED, "1", _("Clinical ASCVD: high intensity. A goal of 55 mg/dL is an option (2a)."), 70),
    Row(lambda p: p["calcium_score"] >= 1000,
        RECOMMENDED, "1", _("Coronary calcium ≥1000: lower LDL by at least half."), 55),
    Row(lambda p: p.inherited_cholesterol | (p.ldl_from(190) & ((p.risk_factors > 1) | p.diabetic | (p["calcium_score"] > 0))),
        RECOMMENDED, "1", _("Familial hypercholesterolaemia, or LDL ≥190 mg/dL with another risk factor or calcium: highest tolerated intensity."), 70),
    Row(lambda p: (p["calcium_score"] >= 100) | (mesa.percentile_reached(p) >= 75),
        RECOMMENDED, "1", _("Coronary calcium ≥100, or at the 75th percentile or above: lower LDL by at least half."), 70),
    Row(lambda p: _ascvd_risk_from(Band.HIGH)(p) & ~_untreated_and_very_low(p),
        RECOMMENDED, "1", _("PREVENT 10-year ASCVD ≥10%%: high intensity."), 70),
    Row(lambda p: p.diabetic & p.aged(40, 75) & (p.risk_factors >= 2),
        RECOMMENDED, "1", _("Diabetes at 40–75 with several risk factors: at least moderate intensity; high is reasonable (2a)."), 70),
    Row(lambda p: p.ldl_from(190),
        RECOMMENDED, "1", _("LDL ≥190 mg/dL, or non-HDL ≥220 with LDL unknown: highest tolerated intensity, after excluding secondary causes."), 100),
    Row(lambda p: p.diabetic & p.aged(40, 75),
        RECOMMENDED, "1", _("Diabetes at 40–75: moderate intensity."), 100),
    Row(lambda p: _ascvd_risk_from(Band.RAISED)(p) & ~_zero_calcium_defers(p) & ~_untreated_and_very_low(p),
        RECOMMENDED, "1", _("PREVENT 10-year ASCVD 5–10%%: at least moderate intensity."), 100),
    Row(lambda p: (p["egfr"] < 60) & p.aged(40, 75) & (reaches(p["ldl"], 70) | ~p.knows("ldl")),
        RECOMMENDED, "1", _("CKD stage ≥3 at 40–75, with LDL not known to be under 70 mg/dL: moderate intensity.")),
    Row(lambda p: p.has_any("hiv") & p.aged(40, 75),
        RECOMMENDED, "", _("HIV at 40–75, at any LDL.")),
    Row(lambda p: p.knows("calcium_score_at_least"),
        CONSIDER, "2a", _("Coronary calcium at least 1, on an incomplete scan: at least moderate intensity. A whole scan may call for more."), 100),
    Row(lambda p: p["calcium_score"] > 0,
        CONSIDER, "2a", _("Coronary calcium 1–99, not known to reach the 75th percentile: moderate intensity."), 100),
    Row(_untreated_and_very_low,
        NOT_NOW, "", _("Untreated LDL <70 mg/dL with no other risk factor: unlikely to help.")),
    Row(lambda p: _ascvd_risk_from(Band.BORDERLINE)(p) & _zero_calcium_defers(p),
        NOT_NOW, "2a", _("Coronary calcium 0 at borderline or intermediate risk: may defer, and scan again in 3–7 years.")),
    Row(_ascvd_risk_from(Band.BORDERLINE),
        CONSIDER, "2a", _("PREVENT 10-year ASCVD 3–5%%: weigh the risk enhancers; moderate intensity if chosen."), 100),
    Row(lambda p: p.aged(30, 59) & (p.ldl_from(160) | (p.risk.ascvd_30y >= THIRTY_YEAR_CUT)),
        CONSIDER, "2a", _("LDL 160–189 mg/dL, non-HDL 190–219 with LDL unknown, or 30-year ASCVD ≥10%%, at 30–59: moderate intensity.")),
    Row(_high_risk_young_diabetes,
        CONSIDER, "2b", _("Long-standing or complicated diabetes at 20–39: moderate intensity.")),
    Row(lambda p: p["age"] >= 76,
        CONSIDER, "2b", _("Over 75, if life expectancy is at least 2.5 years: moderate intensity.")),
    ALREADY_TREATED,
    Row(_ascvd_risk_from(Band.LOW),
        NOT_NOW, "", _("PREVENT 10-year ASCVD <3%%: lifestyle.")),
))

ESC_LIPIDS = Guideline("ESC/EAS 2025", (
    Row(lambda p: p.has_artery_disease,
        RECOMMENDED, "I", _("Clinical ASCVD, at any LDL. Also lower it by at least half.")),
    Row(_esc_ldl(EscCategory.VERY_HIGH, 70),
        RECOMMENDED, "I", _("Very high risk, with LDL ≥1.8 mmol/L (70 mg/dL). Also lower it by at least half.")),
    Row(_esc_ldl(EscCategory.HIGH, 100),
        RECOMMENDED, "I", _("High risk, with LDL ≥2.6 mmol/L (100 mg/dL). Also lower it by at least half.")),
    Row(lambda p: p.ldl_from(190),
        RECOMMENDED, "I", _("At least high risk, with LDL unknown and non-HDL ≥5.7 mmol/L (220 mg/dL).")),
    Row(lambda p: (p.esc_category >= EscCategory.HIGH) & (p.treats_cholesterol == 1),
        RECOMMENDED, "I", _("High or very high risk, already treated: continue, and adjust to the goal.")),
    Row(_esc_ldl(EscCategory.VERY_HIGH, 55),
        CONSIDER, "IIa", _("Very high risk, with LDL 1.4–1.8 mmol/L (55–70 mg/dL).")),
    Row(_esc_ldl(EscCategory.HIGH, 70),
        CONSIDER, "IIa", _("High risk, with LDL 1.8–2.6 mmol/L (70–100 mg/dL).")),
    Row(_esc_ldl(EscCategory.MODERATE, 100),
        CONSIDER, "IIa", _("Moderate risk, with LDL ≥2.6 mmol/L (100 mg/dL) despite lifestyle change.")),
    Row(_esc_ldl(EscCategory.LOW, 116),
        CONSIDER, "IIa", _("Low risk, with LDL ≥3.0 mmol/L (116 mg/dL) despite lifestyle change.")),
    ALREADY_TREATED,
    Row(lambda p: (p.esc_category != EscCategory.UNKNOWN) & p.knows("ldl"),
        NOT_NOW, "", _("LDL is under the threshold for this category of risk: lifestyle.")),
    Row(lambda p: ~p.knows("ldl"),
        None, "", _("It needs LDL cholesterol, or triglycerides from which to work it out.")),
))

ACC_AHA_PRESSURE = Guideline("AHA/ACC 2025", (
    Row(lambda p: p.pressure_from(140, 90),
        RECOMMENDED, "1", _("Confirmed BP ≥140/90, at any risk.")),
    Row(lambda p: p.pressure_from(130, 80) & (p.has_cvd | p.diabetic | p.kidney_disease),
        RECOMMENDED, "1", _("Confirmed BP ≥130/80 with cardiovascular disease, diabetes or CKD.")),
    Row(lambda p: p.pressure_from(130, 80) & (p.risk.total_cvd >= PREVENT_TOTAL_CVD_CUT),
        RECOMMENDED, "1", _("Confirmed BP ≥130/80 with PREVENT 10-year total CVD ≥7.5%%.")),
    Row(lambda p: p.has_any("bp_medication"),
        RECOMMENDED, "", ON_BP_MEDICINE),
    Row(lambda p: p.pressure_from(130, 80),
        CONSIDER, "", _("Stage 1, not known to be at raised risk: treat if still ≥130/80 after 3–6 months of lifestyle change.")),
    Row(lambda p: p.knows("systolic_bp"),
        NOT_NOW, "", _("BP <130/80: lifestyle.")),
))

ESC_PRESSURE = Guideline("ESC 2024", (
    Row(lambda p: p.pressure_from(140, 90),
        RECOMMENDED, "I", _("Confirmed BP ≥140/90, at any risk.")),
    Row(lambda p: p.has_any("bp_medication"),
        RECOMMENDED, "", ON_BP_MEDICINE),
    Row(lambda p: p.knows("systolic_bp") & (p["age"] >= 85),
        NOT_NOW, "IIa", _("From age 85, treat only from 140/90.")),
    Row(lambda p: p.pressure_from(130, 80) & _esc_high_risk_pressure(p),
        CONSIDER, "I", _("Elevated BP at high risk: treat if still ≥130/80 after 3 months of lifestyle change.")),
    Row(lambda p: p.pressure_from(130, 80) & (p.risk.score2 >= SCORE2_CUTS[Band.RAISED]) & p.has_any(*ESC_MODIFIERS),
        CONSIDER, "IIa", _("Elevated BP, SCORE2 5–10%% and a risk modifier: treat if still ≥130/80 after 3 months of lifestyle change.")),
    Row(lambda p: p.pressure_from(130, 80) & ~p.risk.has_score2 & ~(p["age"] < 40),
        None, "", _("Elevated BP: it needs SCORE2.")),
    Row(lambda p: p.knows("systolic_bp"),
        NOT_NOW, "I", _("BP is under the threshold for this risk: lifestyle, and measure again within a year.")),
))
# fmt: on

_RISK_INPUTS = (*score_band.INPUTS, *DISEASES, "familial_hypercholesterolaemia")
STATIN = Medicine((*LIPIDS, "calcium_score", "hiv", *_RISK_INPUTS), acc_aha=ACC_AHA_LIPIDS, esc=ESC_LIPIDS)
BP_MEDICINE = Medicine((*PRESSURE, *_RISK_INPUTS), acc_aha=ACC_AHA_PRESSURE, esc=ESC_PRESSURE)


def ldl_goal(people: Profile) -> np.ndarray:
    """mg/dL, or NaN where the guideline sets none. ESC's goes with the category.

    ACC/AHA's is the lowest of the rows that apply, since the one that fires may set none.
    """
    goals = np.array([row.ldl_goal for row in STATIN.rows])
    lowest = np.fmin.reduce(np.where(STATIN.applying(people), goals[:, None], np.nan))
    by_row = np.where(STATIN.gives(people, NOT_NOW), np.nan, lowest)
    by_category = np.select(
        [people.esc_category == each for each in ESC_LDL_GOALS], [*ESC_LDL_GOALS.values()], np.nan
    )
    goal = np.where(people.follows_esc, by_category, by_row)
    return np.where(people.adult & ~people.pregnant, goal, np.nan)
