"""An ECG gives the same twelve leads however it was saved, or a sentence that says what is wrong."""

import gzip
from contextlib import suppress
from datetime import time

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydicom import dcmread, uid
from pydicom.data import get_testdata_file

from ml.readers import limits
from ml.readers.exams import LEADS, Cine, Ct, Ecg
from ml.readers.intake import read_upload
from ml.refusal import Refusal
from tests.ml.readers.chest import chest, series
from tests.ml.readers.recordings import dicom, group, heartbeats, item, wfdb
from tests.ml.readers.synthetic import noise, stack, zipped

CLEAN = heartbeats(seconds=3)
OTHER = heartbeats([0.7], seconds=3, seed=1)
CABRERA = ("aVL", "I", "-aVR", "II", "aVF", "III", *LEADS[6:])
EIGHT = [0, 1, *range(6, 12)]
MEDIAN = group(OTHER[:, :600], MultiplexGroupLabel="MEDIAN BEAT")
MICROVOLTS = wfdb(CLEAN * 1000, gain=1, unit="µV")
FEW = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])


def nameless(*records):
    """As the site stores an upload."""
    return [data for record in records for data in record.values()]


def starting(*samples):
    leads = CLEAN.copy()
    leads[: len(samples), 0] = np.divide(samples, 1000)
    return leads


@pytest.mark.parametrize(
    "files",
    [
        [dicom(group(CLEAN))],
        [dicom(group(CLEAN), syntax=uid.ImplicitVRLittleEndian)],
        [dicom(group(CLEAN), syntax=uid.DeflatedExplicitVRLittleEndian)],
        [dicom(group(CLEAN, order=">"), syntax=uid.ExplicitVRBigEndian)],
        [dicom(group(CLEAN))[132:]],
        [dicom(group(CLEAN, unit="mV", step=0.00122), Modality="HD")],
        [dicom(group(CLEAN, unit="V", step=1e-6))],
        [dicom(group(CLEAN[::-1], LEADS[::-1], coded=False))],
        [dicom(group(CLEAN[[4, 0, 3, 1, 5, 2, *range(6, 12)]] * np.c_[[1, 1, -1, *[1] * 9]], CABRERA))],
        [dicom(group(CLEAN[EIGHT], [LEADS[index] for index in EIGHT]))],
        [dicom(MEDIAN, group(CLEAN))],
        [dicom(group(OTHER[:, :600]), group(CLEAN), group(heartbeats()[1:2], ["II"]))],
        [dicom(group(CLEAN)), zipped([dicom(group(CLEAN))])],
        wfdb(CLEAN),
        [zipped({f"a/{name}": data for name, data in wfdb(CLEAN).items()})],
        *(nameless(wfdb(CLEAN, format=each)) for each in ("16", "16+24", "61", "160", "212", "24", "32")),
        nameless(wfdb(CLEAN, checksums=False)),
        nameless(MICROVOLTS),
        [MICROVOLTS["r1.hea"].decode().encode("cp1252"), MICROVOLTS["r1.dat"]],
        [*nameless(wfdb(CLEAN))[::-1], wfdb(OTHER)["r1.dat"], b"Dear Sir"],
        wfdb(CLEAN) | {"r1.hea": b"\xef\xbb\xbf# note\r\n" + wfdb(CLEAN)["r1.hea"].replace(b"\n", b"\r\n")},
    ],
)
def test_every_way_of_saving_gives_the_same_leads(read, files):
    ecg = read(files)
    np.testing.assert_allclose(ecg.leads, CLEAN, atol=0.003)
    assert (ecg.hertz, ecg.in_millivolts, ecg.warnings) == (500, True, ())


@pytest.mark.parametrize("start", [(8, 96, 2, 0, 5), (2, 2, 4, 0), (8, 22, 6, 0)])
def test_samples_that_happen_to_start_as_dicom_does_are_still_samples(read, start):
    ecg = read(nameless(wfdb(starting(*start))))
    np.testing.assert_allclose(ecg.leads, starting(*start), atol=0.001)


