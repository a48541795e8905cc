import gzip

import nibabel as nib
import numpy as np
import pytest

from ml.readers.intake import read_upload, write_nifti_labels
from ml.refusal import Refusal
from tests.ml.readers.clean import PIXELS, assert_clean, assert_same, clean_files
from tests.ml.readers.synthetic import zipped

DATA = PIXELS.transpose(3, 2, 0, 1)
AFFINE = np.array([[0, -1, 0, 5], [1, 0, 0, -7], [0, 0, 1, 9], [0, 0, 0, 1]], float)  # at odds with the zooms


def nifti(
    data=DATA, zooms=(1.25, 1.5, 10, 1), units=("mm", "sec"), kind=nib.Nifti1Image, order="<", **fields
):
    image = kind(data, AFFINE, kind.header_class(endianness=order), dtype=data.dtype)
    image.header.set_xyzt_units(*units)
    image.header["pixdim"][1:5] = zooms
    image = kind(data, None, image.header)
    for name, value in fields.items():
        image.header[name] = value
    return image.to_bytes()


FORMS = {
    "plain": nifti,
    "gzipped": lambda: gzip.compress(nifti()),
    "gzipped in a zip": lambda: zipped([gzip.compress(nifti())]),
    "NIfTI-2": lambda: nifti(kind=nib.Nifti2Image),
    "big endian": lambda: nifti(order=">"),
    "metres": lambda: nifti(zooms=(0.00125, 0.0015, 0.01, 1), units=("meter", "sec")),
    "no units": lambda: nifti(units=("unknown", "unknown")),
    "floats with a blank background": lambda: nifti(np.where(DATA == 0, np.nan, DATA)),
    "scaled": lambda: nifti(DATA * 2 + 10, scl_slope=0.5, scl_inter=-5),
    "slices first": lambda: nifti(DATA.transpose(2, 0, 1, 3), zooms=(10, 1.25, 1.5, 1)),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_forms_of_nifti_give_the_same_cine(read, form):
    cine = read([form()])
    assert_clean(cine)
    assert cine.phase_times_ms is None


def test_a_real_time_step_gives_phase_times(read):
    assert read([nifti(zooms=(1.25, 1.5, 10, 0.08))]).phase_times_ms == tuple(range(0, 800, 80))


def test_two_frames_are_enough(read):
    assert_clean(read([nifti(DATA[..., :2])]), pixels=PIXELS[:, :2])


def test_a_nifti_beside_a_study_is_an_exam_of_its_own(upload):
    first, second = read_upload([upload([nifti(), *clean_files()])])
    assert first.exam_date and not second.exam_date


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        (lambda: nifti(DATA[..., 0]), "single moment"),
        (lambda: nifti(DATA[..., :1]), "single moment"),
        (lambda: nifti(DATA[:, :, :1]), "single slice"),
        (lambda: nifti(DATA.astype(np.complex64)), "not a grey, moving scan"),
        (lambda: nifti(zooms=(1, 1, 1, 1)), "can't be right"),
        (lambda: nifti()[:80] + bytes(4) + nifti()[84:], "can't be right"),
        (lambda: nifti()[:-10], "damaged"),
        (lambda: nifti()[:70] + b"\x63\x00" + nifti()[72:], "damaged"),
        (lambda: gzip.compress(nifti())[:-8] + bytes(8), "damaged"),
    ],
)
def test_an_unusable_nifti_is_refused_with_its_cause(exam_refusal, form, cause):
    assert cause in exam_refusal([form()])


@pytest.mark.parametrize("form", ["gzipped", "NIfTI-2", "big endian", "scaled", "slices first"])
def test_labels_are_written_on_the_source_grid(tmp_path, form):
    source = tmp_path / ("cine.nii.gz" if form == "gzipped" else "cine.nii")
    source.write_bytes(FORMS[form]())
    [cine] = read_upload([source])
    write_nifti_labels(source, cine.pixels.astype(int) % 4, tmp_path / "labels.nii.gz")
    original, labels = nib.load(source), nib.load(tmp_path / "labels.nii.gz")
    np.testing.assert_array_equal(labels.get_fdata(), original.get_fdata() % 4)
    np.testing.assert_array_equal(labels.affine, AFFINE)
    assert labels.header.get_zooms() == original.header.get_zooms()
    assert labels.get_data_dtype() == np.uint8


def test_labels_never_overwrite_the_scan(tmp_path):
    source = tmp_path / "cine.nii"
    source.write_bytes(nifti())
    with pytest.raises(Refusal, match="overwrite"):
        write_nifti_labels(source, np.zeros_like(PIXELS), source)
    assert source.read_bytes() == nifti()


def test_the_copy_drops_free_text_and_reads_back(read, tmp_path):
    cine = read([nifti(zooms=(1.37, 1.41, 7.3, 0.0777), descrip=b"Lovelace")], copies=tmp_path)
    [copy] = (tmp_path / "0").iterdir()
    assert b"Lovelace" not in copy.read_bytes()
    assert_same(read_upload([copy])[0], cine)
