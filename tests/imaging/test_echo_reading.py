"""A clinician picks an echo's clips, a worker traces them, and only what they sign reaches anyone else."""

import json
from functools import cache

import numpy as np
import pytest
from django.urls import reverse
from pydicom import dcmread

from accounts.wording import say
from imaging.echo.reading.picking import PickForm
from imaging.echo.reading.standing import signed_echo
from imaging.echo.result import EchoResult
from imaging.models import EchoTracing, ExamReading
from ml.band import Band
from ml.readers.exams import EchoView
from predictions.jobs import lifecycle
from predictions.models import State
from predictions.records.kinds import kind_of
from tests import echo_discs
from tests.files import stored
from tests.imaging.scans import analysed
from tests.imaging.test_echo import observations, page, stated
from tests.imaging.test_export import exported, report_in
from tests.ml.echo.phantom import beating_heart
from tests.ml.readers.synthetic import zipped
from tests.pages import text_of

NO_HEART, STILL, FOUR_CHAMBER, TWO_CHAMBER, UNCALIBRATED = range(1, 6)
FRAMES = 8


@cache
def disc():
    four, two = (beating_heart(frames=FRAMES, four_chamber=each).clip.pixels for each in (True, False))
    scale = echo_discs.region(*four.shape[1:], pixel_mm=0.8)
    no_scale = echo_discs.region(*four.shape[1:], PhysicalUnitsXDirection=0, PhysicalUnitsYDirection=0)
    speckle = np.random.default_rng(0).integers(90, 110, four.shape, np.uint8)
    clips = [(speckle, scale), (four[:1], scale), (four, scale), (two, scale), (two[:, :, ::-1], no_scale)]
    return zipped(
        [
            echo_discs.clip(frames, InstanceNumber=number, SequenceOfUltrasoundRegions=[region])
            for number, (frames, region) in enumerate(clips, start=1)
        ]
    )


class Reader:
    """A clinician at an echo's page."""

    def __init__(self, client, record):
        self.client, self.record = client, record

    def pick(self, a4c=FOUR_CHAMBER, a2c="", *, run=True):
        response = self.client.post(reverse("echo_tracings", args=[self.record.pk]), {"a4c": a4c, "a2c": a2c})
        for job in EchoTracing.objects.filter(state=State.QUEUED) if run else ():
            for _delivery in range(2):
                lifecycle.run(EchoTracing, job.pk)
        return response

    def outlines(self):
        return json.loads(
            self.client.get(self.record.get_absolute_url()).context["reading_form"]["corrections"].value()
        )

    def send(self, route, outlines, **fields):
        data = {"corrections": json.dumps(outlines), "conclusion": "A <weak> beat."} | fields
        response = self.client.post(reverse(route, args=[self.record.pk]), data)
        self.record.refresh_from_db()
        return response

    def preview(self, outlines):
        return text_of(self.send("echo_preview", outlines))


@pytest.fixture
def record(client):
    return analysed(client, disc())


@pytest.fixture
def reader(record, client_of, clinician):
    return Reader(client_of(clinician), record)


def weakened(outlines):
    """End-systole becomes end-diastole at nine tenths of its size: an ejection fraction of 27.1%."""
    for clip in outlines["views"].values():
        clip["es"]["outline"] = (0.9 * np.array(clip["ed"]["outline"])).tolist()
    return outlines


def downloaded(record):
    return {file.name: file.open().read() for file in kind_of(record).files(record)}


def test_corrected_outlines_give_the_numbers_and_leave_the_room_only_once_signed(
    client, patient, record, reader, mailoutbox
):
    reader.pick(FOUR_CHAMBER, TWO_CHAMBER)
    tracing, outlines = EchoTracing.objects.get(), reader.outlines()
    automatic = tracing.result["measurements"]
    assert (tracing.attempts, automatic["lv_ef_percent"]) == (1, pytest.approx(60, abs=8))
    assert f"EF {automatic['lv_ef_percent']:.0f}% · EDV {automatic['lv_edv_ml']:.0f} mL" in reader.preview(
        outlines
    )
    assert "Ejection fraction 27% (severely reduced), by the biplane" in reader.preview(weakened(outlines))
    assert not stated(patient) and not mailoutbox
    assert "outline" not in client.get(record.get_absolute_url()).text
    for address in (
        reverse("scan_pdf", args=[record.pk]),
        reverse("echo_outlines", args=[record.pk, tracing.pk]),
    ):
        assert client.get(address).status_code == 404

    reader.send("echo_sign", outlines)
    assert (record.version, record.band, len(mailoutbox)) == (2, Band.HIGH, 1)
    assert stated(patient)["lvef"] == pytest.approx(27.1, abs=0.2)
    assert observations(patient)["LV ejection fraction"]["valueQuantity"]["value"] == pytest.approx(27.1)
    text = page(client, record)
    assert all(
        words in text for words in ("27% (severely reduced)", "A <weak> beat.", "CAMUS", "one hospital")
    )
    (reading,) = json.loads(downloaded(record)["readings.json"])
    assert reading["corrections"] == outlines
    assert client.get(reverse("scan_pdf", args=[record.pk])).content.count(b"/Subtype/Image") == 4
    archive = exported(client, record)
    (group,) = report_in(archive).content.get_image_measurement_groups()
    assert group.get_measurements()[0].value == 27.1
    full, emptied = (
        dcmread(archive.open(f"contours/A2C end-{phase}.dcm")) for phase in ("diastole", "systole")
    )
    assert emptied.pixel_array.sum() / full.pixel_array.sum() == pytest.approx(0.9**2, abs=0.01)


