"""The name, unit and precision of everything that an MRI analysis reports."""

from dataclasses import dataclass
from enum import StrEnum

from ml.wording import gettext_noop as _


class Measure(StrEnum):
    LV_EDV = "lv_edv_ml"
    LV_ESV = "lv_esv_ml"
    LV_SV = "lv_sv_ml"
    LV_EF = "lv_ef_percent"
    LV_MASS = "lv_mass_g"
    MAX_WALL = "max_wall_mm"
    RV_EDV = "rv_edv_ml"
    RV_ESV = "rv_esv_ml"
    RV_SV = "rv_sv_ml"
    RV_EF = "rv_ef_percent"
    # These need height and weight.
    BODY_SURFACE = "bsa_m2"
    LV_EDV_INDEX = "lv_edv_ml_m2"
    LV_ESV_INDEX = "lv_esv_ml_m2"
    LV_SV_INDEX = "lv_sv_ml_m2"
    LV_MASS_INDEX = "lv_mass_g_m2"
    RV_EDV_INDEX = "rv_edv_ml_m2"
    RV_ESV_INDEX = "rv_esv_ml_m2"
    RV_SV_INDEX = "rv_sv_ml_m2"
    # These are reported only as reasons for a pattern.
    RV_LV_EDV_RATIO = "rv_lv_edv_ratio"
    RV_LV_ESV_RATIO = "rv_lv_esv_ratio"
    MASS_VOLUME_RATIO = "mass_volume_ratio"
    MEAN_WALL = "mean_wall_mm"
    MAX_ES_WALL = "max_es_wall_mm"
    ES_WALL_SPREAD = "es_wall_spread_mm"
    THICKENING = "thickening_mm"
    THICKENING_SPREAD = "thickening_spread_mm"
    WEAKEST_THICKENING = "weakest_thickening_mm"
    STRONGEST_THICKENING = "strongest_thickening_mm"
    ES_WALL_VARIATION = "es_wall_variation_percent"
    MOTION_SPREAD = "motion_spread_mm"


INDEXED = {  # each size, and the same for a square metre of body surface
    Measure.LV_EDV: Measure.LV_EDV_INDEX,
    Measure.LV_ESV: Measure.LV_ESV_INDEX,
    Measure.LV_SV: Measure.LV_SV_INDEX,
    Measure.LV_MASS: Measure.LV_MASS_INDEX,
    Measure.RV_EDV: Measure.RV_EDV_INDEX,
    Measure.RV_ESV: Measure.RV_ESV_INDEX,
    Measure.RV_SV: Measure.RV_SV_INDEX,
}


@dataclass(frozen=True)
class Quantity:
    label: str
    unit: str
    decimals: int = 0


ALWAYS_MEASURED = {
    Measure.LV_EDV: Quantity(_("Left ventricle: volume when full"), "mL"),
    Measure.LV_ESV: Quantity(_("Left ventricle: volume after a beat"), "mL"),
    Measure.LV_SV: Quantity(_("Left ventricle: stroke volume"), "mL"),
    Measure.LV_EF: Quantity(_("Left ventricle: ejection fraction"), "%"),
    Measure.LV_MASS: Quantity(_("Left ventricle: muscle mass"), "g"),
    Measure.MAX_WALL: Quantity(_("Left ventricle: thickest wall"), "mm", 1),
    Measure.RV_EDV: Quantity(_("Right ventricle: volume when full"), "mL"),
    Measure.RV_ESV: Quantity(_("Right ventricle: volume after a beat"), "mL"),
    Measure.RV_SV: Quantity(_("Right ventricle: stroke volume"), "mL"),
    Measure.RV_EF: Quantity(_("Right ventricle: ejection fraction"), "%"),
}
_FOR_BODY_SIZE = {
    Measure.BODY_SURFACE: Quantity(_("Body surface area"), "m²", 2),
    Measure.LV_EDV_INDEX: Quantity(_("Left ventricle: volume when full, for body size"), "mL/m²"),
    Measure.LV_ESV_INDEX: Quantity(_("Left ventricle: volume after a beat, for body size"), "mL/m²"),
    Measure.LV_SV_INDEX: Quantity(_("Left ventricle: stroke volume, for body size"), "mL/m²"),
    Measure.LV_MASS_INDEX: Quantity(_("Left ventricle: muscle mass, for body size"), "g/m²"),
    Measure.RV_EDV_INDEX: Quantity(_("Right ventricle: volume when full, for body size"), "mL/m²"),
    Measure.RV_ESV_INDEX: Quantity(_("Right ventricle: volume after a beat, for body size"), "mL/m²"),
    Measure.RV_SV_INDEX: Quantity(_("Right ventricle: stroke volume, for body size"), "mL/m²"),
}
_BEHIND_PATTERNS = {
    Measure.RV_LV_EDV_RATIO: Quantity(_("Right ventricle's size over the left's, when full"), "", 2),
    Measure.RV_LV_ESV_RATIO: Quantity(_("Right ventricle's size over the left's, after a beat"), "", 2),
    Measure.MASS_VOLUME_RATIO: Quantity(_("Left ventricle: muscle for its volume"), "g/mL", 2),
    Measure.MEAN_WALL: Quantity(_("Left ventricle: average wall"), "mm", 1),
    Measure.MAX_ES_WALL: Quantity(_("Left ventricle: thickest wall when contracted"), "mm", 1),
    Measure.ES_WALL_SPREAD: Quantity(_("Left ventricle: unevenness of the contracted wall"), "mm", 1),
    Measure.THICKENING: Quantity(_("Left ventricle: wall thickening in a beat"), "mm", 1),
    Measure.THICKENING_SPREAD: Quantity(_("Left ventricle: unevenness of wall thickening"), "mm", 1),
    Measure.WEAKEST_THICKENING: Quantity(
        _("Left ventricle: thickening of the weakest part of the wall"), "mm", 1
    ),
    Measure.STRONGEST_THICKENING: Quantity(
        _("Left ventricle: thickening of the strongest part of the wall"), "mm", 1
    ),
    Measure.ES_WALL_VARIATION: Quantity(
        _("Left ventricle: how much the contracted wall varies by region"), "%"
    ),
    Measure.MOTION_SPREAD: Quantity(_("Left ventricle: unevenness of the wall's inward motion"), "mm", 1),
}
QUANTITIES = ALWAYS_MEASURED | _FOR_BODY_SIZE | _BEHIND_PATTERNS
