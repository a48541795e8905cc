"""Files that other software wrote, against their uncompressed twins and a plain `dcmread`."""

import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pydicom import dcmread
from pydicom.data import get_testdata_file
from pydicom.pixels import apply_color_lut

from ml.readers.archives.sources import Source
from ml.readers.dicom.frames import frames_of
from ml.readers.dicom.header import read_header
from ml.readers.dicom.pixels import read_pixels
from ml.readers.intake import read_upload
from ml.readers.limits import Budget
from tests.ml.readers.clean import assert_same


@pytest.mark.filterwarnings("ignore:Invalid value for VR")
@pytest.mark.parametrize(
    ("name", "shape", "pitch_mm", "slice_of"),
    [
        ("ge_SCD0000101", (12, 20, 256, 256), 10, lambda image: 11 - (image.InstanceNumber - 1) // 20),
        ("siemens_series_per_slice", (6, 25, 208, 256), 17.7, lambda image: 12 - image.SeriesNumber // 1000),
    ],
    ids=["GE", "Siemens"],
)
def test_the_real_studies(shared, tmp_path, name, shape, pitch_mm, slice_of):
    path = shared / "data" / "cine_dicom" / f"{name}.zip"
    [cine] = read_upload([path], copies=tmp_path)
    assert cine.pixels.shape == shape
    assert np.diff(cine.slice_positions_mm) == pytest.approx(pitch_mm, abs=0.01)
    assert cine.warnings == ()
    with zipfile.ZipFile(path) as archive:
        images = [dcmread(archive.open(member)) for member in archive.namelist()[::7]]
    images = [image for image in images if slice_of(image) >= 0]
    assert len(images) > 15
    for image in images:
        phase = (image.InstanceNumber - 1) % shape[1]
        np.testing.assert_array_equal(cine.pixels[slice_of(image), phase], image.pixel_array)
    assert_same(read_upload([tmp_path])[0], cine)


def stored_values(names):
    frames = []
    for name in names:
        source = Source(partial(Path(get_testdata_file(name)).open, "rb"))
        with source.open() as stream:
            header = read_header(stream, stream.read(4096), Budget())
        frames.append(frames_of(source, header))
    values = read_pixels([frame for file in frames for frame in file], Budget(), lambda share: None)
    return [np.squeeze([values[frame] for frame in file]) for file in frames]


def test_other_encoders_files_match_their_uncompressed_twins():
    small = "RLE bigendian implicit jp2klossless jpeg_ls_lossless padded"
    multiframe = "RLE big_endian jpeg_2k_lossless jpeg_ls_lossless"
    twins = {f"MR_small_{form}.dcm": "MR_small.dcm" for form in small.split()}
    twins |= {f"emri_small_{form}.dcm": "emri_small.dcm" for form in multiframe.split()}
    twins |= {
        name: name for name in ("image_dfl.dcm", "eCT_Supplemental.dcm", "MR-SIEMENS-DICOM-WithOverlays.dcm")
    }
    for values, twin in zip(stored_values(twins), twins.values(), strict=True):
        np.testing.assert_array_equal(values, dcmread(get_testdata_file(twin)).pixel_array)


def test_other_encoders_jpeg_passes_the_damage_checks():
    """Both lossless files end in blank rows, coded as zeros. The lossy one is the first, compressed."""
    lossless, lossy, eight_bit = stored_values(
        ["JPEG-LL.dcm", "JPGExtended.dcm", "JPGLosslessP14SV1_1s_1f_8b.dcm"]
    )
    assert np.abs(lossless - lossy.astype(float)).mean() < 0.05 * lossless.max()
    assert eight_bit.shape == (768, 1024)


def test_colour_images_decode_to_rgb():
    plain = ["SC_rgb.dcm", "color-pl.dcm", "SC_ybr_full_422_uncompressed.dcm"]
    compressed = ["examples_ybr_color.dcm", "SC_rgb_rle_2frame.dcm", "SC_rgb_jpeg_gdcm.dcm", "US1_J2KR.dcm"]
    with_palette = ["examples_palette.dcm", "OBXXXX1A_rle.dcm"]
    names = [*plain, *compressed, *with_palette]
    for values, name in zip(stored_values(names), names, strict=True):
        image = dcmread(get_testdata_file(name))
        assert values.shape[-1] == 3
        np.testing.assert_array_equal(
            values, apply_color_lut(image.pixel_array, image) if name in with_palette else image.pixel_array
        )
