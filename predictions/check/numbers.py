"""How numbers are written, everywhere that a check is shown."""

import math

from django.utils.translation import gettext as _

from ml.plan import score_band

BAND_EDGES = {
    *score_band.PREVENT_ASCVD_CUTS.values(),
    *score_band.SCORE2_CUTS.values(),
    score_band.PREVENT_TOTAL_CVD_CUT,
}


def percent(risk: float) -> str:
    if risk < 0.001:
        return _("under 0.1%")
    if any(risk < edge <= round(risk, 3) for edge in BAND_EDGES):  # 2.97% is low, and must not read as 3.0%
        return f"{math.floor(risk * 10_000) / 100:.2f}%"
    return f"{risk:.1%}"


def out_of_100(risk: float) -> int:
    return math.floor(risk * 100 + 0.5)


def people_in_words(risk: float) -> str:
    count = out_of_100(risk)
    return _("about %(count)s in 100") % {"count": count} if count else _("fewer than 1 in 100")


def whole_egfr(egfr: float) -> int:
    """Rounded down: 59.6 shown as 60 would hide that it is under the threshold for kidney disease."""
    return math.floor(egfr)