def test_records_without_their_names_each_find_their_own_signals(upload):
    first, second = (
        wfdb(CLEAN, comments="# Age: 74\n# Sex: Female"),
        wfdb(OTHER, comments="#<age>: 51 <sex>: M"),
    )
    one, two = read_upload([upload([first["r1.hea"], second["r1.dat"], second["r1.hea"], first["r1.dat"]])])
    np.testing.assert_allclose([one.leads, two.leads], [CLEAN, OTHER], atol=0.001)
    assert [(ecg.subject.sex, ecg.subject.age_years) for ecg in (one, two)] == [("female", 74), ("male", 51)]


def test_a_broken_letter_is_not_taken_for_micro(read):
    assert not read(wfdb(CLEAN, unit="\ufffdV")).in_millivolts


def timed(stamp):
    return wfdb(CLEAN) | {"r1.hea": wfdb(CLEAN)["r1.hea"].replace(b" 1500", b" 1500 " + stamp, 1)}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([dicom()], None),
        ([dicom(StudyTime="0930")], time(9, 30)),
        ([dicom(StudyTime="000000")], time(0, 0)),
        ([dicom(StudyTime="0930", AcquisitionDateTime="20240316143005.25+0100")], time(14, 30, 5)),
        ([dicom(StudyTime="0930", AcquisitionDateTime="20240316")], time(9, 30)),
        ([dicom(StudyTime="2350", AcquisitionDateTime="20240317001000")], time(23, 50)),
        (wfdb(CLEAN), None),
        (timed(b"9:05:07.5 16/03/2024"), time(9, 5, 7)),
        (timed(b"25:00:00 16/03/2024"), None),
    ],
)
def test_the_time_of_day_is_read_and_kept_in_the_copy(read, tmp_path, files, expected):
    ecg = read(files, copies=tmp_path / "kept")
    [again] = read_upload([tmp_path / "kept"])
    assert (ecg.exam_time, again.exam_time, again.exam_date) == (expected, expected, ecg.exam_date)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("syntax", [uid.ExplicitVRLittleEndian, uid.DeflatedExplicitVRLittleEndian])
def test_a_waveform_cut_short_is_called_damaged(upload_refusal, syntax, pack):
    assert "damaged" in upload_refusal([pack(dicom(syntax=syntax))[:-3000]])


def test_exams_are_counted_without_their_repeats(upload, upload_refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXAMS", 2)
    files = [dicom(group(CLEAN)), dicom(group(OTHER))] * 2
    assert len(read_upload([upload(files)])) == 2
    assert "more than 2 exams" in upload_refusal([*files, dicom()])


def test_a_wrong_checksum_is_reported(read):
    changed = CLEAN.copy()
    changed[3, 700] += 1
    files = wfdb(CLEAN) | {"r1.dat": wfdb(changed)["r1.dat"]}
    assert (
        "fail the check" in read(files).warnings[0] and read(nameless(files)).warnings == read(files).warnings
    )


@pytest.mark.parametrize("files", [[dicom(group(CLEAN, unit=None))], wfdb(CLEAN, unit="NU")])
def test_unknown_units_are_not_taken_for_millivolts(read, files):
    assert not read(files).in_millivolts


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ([dicom(group(CLEAN[:10], LEADS[:10]))], "missing from the ECG: V5, V6"),
        ([dicom(MEDIAN, group(CLEAN[1:2], ["II"]))], "missing from the ECG: I, III"),
        ([dicom(MEDIAN)], "no rhythm strip"),
        ([dicom(group(CLEAN, hertz=50))], "50 samples a second"),
        ([dicom(group(CLEAN, NumberOfWaveformSamples=2**31))], "damaged"),
        ([dicom(group(CLEAN, WaveformSampleInterpretation="MB"))], "way that we can't read"),
        ([dicom(group(CLEAN, ChannelDefinitionSequence=[item()] * 12))], "no trace that is named"),
        ([item(SOPClassUID=uid.EncapsulatedPDFStorage, Modality="ECG")], "picture or PDF"),
        (wfdb(CLEAN[:11]), "missing from the ECG: V6"),
        ([wfdb(CLEAN)["r1.hea"]], "traces is missing"),
        (wfdb(CLEAN) | {"r1.dat": wfdb(CLEAN)["r1.dat"][:-99]}, "cut short"),
        ([wfdb(CLEAN)["r1.hea"], wfdb(OTHER)["r1.dat"]], "another recording"),
        ([*nameless(wfdb(CLEAN, checksums=False)), wfdb(OTHER)["r1.dat"]], "one ECG at a time"),
        (wfdb(CLEAN, format="516"), "way that we can't read"),
        ([wfdb(CLEAN)["r1.hea"].replace(b" 1500", b" 43200000", 1), b"traces"], "over hours"),
        ([wfdb(CLEAN)["r1.hea"][:300], b"traces"], "ECG is damaged"),
    ],
)
def test_a_refusal_names_its_cause(exam_refusal, files, cause):
    assert cause in exam_refusal(files)


