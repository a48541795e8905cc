import numpy as np
import pytest

from ml.echo.discs import discs_of, measure
from ml.echo.key_frames import key_frames
from ml.echo.outlines import outline_of
from ml.echo.reference import grade
from ml.echo.results import Beat, Measurements
from ml.refusal import Refusal
from ml.wording import render


def bullet(radius, length, *, spacing=(1, 1), degrees=0):
    """Half an ellipse, in mm. Its solid holds 2/3 π r² l."""
    angles, turn = np.linspace(0, np.pi, 80), np.radians(degrees)
    points = np.column_stack([radius * np.cos(angles), -length * np.sin(angles)])
    points = points @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]] + 150
    return tuple(map(tuple, points / spacing[::-1]))


def beat(ed=(25, 90), es=(18, 75), *, spacing=(0.5, 0.5), calibrated=True, degrees=0):
    ed, es = (bullet(*size, spacing=spacing, degrees=degrees) for size in (ed, es))
    return Beat(
        ed_frame=0,
        es_frame=1,
        ed=ed,
        es=es,
        pixel_spacing_mm=spacing if calibrated else None,
        upside_down=abs(degrees) > 90,
    )


def millilitres(radius, other_radius, length):
    return pytest.approx(2 / 3 * np.pi * radius * other_radius * length / 1000, rel=0.01)


@pytest.mark.parametrize("degrees", [0, -30, 25, 170])
@pytest.mark.parametrize("spacing", [(0.5, 0.5), (0.3, 0.7)])
def test_a_known_solid_has_its_volume_at_any_tilt_and_pixel_size(degrees, spacing):
    found = measure(beat(spacing=spacing, degrees=degrees))
    assert (found.method, found.warnings) == ("single_plane", ())
    assert (found.lv_edv_ml, found.lv_esv_ml) == (millilitres(25, 25, 90), millilitres(18, 18, 75))
    assert found.lv_ef_percent == pytest.approx(56.8, abs=0.2)


def test_biplane_takes_a_diameter_from_each_view_and_the_longer_axis():
    found = measure(beat(), beat((20, 72), (15, 60), spacing=(0.3, 0.3)))
    assert found.method == "biplane"
    assert (found.lv_edv_ml, found.lv_esv_ml) == (millilitres(25, 20, 90), millilitres(18, 15, 75))
    assert "foreshortened" in render(found.warnings[0])


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (beat(calibrated=False), beat(calibrated=False, spacing=(0.2, 0.2)), "The file has no calibration"),
        (beat(), beat(calibrated=False, spacing=(0.2, 0.2)), "One of the two clips"),
        (beat(), beat((50, 180), (36, 150)), "180 mm long"),
        (beat(), beat((25 / 1.5, 60), (12, 50)), "disagree"),
    ],
)
def test_without_a_trusted_scale_there_is_an_ejection_fraction_and_no_volume(first, second, reason):
    found = measure(first, second)
    assert (found.lv_edv_ml, found.lv_esv_ml) == (None, None)
    assert found.lv_ef_percent == pytest.approx(56.8, abs=0.2)
    assert reason in render(found.warnings[0])


@pytest.mark.parametrize(
    ("outlines", "reason"),
    [
        (beat(es=(26, 90)), "doesn't shrink"),
        (beat(es=(8, 40)), "empties further"),
        (beat(ed=(60, 50)), "isn't shaped like"),
        (beat(es=(3, 75)), "isn't shaped like"),
        (beat().model_copy(update={"es": ()}), "isn't shaped like"),
        (beat().model_copy(update={"es": ((0, 0), (1, 1), (2, 2))}), "isn't shaped like"),
    ],
)
def test_what_is_no_beating_ventricle_is_refused_even_beside_a_good_view(outlines, reason):
    with pytest.raises(Refusal, match=reason):
        measure(beat(), outlines)


def test_any_scribble_is_refused_or_gives_finite_discs():
    random = np.random.default_rng(0)
    for _ in range(300):
        try:
            discs = discs_of(tuple(map(tuple, random.integers(6, size=(random.integers(3, 9), 2)))))
        except Refusal:
            continue
        assert np.isfinite(discs.chords).all()


def test_a_masks_outline_keeps_its_volume_and_its_place():
    y, x = np.mgrid[:200, :120] + 0.5
    outline = outline_of((np.hypot((x - 60) / 40, (y - 170) / 150) < 1) & (y < 170))
    discs = discs_of(outline, (0.6, 0.6))
    assert np.pi / 4 * np.mean(discs.diameters**2) * discs.length / 1000 == millilitres(24, 24, 90)
    assert discs.base == pytest.approx((60, 170), abs=2)


@pytest.mark.parametrize(
    ("areas", "expected"),
    [
        ([9, 5], (0, 1)),
        ([5, 9], (1, 0)),
        ([7, 9, 7, 5, 7], (1, 3)),
        ([6, 5, 7, 9, 8, 6], (3, 1)),  # neither systole is whole
        ([90, 50, 70, 92, 52, 70, 110, 45, 60], (3, 4)),  # the large beat follows an extra one
    ],
)
def test_the_key_frames_belong_to_one_typical_beat(areas, expected):
    assert key_frames(np.array(areas)) == expected


def test_a_drifting_clip_is_not_measured_across_beats():
    random = np.random.default_rng(0)
    for _ in range(50):
        phase = np.arange(90) / 30 + random.random()
        ed, es = key_frames(100 + 20 * np.cos(2 * np.pi * phase) - 4 * phase + random.normal(0, 1, 90))
        assert 10 <= es - ed <= 20


@pytest.mark.parametrize(
    ("ef", "sex", "level"),
    [
        (51.6, "male", "normal"),
        (53, "female", "mildly reduced"),
        (53, None, "normal"),
        (40.4, None, "moderately reduced"),
        (29.4, "male", "severely reduced"),
        (73, "male", "high"),
    ],
)
def test_the_ejection_fraction_is_graded_as_it_is_shown(ef, sex, level):
    grades = grade(Measurements(method="biplane", lv_ef_percent=ef, lv_edv_ml=None, lv_esv_ml=None), sex)
    assert {field: each.level for field, each in grades.items()} == {"lv_ef_percent": level}


def test_the_volume_is_graded_by_sex():
    found = Measurements(method="biplane", lv_ef_percent=60, lv_edv_ml=120, lv_esv_ml=48)
    assert [grade(found, sex)["lv_edv_ml"].level for sex in ("male", "female")] == ["normal", "high"]
