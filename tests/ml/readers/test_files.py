"""Discs, zips and loose files."""

import gzip
import io
import os
import stat
import tarfile
import zipfile
from datetime import date, time
from pathlib import Path

import pytest
from pydicom import uid
from pydicom.data import get_testdata_file

from ml.readers.intake import read_upload
from ml.readers.notes import Note
from ml.refusal import Refusal
from tests.ml.readers.clean import OTHER_PIXELS, PIXELS, assert_clean, clean_files
from tests.ml.readers.synthetic import as_files, encode, noise, stack, zipped

DICOMDIR = Path(get_testdata_file("DICOMDIR")).read_bytes()


def test_a_clean_study(read):
    cine = read(clean_files())
    assert_clean(cine)
    assert cine.phase_times_ms == tuple(range(0, 800, 80))
    assert cine.exam_date == date(2024, 3, 15)


def test_loose_files_are_one_upload(upload):
    [cine] = read_upload(map(str, upload(clean_files()).iterdir()))
    assert_clean(cine)


@pytest.mark.parametrize("pack", [dict, lambda files: [zipped(files)]], ids=["folder", "zip"])
def test_a_hospital_disc(read, pack):
    disc = {f"dicom/s{index // 10}/IM{index % 10:04}": data for index, data in enumerate(clean_files())}
    disc |= {
        "DICOMDIR": DICOMDIR,
        "viewer.exe": b"MZ" + bytes(9000),
        "viewer/runtime.7z": b"7z\xbc\xaf\x27\x1c" + bytes(100),
        "viewer/viewer.jar": zipped({"META-INF/MANIFEST.MF": b"", "sample": stack(PIXELS, PatientID="2")[0]}),
        "viewer/table.bin": b"\x08\x00" + bytes(range(256)),
        "index.html": b"<html></html>",
        "autorun.inf": b"",
        "report": stack(
            PIXELS[:1, :1], Modality="SR", StudyInstanceUID="2.25.9", SOPClassUID=uid.BasicTextSRStorage
        )[0],
    }
    assert_clean(read(pack(disc)))


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_zip_members_that_share_a_name(read):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for data in clean_files():
            archive.writestr("IM0001", data)
    assert_clean(read([file.getvalue()]))


def test_mac_clutter_changes_nothing(read):
    fork = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X" + bytes(200)
    files = as_files(clean_files())
    files |= {f"__MACOSX/._{name}": fork for name in files} | {".DS_Store": b"\0\0\0\1Bud1", "renamed": fork}
    assert_clean(read([zipped(files)]))


@pytest.mark.parametrize(
    "syntax", [uid.ImplicitVRLittleEndian, uid.ExplicitVRLittleEndian, uid.ExplicitVRBigEndian]
)
def test_no_preamble_or_file_meta(read, syntax):
    assert_clean(
        read([*(encode(image, syntax, bare=True) for image in stack(PIXELS)), b"Dear patient,\n" * 40])
    )


@pytest.mark.parametrize("cut", [128, 132])
def test_file_meta_without_a_preamble(read, cut):
    assert_clean(read([data[cut:] for data in clean_files()]))


def test_zips_within_zips_and_folders(read):
    files = clean_files()
    deep = zipped([zipped([zipped(files[:20])]), zipped(files[20:30], zipfile.ZIP_STORED)])
    assert_clean(read([deep, zipped(files[30:50]), *map(gzip.compress, files[50:55]), *files[55:]]))


def test_each_exam_has_its_own_outcome(upload):
    later = stack(OTHER_PIXELS, StudyInstanceUID="2.25.7", StudyDate="20250101")
    ct = stack(PIXELS[:, :1], StudyInstanceUID="2.25.8", Modality="CT", SOPClassUID=uid.CTImageStorage)
    first, second, third = read_upload([upload([*clean_files(), *ct, *later])])
    assert_clean(first)
    assert "a CT scan" in str(second)
    assert_clean(third, pixels=OTHER_PIXELS)
    assert third.exam_date == date(2025, 1, 1)


def test_a_scan_has_its_study_time_or_else_that_of_its_acquisition(read):
    assert read(stack(PIXELS[:3, :2], StudyTime="085501.5")).exam_time == time(8, 55, 1)
    assert read(stack(PIXELS[:3, :2])).exam_time == time(9, 10)


