import json
import shutil
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydicom.data import get_testdata_file
from scipy import signal

from ml.band import Band
from ml.ecg import analysis, model
from ml.ecg.attention import attended
from ml.ecg.training import datasets
from ml.model_folder import SHIPPED, ModelUnavailable, open_folder
from ml.readers.exams import Ecg, Subject
from ml.readers.intake import read_upload
from ml.refusal import Refusal
from tests.ml.readers.recordings import fibrillating, heartbeats

RANDOM = np.random.default_rng(0)
TIME = np.arange(5000) / 500


def analyse(leads, hertz=500, **fields):
    return analysis.analyse(Ecg(leads, hertz, **fields), model.load())


def with_lead(index, values, during=slice(None)):
    leads = heartbeats()
    leads[index, during] = values
    return leads


@pytest.fixture(scope="module")
def mortara():
    return read_upload([get_testdata_file("waveform_ecg.dcm")])[0]


def test_the_mortara_file_reads_as_its_own_machine_read_it(mortara):
    found = analysis.analyse(mortara, model.load())
    assert found.measurements.heart_rate_bpm == pytest.approx(60_000 / 982, abs=1)
    assert found.findings["normal"] > 0.5 and found.findings["atrial_fibrillation"] < 0.05


def test_the_ge_file_has_the_rate_that_its_own_machine_noted(shared):
    [ecg] = read_upload([shared / "data/ecg_dicom/ge_marquette_hemodynamic_12lead.dcm"])
    assert analysis.analyse(ecg, model.load()).measurements.heart_rate_bpm == pytest.approx(69, abs=3)


def filtered(leads, *design):
    return signal.sosfilt(signal.butter(*design, fs=1000, output="sos"), leads)


@pytest.mark.parametrize(
    ("recorder", "hertz"),
    [
        (lambda leads: signal.resample_poly(leads, 1, 10, axis=1), 100),
        (lambda leads: signal.resample_poly(leads, 257, 1000, axis=1), 257),
        (lambda leads: filtered(leads, 2, 40, "lowpass"), 1000),
        (lambda leads: filtered(leads, 1, 0.15, "highpass"), 1000),
        (lambda leads: leads + 0.3 * np.sin(2 * np.pi * 50 * np.arange(10_000) / 1000), 1000),
        (lambda leads: leads + 0.3 * np.sin(2 * np.pi * 60 * np.arange(10_000) / 1000), 1000),
        (lambda leads: leads + 20 + np.sin(np.arange(10_000) / 800), 1000),
        (lambda leads: leads[:, :8000], 1000),
    ],
)
def test_another_recorder_gives_the_same_findings(mortara, recorder, hertz):
    original, other = analyse(mortara.leads, 1000), analyse(recorder(mortara.leads), hertz)
    assert other.findings == pytest.approx(original.findings, abs=0.05)
    assert other.measurements.heart_rate_bpm == pytest.approx(61, abs=1.5)


@settings(max_examples=25)
@given(st.integers(25, 210), st.sampled_from([100, 240, 500]), st.floats(0.5, 2.5))
def test_the_rate_is_measured_and_named_however_tall_the_t_waves(bpm, hertz, t_waves):
    found = analyse(heartbeats([60 / bpm], hertz=hertz, t=t_waves), hertz)
    assert found.measurements.heart_rate_bpm == pytest.approx(bpm, abs=0.5) and found.rhythm.regular
    assert found.rhythm.rate == ("slow" if bpm < 60 else "fast" if bpm > 100 else "usual")


@pytest.mark.parametrize(
    ("leads", "concern", "band"),
    [
        (heartbeats(), None, Band.LOW),
        (heartbeats([1.1]), None, Band.LOW),
        (heartbeats([1.3]), "slow", Band.RAISED),
        (heartbeats([1.7]), "slow", Band.HIGH),
        (heartbeats([0.55]), "fast", Band.RAISED),
        (heartbeats([0.85, 0.85, 0.85, 0.55, 1.15, *[0.85] * 9]), "uneven", Band.BORDERLINE),
        (heartbeats([0.7, 0.7, 0.7, 3.2, *[0.7] * 9]), "pause", Band.HIGH),
        (heartbeats([*[0.8] * 7, 9]), "pause", Band.HIGH),
        (fibrillating(), "atrial_fibrillation", Band.HIGH),
    ],
)
def test_the_most_pressing_concern_sets_the_band(leads, concern, band):
    found = analyse(leads)
    assert (next(iter(found.concerns), None), found.band) == (concern, band)


def test_a_rate_that_the_model_never_met_is_urgent_and_gets_no_findings():
    found = analyse(heartbeats([0.3]))
    assert (found.findings, found.band, found.warnings) == (None, Band.HIGH, (analysis.RATE_OUTSIDE,))


