"""Invented files, and the steps that take one through the site."""

import io
import json

from PIL import ExifTags, Image
from reportlab.pdfgen.canvas import Canvas

from predictions.jobs import lifecycle
from predictions.models import Import, Record
from tests.imaging import scans

HEADER = "Date,Time,Systolic (mmHg),Diastolic (mmHg),Pulse (bpm)\n"
CUFF = (HEADER + "2025-01-05,07:10,150,92,66\n2025-01-05,19:10,146,88,70\n").encode()
LAB_LINES = (
    "Erika Example",
    "Collected: 2025-11-03",
    "LDL cholesterol: 195 mg/dL (0-99)",
    "HbA1c: 41 mmol/mol",
)
WOMAN = {"resourceType": "Patient", "id": "1", "gender": "female", "birthDate": "1990-01-01"}


def pdf_of(*lines, pages=1, **options):
    file = io.BytesIO()
    canvas = Canvas(file, **options)
    for _ in range(pages):
        for row, line in enumerate(lines):
            canvas.drawString(60, 780 - 24 * row, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def photo(colour="white"):
    exif, file = Image.Exif(), io.BytesIO()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSAreaInformation] = b"Unmistakable"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2025:06:07 08:09:10"
    Image.new("RGB", (300, 200), colour).save(file, "JPEG", exif=exif)
    return file.getvalue()


def coded(code, system="http://loinc.org"):
    return {"coding": [{"system": system, "code": code}]}


def snomed(code):
    return coded(code, "http://snomed.info/sct")


def amount(code, value, unit, **more):
    return {"code": coded(code), "valueQuantity": {"value": value, "code": unit, **more}}


def observed(day, content, subject="Patient/1"):
    about = {"resourceType": "Observation", "status": "final", "subject": {"reference": subject}}
    return about | {"effectiveDateTime": day} | content


def result(day, *quantity, **more):
    return observed(day, amount(*quantity, **more))


def answered(day, code, answer):
    return observed(day, {"code": coded(code), "valueCodeableConcept": snomed(answer)})


def pressure(day, top, bottom, codes=("85354-9", "8480-6", "8462-4")):
    parts = [amount(code, value, "mm[Hg]") for code, value in zip(codes[1:], (top, bottom), strict=True)]
    return observed(day, {"code": coded(codes[0]), "component": parts})


def condition(code, since=None):
    return {"resourceType": "Condition", "code": snomed(code), "onsetDateTime": since}


def medicine(name, since, status="active"):
    named = {"medicationCodeableConcept": {"text": name}}
    return {"resourceType": "MedicationRequest", "status": status, "authoredOn": since} | named


def nested(*resources, **more):
    return {"resourceType": "Bundle", "entry": [{"resource": each} for each in resources], **more}


def bundle(*resources, **more):
    return json.dumps(nested(*resources, **more)).encode()


def waiting(client, content, url="/upload/"):
    return Import.objects.get(pk=scans.analysed(client, content, url=url).pk)


def preview(client, content, url="/upload/"):
    return client.get(scans.analysed(client, content, url=url).get_absolute_url(), follow=True)


def confirm(client, job, order=""):
    """Its record, or None if it added nothing."""
    client.post(job.get_absolute_url(), {"order": order})
    lifecycle.run(Import, job.pk)
    assert Import.objects.get(pk=job.pk).state == "done"
    return Record.objects.filter(pk=job.pk).first()


def imported(client, content, url="/upload/"):
    return confirm(client, waiting(client, content, url))
