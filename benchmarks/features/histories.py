"""A first check, and what a patient with a short or a long history does."""

import uuid
from collections.abc import Iterator
from functools import partial

from django.utils import timezone

from benchmarks.features import people
from benchmarks.features.people import CHECKS, READINGS, Person, chance
from benchmarks.features.table import TIMES, Row, Stopwatch, expect
from benchmarks.people import REQUIRED, for_the_page, invent
from benchmarks.scans import result_page
from benchmarks.scratch_site import client
from benchmarks.site import Site
from predictions.models import StoredPlan


def visitors_check(site: Site, questions: tuple[str, ...], stopwatch: Stopwatch) -> None:
    answers = {name: value for name, value in invent(chance).items() if not questions or name in questions}
    with client(site) as visitor, stopwatch:
        page = visitor.post("/start/", data=for_the_page(answers)).raise_for_status()
    expect('action="/start/keep/"' in page.text, "a result that can be kept")


def optional_step(patient: Person, stopwatch: Stopwatch) -> None:
    check = people.add_check(patient.user)
    people.wait_for_results()
    answers = {"total_cholesterol": round(chance.uniform(150, 280), 1), "hdl": chance.randint(35, 70)}
    with stopwatch:
        record = patient.submit(f"/records/{check}/add/cholesterol/", answers).url.path
        page = result_page(patient.browser, record)
    expect(str(check) not in record and 'data-state="done"' in page, "a new version of the check")


def reading(patient: Person, stopwatch: Stopwatch, *, by_api: bool) -> None:
    before, sent = patient.user.readings.count(), people.pressure()
    with stopwatch:
        if by_api:
            patient.api.post("/api/readings", json=sent | {"taken_at": timezone.now().isoformat()})
        else:
            patient.submit("/diary/add/", sent)
        patient.get("/api/plan" if by_api else "/")
    expect(patient.user.readings.count() == before + 1, "one more reading")
    _expect_renewed_plan(patient)


def medicine(patient: Person, stopwatch: Stopwatch, *, by_api: bool) -> None:
    sent = {"name": chance.choice(["ramipril", "atorvastatin", "amlodipine"]), "dose": uuid.uuid4().hex[:8]}
    with stopwatch:
        if by_api:
            patient.api.post("/api/medicines", json=sent)
        else:
            patient.submit("/medicines/add/", sent)
        patient.get("/api/plan" if by_api else "/")
    expect(sent["dose"] in patient.get("/api/medicines").text, "the medicine on the list")
    _expect_renewed_plan(patient)


def _expect_renewed_plan(patient: Person) -> None:
    expect(
        StoredPlan.objects.get(patient=patient.user).made_on, "a plan in place of the one that was dropped"
    )


def plan_pdf(patient: Person, stopwatch: Stopwatch) -> None:
    with stopwatch:
        content = patient.get("/plan/pdf/").content
    expect(content.startswith(b"%PDF"), "a PDF")


def fhir_export(patient: Person, path: str, stopwatch: Stopwatch) -> None:
    with stopwatch:
        bundle = patient.get(path)
    expect(bundle.text.count('"85354-9"') >= patient.user.readings.count(), "every pressure in the export")


def review(site: Site, patient: Person, stopwatch: Stopwatch) -> None:
    clinician = patient.new_clinician(site)
    desk, newest = f"/patients/{patient.user.pk}/", people.add_check(patient.user)
    people.wait_for_results()
    with stopwatch:
        clinician.get(desk)
        clinician.submit(desk, {"agree": str(newest), "note": "Come back in a year."})
    expect(patient.user.records.get(pk=newest).reviews.exists(), "a review")


def rows(site: Site) -> Iterator[Row]:
    yield Row("A visitor's check", "The short start", partial(visitors_check, site, REQUIRED))
    yield Row("A visitor's check", "Every question", partial(visitors_check, site, ()))
    for times in TIMES:
        patient = people.with_history(site, times)
        size = f"{CHECKS * times} checks, {READINGS * times:,} readings"
        yield Row("An optional step, to its result", size, partial(optional_step, patient))
        for feature, add in (
            ("A diary reading, to the plan", reading),
            ("A medicine, to the plan", medicine),
        ):
            yield Row(feature, size, partial(add, patient, by_api=False), partial(add, patient, by_api=True))
        yield Row("The plan's PDF", size, partial(plan_pdf, patient))
        exports = (partial(fhir_export, patient, path) for path in ("/history/fhir/", "/api/fhir"))
        yield Row("The FHIR export", size, *exports)
        yield Row("Opening and reviewing a patient", size, partial(review, site, patient))
