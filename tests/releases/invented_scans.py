"""The invented site's scans, and what its clinician made of them."""

import json

from imaging.models import EchoTracing
from predictions.models import State
from tests import echo_discs
from tests.imaging import scans
from tests.ml.echo import phantom as echo_phantom
from tests.ml.mri.phantom import beating_heart
from tests.ml.readers import chest, recordings, synthetic
from tests.releases.steps import send, switched_off, work

LESION = [[(index * 128 + row) * 128 + 80, 2] for index in (16, 17) for row in (40, 41)]


def add_scans(patient, clinician):
    with switched_off("ecg"):  # first, because a model stays loaded
        assert scans.analysed(patient, ecg_zip(recordings.heartbeats)).state == State.FAILED
    # Coarse, and without noise, so that the folder is small enough to commit.
    pixels = beating_heart(phases=4, shape=(56, 56), pixel_mm=2.8).cine.pixels // 64
    mri = scans.analysed(patient, synthetic.zipped(synthetic.stack(pixels, spacing_mm=(2.8, 2.8))))
    ct = scans.analysed(patient, synthetic.zipped(chest.series(chest.calcified(noise=0))))
    ecg = scans.analysed(patient, ecg_zip(recordings.fibrillating))
    assert [record.state for record in (mri, ct, ecg)] == [State.DONE] * 3
    assert scans.analysed(patient, b"not a scan").state == State.REFUSED
    phases = {name: mri.result["beat"][name] for name in ("ed_phase", "es_phase")}
    reading = {"corrections": json.dumps(phases), "impression": "none", "conclusion": "Coarse, but sound."}
    send(clinician, f"{mri.get_absolute_url()}mri/", reading)
    marks = {"marks": json.dumps({"lad": LESION}), "arteries": "on"}
    send(clinician, f"{ct.get_absolute_url()}calcium/", marks)
    marks = {"marks": json.dumps({"lad": LESION[:2], "valve": LESION[2:]}), "arteries": "on", "valve": "on"}
    send(clinician, f"{ct.get_absolute_url()}calcium/", marks)
    marks = {"p_onset_ms": 240, "qrs_onset_ms": 400, "qrs_end_ms": 490, "t_end_ms": 760, "has_t": "on"}
    send(clinician, f"{ecg.get_absolute_url()}intervals/", marks)
    strip = recordings.wfdb(recordings.heartbeats(hertz=250)[:1], hertz=250)
    assert scans.analysed(patient, synthetic.zipped(strip)).state == State.DONE
    echo = scans.analysed(patient, scans.echo_zip(True, PatientSex=None, PatientAge=None))
    send(patient, f"{echo.get_absolute_url()}findings/", {"lvef": "55-60", "aortic_stenosis": "mild"})
    send(
        clinician,
        f"{echo.get_absolute_url()}echo/",
        {"without_numbers": "on", "conclusion": "No apical view."},
    )
    send(clinician, f"{ecg.get_absolute_url()}review/", {"verdict": "agree"})
    disputed = {"verdict": "disagree", "note": "Outlined too wide.", "lvef": "52"}
    send(clinician, f"{mri.get_absolute_url()}review/", disputed)
    send(clinician, f"{mri.get_absolute_url()}dicom/")
    assert scans.analysed(patient, synthetic.zipped(strip)).repeats
    return ct


def add_doubtful_scans(patient, clinician):
    """Two that may be someone else's, of which one is confirmed; a disc of several exams; an undated ECG."""
    doubted, confirmed = (
        scans.analysed(patient, ecg_zip(recordings.heartbeats, PatientSex="F", StudyDate=day))
        for day in ("20240317", "20240318")
    )
    send(clinician, f"{doubted.get_absolute_url()}review/", {"verdict": "more", "note": "Is it yours?"})
    send(patient, f"{confirmed.get_absolute_url()}confirm/")
    unmarked = chest.series(chest.calcified(noise=0), StudyInstanceUID="1.2.3.1", StudyDate="20240319")
    with_dye = chest.series(chest.chest(noise=0, blood=300), StudyInstanceUID="1.2.3.2")
    scans.analysed(
        clinician, synthetic.zipped(unmarked), synthetic.zipped(with_dye), url=scans.for_patient(patient.user)
    )
    scans.analysed(patient, synthetic.zipped(recordings.wfdb(recordings.heartbeats(hertz=250), hertz=250)))


def ecg_zip(rhythm, **tags):
    leads = recordings.group(rhythm(hertz=250), hertz=250, step=20)
    return synthetic.zipped({"ecg.dcm": recordings.dicom(leads, **tags)})


def add_traced_echo(patient, clinician):
    """With signed outlines, and a later tracing that is still the clinician's own."""
    frames = echo_phantom.beating_heart(frames=4, rows=100).clip.pixels // 32 * 32
    region = echo_discs.region(*frames.shape[1:], pixel_mm=1.6)
    clip = echo_discs.clip(frames, SequenceOfUltrasoundRegions=[region], PatientSex=None, PatientAge=None)
    address = scans.analysed(patient, synthetic.zipped([clip])).get_absolute_url()
    send(clinician, f"{address}echo/tracings/", {"a4c": 1})
    work()
    outlines = clinician.get(address).context["reading_form"]["corrections"].value()
    send(clinician, f"{address}echo/", {"corrections": outlines, "conclusion": "One view only."})
    send(clinician, f"{address}echo/tracings/", {"a4c": 1})
    work()
    assert [each.state for each in EchoTracing.objects.all()] == [State.DONE] * 2
