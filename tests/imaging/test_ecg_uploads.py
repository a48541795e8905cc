"""Which of an upload's PDFs, makers' files and strips become exams, documents and imports."""

from functools import cache, partial

import pytest
from pydicom import uid

from accounts.wording import say
from imaging.models import Upload
from predictions.models import Document, Import, State
from tests.imaging.scans import analysed
from tests.imports.steps import LAB_LINES, pdf_of, photo
from tests.ml.readers.ecg_files import ENGLISH, muse, watch_csv
from tests.ml.readers.ecg_pdfs import Layout, draw_ecg
from tests.ml.readers.recordings import dicom, heartbeats
from tests.ml.readers.synthetic import zipped
from tests.pages import text_of

EXPORT = b"""<HealthData><Record type="HKQuantityTypeIdentifierBodyMass" unit="kg" value="70"
    startDate="2024-03-16 07:00:00 +0100"/></HealthData>"""


@cache
def printout(**layout):
    return draw_ecg(heartbeats(hertz=250), 250, Layout(**layout))


def wrapped(pdf, **tags):
    return dicom(
        SOPClassUID=uid.EncapsulatedPDFStorage, WaveformSequence=[], EncapsulatedDocument=pdf, **tags
    )


def kinds_in(patient):
    return sorted(patient.records.values_list("kind", flat=True))


def test_ecgs_are_measured_once_and_a_lab_report_beside_them_is_kept(client, patient):
    analysed(client, printout(), pdf_of(*LAB_LINES), muse(heartbeats()), printout())
    assert kinds_in(patient) == ["document", "ecg", "ecg"]
    assert set(patient.records.values_list("state", flat=True)) == {State.DONE}
    assert Upload.objects.get().exam_refusals == []
    assert "ECG" not in text_of(client.get(Document.objects.get().record.get_absolute_url()))


def test_a_pdf_in_dicom_in_a_zip_is_an_exam_of_the_headers_date(client):
    record = analysed(client, zipped([wrapped(printout(), Modality="DOC"), pdf_of("Read me")]))
    assert (record.kind, record.state, str(record.occurred_at.date())) == ("ecg", State.DONE, "2024-03-16")


@pytest.mark.parametrize(("name", "is_warned"), [("Okafor^Ngozi", False), ("Lee^Ann", True), ("", False)])
def test_a_page_that_names_someone_else_than_its_dicom_header_says_so(client, name, is_warned):
    record = analysed(client, wrapped(printout(header=("Name: Ngozi Okafor",)), PatientName=name))
    page = text_of(client.get(record.get_absolute_url()))
    assert ("The name printed on the ECG differs" in page) == is_warned and "Okafor" not in page


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (lambda: printout(header=("Age: 9 years",)), "child's exam"),
        (lambda: zipped([printout(footer="", pulse=None)]), "measured no ECG in it"),
        (lambda: wrapped(pdf_of("A scan")), "with no traces"),
        (photo, "it has not been measured"),
    ],
)
def test_an_ecg_that_gives_no_result_is_kept_as_a_document_that_says_why(client, patient, content, why):
    record = analysed(client, content())
    assert kinds_in(patient) == ["document"]
    assert why in text_of(client.get(record.get_absolute_url()))


@pytest.mark.parametrize("as_file", [bytes, partial(wrapped, PatientName="", PatientID="")])
def test_a_strangers_printout_refuses_the_whole_upload(client, patient, as_file):
    upload = analysed(client, muse(heartbeats()), as_file(printout(header=("Name: Ngozi Okafor",))))
    assert "more than one person" in say(upload.message)
    assert kinds_in(patient) == []


def test_an_export_gives_its_strips_and_is_still_imported(client, patient):
    strips = [heartbeats((gap,), hertz=512, seconds=30)[0] for gap in (0.8, 0.9)]
    files = {f"electrocardiograms/{number}.csv": watch_csv(strip) for number, strip in enumerate(strips)}
    files |= dict.fromkeys(["a.csv", "b.csv"], watch_csv(strips[0], ENGLISH | {"Unit": None}))
    analysed(client, zipped(files | {"export.xml": EXPORT}))
    assert kinds_in(patient) == ["single_lead_ecg"] * 2
    assert Import.objects.get().state == State.UNCONFIRMED
    [refusal] = Upload.objects.get().exam_refusals
    assert say(refusal).startswith("2 exams: The strip doesn't say how large")
