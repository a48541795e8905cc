"""A calcium CT gives the same Hounsfield units however it was saved. No other CT gives any."""

import numpy as np
import pytest
from pydicom import dcmread, uid
from pydicom.data import get_testdata_file

from ml.readers.intake import read_upload
from tests.ml.readers.chest import chest, series
from tests.ml.readers.synthetic import CORONAL, altered, encode, enhanced


def small(**options):
    return chest(slices=10, side=64, **options).repeat(2, axis=1).repeat(2, axis=2)


PLAIN, DYED = small(), small(blood=350)


def as_enhanced():
    return [altered([enhanced(series(PLAIN))], SOPClassUID=uid.EnhancedCTImageStorage)[0]]


@pytest.mark.parametrize(
    "files",
    [
        lambda: (series(PLAIN)[::-1] * 2)[:13],
        lambda: series(PLAIN, intercept=0, signed=True),
        lambda: series(PLAIN, slope=0.25, intercept=-2048),
        lambda: series(PLAIN)[:5] + series(PLAIN, slope=0.5)[5:],
        lambda: series(PLAIN[:, ::-1, ::-1], orientation=(-1, 0, 0, 0, -1, 0)),
        lambda: series(PLAIN[::-1].transpose(0, 2, 1).copy(), orientation=(0, 1, 0, 1, 0, 0)),
        lambda: [encode(image, uid.JPEGLSLossless) for image in series(PLAIN)],
        as_enhanced,
        lambda: series(PLAIN, ContrastBolusAgent="NONE"),
        lambda: series(DYED, series=9, ContrastBolusAgent="Iohexol") + series(PLAIN),
        lambda: series(DYED, series=9) + series(PLAIN),
        lambda: series(PLAIN + 5, series=9, pitch_mm=2.5, SliceThickness=0.6) + series(PLAIN),
        lambda: series(PLAIN + 5, series=9) + series(PLAIN, SeriesDescription="CaScore 3.0"),
        lambda: series(PLAIN + 5, series=9, orientation=CORONAL) + series(PLAIN),
    ],
)
def test_every_way_of_saving_gives_the_same_volume(read, files):
    ct = read(files())
    np.testing.assert_array_equal(ct.hounsfield, PLAIN)
    assert (ct.pixel_spacing_mm, ct.thickness_mm, ct.kilovolts, ct.warnings) == ((2, 2), 3, 120, ())
    assert ct.slice_positions_mm == tuple(range(0, 30, 3))


def test_a_value_just_under_the_threshold_stays_under_it(read):
    volume = PLAIN.astype(float)
    volume[4, 50, 50:52] = 129.7, 130
    assert read(series(volume, slope=0.1, intercept=-1024)).hounsfield[4, 50, 50:52].tolist() == [129, 130]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (lambda: series(PLAIN, ContrastBolusAgent="Iohexol 350"), "contrast dye, which"),
        (lambda: series(DYED), "contrast dye, which"),
        (
            lambda: series(small(blood=135, noise=30), SeriesDescription="Calcium score"),
            "contrast dye, which",
        ),
        (lambda: series(DYED[:, 16:112, 16:112].copy(), spacing_mm=(2, 2)), "contrast dye, which"),
        (lambda: series(small(lungs=False)), "show the chest"),
        (lambda: series(PLAIN, BodyPartExamined="HEAD"), "show the chest"),
        (lambda: series(PLAIN, RescaleIntercept=None), "shades of grey"),
        (lambda: series(PLAIN)[:4] + series(PLAIN)[5:], "Slices are missing"),
        (lambda: series(PLAIN, pitch_mm=8), "too thick"),
        (lambda: series(PLAIN, spacing_mm=(20, 20)), "states a scale"),
        (lambda: series(PLAIN, orientation=CORONAL), "no slices across"),
        (lambda: series(PLAIN, BurnedInAnnotation="YES"), "no slices across"),
        (lambda: [dcmread(get_testdata_file("CT_small.dcm"))], "CT scan"),
    ],
)
def test_a_refusal_names_its_cause(exam_refusal, files, cause):
    assert cause in exam_refusal(files())


def test_grain_marrow_and_heavy_calcium_are_not_taken_for_dye(read):
    volume = chest(slices=10, noise=90)
    volume[:, 40:44, 50:80] = 900  # an artery, solid for 6 cm
    volume[3:8, 52:60, 60:68] = 1200  # a valve of 4 ml
    np.testing.assert_array_equal(read(series(volume, intercept=-2048)).hounsfield, volume.clip(-1024))


def test_a_copy_gives_the_same_scan_and_holds_no_name(read, tmp_path):
    repeated = series(PLAIN) + series(PLAIN, minute=20)[:2]
    ct = read(altered(repeated, PatientAge="060Y", InstitutionName="St Elsewhere"), copies=tmp_path / "kept")
    [again] = read_upload([tmp_path / "kept"])
    np.testing.assert_array_equal(again.hounsfield, PLAIN)
    assert vars(again) | {"hounsfield": None} == vars(ct) | {"hounsfield": None}
    assert "more than once" in ct.warnings[0] and ct.subject.age_years == 60
    kept = b"".join(file.read_bytes() for file in (tmp_path / "kept/0").iterdir())
    assert not [word for word in (b"Erika", b"H4711", b"Elsewhere") if word in kept]


@pytest.mark.parametrize(
    ("tags", "is_gated"),
    [
        ({"SeriesDescription": "Chest 1.0", "ScanOptions": "HELICAL MODE"}, False),
        ({"SeriesDescription": "Calcium score, non-gated"}, False),
        ({"SeriesDescription": "Cardiac", "CardiacSynchronizationTechnique": "NONE"}, False),
        ({"SeriesDescription": "CaScore 3.0"}, True),
        ({"ScanOptions": "AXIAL CARDIAC"}, True),
        ({"CardiacSynchronizationTechnique": "PROSPECTIVE"}, True),
        ({"NominalPercentageOfCardiacPhase": 75}, True),
    ],
)
def test_gating_is_read_and_outlives_a_copy(read, tmp_path, tags, is_gated):
    ct = read(series(PLAIN, **tags), copies=tmp_path / "kept")
    [again] = read_upload([tmp_path / "kept"])
    assert ct.is_gated == again.is_gated == is_gated