def test_voltages_count_where_known_and_their_absence_is_no_finding():
    usual, tall = (analyse(heartbeats() * gain).findings["hypertrophy"] for gain in (1, 2.5))
    assert usual < 0.1 and tall > 0.3
    unscaled, rescaled = (
        analyse(heartbeats() * gain, in_millivolts=False) for gain in (1, np.c_[1:1200:100])
    )
    assert unscaled.findings == pytest.approx(rescaled.findings, abs=1e-3)
    assert (unscaled.band, unscaled.warnings) == (Band.LOW, (analysis.NO_VOLTAGES,))


def test_attention_falls_on_what_was_changed():
    inverted = [1, 1, 1, 1, 1, -1.5, -1.5, -1.5]
    found = analyse(heartbeats(t=inverted, st=inverted))
    assert found.findings["st_t_change"] > 0.5
    parts = attended(model.load(), found.beats, True, "st_t_change")
    assert parts and {(part.lead, part.part) for part in parts} <= {
        (lead, "st_t") for lead in ("V4", "V5", "V6")
    }


def test_a_long_recording_is_read_where_it_is_clear():
    leads = heartbeats(seconds=30)
    leads[8, :3000] = 0
    leads[3, 6000:6005] = np.nan
    found = analyse(leads)
    assert (found.band, found.warnings) == (Band.BORDERLINE, (analysis.PART_ONLY,))
    assert list(found.concerns) == ["unread"]


@pytest.mark.parametrize(
    ("leads", "cause"),
    [
        (np.zeros((12, 5000)), "comes loose: all of them"),
        (with_lead(8, 0.4), "comes loose: V3"),
        (with_lead(8, 5, slice(3000, None)), "comes loose: V3"),
        (with_lead(1, RANDOM.normal(0, 0.002, 5000)), "comes loose: II"),
        (with_lead(11, RANDOM.normal(0, 0.5, 5000)), "too noisy: V6"),
        (with_lead(1, RANDOM.normal(0, 0.5, 5000)), "too noisy: II"),
        (with_lead(0, np.nan, slice(500)), "have gaps: I"),
        (RANDOM.normal(0, 0.5, (12, 5000)), "too noisy"),
        (np.tile(RANDOM.normal(0, 0.05, 5000).cumsum(), (12, 1)), "too noisy"),
        (heartbeats() + RANDOM.normal(0, 0.8, (12, 5000)), "too noisy"),
        (np.outer(np.arange(1, 13) / 9, np.sin(2 * np.pi * 1.2 * TIME)), "clear heartbeats"),
        (np.outer(np.arange(1, 13) / 9, np.sin(2 * np.pi * 10 * TIME)), "clear heartbeats"),
        (np.outer(np.arange(1, 13) / 9, np.sin(2 * np.pi * 50 * TIME)), "clear heartbeats"),
        (np.tile(heartbeats()[1], (12, 1)), "same trace"),
        (heartbeats(seconds=2.5), "lasts 2.5 seconds"),
        (np.zeros((12, 0)), "too short"),
        (heartbeats() * 1000, "scale must be wrong"),
        (heartbeats() / 1000, "scale must be wrong"),
    ],
)
def test_a_refusal_names_its_cause(leads, cause):
    with pytest.raises(Refusal, match=cause):
        analyse(leads)


def test_a_child_is_refused():
    with pytest.raises(Refusal, match="child"):
        analyse(heartbeats(), subject=Subject(age_years=12))


def test_a_model_that_fails_its_known_answer_is_not_used(tmp_path):
    folder = shutil.copytree(SHIPPED / "ecg", tmp_path / "ecg")
    card = json.loads((folder / "card.json").read_text())
    card["known_answer"]["output"][0][0] -= 0.01
    (folder / "card.json").write_text(json.dumps(card))
    with pytest.raises(ModelUnavailable, match="self-check"):
        model.checked(open_folder(folder))


def test_real_records_of_a_hospital_that_it_never_saw(shared):
    from sklearn.metrics import roc_auc_score

    entries = datasets.chapman(shared / "data")[::10]
    truth, chances = [], []
    for entry in entries:
        with suppress(Refusal):
            found = analysis.analyse(datasets.read(entry.header, Ecg), model.load()).findings or {}
            if {"atrial_fibrillation", "st_t_change"} <= found.keys():
                truth.append([entry.labels["AFIB"], entry.labels["STTC"]])
                chances.append([found["atrial_fibrillation"], found["st_t_change"]])
    assert len(truth) >= 0.9 * len(entries)
    assert roc_auc_score(truth, chances) >= 0.9
