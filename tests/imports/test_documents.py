import io
import sys
import zipfile
from datetime import date

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from accounts import export, tokens
from accounts.wording import say
from imaging.ct.kind import CalciumCt
from imaging.models import Upload
from ml.readers.documents import preparing
from predictions.files import file_store
from predictions.jobs import upkeep
from predictions.models import Document, Import
from predictions.plan.facts import facts_of
from predictions.plan.stored import plan_of
from tests.files import stored
from tests.imaging import scans
from tests.imports.steps import CUFF, LAB_LINES, confirm, pdf_of, photo, preview
from tests.ml.readers.chest import calcified, series
from tests.ml.readers.synthetic import as_files, zipped
from tests.pages import text_of

RESULTS = {
    "tested_on": "2025-11-03",
    "ldl": "195",
    "ldl_unit": "mg/dL",
    "hba1c": "41",
    "hba1c_unit": "mmol/mol",
}


def body_of(response):
    return b"".join(response.streaming_content)


def kinds_in(patient):
    return sorted(patient.records.values_list("kind", flat=True))


def test_a_pdf_is_read_as_pictures_and_its_original_is_only_a_download(own, client_of, patient, clinician):
    content, theirs = pdf_of("A letter", pages=2), client_of(clinician)
    address = scans.analysed(own, content).get_absolute_url()
    assert "undated, uploaded 10 March 2027" in text_of(own.get(address))
    assert "Type in its results" not in text_of(theirs.get(address))
    for number in (1, 2):
        picture = theirs.get(f"{address}pages/{number}/")
        assert picture["Content-Type"] == Image.open(io.BytesIO(body_of(picture))).get_format_mimetype()
    download = theirs.get(f"{address}original/")
    assert body_of(download) == content
    assert download["Content-Type"] == "application/octet-stream"
    assert download["Content-Disposition"] == 'attachment; filename="document.pdf"'
    assert sorted(patient.access_log.values_list("action", flat=True)) == ["exported", "opened_result"]

    own.post(f"{address}describe/", {"title": "<b>Clinic</b> letter", "day": "2024-02-03"})
    assert "Document, 3 February 2024 <b>Clinic</b> letter." in text_of(own.get("/history/"))
    assert "cannot be in the future" in text_of(own.post(f"{address}describe/", {"day": "2099-01-01"}))
    with zipfile.ZipFile(export.archive(patient)) as archive:
        assert content in [archive.read(name) for name in archive.namelist()]
    own.post(f"{address}delete/")
    assert not stored()


def test_a_photo_keeps_its_day_and_loses_its_location(own):
    assert b"Unmistakable" in photo()
    record = scans.analysed(own, photo())
    assert record.occurred_at.date() == date(2025, 6, 7)
    assert len(stored()) == 2
    assert not any(b"Unmistakable" in file_store.read(name).read() for name in file_store.held_files())


def test_a_lab_reports_values_are_offered_and_count_only_once_saved(own, patient):
    address = scans.analysed(own, pdf_of(*LAB_LINES)).get_absolute_url()
    offered = own.get(address).context["results_form"].initial
    assert (offered["ldl"][:2], offered["hba1c"][:2]) == (("195", "mg/dL"), ("41", "mmol/mol"))
    assert offered["tested_on"] == date(2025, 11, 3)
    assert not facts_of(patient.pk).exists()

    for wrong, why in [
        ({"tested_on": ""}, "Give the date"),
        ({"tested_on": "0025-11-03"}, "Check the year"),
        ({"ldl": "9000"}, "must be between"),
        ({"hdl": "150", "total_cholesterol": "120"}, "HDL"),
    ]:
        page = text_of(own.post(f"{address}results/", RESULTS | wrong))
        assert why in page.partition("There is a problem")[2][:100]
    assert not facts_of(patient.pk).exists()

    own.post(f"{address}results/", RESULTS)
    assert plan_of(patient.pk).band.slug == "high"
    assert own.get("/check/").context["form"].draft.dated["ldl"] == date(2025, 11, 3)
    assert b'"2089-1"' in own.get("/history/fhir/").content
    own.post(f"{address}results/", RESULTS | {"ldl": "95", "hba1c": ""})
    assert list(facts_of(patient.pk).values_list("name", "number")) == [("ldl", 95)]
    own.post(f"{address}results/", {})
    assert not facts_of(patient.pk).exists()


def test_a_lab_reports_ambiguous_date_is_asked(own, patient):
    address = scans.analysed(own, pdf_of("Collected: 03/04/2025", "LDL: 195 mg/dL")).get_absolute_url()
    assert "3 April 20254 March 2025" in text_of(own.get(address))
    own.post(f"{address}results/", RESULTS | {"tested_on": "2025-03-04"})
    assert patient.records.get().occurred_at.date() == facts_of(patient.pk)[0].at.date() == date(2025, 3, 4)


def test_a_clinician_adds_a_report_for_a_patient_and_saves_its_values(own, client_of, patient, clinician):
    theirs = client_of(clinician)
    record = scans.analysed(theirs, pdf_of(*LAB_LINES), url=scans.for_patient(patient))
    theirs.post(f"{record.get_absolute_url()}results/", RESULTS)
    assert (record.patient, record.entered_by) == (patient, clinician)
    assert facts_of(patient.pk).count() == 2
    theirs.post(f"/uploads/{record.pk}/withdraw/")
    assert not patient.records.exists() and not stored()


