"""Real records of every kind, made as a person would make them, from generated files. Set Django up first."""

import json
import random
from importlib import import_module
from typing import Any

from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from benchmarks.people import SPANS, WORKUP, invent
from benchmarks.timing import wait_for
from predictions.check.form import HealthForm
from predictions.check.saving import save_check
from predictions.jobs import lifecycle
from predictions.models import State
from predictions.models.job import PENDING, job_models

# The tests' generators are untyped.
scans: Any = import_module("tests.imaging.scans")
discs: Any = import_module("tests.echo_discs")
phantom: Any = import_module("tests.ml.echo.phantom")
files: Any = import_module("tests.imports.steps")
recordings: Any = import_module("tests.ml.readers.recordings")
synthetic: Any = import_module("tests.ml.readers.synthetic")

UNCHANGING = ("age", "height_cm")


def browser_of(user: User) -> Client:
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    return client


def add_originals(patient: User, clinician: User, chance: random.Random, checks: int) -> None:
    """All are dated today. Scans come first, so that no check can put in doubt whose they are."""
    own, doctor = browser_of(patient), browser_of(clinician)
    _add_scans(own, doctor)
    _add_files(own, doctor, patient)
    add_checks(patient, chance, checks)
    _send(doctor, reverse("workup_for", args=[patient.pk]), WORKUP)
    _send(own, reverse("add_medicine"), {"name": "ramipril", "started_on": timezone.localdate()})
    _send(own, reverse("guided_week"))
    _send(own, reverse("reminders"), {"of_steps": "on"})
    _send(doctor, reverse("invite"), {"email": "invited@example.org"})
    sheet = ContentFile(b"age,sex,height_cm,weight_kg,smoking,diabetes\n55,male,178,80,never,0\n", "one.csv")
    _send(doctor, reverse("spreadsheets"), {"task": "risk", "file": sheet})
    finish_jobs()


def _add_scans(own: Client, doctor: Client) -> None:
    mri, ct, echo, _ecg = (
        scans.analysed(own, content)
        for content in (
            scans.study_zip(),
            scans.ct_zip(),
            _apical_echo(),
            recordings.dicom(recordings.group(recordings.heartbeats())),
        )
    )
    _send(doctor, reverse("calcium_mark", args=[ct.pk]), {"marks": json.dumps({}), "arteries": "on"})
    _send(doctor, reverse("echo_tracings", args=[echo.pk]), {"a4c": 1})
    _send(own, reverse("echo_findings", args=[echo.pk]), {"lvef": "55-60", "aortic_stenosis": "mild"})
    _send(own, reverse("dicom_export", args=[mri.pk]))
    steady = (recordings.heartbeats((gap,)) for gap in (0.7, 0.8, 0.9, 1.0))
    for leads in (recordings.fibrillating(), *steady):
        scans.analysed(own, synthetic.zipped(recordings.wfdb(leads[:1])))


def _apical_echo() -> Any:
    frames = phantom.beating_heart(frames=8, four_chamber=True).clip.pixels
    scale = discs.region(*frames.shape[1:], pixel_mm=0.8)
    return synthetic.zipped([discs.clip(frames, SequenceOfUltrasoundRegions=[scale])])


def _add_files(own: Client, doctor: Client, patient: User) -> None:
    today = timezone.localdate().isoformat()
    report = scans.analysed(own, files.pdf_of(*files.LAB_LINES))
    results = {"tested_on": today, "ldl": "131", "ldl_unit": "mg/dL", "hba1c": "5.9", "hba1c_unit": "%"}
    _send(own, reverse("document_results", args=[report.pk]), results)
    portal = files.bundle(
        files.pressure(today, 142, 88),
        files.result(today, "14647-2", 5.5, "mmol/L"),
        files.result(today, "29463-7", 82, "kg"),
    )
    files.imported(own, portal)
    files.waiting(own, files.CUFF)
    scans.analysed(doctor, b"Dear Sir", url=scans.for_patient(patient))


def add_checks(patient: User, chance: random.Random, checks: int) -> None:
    """Of one person, whose measurements wander."""
    person = invent(chance) | {"age": 61, "systolic_bp": 142, "diastolic_bp": 86}
    for _ in range(checks):
        answers = person | {
            name: round(person[name] * chance.uniform(0.95, 1.05), 1)
            for name in SPANS
            if name in person and name not in UNCHANGING
        }
        form = HealthForm({name: str(value) for name, value in answers.items()}, earlier=None)
        if not form.is_valid():
            raise ValueError(form.errors.as_text())
        save_check(form, patient, patient, timezone.now())


def _send(client: Client, path: str, answers: dict[str, Any] | None = None) -> None:
    if (status := client.post(path, answers).status_code) != 302:
        raise RuntimeError(f"{path} answered {status}.")


def finish_jobs() -> None:
    def is_done() -> bool:
        for model in job_models():
            for pk in model.objects.filter(state=State.QUEUED).values_list("pk", flat=True):
                lifecycle.run(model, str(pk))
        # A running site's own workers may have taken some.
        return not any(model.objects.filter(state__in=PENDING).exists() for model in job_models())

    wait_for(is_done, "the results")
