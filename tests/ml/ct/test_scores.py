"""Phantoms with known scores, from their DICOM files to the grades."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import ndimage

from ml.band import Band
from ml.ct import agatston, lesions
from ml.ct.agatston import SITES, Score, as_runs, scores
from ml.ct.grades import graded
from ml.ct.lesions import prepare
from ml.readers.exams import Ct, Subject
from ml.readers.intake import read_upload
from ml.refusal import Refusal
from tests.ml.readers.chest import calcified, chest, series
from tests.ml.readers.synthetic import write_folder


def scan(volume, *, pixel_mm=0.5, pitch_mm=3, **fields):
    positions = tuple(pitch_mm * index for index in range(len(volume)))
    return Ct(np.asarray(volume, np.int16), (pixel_mm, pixel_mm), positions, **fields)


def marks(candidates, **boxes):
    """Every candidate pixel inside each site's box."""
    found = {}
    for site, box in boxes.items():
        inside = np.zeros(candidates.shape, bool)
        inside[box] = True
        found[site] = as_runs(candidates.places[inside.ravel()[candidates.places]]).tolist()
    return found


def score_of_all(ct):
    candidates = prepare(ct).candidates
    return scores(candidates, marks(candidates, lad=np.s_[:]))["lad"]


@pytest.mark.parametrize(
    ("pitch_mm", "thickness_mm", "rescale"),
    [
        (3, 3, {}),
        (1.5, 3, {"intercept": -1000, "signed": True}),
        (2.5, 2.5, {"slope": 0.5}),
        (1, 1, {"slope": 2, "intercept": -2000}),
        (5, 5, {"intercept": 0, "signed": True}),
    ],
)
def test_the_same_rods_score_the_same_however_they_are_sliced(tmp_path, pitch_mm, thickness_mm, rescale):
    volume = chest(slices=round(30 / pitch_mm))
    rods = slice(round(5 / pitch_mm), round(5 / pitch_mm) + round(15 / pitch_mm))  # 15 mm long
    volume[rods, 40:42, 80:83] = 250
    volume[rods, 60:62, 50:52] = 420
    files = series(volume, pitch_mm=pitch_mm, SliceThickness=thickness_mm, **rescale)
    [ct] = read_upload([write_folder(tmp_path, files)])
    prepared = prepare(ct)
    found = scores(
        prepared.candidates, marks(prepared.candidates, lad=np.s_[:, 35:45], valve=np.s_[:, 55:65])
    )
    assert vars(found["lad"]) == pytest.approx({"agatston": 24 * 2 * 5, "volume_mm3": 24 * 15})
    assert vars(found["valve"]) == pytest.approx({"agatston": 16 * 4 * 5, "volume_mm3": 16 * 15})
    assert found["rca"] == Score(agatston=0, volume_mm3=0)
    assert len(prepared.peaks) == 4  # with the spine and the breastbone
    assert (lesions.NOT_3_MM in prepared.warnings) == (thickness_mm in (1, 5))


@pytest.mark.parametrize(
    ("peak", "weight"),
    [(129, 0), (130, 1), (199, 1), (200, 2), (299, 2), (300, 3), (399, 3), (400, 4), (3000, 4)],
)
def test_one_square_millimetre_is_weighted_by_its_peak(peak, weight):
    volume = np.zeros((3, 8, 8))
    volume[1, 2:4, 2:4] = 130
    volume[1, 2, 2] = peak
    assert score_of_all(scan(volume)).agatston == weight


def test_each_slice_counts_for_its_own_step():
    volume = np.zeros((4, 8, 8), np.int16)
    volume[2, :2, :6] = 150
    assert score_of_all(Ct(volume, (0.5, 0.5), (0, 3, 6, 8))) == Score(agatston=2.5, volume_mm3=7.5)


