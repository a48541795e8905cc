"""Printed pages, which show each lead for a part of the time."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.band import Band
from ml.ecg.pages import printed
from ml.ecg.quality import first_readable
from ml.ecg.training import datasets
from ml.readers.exams import Ecg
from ml.refusal import Refusal
from tests.ml.ecg.faults import INFERIOR, SWAPS, quivering, shifted
from tests.ml.ecg.test_analysis import analyse
from tests.ml.readers.recordings import fibrillating, heartbeats


def page(leads, columns=4, rhythm_leads=()):
    return printed(Ecg(leads, 500), columns, rhythm_leads).leads


LAYOUTS = {
    "3 x 4": page,
    "3 x 4 with strips": lambda leads: page(leads, 4, ["II", "V1", "V5"]),
    "6 x 2": lambda leads: page(leads, 2),
    "five seconds": lambda leads: leads[:, :2500],
    "spaces between columns": lambda leads: np.where(np.arange(5000) % 1250 < 20, np.nan, page(leads)),
    "a zero for each lead": lambda leads: page(leads) + np.c_[-6:6],
}


@settings(max_examples=20)
@given(st.sampled_from(list(LAYOUTS)), st.integers(45, 140))
def test_a_page_measures_as_the_whole_recording_does(layout, bpm):
    leads = heartbeats([60 / bpm])
    whole, shown = analyse(leads), analyse(LAYOUTS[layout](leads))
    assert shown.measurements.heart_rate_bpm == pytest.approx(bpm, abs=1) and shown.rhythm.regular
    for name in ("qrs_ms", "qt_ms", "axis_deg"):
        assert getattr(shown.measurements, name) == pytest.approx(getattr(whole.measurements, name), abs=15)


def test_the_strip_shows_only_what_was_printed():
    strip = analyse(page(heartbeats(), 4, ["II"])).beats.strip
    assert np.isfinite(strip).sum(axis=1).tolist() == [500, 2000, *[500] * 10]


def test_two_sheets_are_read_as_one():
    found = analyse(page(heartbeats(seconds=20), 2))
    assert (found.band, found.warnings, len(found.beats.times)) == (Band.LOW, (), 23)


@pytest.mark.parametrize(
    ("leads", "concern"),
    [
        (shifted(INFERIOR), "st_elevation"),
        (SWAPS["arms"](heartbeats()), "swap"),
        (fibrillating(), "atrial_fibrillation"),
    ],
)
def test_a_page_hides_no_danger(leads, concern):
    assert analyse(page(leads)).concerns[concern] >= Band.RAISED


def without(leads, rows, during):
    leads[rows, during] = np.nan
    return leads


@pytest.mark.parametrize(
    ("leads", "cause"),
    [
        (page(quivering(0)), "life-threatening rhythm"),
        (page(heartbeats([0.8, 0.8, 3.2]), 4, ["II"]), "life-threatening rhythm"),
        (page(heartbeats() * (np.c_[:12] != 8)), "comes loose: V3"),
        (without(page(heartbeats()), 8, slice(3000)), "too little of these leads: V3"),
        (without(page(heartbeats(), 2), slice(None), slice(2000, 2500)), "gap in every lead"),
    ],
)
def test_a_page_is_refused_with_its_cause(leads, cause):
    with pytest.raises(Refusal, match=cause):
        analyse(leads)


def test_real_pages_are_read(shared):
    data, read = shared / "data/ptbxl_more", []
    for entry in datasets.ptbxl(data)[::20]:
        try:
            read.append(first_readable(printed(datasets.read(entry.header, Ecg))) is not None)
        except Refusal:
            read.append(False)
    assert np.mean(read) >= 0.95
