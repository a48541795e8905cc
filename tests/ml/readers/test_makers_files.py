import re
import struct
from datetime import date, time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydicom import dcmread
from pydicom.data import get_testdata_file

from ml.readers import limits
from ml.readers.dicom.conformance import complete
from ml.readers.exams import Ecg, MachineReading, Subject
from ml.readers.intake import read_upload
from ml.readers.machine import LEFT_OUT, cleaned
from ml.readers.notes import Note
from ml.refusal import Refusal
from tests.ml.readers.ecg_files import aecg, muse, philips, scp, tags, watch_csv
from tests.ml.readers.recordings import dicom, heartbeats, item
from tests.ml.readers.synthetic import zipped

LEADS = heartbeats()
WRITERS = (muse, philips, aecg, scp)
READING = MachineReading(71, 160, 90, 400, 435, 0, ("Sinus rhythm",))
SHORT_FILES = [
    *(write(LEADS[:, :20]) for write in (muse, aecg, scp)),
    philips(LEADS, data=bytes(99), compression="XLI"),
]


def details(ecg):
    return {name: value for name, value in vars(ecg).items() if name != "leads"}


@pytest.mark.parametrize("write", WRITERS)
def test_each_format_gives_the_same_ecg_and_a_copy_without_the_name(read, tmp_path, write):
    ecg = read([zipped([write(LEADS)])], copies=tmp_path / "kept")
    np.testing.assert_allclose(ecg.leads, LEADS, atol=0.006)
    expected = Ecg(LEADS, 500, True, READING, Subject("female", 64), date(2024, 3, 16), time(7, 30, 12))
    assert details(ecg) == details(expected)
    [copy] = read_upload([tmp_path / "kept"])
    assert details(copy) == details(ecg)
    assert not re.search(
        b"(?i)erika|example|H4711|1960030|osler|wilhelm", (tmp_path / "kept/0/ecg.dcm").read_bytes()
    )


@pytest.mark.parametrize(
    ("name", "figures", "statement"),
    [
        ("ge_muse.xml", (56, 330, 94, 434, 418, -22), ("Otherwise normal ECG",)),
        ("philips_1.03.xml", (41, 151, 135, 476, 393, -21), (">>> Acute MI <<<",)),
        ("philips_1.04.xml", (84, 144, 84, 352, 417, 78), ("ANTERIOR ST ELEVATION, PROBABLY DUE TO LVH",)),
        ("hl7_aecg.xml", (None, 148, 120, 420, 443, -61), ("Sinus Rhythm",)),
        ("example.scp", (None, 148, 120, 420, 443, -61), ()),
    ],
)
def test_real_files_give_ten_seconds_and_the_recorders_own_reading(shared, name, figures, statement):
    [ecg] = read_upload([shared / "data/ecg_files" / name])
    assert (ecg.leads.shape, ecg.hertz, ecg.in_millivolts, ecg.warnings) == ((12, 5000), 500, True, ())
    assert ecg.machine == MachineReading(*figures, ecg.machine.statements)
    assert ecg.machine.statements[-1:] == statement
    np.testing.assert_allclose(ecg.leads[2], ecg.leads[1] - ecg.leads[0], atol=0.011)


def test_a_dicom_waveforms_annotations_are_the_recorders_reading():
    [ecg] = read_upload([get_testdata_file("waveform_ecg.dcm")])
    assert ecg.machine == MachineReading(61, 161, 75, 368, 370, 52, ("RITMO SINUSALE", "ECG NORMALE"))


def test_names_in_dicom_annotations_are_left_out(read):
    notes = [item(UnformattedTextValue=text) for text in ("Sinus rhythm\r\nSeen with ERIKA", "Osler agrees")]
    ecg = read([dicom(WaveformAnnotationSequence=notes, ReferringPhysicianName="Osler^William")])
    assert ecg.machine.statements == ("Sinus rhythm", LEFT_OUT)


@pytest.mark.parametrize(
    "line",
    [
        "Confirmed by Garg, Ruchira M.D.",
        "Bestätigt von Weber",
        "Dr Okafor informed",
        "When compared with ECG of 12-MAR-2019 10:15,",
        "Call 5550123",
        "Mueller has chest pain",
        "患者山田さん",
    ],
)
def test_a_line_that_may_identify_someone_is_left_out(line):
    assert cleaned(MachineReading(statements=(line,)), ["Müller^Hans", "山田^太郎"]).statements == (LEFT_OUT,)


