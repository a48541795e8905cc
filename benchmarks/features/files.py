"""Files, each sent by a new patient, and a clinician's work on them."""

import html
import io
import json
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.features import inputs, people
from benchmarks.features.people import Person
from benchmarks.features.table import TIMES, Row, Stopwatch, Trial, expect
from benchmarks.imports import import_whole
from benchmarks.scans import result_page, upload
from benchmarks.site import Site
from benchmarks.timing import wait_for
from predictions.models import ImportedValue, State

Make = Callable[[], bytes]

IMPORTS = {
    "A cuff's CSV": inputs.cuff_csv,
    "Apple Health": inputs.apple_export,
    "FHIR": inputs.fhir_bundle,
    "C-CDA": inputs.ccda,
}
ECGS = {"ECGs as PDF": inputs.ecg_pdf, "ECGs as XML": inputs.ecg_xml, "Watch strips": inputs.watch_strips}
PRESSURES, FRAMES, MEGAPIXELS = 300, 40, 1.2  # in a small file
MARKS = {"p_onset_ms": 240, "qrs_onset_ms": 400, "qrs_end_ms": 490, "t_end_ms": 800}


def send_by_api(patient: Person, content: bytes) -> dict[str, Any]:
    """Its upload's report."""

    def ended() -> dict[str, Any] | None:
        report = patient.get(f"/api/uploads/{entry['id']}").json()
        return None if report["state"] in ("queued", "running") else dict(report)

    entry = patient.api.post("/api/scans", files={"files": io.BytesIO(content)}).raise_for_status().json()
    return wait_for(ended, "the upload to be read")


def import_file(site: Site, make: Make, count: int, stopwatch: Stopwatch, *, by_api: bool) -> None:
    """The API has no way to confirm, so the page does that for both."""
    patient, content = Person(site), make()
    with stopwatch:
        if by_api:
            (page,) = send_by_api(patient, content)["import_pages"]
            patient.browser.post(page)
            result_page(patient.browser, page)
        else:
            import_whole(patient.browser, content)
    values = ImportedValue.objects.filter(record__patient=patient.user)
    expect(patient.user.readings.count() + values.count() >= count, "every pressure to be stored")


def add_file(site: Site, make: Make, count: int, stopwatch: Stopwatch, *, by_api: bool) -> None:
    patient, content = Person(site), make()
    with stopwatch:
        if by_api:
            send_by_api(patient, content)
        else:
            result_page(patient.browser, upload(patient.browser, content))
        people.wait_for_results()
    expect(patient.user.records.filter(state=State.DONE).count() == count, f"{count} results")


def analyze(site: Site, make: Make, count: int, options: list[str], stopwatch: Stopwatch) -> None:
    with tempfile.NamedTemporaryFile() as file:
        file.write(make())
        file.flush()
        with stopwatch:
            lines = site.manage("analyze", *options, file.name).splitlines()
    expect(sum("measurements" in json.loads(line) for line in lines) == count, f"{count} measured exams")


def _shared_exam(site: Site, content: bytes) -> tuple[Person, str]:
    patient = Person(site)
    result_page(patient.browser, record := upload(patient.browser, content))
    return patient.new_clinician(site), record


def _traced(clinician: Person, record: str) -> str:
    """The outlines that the room opens with."""
    clinician.browser.post(f"{record}echo/tracings/", data={"a4c": 1})
    wait_for(lambda: "HX-Redirect" in clinician.get(f"{record}echo/progress/").headers, "the tracing")
    outlines = re.findall(r'name="corrections" value="([^"]+)', clinician.get(record).text)
    expect(outlines, "outlines")
    return html.unescape(str(outlines[0]))


def trace_echo(site: Site, make: Make, stopwatch: Stopwatch) -> None:
    clinician, record = _shared_exam(site, make())
    with stopwatch:
        _traced(clinician, record)


def sign_echo(site: Site, make: Make, stopwatch: Stopwatch) -> None:
    clinician, record = _shared_exam(site, make())
    _sign(clinician, f"{record}echo/", {"corrections": _traced(clinician, record)}, stopwatch)


def sign_ecg(site: Site, stopwatch: Stopwatch) -> None:
    clinician, record = _shared_exam(site, inputs.ecg_xml(1))
    _sign(clinician, f"{record}intervals/", MARKS | {"has_p": "on", "has_t": "on"}, stopwatch)


def _sign(clinician: Person, path: str, work: dict[str, Any], stopwatch: Stopwatch) -> None:
    with stopwatch:
        page = clinician.submit(path, work | {"conclusion": "As measured."})
    expect(page.history and "signed" in page.text, "a signed reading")


def rows(site: Site) -> Iterator[Row]:
    def both_ways(trial: Callable[..., None], make: Make, count: int) -> tuple[Trial, Trial]:
        send = partial(trial, site, make, count)
        return partial(send, by_api=False), partial(send, by_api=True)

    for source, make_import in IMPORTS.items():
        for count in (PRESSURES * times for times in TIMES):
            ways = both_ways(import_file, partial(make_import, count), count)
            yield Row(f"Import: {source}", f"{count:,} pressures", *ways)
    for pages in TIMES:
        yield Row(
            "A lab report", f"Pages: {pages}", *both_ways(add_file, partial(inputs.lab_report, pages), 1)
        )
    for megapixels in (MEGAPIXELS * times for times in TIMES):
        yield Row(
            "A photo",
            f"{megapixels:g} megapixels",
            *both_ways(add_file, partial(inputs.photo, megapixels), 1),
        )
    for feature, make_ecgs in ECGS.items():
        for count in TIMES:
            make = partial(make_ecgs, count)
            command = partial(analyze, site, make, count, [])
            yield Row(feature, f"{count} in a zip", *both_ways(add_file, make, count), command)
    yield Row("Signing an ECG", "10 s", partial(sign_ecg, site))
    for frames in (FRAMES * times for times in TIMES):
        make, size = partial(inputs.echo_clip, frames), f"{frames} frames"
        yield Row("An echo clip, until it plays", size, *both_ways(add_file, make, 1))
        command = partial(analyze, site, make, 1, ["--a4c"])
        yield Row("Measuring an echo clip", size, partial(trace_echo, site, make), command=command)
        yield Row("Signing an echo", size, partial(sign_echo, site, make))
