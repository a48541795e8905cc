"""Notices wires that were put in each other's places, from which way the waves point. Needs no voltages."""

import numpy as np

from ml.ecg.waves import Waves
from ml.readers.exams import LEADS
from ml.wording import gettext_noop

CLEARLY = 0.2  # of a wave's whole height, by which one side of the baseline outweighs the other

LIMB_WIRES = gettext_noop(
    "The waves of the arm and leg leads point an unusual way. Two wires may have been swapped, though some "
    "hearts do look like this. That would make the findings about the waves wrong, so we give none."
)
CHEST_WIRES = gettext_noop(
    "The chest leads seem to be in reverse order. Their wires may have been swapped, though some hearts do "
    "look like this. That would make the findings about the waves wrong, so we give none."
)


def suspected_swap(waves: Waves, *, has_p_waves: bool) -> str | None:
    """The warning, if there is one."""
    level = np.linspace(waves.p[:, :3].mean(axis=1), waves.p[:, -2:].mean(axis=1), waves.p.shape[1], axis=1)
    p, qrs = _polarity((waves.p - level) * has_p_waves), _polarity(waves.qrs)
    # Leads I and V6 both look at the heart from the left, so their beats are seldom opposites.
    like_lead_i = dict(zip(LEADS, np.corrcoef(waves.qrs)[0], strict=True))
    arms = (p["I"] < 0 and qrs["I"] < 0 and like_lead_i["V6"] < 0) or (
        qrs["I"] < -CLEARLY and qrs["V6"] > 0 and like_lead_i["V6"] < -0.7
    )
    # An old inferior infarct turns over the QRS complex of lead II, but not its P wave. A beat that starts
    # low in the atria turns over that P wave, but mostly V6's as well, which no limb wire can do.
    p_is_turned = p["V6"] > 0 and (p["I"] < -0.5 or (p["II"] < -CLEARLY and qrs["II"] < 0))
    all_turned = max(p["I"], p["II"], qrs["I"], -p["aVR"], -qrs["aVR"]) < -CLEARLY
    if arms or p_is_turned or all_turned:
        return LIMB_WIRES
    if qrs["V1"] > CLEARLY and qrs["V6"] < -CLEARLY and like_lead_i["V1"] > max(0.5, like_lead_i["V6"]):
        return CHEST_WIRES
    return None


def _polarity(wave: np.ndarray) -> dict[str, float]:
    """From -1, all below the baseline, to 1."""
    balance = (wave.max(axis=1) + wave.min(axis=1)) / (np.ptp(wave, axis=1) + 1e-12)
    return dict(zip(LEADS, balance.tolist(), strict=True))
