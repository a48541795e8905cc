from dataclasses import replace

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from ml.mri.analysis import analyse
from ml.readers.exams import Subject
from ml.refusal import Refusal
from tests.ml.mri.phantom import beating_heart


def pixels(change):
    return lambda cine: replace(cine, pixels=change(cine.pixels))


def slices(kept):
    return lambda cine: replace(
        cine, pixels=cine.pixels[kept], slice_positions_mm=tuple(np.array(cine.slice_positions_mm)[kept])
    )


def blank_but(kept):
    return pixels(lambda images: images * np.isin(range(len(images)), kept)[:, None, None, None])


def noise(images):
    return np.random.default_rng(0).normal(500, 100, images.shape)


def limb(images):
    """Bright marrow in a dark ring of bone, in muscle and fat: the nearest thing to a ventricle."""
    y, x = np.indices(images.shape[2:]) - 80
    radius = np.hypot(y, x)
    section = np.select([radius < 12, radius < 16, radius < 38, radius < 44], [600, 40, 200, 620], 0)
    return section + noise(images) / 8


def spoil_slice(index):
    def spoil(images):
        spoilt = images.astype(float)
        spoilt[index] = noise(spoilt[index])
        return spoilt

    return pixels(spoil)


CASES = {
    "child": (lambda cine: replace(cine, subject=Subject(age_years=17)), "child"),
    "single slice": (slices([4]), "single slice"),
    "single moment": (pixels(lambda images: images[:, :1]), "single moment"),
    "one phase repeated": (pixels(lambda images: images[:, [0] * 8]), "single moment"),
    "three slices": (slices([0, 4, 8]), "part of the heart"),
    "basal half": (slices([0, 1, 2, 3, 4]), "part of the heart"),
    "apical half": (slices([5, 6, 7, 8, 9]), "part of the heart"),
    "without the top third": (slices(list(range(3, 10))), "part of the heart"),
    "blank for the base": (blank_but(range(4, 10)), "part of the heart"),
    "blank for the tip": (blank_but(range(5)), "part of the heart"),
    "blank but for one slice": (blank_but([3]), "single slice|No heart"),
    "no middle": (slices([0, 1, 6, 7, 8, 9]), "part of the heart"),
    "cut by the edge": (pixels(lambda images: images[..., 56:]), "edge"),
    "blank": (pixels(np.zeros_like), "No heart"),
    "noise": (pixels(noise), "No heart"),
    "blobs": (pixels(lambda images: gaussian_filter(noise(images), (1, 1, 6, 6))), "No heart|traced"),
    "limb": (pixels(limb), "No heart|traced|single moment"),
    "black blood": (pixels(lambda images: images.max() - images), "No heart|traced"),
    "a slice of noise": (spoil_slice(4), "traced"),
    "a slice of noise near the base": (spoil_slice(2), "traced"),
    "frames out of order": (pixels(lambda images: images[:, [0, 4, 9, 3, 1, 5, 8, 2, 7, 6]]), "jumps"),
    "not a number": (pixels(lambda images: np.where(images > 600, np.nan, images)), "images are damaged"),
    "spacing in metres": (lambda cine: replace(cine, pixel_spacing_mm=(0.0016, 0.0016)), "states a scale"),
}


@pytest.mark.parametrize(("spoil", "cause"), CASES.values(), ids=CASES)
def test_it_names_the_cause_and_what_to_do(phantom, spoil, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        analyse(spoil(phantom.cine))
    assert "Ask " in str(refusal.value) or "Upload " in str(refusal.value)


def test_an_adult_of_eighteen_with_a_very_weak_heart_is_not_refused():
    cine = beating_heart(phases=20, radius_mm=38, ef_percent=8).cine
    found = analyse(replace(cine, subject=Subject(age_years=18)))
    assert found.measurements["lv_ef_percent"] == pytest.approx(8, abs=3)
