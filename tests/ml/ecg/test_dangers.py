"""What the network can't be trusted with: ST elevation, swapped wires, dangerous rhythms, long recordings."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.band import Band
from ml.ecg import swaps
from ml.readers.exams import Subject
from ml.refusal import Refusal
from tests.ml.ecg.faults import ANTERIOR, INFERIOR, SWAPS, quivering, shifted
from tests.ml.ecg.test_analysis import analyse
from tests.ml.readers.recordings import fibrillating, heartbeats


@pytest.mark.parametrize(
    ("millivolts", "expected"),
    [
        (ANTERIOR, {"V2": 3.5, "V3": 3.5, "V4": 2.5}),
        (INFERIOR, {"II": 2, "III": 3, "aVF": 2.5}),
        ((0.2, 0, 0, 0, 0, 0, 0, 0), {"I": 2, "aVL": 2}),
        ((0, 0, 0, 0, 0, 0, 0.15, 0.15), {"V5": 1.5, "V6": 1.5}),
        ((0, 0, 0, 0.4, 0, 0, 0.3, 0), {}),  # not neighbours
        ((0.05,) * 8, {}),
    ],
)
def test_st_elevation_in_neighbouring_leads_is_measured_and_an_emergency(millivolts, expected):
    found = analyse(shifted(millivolts))
    assert found.st_elevation_mm == pytest.approx(expected, abs=0.4)
    assert (found.emergencies == ["st_elevation"] and found.band == Band.HIGH) == bool(expected)


@pytest.mark.parametrize(
    ("subject", "limit"),
    [
        (Subject(), 0.15),
        (Subject("female", 30), 0.15),
        (Subject("male", 60), 0.2),
        (Subject("male", 30), 0.25),
    ],
)
def test_the_limit_in_v2_and_v3_follows_sex_and_age(subject, limit):
    under, over = (
        analyse(shifted((0, 0, 0, mv, mv, 0, 0, 0)), subject=subject) for mv in (limit - 0.03, limit + 0.03)
    )
    assert (list(under.st_elevation_mm), list(over.st_elevation_mm)) == ([], ["V2", "V3"])


def test_without_voltages_st_elevation_is_unknown():
    assert analyse(shifted(ANTERIOR), in_millivolts=False).st_elevation_mm is None


@pytest.mark.parametrize("swap", SWAPS)
def test_a_swap_is_named_and_leaves_only_rate_and_rhythm(swap):
    found = analyse(SWAPS[swap](heartbeats()))
    assert found.warnings == (swaps.CHEST_WIRES if swap == "chest" else swaps.LIMB_WIRES,)
    assert (list(found.findings), found.concerns) == (["atrial_fibrillation"], {"swap": Band.RAISED})


def test_a_swap_hides_no_danger():
    assert analyse(SWAPS["arms"](shifted(ANTERIOR))).emergencies == ["st_shift"]
    assert analyse(SWAPS["arms"](fibrillating())).concerns["atrial_fibrillation"] == Band.HIGH


@settings(max_examples=40)
@given(st.integers(0, 1000), st.floats(3, 8))
def test_a_quivering_heart_is_refused_urgently(seed, hertz):
    with pytest.raises(Refusal, match="life-threatening rhythm"):
        analyse(quivering(seed, hertz))


@pytest.mark.parametrize(("gap", "emergencies"), [(3.4, ["slow"]), (1.7, []), (0.43, []), (0.314, ["fast"])])
def test_only_the_extreme_rates_are_emergencies(gap, emergencies):
    found = analyse(heartbeats([gap]))
    assert (found.band, found.emergencies) == (Band.HIGH, emergencies)


@pytest.mark.parametrize(
    ("later", "concern"),
    [
        (fibrillating(), "atrial_fibrillation"),
        (heartbeats([0.4]), "fast"),
        (shifted(ANTERIOR), "st_elevation"),
        (quivering(0), "no_beats"),
    ],
)
def test_what_happens_after_ten_seconds_counts(later, concern):
    assert analyse(np.hstack([heartbeats(seconds=17), later])).concerns[concern] == Band.HIGH


@settings(max_examples=12)
@given(st.integers(10, 28))
def test_a_pause_is_found_wherever_it_falls(beats_before):
    found = analyse(heartbeats([*[0.85] * beats_before, 3.3, *[0.85] * 40], seconds=30))
    assert found.measurements.longest_rr_ms == pytest.approx(3300, abs=20) and found.band == Band.HIGH


def test_a_long_recording_of_a_usual_heart_stays_low():
    assert analyse(heartbeats(seconds=33)).band == Band.LOW
