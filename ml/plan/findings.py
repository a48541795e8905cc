"""From what a model or a scan reports to entries of the catalogue. Each function gives values by name."""

from collections.abc import Collection, Mapping

import numpy as np

from ml.band import Band
from ml.inputs.people import People
from ml.plan.score_band import graded
from ml.risk import heart_death
from ml.tabular.risk_model import RiskModel

ST_CONCERNS = ("st_elevation", "st_shift")
RHYTHM_CONCERNS = ("slow", "fast", "pause", "uneven", "no_beats", "conduction_disturbance")
NAMED_FINDINGS = {"myocardial_infarction": "ecg_infarction", "atrial_fibrillation": "ecg_atrial_fibrillation"}
LIKELIHOOD_BY_BAND = {Band.RAISED: "possible", Band.HIGH: "likely"}


def model_bands(model: RiskModel, people: People) -> np.ndarray:
    """The column `model_band`, with cut-offs that were matched to PREVENT's bands.

    It goes on beyond the ranges that the model has seen, where the risk is withheld, or a worse value
    would take the band away.
    """
    bands = graded(model.predict(people), dict(zip(Band, (0, *model.band_cuts), strict=True)))
    return np.where(heart_death.population_limits(people).applies, bands, np.nan)


def of_model(
    model: RiskModel, person: People, risk: float | None, heart_age: int | None
) -> dict[str, float | str | None]:
    """A None must be stated too, or an earlier check's value would go on standing."""
    (band,) = model_bands(model, person)
    slug = None if np.isnan(band) else Band(int(band)).slug
    return {"model_band": slug, "heart_death_10y": risk, "heart_age": heart_age}


def of_ecg(
    concerns: Mapping[str, Band], emergencies: Collection[str], assessed: Collection[str]
) -> dict[str, str]:
    """`assessed` names the findings for which the model gave a chance."""

    def worst(names: Collection[str]) -> str:
        return max((concerns.get(name, Band.LOW) for name in names), default=Band.LOW).slug

    def yes_or_no(is_so: bool) -> str:
        return "yes" if is_so else "no"

    others = concerns.keys() - {*ST_CONCERNS, *RHYTHM_CONCERNS, *NAMED_FINDINGS, "swap"}
    return {
        "ecg_st_elevation": yes_or_no(any(name in ST_CONCERNS for name in emergencies)),
        "ecg_dangerous_rhythm": yes_or_no(any(name in RHYTHM_CONCERNS for name in emergencies)),
        "ecg_swapped_wires": yes_or_no("swap" in concerns),
        "ecg_rhythm": worst(RHYTHM_CONCERNS),
        "ecg_other": worst(others),
    } | {
        name: LIKELIHOOD_BY_BAND.get(concerns.get(finding, Band.LOW), "unlikely")
        for finding, name in NAMED_FINDINGS.items()
        if finding in assessed
    }


def of_mri(
    measurements: Mapping[str, float], worst_grade: Band, pattern: str | None
) -> dict[str, float | str]:
    """`worst_grade` is the highest band among the measurements' grades."""
    levels = {Band.LOW: "in_range", Band.BORDERLINE: "slightly_out"}
    return {
        "lvef": measurements["lv_ef_percent"],
        "rvef": measurements["rv_ef_percent"],
        "max_wall_mm": measurements["max_wall_mm"],
        "mri_measurements": levels.get(worst_grade, "clearly_out"),
        "mri_pattern": pattern or "none",
    }