def test_ordinary_statements_stay():
    lines = (
        "1st degree A-V block",
        "LVH by voltage",
        "ST >0.20 mV in V1-V4",
        "Unconfirmed",
        "Синусовый ритм",
    )
    assert cleaned(MachineReading(statements=lines), ["Müller^A", "1"]).statements == lines


def test_the_copy_keeps_gaps_pacing_and_any_script_and_exports_as_dicom(read, upload, tmp_path):
    spikes = tags(PaceSpikes=tags(PaceSpikeCount=11))
    paced = muse(LEADS, statements=["Ритм \\ ЭКС"], pr=32768, more=spikes)
    in_turn = scp(LEADS[:, :1250], first_samples=[1, 1, *[1251] * 6])
    first, second = read_upload([upload([paced, in_turn])], copies=tmp_path / "kept")
    assert (first.machine.notes_pacing, first.machine.pr_ms) == (True, None)
    assert np.isnan(second.leads[:6, 1250:]).all() and np.isnan(second.leads[6:, :1250]).all()
    for number, ecg in enumerate([first, second]):
        exported = dcmread(tmp_path / f"kept/{number}/ecg.dcm")
        complete(exported, "CW1")
        copy = read([exported])
        np.testing.assert_allclose(copy.leads, ecg.leads, atol=1e-6)
        assert details(copy) == details(ecg)


def test_a_wrong_checksum_is_told(read):
    changed = re.sub(rb"CRC32>\d+", b"CRC32>1", muse(LEADS))
    assert read([changed]).warnings == (Note.CHECKSUM.value,)


@pytest.mark.parametrize("other", [dicom(), scp(LEADS), watch_csv(LEADS[0])], ids=["dicom", "scp", "watch"])
def test_an_upload_is_of_one_person_whatever_its_formats(upload, upload_refusal, other):
    assert len(read_upload([upload([muse(-LEADS), other])])) == 2
    stranger = muse(-LEADS, surname="Okafor").replace(b"Erika", b"Ngozi")
    assert "more than one person" in upload_refusal([stranger, other])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: muse(LEADS)[:-200], "damaged"),
        (lambda: scp(LEADS)[:-200], "damaged"),
        (lambda: muse(LEADS, unit=""), "how large its waves are"),
        (
            lambda: muse(LEADS).replace(
                b"<RestingECG>", b'<!DOCTYPE RestingECG [<!ENTITY a "b">]><RestingECG>'
            ),
            "damaged",
        ),
        (lambda: philips(LEADS, compression="Other"), "way that we can't read"),
        (lambda: muse(LEADS).replace(b">V3<", b">V3R<"), "missing from the ECG: V3"),
        (lambda: muse(LEADS).replace(b"Base>500", b"Base>5"), "5 samples a second"),
        (lambda: muse(LEADS).replace(b"PerBit>5", b"PerBit>1e300"), "voltages that no recorder gives"),
        (lambda: muse(LEADS) + b" " * limits.MAX_ECG_FILE_BYTES, "larger than 8 MB"),
        (
            lambda: scp(LEADS).replace(struct.pack("<II", 1, 5000), struct.pack("<II", 1, 2**32 - 1)),
            "damaged",
        ),
    ],
)
def test_a_refusal_names_its_cause(exam_refusal, content, cause):
    assert cause in exam_refusal([content()])


def test_parsing_stops_once_the_uploads_time_is_spent(monkeypatch, upload_refusal):
    monkeypatch.setattr(limits, "MAX_PARSING_SECONDS", -1)
    assert "more ECGs and PDFs than we can read" in upload_refusal([muse(LEADS)])


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(SHORT_FILES),
    st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=3) | st.sampled_from([b"9e99", b"-", b"nan"]))),
)
def test_a_changed_file_gives_an_ecg_or_a_refusal(tmp_path_factory, content, changes):
    for share, new in changes[:3]:
        at = int(share * len(content))
        content = content[:at] + new + content[at + len(new) :]
    (path := tmp_path_factory.getbasetemp() / "changed").write_bytes(content)
    try:
        [outcome] = read_upload([path], copies=path.with_name("copies"))
    except Refusal as refusal:
        outcome = refusal
    assert isinstance(outcome, Refusal) or not np.isinf(outcome.leads).any()
