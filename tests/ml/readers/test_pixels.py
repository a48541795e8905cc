"""Transfer syntaxes, damage and intensity scales."""

import multiprocessing
import sys

import numpy as np
import pytest
from pydicom import uid
from pydicom.encaps import encapsulate

from ml.readers.dicom import pixels
from ml.readers.dicom.decoder import decode
from ml.readers.intake import read_upload
from ml.readers.notes import Note, as_warnings
from tests.ml.readers.clean import OTHER_PIXELS, PIXELS, assert_clean, clean_files
from tests.ml.readers.synthetic import altered, compress, encode, enhanced, noise, stack

COMPRESSED = [
    uid.JPEGLossless,
    uid.JPEGLosslessSV1,
    uid.JPEGLSLossless,
    uid.JPEG2000Lossless,
    uid.HTJ2KLossless,
    uid.RLELossless,
]
NATIVE = [uid.ImplicitVRLittleEndian, uid.ExplicitVRBigEndian, uid.DeflatedExplicitVRLittleEndian]


def name(value):
    return getattr(value, "keyword", None)


@pytest.mark.parametrize("syntax", COMPRESSED + NATIVE, ids=name)
def test_lossless_syntaxes_give_the_same_pixels(read, syntax):
    """Half as single frames, and half in one enhanced file."""
    images = stack(PIXELS)
    assert_clean(read([encode(image, syntax) for image in (*images[:30], enhanced(images[30:]))]))