@settings(max_examples=60)
@given(
    arrays(np.int16, (3, 7, 6), elements=st.sampled_from([0, 0, 129, 130, 250, 300, 900]), fill=st.nothing())
)
def test_it_agrees_with_the_definition_worked_area_by_area(volume):
    expected = 0
    for image in volume:
        labels, count = ndimage.label(image >= 130, np.ones((3, 3)))
        for area in (image[labels == label] for label in range(1, count + 1)):
            if (mm2 := 0.36 * len(area)) >= 1:
                expected += mm2 * min(4, area.max() // 100) * 2 / 3
    assert score_of_all(scan(volume, pixel_mm=0.6, pitch_mm=2)).agatston == pytest.approx(expected)


def test_calcium_cut_from_bone_does_not_keep_the_bones_weight():
    prepared = prepare(scan(calcified(), pixel_mm=2))
    assert len(prepared.peaks) == 4
    cut = marks(prepared.candidates, lcx=np.s_[16, 70:87])
    assert scores(prepared.candidates, cut)["lcx"] == Score(agatston=5 * 4 * 2, volume_mm3=5 * 4 * 3)


def test_marks_that_cannot_be_right_are_refused():
    candidates = prepare(scan(calcified(), pixel_mm=2)).candidates
    lesion = np.s_[:, 35:45]
    for cause, wrong in {
        "bone": marks(candidates, lad=np.s_[:]),
        "twice": marks(candidates, lad=lesion, rca=lesion),
        "don't fit": {"lad": [[0, 4]]},
        "fit this": {"lad": [[2**30, 4]]},
        "heart can hold": {"lad": [[0, agatston.MAX_MARKED_PIXELS + 1]]},
    }.items():
        with pytest.raises(Refusal, match=cause):
            scores(candidates, wrong)


def test_a_child_and_a_scan_of_grain_are_refused(monkeypatch):
    with pytest.raises(Refusal, match="child"):
        prepare(scan(chest(), subject=Subject(age_years=17)))
    monkeypatch.setattr(lesions, "MAX_SPOTS", 1000)
    with pytest.raises(Refusal, match="grainy"):
        prepare(scan(chest(noise=120), pixel_mm=2))


def test_bone_is_the_last_candidate_to_be_visited():
    volume = calcified()
    peaks = prepare(scan(volume, pixel_mm=2)).peaks
    assert np.transpose(np.unravel_index(peaks[:2], volume.shape)).tolist() == [[16, 40, 80], [16, 60, 48]]


@pytest.mark.parametrize("side", [128, 512])
@pytest.mark.parametrize(
    ("fault", "caveats"),
    [({"noise": 40, "blood": 60}, []), ({"noise": 70}, ["grainy"]), ({"noise": 30, "blood": 95}, ["dye"])],
)
def test_grain_and_faint_dye_are_noticed(side, fault, caveats):
    ct = scan(chest(slices=4, side=side, **fault), pixel_mm=256 / side)
    assert prepare(ct).caveats == ["short", *caveats]


def test_a_scan_that_departs_from_the_standard_says_so():
    assert prepare(scan(chest(), kilovolts=120)).warnings == ()
    assert prepare(scan(chest(slices=20), kilovolts=100)).warnings == (lesions.SHORT, lesions.NOT_120_KV)


def grades(sex=None, **given):
    return graded(
        {site: Score(agatston=given.get(site, 0), volume_mm3=0) for site in SITES},
        sex,
        arteries=True,
        valve=True,
    )


@pytest.mark.parametrize(
    ("given", "category", "shown"),
    [
        ({"valve": 500}, "A0", 0),
        ({"lad": 0.3}, "A1/N1", 1),
        ({"lad": 90, "rca": 9.4}, "A1/N2", 99),
        ({"lad": 99.6}, "A2/N1", 100),
        ({"lm": 299}, "A2/N1", 299),
        ({"lm": 75, "lad": 75, "lcx": 75, "rca": 75}, "A3/N4", 300),
    ],
)
def test_cac_drs(given, category, shown):
    coronary = grades(**given).coronary
    assert (coronary.category, coronary.agatston) == (category, shown)


@pytest.mark.parametrize(
    ("sex", "score", "standing", "band"),
    [
        ("female", 0, "below", Band.LOW),
        ("female", 1199, "below", Band.RAISED),
        ("female", 1200, "above", Band.HIGH),
        ("male", 999, "below", Band.BORDERLINE),
        ("male", 1999, "below", Band.RAISED),
        ("male", 2000, "above", Band.HIGH),
        (None, 1500, "between", Band.HIGH),
    ],
)
def test_the_valve_against_its_thresholds(sex, score, standing, band):
    found = grades(sex, valve=score)
    assert (found.valve.standing, found.band) == (standing, band)
