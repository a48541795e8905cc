"""Uploads that are too large, or that claim to be."""

import gzip
import os
import random
import resource
import struct
import tracemalloc
import zipfile
import zlib
from contextlib import contextmanager, suppress

import nibabel as nib
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydicom import uid

from ml.readers import limits
from ml.readers.intake import read_upload
from ml.refusal import Refusal
from ml.wording import render
from tests.ml.readers.clean import PIXELS, assert_clean, clean_files
from tests.ml.readers.synthetic import altered, encode, enhanced, stack, zipped

MB = 1024**2
SMALL = PIXELS[:3, :2]


@contextmanager
def memory_under(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * MB
    finally:
        tracemalloc.stop()


def refusal(folder, megabytes=8):
    """Why the upload, or its only exam, is refused."""
    with memory_under(megabytes):
        try:
            [outcome] = read_upload([folder])
        except Refusal as error:
            outcome = error
    assert isinstance(outcome, Refusal)
    return str(outcome)


def with_declared_size(archive, size):
    """The zip, with its index claiming that every member unpacks to `size`."""
    data = bytearray(archive)
    at = data.find(b"PK\x01\x02")
    while at >= 0:
        struct.pack_into("<I", data, at + 24, size)
        at = data.find(b"PK\x01\x02", at + 1)
    return bytes(data)


def deflated(start, megabytes):
    """A raw deflate stream: `start`, then zeros."""
    packer = zlib.compressobj(wbits=-15)
    first = packer.compress(start) + packer.flush(zlib.Z_FULL_FLUSH)
    return first + (packer.compress(bytes(MB)) + packer.flush(zlib.Z_FULL_FLUSH)) * megabytes + packer.flush()


def test_more_than_two_gigabytes(upload):
    folder = upload([b""])
    os.truncate(folder / "IM00000", limits.MAX_UPLOAD_BYTES + 1)
    assert "larger than 2 GB" in refusal(folder)


def test_too_many_files_in_a_zip(upload_refusal):
    assert "more than 20,000 files" in upload_refusal([zipped([b""] * 20_001, zipfile.ZIP_STORED)])


def test_files_are_counted_across_folders_and_zips(read, upload_refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 60)
    files = [zipped(clean_files()[:20]), zipped(clean_files()[20:40]), *clean_files()[40:]]
    assert_clean(read(files))
    assert upload_refusal([*files, b"one more"]).startswith(render(limits.TOO_MANY_FILES))


def test_too_many_exams(upload):
    files = [clean_files()[0].replace(b"2.25.1001", b"2.25.%d" % number) for number in range(3000, 3031)]
    assert "more than 30 exams" in refusal(upload(files))


def test_an_enormous_zip_index_is_not_read(upload):
    size = 5 * limits.MAX_ZIP_INDEX_BYTES
    folder = upload([b"PK\x03\x04"])
    with (folder / "IM00000").open("r+b") as file:
        file.seek(size + 4)
        file.write(struct.pack("<4s4H2IH", b"PK\x05\x06", 0, 0, 1, 1, size, 4, 0))
    assert "more than 20,000 files" in refusal(folder)


def test_a_zip_that_declares_too_much(upload):
    assert "unpacks to more than 8 GB" in refusal(upload([with_declared_size(zipped([b"x"] * 3), 4000 * MB)]))


def test_a_zip_that_declares_too_little(upload):
    assert "damaged" in refusal(upload([with_declared_size(zipped([bytes(32 * MB)]), 1000)]))


def test_an_inner_zip_that_swells(upload):
    assert "far more data" in refusal(upload([zipped([b"PK\x03\x04" + bytes(32 * MB)])]))


def test_a_gzip_bomb_is_not_inflated(upload):
    assert "no scan and no ECG" in refusal(upload([gzip.compress(b"")[:10] + deflated(b"", 4000)]))


def test_a_nifti_that_trails_a_bomb(upload):
    image = nib.Nifti1Image(SMALL.transpose(3, 2, 0, 1), np.diag([1.5, 1.5, 10, 1]))
    assert "far more data" in refusal(upload([gzip.compress(b"")[:10] + deflated(image.to_bytes(), 4000)]))


def test_a_nifti_that_declares_too_much(upload):
    header = nib.Nifti1Header()
    header.set_data_shape((2000, 2000, 2000, 2000))
    header["vox_offset"] = 352
    assert "million pixels" in refusal(upload([header.binaryblock + bytes(100)]))


def test_a_deflated_dicom_bomb(upload):
    file = encode(stack(SMALL)[0], uid.DeflatedExplicitVRLittleEndian)
    meta = file[: file.index(b"1.2.840.10008.1.2.1.99") + 22]
    endless = struct.pack("<HH2s2xI", 0x0009, 0x1000, b"OB", 4000 * MB)
    assert "far more details" in refusal(upload([meta + deflated(endless, 4000)]), 200)


def test_a_header_of_countless_elements(upload_refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_HEADER_ELEMENTS", 1000)
    element = struct.pack("<HH2sH", 0x0009, 0x1000, b"LO", 0)
    assert "far more details" in upload_refusal([bytes(128) + b"DICM" + element * 2000])


@pytest.mark.parametrize("length", [16_000, 2**32 - 1], ids=["stated", "undefined"])
@pytest.mark.parametrize("limit", ["MAX_HEADER_ELEMENTS", "MAX_HEADER_ITEMS"])
def test_a_sequence_of_countless_items(upload_refusal, monkeypatch, limit, length):
    monkeypatch.setattr(limits, limit, 1000)
    modality = struct.pack("<HH2sH2s", 0x0008, 0x0060, b"CS", 2, b"MR")
    frames = (
        struct.pack("<HH2s2xI", 0x5200, 0x9230, b"SQ", length) + struct.pack("<HHI", 0xFFFE, 0xE000, 0) * 2000
    )
    assert "far more details" in upload_refusal([bytes(128) + b"DICM" + modality + frames])


def test_sequences_nested_without_end(upload):
    opening = struct.pack("<HH2s2xIHHI", 0x0009, 0x1000, b"SQ", 2**32 - 1, 0xFFFE, 0xE000, 2**32 - 1)
    assert "damaged" in refusal(upload([bytes(128) + b"DICM" + opening * 5000]))


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({"Rows": 65535, "Columns": 65535}, "65,535 × 65,535 pixels"),
        ({"NumberOfFrames": 2**31 - 1}, "more than 100,000 images"),
    ],
)
def test_absurd_declared_frames(upload, tags, cause):
    assert cause in refusal(upload(stack(SMALL, **tags)))


