import io
from datetime import date

import pytest
from PIL import ExifTags, Image
from reportlab.pdfgen.canvas import Canvas

from ml.readers.dates import DateOrder
from ml.readers.documents import pdf, photos
from ml.readers.documents.lab_report import read_lab_report
from ml.readers.health_records.formats import Format, identify
from ml.refusal import Refusal

LDL = {"ldl": ("131", "mg/dL")}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "upload"


def drawn(path, lines, font="Helvetica", **options):
    """Bars part a line's cells."""
    canvas = Canvas(str(path), **options)
    canvas.setFont(font, 9)
    for row, line in enumerate(lines):
        for column, cell in enumerate(line.split("|")):
            canvas.drawString(30 + 90 * column + 80 * bool(column), 800 - 14 * row, cell)
    canvas.save()
    return path


@pytest.mark.parametrize("font", ["Helvetica", "Courier"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["LDL cholesterol: 131 mg/dL (0-99)"], LDL),
        (["LDL Chol Calc (NIH)|<100|131 H|mg/dL"], LDL),
        (["Test|Range|Previous|Result|Units", "LDL-C|0 - 99|160|131 High|mg/dL"], LDL),
        (["Test|Result|Previous|Units", "LDL|131|160|mg/dL", "HDL||45|mg/dL"], LDL),
        (["Test|In Range|Out Of Range|Reference Range", "LDL-CHOLESTEROL||131 H|<100 mg/dL"], LDL),
        (["LDL|131|mg/dL", "Previous results", "HDL|45|mg/dL"], LDL),
        (
            ["S-Cholesterol|5,8|mmol/L|3,0 - 5,0", "Creatinine 88 µmol/L"],
            {"total_cholesterol": ("5,8", "mmol/L"), "creatinine": ("88", "µmol/L")},
        ),
        (
            ["eGFR|54|mL/min/1.73 m²|>60", "Hemoglobin A1c|6.1|%"],
            {"egfr": ("54", "mL/min/1.73 m²"), "hba1c": ("6.1", "%")},
        ),
        (["eGFR|>60|mL/min", "LDL goal 100 mg/dL", "HDL|45|50|mg/dL", "Triglycerides|150"], {}),
        (["Non-HDL cholesterol|160|mg/dL", "VLDL cholesterol|30|mg/dL", "Cholesterol/HDL|4.1"], {}),
        (["Test|2024-01-05|2025-01-05|Units", "LDL|160||mg/dL"], {}),
        (["Urine chemistry", "Blood|Negative", "Creatinine|15|mg/dL"], {}),
        (["Test|Today|Previous|Units", "LDL||160|mg/dL"], {}),
        (["LDL|131|mg/dL", "LDL|160|mg/dL"], {}),
        (
            [
                "LDL|131|mg/dL",
                "LDL 190 mg/dL or more needs treatment",
                "HbA1c de 6.5 % o más indica diabetes",
            ],
            LDL,
        ),
        (
            ["Test|Result|Units", "LDL|131|mg/dL", "HDL 40 mg/dL is low", "Triglycerides 500 mg/dL and up"],
            LDL,
        ),
        (["LDL 131 mg/dL (calc)"], LDL),
        (["LDL 131 mg/dL High Reference range 0-99"], LDL),
        (["Triglycerides|1,250|mg/dL"], {"triglycerides": ("1250", "mg/dL")}),
        (["Collected: 2024-01-05", "HDL|45|mg/dL", "Collected: 2025-01-05", "LDL|131|mg/dL"], {}),
        (["Chemistry, urine", "Creatinine|15|mg/dL"], {}),
        (["Colesterol LDL 131 mg/dL hasta 130"], LDL),
        (["Prueba|Anterior|Resultado|Unidades|V. ref.", "c-LDL (calculado)|160|131 Alto|mg/dL|0 a 130"], LDL),
        (["Prueba|Hoy|Valor anterior|Unidades", "Colesterol LDL||160|mg/dL"], {}),
        (["Colesterol LDL|131|mg/dL", "Resultados anteriores", "Colesterol HDL|45|mg/dL"], LDL),
        (["Objetivos terapéuticos", "Colesterol LDL|100|mg/dL"], {}),
        (["Colesterol LDL 160 mg/dL (anterior)", "Colesterol HDL mayor de 40 mg/dL"], {}),
        (["Colesterol no HDL|160|mg/dL", "Colesterol VLDL|60|mg/dL", "Colesterol total/HDL|4,1"], {}),
        (["Creatinina en orina|15|mg/dL", "Proteína C reactiva|4|mg/L", "Hemoglobina|14|%"], {}),
        (["Bioquímica de orina", "Sangre|Negativo", "Creatinina|15|mg/dL"], {}),
        (["Orina de 24 horas", "Creatinina|15|mg/dL"], {}),
        (["Prueba|Resultado|Unidades", "Triglicéridos|1 250|mg/dL"], {}),
        (["Triglicéridos 1.250 mg/dL", "Filtrado glomerular superior a 60 mL/min"], {}),
    ],
)
def test_only_this_reports_results_are_offered(path, lines, font, expected):
    report = read_lab_report(drawn(path, lines, font))
    assert {each.name: (each.number, each.unit) for each in report.values} == expected