@pytest.mark.parametrize(
    "syntax", [uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit, uid.JPEGLSNearLossless, uid.JPEG2000], ids=name
)
def test_lossy_syntaxes_come_close_and_say_so(read, syntax):
    original = (PIXELS // 4).astype(np.uint8) if syntax == uid.JPEGBaseline8Bit else PIXELS
    cine = read([encode(enhanced(stack(original)), syntax)])
    assert np.abs(cine.pixels - original.astype(float)).mean() < 2
    assert cine.warnings == as_warnings({Note.LOSSY})


def test_mixed_syntaxes_and_frames_split_into_fragments(read):
    images = stack(PIXELS)
    files = [encode(image, uid.JPEG2000Lossless, fragments=3) for image in images[:10]]
    files += [encode(enhanced(images[10:50]), uid.JPEGLosslessSV1, fragments=2), *images[50:]]
    assert_clean(read(files))


def test_an_unsupported_compression_is_named(exam_refusal):
    assert "way that we can't read" in exam_refusal([encode(enhanced(stack(PIXELS)), uid.MPEG2MPML)])


def test_other_series_are_never_decoded(read):
    scout = stack(OTHER_PIXELS[:3, :1], series=1, orientation=(1, 0, 0, 0, 1, 0))
    assert_clean(read([*clean_files(), *(encode(image, uid.MPEG2MPML) for image in scout)]))


def decoded(syntax, stream):
    layout = {"rows": 64, "columns": 64, "number_of_frames": 1, "bits_allocated": 16, "bits_stored": 16}
    grey = {"samples_per_pixel": 1, "pixel_representation": 0, "photometric_interpretation": "MONOCHROME2"}
    [frame] = decode(syntax, encapsulate([stream]), [0], layout | grey)
    return frame


def halved(stream):
    return stream[: len(stream) // 2]


def hollowed(stream):
    return halved(stream) + stream[-2:]


def blanked(stream):
    middle = len(stream) // 2
    return stream[:middle] + bytes(512) + stream[middle + 512 :]


@pytest.mark.parametrize("damage", [halved, hollowed, blanked])
@pytest.mark.parametrize(
    "syntax",
    [uid.JPEGLosslessSV1, uid.JPEGExtended12Bit, uid.JPEGLSLossless, uid.JPEG2000Lossless, uid.RLELossless],
    ids=name,
)
def test_the_decoder_notices_damage(syntax, damage):
    stream = compress(noise(rows=64, columns=64)[0, 0], syntax)
    assert decoded(syntax, stream).nbytes == 64 * 64 * 2
    with pytest.raises((ValueError, RuntimeError)):
        decoded(syntax, damage(stream))


@pytest.mark.parametrize(
    "syntax", [uid.JPEGLSLossless, uid.JPEG2000Lossless, uid.JPEGExtended12Bit], ids=name
)
def test_a_stream_with_other_sides_than_its_header_is_not_scrambled(syntax):
    with pytest.raises(ValueError, match="not the image"):
        decoded(syntax, compress(noise(rows=32, columns=128)[0, 0], syntax))


@pytest.mark.filterwarnings("ignore:The decoded RLE segment")
def test_a_run_length_segment_may_be_padded_but_no_longer():
    stream = compress(np.full((64, 64), 7, np.uint16), uid.RLELossless)
    assert (decoded(uid.RLELossless, stream + b"\0\0") == 7).all()
    with pytest.raises(RuntimeError, match="padding"):
        decoded(uid.RLELossless, stream + b"\xf0\0")


def test_one_damaged_stream_refuses_the_exam(exam_refusal):
    first, *rest = stack(noise(slices=3, phases=2, rows=64, columns=64))
    assert "damaged" in exam_refusal([encode(first, uid.JPEGLosslessSV1, damage=blanked), *rest])


@pytest.mark.parametrize(
    "syntax", [uid.ExplicitVRLittleEndian, uid.DeflatedExplicitVRLittleEndian, uid.JPEGLSLossless], ids=name
)
def test_a_file_cut_short_refuses_the_exam(exam_refusal, syntax):
    first, *rest = stack(noise(slices=3, phases=2, rows=128, columns=128))
    assert "damaged" in exam_refusal([encode(first, syntax)[:-100], *rest])


def test_pixels_of_another_size_than_declared_are_refused(exam_refusal):
    assert "damaged" in exam_refusal(stack(PIXELS[:3, :2], Rows=12))


@pytest.mark.parametrize("program", ["import os; os.abort()", "import time; time.sleep(60)", "pass"])
def test_a_decoder_that_crashes_or_hangs_fails_only_its_exam(upload, monkeypatch, program):
    no_core = "import resource; resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); "
    monkeypatch.setattr(pixels, "DECODER", [sys.executable, "-c", no_core + program])
    monkeypatch.setattr(pixels, "DECODER_SECONDS", 0.5)
    compressed = encode(enhanced(stack(PIXELS[:3, :2], StudyInstanceUID="2.25.7")), uid.JPEGLSLossless)
    failed, cine = read_upload([upload([compressed, *clean_files()])])
    assert "damaged" in str(failed)
    assert_clean(cine)


def test_a_decoder_that_cannot_start_is_not_blamed_on_the_upload(read, monkeypatch):
    monkeypatch.setattr(pixels, "DECODER", [sys.executable, "-c", "import a_missing_library"])
    with pytest.raises(RuntimeError, match="decoder exited"):
        read([encode(enhanced(stack(PIXELS[:3, :2])), uid.JPEGLSLossless)])


def test_decoding_works_in_a_daemonic_pool_process(upload):
    folder = upload([encode(enhanced(stack(PIXELS)), uid.JPEGLSLossless)])
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        [cine] = pool.apply(read_upload, ([folder],))
    assert_clean(cine)


@pytest.mark.parametrize("white", [4095, int(PIXELS.max())])
def test_monochrome1_is_inverted_exactly_once(read, white):
    inverted = stack(white - PIXELS, PhotometricInterpretation="MONOCHROME1", PresentationLUTShape="INVERSE")
    assert_clean(read(inverted))


@pytest.mark.parametrize("pack", [list, lambda images: [enhanced(images)]], ids=["classic", "enhanced"])
def test_each_image_has_its_own_rescale(read, pack):
    factors = 2 ** (np.arange(60, dtype=np.uint16) % 4)
    images = stack((PIXELS + 100) * factors.reshape(6, 10, 1, 1))
    for image, factor in zip(images, factors, strict=True):
        altered([image], RescaleSlope=1 / int(factor), RescaleIntercept=-100)
    assert_clean(read(pack(images)))


@pytest.mark.parametrize("syntax", [uid.ExplicitVRLittleEndian, uid.JPEGLosslessSV1], ids=name)
def test_signed_pixels_keep_their_sign(read, syntax):
    signed = PIXELS.astype(np.int16) - 500
    image = enhanced(stack(signed & 0x0FFF, BitsStored=12, HighBit=11))
    assert_clean(read([encode(image, syntax)]), pixels=signed)


def test_an_overlay_in_the_spare_bits_is_dropped(read):
    assert_clean(read(stack(PIXELS | 0x8000, BitsStored=12, HighBit=11)))