def test_too_many_declared_pixels(upload):
    image = altered([enhanced(stack(PIXELS))], Rows=2048, Columns=2048)
    assert "million pixels" in refusal(upload(image))


def test_a_stream_that_declares_an_enormous_image(upload):
    def enlarged(stream):
        size = stream.index(b"\xff\xc3") + 5
        return stream[:size] + struct.pack(">HH", 65000, 65000) + stream[size + 4 :]

    assert "damaged" in refusal(
        upload([encode(enhanced(stack(SMALL)), uid.JPEGLosslessSV1, damage=enlarged)])
    )


def test_thousands_of_files_and_zips_need_few_descriptors(upload):
    folder = upload([*clean_files() * 20, *[zipped([zipped([data])]) for data in clean_files()] * 5])
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    spare = [os.dup(0) for _ in range(6)]
    for descriptor in spare:
        os.close(descriptor)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(spare) + 1, before[1]))
    try:
        [cine] = read_upload([folder])
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)
    assert_clean(cine)


SAMPLES = [
    encode(enhanced(stack(SMALL[..., :4, :4], PatientAge="050Y", PatientSize=1.7))),
    encode(enhanced(stack(SMALL[..., :4, :4])), uid.DeflatedExplicitVRLittleEndian),
    zipped(stack(SMALL[..., :4, :4])),
    nib.Nifti1Image(SMALL[..., :4, :4].transpose(3, 2, 0, 1), np.diag([1.5, 1.5, 10, 1])).to_bytes(),
]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(sample=st.sampled_from(range(len(SAMPLES))), seed=st.integers(0, 2**32))
def test_corrupt_bytes_raise_nothing_but_a_refusal(tmp_path, sample, seed):
    chance = random.Random(seed)
    data = bytearray(SAMPLES[sample])
    for _ in range(chance.randint(1, 6)):
        data[chance.randrange(len(data))] = chance.choice([0, 255, *b"-9e\\", chance.randrange(256)])
    (tmp_path / "file").write_bytes(data)
    with suppress(Refusal):
        for outcome in read_upload([tmp_path / "file"]):
            assert isinstance(outcome, Refusal) or np.isfinite(outcome.pixels).all()