def test_clips_that_cannot_be_measured_say_why_and_others_can_be_picked(client, record, reader, monkeypatch):
    assert "This is a still picture" in page(reader.client, record)
    assert "cannot be measured" in reader.pick(STILL).text
    assert "cannot be both views" in reader.pick(FOUR_CHAMBER, FOUR_CHAMBER).text
    assert "Pick the four-chamber clip" in reader.pick("").text and not EchoTracing.objects.exists()

    progress = reverse("echo_progress", args=[record.pk])
    reader.pick(run=False)
    assert "Waiting for its turn" in reader.client.get(progress).text
    reader.pick(NO_HEART)
    assert reader.client.get(progress)["HX-Redirect"] == record.get_absolute_url()
    assert "No left ventricle could be traced" in page(reader.client, record)
    with monkeypatch.context() as patch:
        patch.setenv("CARDIOWEB_DISABLED_MODELS", "echo_segmenter")
        reader.pick()
        assert "switched the echo_segmenter model off" in page(reader.client, record)

    reader.pick(UNCALIBRATED)
    numbers = reader.preview(weakened(reader.outlines()))
    assert "27% (severely reduced), by the single-plane" in numbers
    assert "no calibration" in numbers and "mL" not in numbers

    for change, reason in (
        (lambda clip: clip["es"].update(frame=clip["ed"]["frame"]), "are the same phase"),
        (lambda clip: clip["es"].update(outline=[]), "draw the ventricle"),
        (lambda clip: clip["es"].update(outline=clip["ed"]["outline"]), "shrink"),
        (lambda clip: clip["ed"].update(outline=[[0, 0], [5, 5], [9, 9]]), "shaped like"),
        (lambda clip: clip["es"].update(frame=FRAMES), "could not be read"),
        (lambda clip: clip.update(number=NO_HEART), "could not be read"),
    ):
        outlines = reader.outlines()
        change(outlines["views"]["a4c"])
        assert reason in reader.preview(outlines) and reason in reader.send("echo_sign", outlines).text
    assert record.version == 1

    reader.send("echo_sign", "", without_numbers="on")
    assert signed_echo(record).result is None and "Read without measurements" in page(client, record)
    assert client.get(reverse("scan_pdf", args=[record.pk])).status_code == 200


def test_two_clinicians_keep_their_own_tracings_and_what_is_signed_outlasts_both(
    client, patient, clinician, make_user, client_of, record, reader
):
    patient.shares.create(clinician=(colleague := make_user("second", is_clinician=True)))
    second = Reader(client_of(colleague), record)
    reader.pick(FOUR_CHAMBER, TWO_CHAMBER)
    second.pick()
    first_outlines, second_outlines = weakened(reader.outlines()), second.outlines()
    address = reverse("echo_outlines", args=[record.pk, first_outlines["tracing"]])
    assert (reader.client.get(address).status_code, second.client.get(address).status_code) == (200, 404)

    reader.send("echo_sign", first_outlines, version=1)
    stale = second.send("echo_sign", second_outlines, version=1)
    assert "nothing has been saved" in stale.text and second_outlines["tracing"] in stale.text
    second.pick(TWO_CHAMBER)
    assert "picked other clips" in second.preview(second_outlines)

    reader.pick(UNCALIBRATED)
    clinician.delete()
    assert signed_echo(record).corrections().model_dump(mode="json") == first_outlines
    assert second.client.get(address).status_code == 200 and "EF 27%" in second.preview(first_outlines)
    assert EchoTracing.objects.count() == 2

    second.send("echo_sign", second.outlines(), version=2)
    assert signed_echo(record).result.measurements.method == "single_plane"
    assert "Earlier readings Clinician" in page(client, record)
    second.pick(run=False)
    second.client.post(reverse("echo_discard", args=[record.pk]))
    assert second.outlines() == signed_echo(record).reading.corrections
    second.pick(run=False)
    client.post(f"{record.get_absolute_url()}delete/")
    assert not EchoTracing.objects.exists() and not ExamReading.objects.exists() and stored() == []


def test_the_likeliest_clips_come_first_and_another_organ_offers_none():
    def study(*clips, is_named_cardiac=True):
        usual = {"frames": 9, "rows": 9, "columns": 9, "mode": "2D", "view": None, "is_deidentified": True}
        usual |= {"pixel_spacing_mm": None, "frame_ms": None}
        listed = [usual | {"number": number} | clip for number, clip in enumerate(clips, start=1)]
        return EchoResult(clips=listed, is_named_cardiac=is_named_cardiac)

    form = PickForm(
        study(
            {"view": EchoView.PLAX, "view_chances": {EchoView.A4C: 0.9}},
            {"mode": "Colour Doppler", "view": EchoView.A4C},
            {"view_chances": {EchoView.A4C: 0.6}},
            {"view": EchoView.A2C},
            {"view_chances": {EchoView.A4C: 0.8}},
        )
    )
    assert [each.clip.number for each in form.candidates] == [5, 4, 3, 1]
    assert form.initial == {"a4c": 5, "a2c": 4}
    assert [(clip.number, "colour Doppler" in say(reason)) for clip, reason in form.unmeasurable] == [
        (2, True)
    ]
    assert PickForm(study({}, is_named_cardiac=False), {"a4c": 1}).is_valid()