@pytest.mark.parametrize("day", ["23/12/2026", "23 de diciembre de 2026"])
def test_a_spanish_report_is_read(path, day):
    lines = [
        "Fecha de nacimiento: 01/02/1960|Fecha del informe: 28/12/2026",
        f"Fecha de extracción: {day}",
        "Colesterol total 245 mg/dL (< 200)",
        "Colesterol HDL 42 mg/dL",
        "Colesterol LDL 165,5 mg/dL",
        "Triglicéridos 188 mg/dL",
        "Hemoglobina glicosilada (HbA1c) 6,1 %",
        "Creatinina en suero 0,92 mg/dL",
        "Filtrado glomerular estimado 75 mL/min/1,73 m2",
        "Orina",
        "Cociente albúmina/creatinina 12,5 mg/g",
    ]
    report = read_lab_report(drawn(path, lines))
    assert report.collected == date(2026, 12, 23)
    assert {each.name: each.value for each in report.values} == {
        "total_cholesterol": 245,
        "hdl": 42,
        "ldl": 165.5,
        "triglycerides": 188,
        "hba1c": 6.1,
        "creatinine": 0.92,
        "egfr": 75,
        "uacr": 12.5,
    }


def test_the_date_is_that_of_collection_and_is_asked_if_ambiguous(path):
    drawn(path, ["Printed: 04/03/2025|Collected: 01/03/2025 08:10"])
    assert read_lab_report(path).question.written == "01/03/2025"
    assert read_lab_report(path, date_order=DateOrder.DAY_FIRST).collected == date(2025, 3, 1)
    drawn(path, ["Born|Date collected", "07/25/1960|01/03/2025"])
    assert read_lab_report(path).collected == date(2025, 1, 3)


def test_a_pdf_is_shown_as_a_picture_or_refused(path):
    assert identify(drawn(path, ["Report"])) is Format.PDF
    assert pdf.render_page(path, 0).height == pytest.approx(pdf.LONGEST_SIDE, abs=1)
    with pytest.raises(Refusal, match="password"):
        pdf.count_pages(drawn(path, ["Report"], encrypt="secret"))
    path.write_bytes(b"%PDF-1.4\n")
    with pytest.raises(Refusal, match="damaged"):
        pdf.count_pages(path)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_photo_is_upright_and_keeps_no_metadata(path, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSMapDatum: "my-home"}
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2025:03:01 08:10:00"}
    Image.new("RGB", (40, 20)).save(path, kind, exif=exif, comment="my-home")
    photo = photos.clean_photo(path)
    assert identify(path) is Format.PHOTO
    assert (photo.width, photo.height, photo.taken.at.isoformat()) == (20, 40, "2025-03-01T08:10:00")
    assert b"my-home" not in photo.content and not Image.open(io.BytesIO(photo.content)).getexif()


def test_a_bomb_and_a_heic_are_refused(path):
    Image.new("1", (12_000, 12_000)).save(path, "PNG")
    with pytest.raises(Refusal, match="megapixels"):
        photos.clean_photo(path)
    path.write_bytes(b"\0\0\0\x18ftypheic" + bytes(40))
    with pytest.raises(Refusal, match="Save it as a JPEG"):
        photos.clean_photo(path)