def test_a_waveform_past_the_limit_is_refused(exam_refusal, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WAVEFORM_BYTES", 1000)
    assert "over hours" in exam_refusal([dicom()])


@FEW
@given(st.booleans(), st.integers(0, 2500), st.binary(max_size=6))
def test_damage_never_gives_anything_but_an_ecg_or_a_refusal(upload, is_dicom, at, junk):
    data, *rest = [dicom(group(CLEAN))] if is_dicom else nameless(wfdb(CLEAN))
    at %= len(data)
    with suppress(Refusal):
        outcomes = read_upload(
            [upload([data[:at] + junk + data[at + len(junk) :] if junk else data[:at], *rest])]
        )
        assert {type(outcome) for outcome in outcomes} <= {Ecg, Refusal}


def assert_as_pydicom_reads(path):
    [ecg] = read_upload([path])
    theirs = dcmread(path)
    unit = (
        theirs.WaveformSequence[0].ChannelDefinitionSequence[0].ChannelSensitivityUnitsSequence[0].CodeValue
    )
    np.testing.assert_allclose(ecg.leads, theirs.waveform_array(0).T / {"uV": 1000, "mV": 1}[unit], atol=1e-6)
    return ecg


def test_the_real_mortara_file():
    ecg = assert_as_pydicom_reads(get_testdata_file("waveform_ecg.dcm"))
    assert (ecg.hertz, ecg.subject.age_years, str(ecg.exam_date)) == (1000, 42, "2013-01-25")


def test_the_real_ge_file(shared):
    assert assert_as_pydicom_reads(shared / "data/ecg_dicom/ge_marquette_hemodynamic_12lead.dcm").hertz == 240


@pytest.mark.parametrize("unit", ["mV", "NU"])
def test_a_copy_has_the_trace_and_its_gaps_but_no_text(read, tmp_path, unit):
    leads = CLEAN.copy()
    leads[2, 40:45] = np.nan
    ecg = read(wfdb(leads, "Erika", unit=unit, comments="# Erika Example, age: 60"), copies=tmp_path / "kept")
    [again] = read_upload([tmp_path / "kept"])
    np.testing.assert_allclose(again.leads / np.nanmax(again.leads), leads / np.nanmax(leads), atol=0.001)
    assert (again.subject, again.in_millivolts) == (ecg.subject, unit == "mV")
    assert b"Erika" not in (tmp_path / "kept/0/ecg.dcm").read_bytes()
    assert dcmread(tmp_path / "kept/0/ecg.dcm").waveform_array(0).shape == (1500, 12)


def test_a_disc_gives_an_outcome_and_a_copy_for_each_exam(upload, tmp_path):
    pulse = dicom(group(CLEAN[1:2], ["II"]), StudyInstanceUID="2.25.40")  # the scanner's own, for gating
    files = [*stack(noise()), *series(chest(slices=10)), pulse, dicom(), dicom(), dicom(group(OTHER))]
    outcomes = read_upload([upload(files + nameless(wfdb(CLEAN)))], copies=tmp_path / "kept")
    assert list(map(type, outcomes)) == [Cine, Ct, Ecg, Ecg, Ecg]
    copies = [read_upload([folder])[0] for folder in sorted((tmp_path / "kept").iterdir())]
    assert list(map(type, copies)) == list(map(type, outcomes))
    np.testing.assert_allclose(copies[3].leads, OTHER, atol=0.003)