def test_progress_rises_to_one(read):
    shares = []
    read([zipped(clean_files()[:30]), zipped(clean_files()[30:])], progress=shares.append)
    assert shares == sorted(set(shares))
    assert 10 < len(shares) <= 100
    assert shares[-1] == 1


def test_a_file_with_a_broken_header_is_left_out_with_a_warning(read):
    assert_clean(read([*clean_files(), clean_files()[7][:400]]), Note.DAMAGED)


def tar(mode):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        member = tarfile.TarInfo("IM1")
        member.size = len(clean_files()[0])
        archive.addfile(member, io.BytesIO(clean_files()[0]))
    return file.getvalue()


def encrypted():
    data = bytearray(zipped(clean_files()[:1]))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (list, "empty"),
        (lambda: [b""], "empty"),
        (lambda: [zipped([])], "empty"),
        (lambda: [b"My scan results\n" * 50], "no scan and no ECG"),
        (lambda: [zipped([b"\xff\xd8\xff\xe0"])], "no scan and no ECG"),
        (lambda: [DICOMDIR], "Upload the whole folder"),
        (lambda: stack(PIXELS[:1, :1], Modality="OT"), "only reports or screen captures"),
        (lambda: [clean_files()[0][:300]], "damaged"),
        (lambda: [zipped(clean_files())[:-3000]], "zip is damaged"),
        (lambda: [zipped([*clean_files()[:30], zipped(clean_files()[30:])[:-50]])], "zip is damaged"),
        (lambda: [encrypted()], "password"),
        (lambda: [zipped(clean_files()[:1], zipfile.ZIP_BZIP2)], "packed in a way"),
        (lambda: [b"Rar!\x1a\x07\x01\x00" + bytes(99)], ".rar file"),
        (lambda: [zipped([b"7z\xbc\xaf\x27\x1c" + bytes(99)])], ".7z file"),
        (lambda: [bytes(32768) + b"\x01CD001" + bytes(2042)], ".iso file"),
        (lambda: [tar("w")], ".tar file"),
        (lambda: [tar("w:gz")], ".tar file"),
        (lambda: [zipped([zipped([zipped([zipped(clean_files()[:1])])])])], "more than 3 deep"),
    ],
)
def test_an_unusable_upload_is_refused_with_its_cause(upload_refusal, content, cause):
    assert cause in upload_refusal(content())


def test_a_missing_path_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no such file"):
        read_upload([tmp_path / "absent"])


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_the_zip_checksum_catches_changed_pixels(exam_refusal, compression):
    large = noise(slices=3, phases=2, rows=128, columns=128)  # so that reading a header doesn't reach the end
    data = bytearray(zipped(stack(large), compression))
    data[data.index(b"IM00003") - 2000] ^= 1
    assert "zip is damaged" in exam_refusal([bytes(data)])


def test_damage_met_while_reading_a_long_header(upload_refusal):
    first, *rest = stack(PIXELS[:3, :2], EncapsulatedDocument=PIXELS[0].tobytes())
    data = bytearray(zipped([first, *rest], zipfile.ZIP_STORED))
    data[5000] ^= 1
    assert "zip is damaged" in upload_refusal([bytes(data)])
    assert "damaged" in upload_refusal([encode(first, uid.DeflatedExplicitVRLittleEndian)[:2000], *rest])


@pytest.mark.parametrize("name", ["../up", "a/../../up", "/etc/up", "C:\\up", "a\\..\\..\\up"])
def test_a_zip_that_points_outside_itself_is_refused(upload_refusal, name):
    assert "outside its own folder" in upload_refusal([zipped({name: b"x"})])


def test_links_and_pipes_are_never_read(upload):
    outside = upload(clean_files())
    folder = upload([])
    (folder / "folder").symlink_to(outside)
    (folder / "file").symlink_to(outside / "IM00000")
    os.mkfifo(folder / "pipe")
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(folder / "links.zip", "w") as archive:
        archive.writestr(link, str(outside))
    for path in (folder, folder / "links.zip"):
        with pytest.raises(Refusal, match="links"):
            read_upload([path])
