"""A reader's corrections, on the phantom's true masks."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.mri import outlines
from ml.mri.bullseye import bullseye
from ml.mri.corrections import Corrections, Unmeasurable
from ml.mri.measure import measure
from ml.mri.preprocess import LV, MYOCARDIUM, RV
from ml.mri.tracing import Masks, Tracing
from ml.readers.exams import Subject
from tests.ml.mri.phantom import beating_heart

PHANTOM = beating_heart(phases=4, shape=(80, 88), pixel_mm=2.5)
ED, ES = PHANTOM.ed_phase, PHANTOM.es_phase
MASKS = Masks(PHANTOM.masks, (2.5, 2.5), np.array(PHANTOM.cine.slice_positions_mm), None)


def tracing(masks=MASKS, **changes):
    return Tracing(masks, Corrections.model_validate({"ed_phase": ED, "es_phase": ES} | changes))


def measured(masks=MASKS, **changes):
    return measure(tracing(masks, **changes).heart(), Subject())


def circle(radius_mm, x=120, y=100):
    angles = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    return np.column_stack([x + radius_mm * np.cos(angles), y + radius_mm * np.sin(angles)]).tolist()


def excluding(ventricle, phase, *slices):
    return [{"slice": index, "phase": phase, "ventricle": ventricle} for index in slices]


def test_outlines_fill_back_to_their_pixels_where_those_are_not_square():
    spacing = (5.0, 2.5)
    for labels in PHANTOM.masks[:7, ED, ::2]:
        curves = outlines.borders(labels, spacing)
        again = outlines.labelled(
            {name: outlines.filled(each, labels.shape, spacing) for name, each in curves.items()}
        )
        assert np.count_nonzero(again != labels) <= 0.01 * np.count_nonzero(labels)


@pytest.mark.parametrize("order", [1, -1])
def test_without_corrections_it_is_the_automatic_heart_base_first(order):
    heart = tracing(Masks(PHANTOM.masks[::order], MASKS.spacing_mm, MASKS.positions_mm, None)).heart()
    assert (heart.ed == PHANTOM.masks[:, ED]).all() and (heart.es == PHANTOM.masks[:, ES]).all()
    assert measure(heart, Subject())["lv_ef_percent"] == pytest.approx(PHANTOM.ef_percent())


def test_a_drawn_circle_has_its_true_area_and_leaves_the_other_borders():
    labels = tracing(redrawn=[{"slice": 1, "phase": ED, "border": "endo", "curves": [circle(20)]}]).labels_at(
        ED
    )
    assert np.count_nonzero(labels[1] == LV) * 2.5**2 == pytest.approx(np.pi * 20**2, rel=0.04)
    for label in (0, RV):
        assert ((labels == label) == (PHANTOM.masks[:, ED] == label)).all()


def test_excluding_a_slice_takes_only_its_ventricle_at_its_phase():
    before, after = measured(), measured(excluded=excluding("lv", ES, 0))
    slice_ml = np.count_nonzero(PHANTOM.masks[0, ES] == LV) * 2.5**2 * 10 / 1000
    assert after["lv_esv_ml"] == pytest.approx(before["lv_esv_ml"] - slice_ml)
    assert {name for name in before if before[name] != after[name]} == {
        "lv_esv_ml",
        "lv_sv_ml",
        "lv_ef_percent",
    }
    assert not (tracing(excluded=excluding("lv", ES, 0)).labels_at(ES)[0] >= MYOCARDIUM).any()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"es_phase": ED}, "the same phase"),
        ({"ed_phase": ES, "es_phase": ED}, "LV is no smaller"),
        ({"es_phase": 4}, "don't fit"),
        ({"excluded": excluding("lv", ED, 10)}, "don't fit"),
        ({"excluded": excluding("lv", ES, 3)}, "Slice 4 leaves a gap in the LV at end-systole"),
        ({"excluded": excluding("rv", ED, 2, 3)}, "Slice 3 leaves a gap in the RV at end-diastole"),
        ({"excluded": excluding("lv", ED, *range(1, 10))}, "on two slices"),
        ({"excluded": excluding("rv", ES, *range(10))}, "RV needs an outline"),
        ({"excluded": excluding("rv", ED, *range(6))}, "RV is larger"),
        ({"redrawn": [{"slice": 2, "phase": ED, "border": "epi", "curves": []}]}, "Slice 3 has no LV wall"),
        (
            {"redrawn": [{"slice": 2, "phase": ES, "border": "endo", "curves": []}]},
            "Slice 3 has no LV cavity",
        ),
    ],
)
def test_outlines_that_give_no_true_numbers_say_why(changes, reason):
    with pytest.raises(Unmeasurable, match=reason):
        measured(**changes)


def test_a_cavity_that_narrows_and_shuts_in_its_middle_is_measured():
    redrawn = [
        {"slice": index, "phase": ES, "border": "endo", "curves": curves}
        for index, curves in ((2, [circle(6)]), (3, []))
    ]
    assert measured(redrawn=redrawn)["lv_ef_percent"] > measured()["lv_ef_percent"] + 5


scribbles = st.lists(st.tuples(st.floats(-50, 300), st.floats(-50, 300)), min_size=3, max_size=6)
any_outline = st.fixed_dictionaries(
    {
        "slice": st.integers(0, 9),
        "phase": st.sampled_from([ED, ES]),
        "border": st.sampled_from(["endo", "epi", "rv"]),
        "curves": st.lists(scribbles | st.builds(circle, st.floats(0, 90)), max_size=2),
    }
)


@settings(max_examples=60)
@given(st.lists(any_outline, max_size=5))
def test_any_drawing_gives_sound_numbers_or_a_reason(redrawn):
    try:
        heart = tracing(redrawn=redrawn).heart()
    except Unmeasurable as reason:
        assert str(reason).endswith(".")
        return
    numbers = measure(heart, Subject())
    assert np.isfinite(list(numbers.values())).all() and 0 < numbers["lv_ef_percent"] < 100
    assert len(bullseye(heart, None).walls) in (0, 16)
