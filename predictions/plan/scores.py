"""The names of the risk scores, and how a risk is written."""

import math
from typing import NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.wording import local_figures
from ml.plan.score_band import PREVENT_ASCVD_CUTS, PREVENT_TOTAL_CVD_CUT, SCORE2_CUTS
from ml.plan.types import Plan
from ml.risk.assessment import HEADLINES
from ml.tabular.risk_model import OLDEST, YOUNGEST

BAND_EDGES = {*PREVENT_ASCVD_CUTS.values(), *SCORE2_CUTS.values(), PREVENT_TOTAL_CVD_CUT}

CLINICAL_NAMES = {
    "score2_10y": _("SCORE2 family: cardiovascular death, MI or stroke, 10 years"),
    "prevent_ascvd_10y": _("PREVENT: ASCVD, 10 years"),
    "prevent_cvd_10y": _("PREVENT: total CVD, 10 years"),
    "prevent_heart_failure_10y": _("PREVENT: heart failure, 10 years"),
    "prevent_ascvd_30y": _("PREVENT: ASCVD, 30 years"),
    "smart2_10y": _("SMART2: recurrent ASCVD, 10 years"),
    "mesa_chd_10y": _("MESA with calcium: coronary events, 10 years"),
    "pce_10y": _("Pooled Cohort Equations: ASCVD, 10 years"),
    "framingham_10y": _("Framingham: any CVD, 10 years"),
    "heart_death_10y": _("Our model: cardiac death, 10 years"),
}
FIRST_EVENT_SCORES = ("score2_10y", "prevent_ascvd_10y")
HEART_ATTACK_OR_STROKE = _("Heart attack or stroke")
HEART_DEATH = _("Death from heart disease")


class PlainName(NamedTuple):
    """A score as a patient reads it."""

    label: Promise
    counts: Promise  # it follows "about 3 in 100"
    source: Promise


_ANY_ARTERY = _(
    "will have a heart attack or stroke in the next ten years, or die of heart or artery disease."
)
PLAIN_NAMES = {
    "score2_10y": PlainName(
        HEART_ATTACK_OR_STROKE,
        _ANY_ARTERY,
        _(
            "From the European Society of Cardiology's SCORE2 equations, calibrated for your country's region."
        ),
    ),
    "prevent_ascvd_10y": PlainName(
        HEART_ATTACK_OR_STROKE,
        _("will have a heart attack or stroke in the next ten years, or die of blocked heart arteries."),
        _("From the American Heart Association's PREVENT equations, which are calibrated for the US."),
    ),
    "smart2_10y": PlainName(
        HEART_ATTACK_OR_STROKE,
        _ANY_ARTERY,
        _("From the SMART2 equation, which is for people who already have artery disease."),
    ),
    "mesa_chd_10y": PlainName(
        _("Heart attack or other coronary event"),
        _(
            "will have a heart attack or cardiac arrest, need a stent or bypass for angina, or die of blocked heart arteries in the next ten years."
        ),
        _("From the MESA score, which counts your calcium score. It does not count strokes."),
    ),
    "heart_death_10y": PlainName(
        HEART_DEATH,
        _("will die of heart disease in the next ten years."),
        _("From our own model, which learnt from a large US health survey. It counts deaths only."),
    ),
}


def value_of(plan: Plan, name: str) -> float | None:
    return plan.scores[name].estimate.value if name in plan.scores else None


def headline_of(plan: Plan) -> str | None:
    return next((name for name in HEADLINES if value_of(plan, name) is not None), None)


def percent(risk: float) -> str:
    if risk < 0.001:
        return gettext("under 0.1%")
    if any(risk < edge <= round(risk, 3) for edge in BAND_EDGES):  # 2.97% is low, and must not read as 3.0%
        return local_figures(f"{math.floor(risk * 10_000) / 100:.2f}%")
    return local_figures(f"{risk:.1%}")


def heart_age_in_words(years: float) -> str:
    if years < YOUNGEST:
        return gettext("Under %(age)s") % {"age": YOUNGEST}
    return gettext("Over %(age)s") % {"age": OLDEST} if years > OLDEST else f"{years:.0f}"