def test_files_that_are_dropped_together_all_arrive_or_say_why_not(own, patient):
    files = (photo("red"), photo("blue"), pdf_of("A letter"), CUFF, b"%PDF-1.4\n", scans.ct_zip())
    sent = scans.upload(own, *files)
    scans.work()
    upkeep.tidy()
    page = text_of(own.get(sent.get_absolute_url()))
    assert kinds_in(patient) == [CalciumCt.name, "document", "document", "document"]
    assert page.count("Document, ") == 3 and "File 5 of 6: The PDF is damaged" in page
    assert "From a cuff or scale app" in page
    assert "is waiting for you" in text_of(own.get("/"))
    confirm(own, Import.objects.get())
    assert "2 home readings" in text_of(own.get(sent.get_absolute_url()))


@pytest.mark.parametrize(
    "disc",
    [
        lambda extras: as_files([*extras, *series(calcified())]).values(),
        lambda extras: [zipped([*extras, *series(calcified())])],
        lambda extras: [*extras, b"[autorun]", scans.ct_zip()],
    ],
    ids=["folder", "zip", "folder around a zip"],
)
def test_a_disc_stays_a_scan(own, patient, disc):
    record = scans.analysed(own, *disc([photo(), pdf_of("How to use the viewer"), CUFF]))
    assert kinds_in(patient) == [CalciumCt.name] and not Import.objects.exists()
    assert own.get(f"/uploads/{record.pk}/").url == record.get_absolute_url()


def test_what_cannot_be_kept_says_why_in_a_patients_words(own, patient):
    scans.analysed(own, letter := pdf_of("A letter"))
    for files, why in [
        ([b"Dear Sir"], "We can't tell what this is"),
        ([zipped([letter])], "unpack it"),
        ([pdf_of("Secret", encrypt="word")], "needs a password"),
        ([letter], "in the history already"),
        ([letter] * 51, "more than 50 documents"),
    ]:
        refused = scans.analysed(own, *files)
        assert why in say(refused.message) and "DICOM" not in say(refused.message)
    assert patient.records.count() == 1 and len(stored()) == 2


@pytest.mark.parametrize("fault", ["import os; os.abort()", "import time; time.sleep(30)"])
def test_a_crash_or_a_hang_in_drawing_only_refuses_that_file(own, monkeypatch, fault):
    monkeypatch.setattr(preparing, "CHILD", [sys.executable, "-c", fault])
    monkeypatch.setattr(preparing, "MAX_SECONDS", 1)
    sent = scans.analysed(own, pdf_of("A letter"), CUFF)
    assert list(map(say, sent.exam_refusals)) == [f"File 1 of 2: {say(preparing.TOO_HARD)}"]
    assert Import.objects.count() == 1 and not stored()


def test_a_long_pdf_says_that_only_its_first_pages_are_shown_and_counts_toward_the_quota(own, settings):
    record = scans.analysed(own, pdf_of("A letter", pages=51))
    assert "the first 50 of 51 pages" in text_of(own.get(record.get_absolute_url()))
    size = Document.objects.get().size
    assert size == sum(map(file_store.size, file_store.held_files()))
    settings.SCAN_QUOTA_GB = (size + 10) / 1024**3
    assert [scans.start(own, [bytes_]).status_code for bytes_ in (11, 10)] == [413, 201]


def test_the_api_takes_any_file_once(own, patient):
    headers = {"Authorization": f"Bearer {tokens.issue(patient, 'script')}"}

    def send(content):
        sent = own.post("/api/scans", {"files": SimpleUploadedFile("file", content)}, headers=headers).json()
        scans.work()
        return own.get(f"/api/records/{sent['id']}", headers=headers).json()

    assert send(photo())["kind"] == send(photo())["kind"] == "document"
    entry = send(CUFF)
    assert send(CUFF) == entry and entry["awaits_confirmation"]
    job = Import.objects.get()
    assert own.get(f"/api/uploads/{entry['id']}", headers=headers).json()["import_pages"] == [
        f"/imports/{job.pk}/"
    ]
    record = confirm(own, job)
    assert send(CUFF)["kind"] == "import" and Upload.objects.count() == 2
    record.delete()
    assert send(CUFF)["awaits_confirmation"]


def test_a_lab_report_says_that_its_other_results_are_not_judged(own):
    address = scans.analysed(own, pdf_of(*LAB_LINES, "Potassium: 6.8 mmol/L (3.5-5.3)")).get_absolute_url()
    assert "do not judge the rest" in text_of(own.get(address))
    assert "do not judge the rest" in text_of(own.post(f"{address}results/", RESULTS, follow=True))


def test_a_report_that_offers_nothing_says_why_and_that_results_can_be_typed(own):
    page = text_of(preview(own, pdf_of("Cholestérol total 245 mg/dL")))
    assert "in English or Spanish" in page and "type in its results" in page
