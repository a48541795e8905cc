import json
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest

from ml.inputs.catalogue import CHOICES
from ml.readers.dates import DateOrder
from ml.readers.health_records import codes, limits
from ml.readers.health_records.formats import Format, identify
from ml.readers.health_records.history import History
from ml.readers.health_records.reading import read_history
from ml.refusal import Refusal

NOW = datetime(2026, 12, 1, tzinfo=UTC)
CUFF = "Date,Time,Systolic (mmHg),Diastolic (mmHg),Pulse (bpm)\n"
PATIENT = {"resourceType": "Patient", "id": "1", "gender": "male", "birthDate": "1960-01-01"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "upload"


@pytest.fixture
def read(path):
    def read(content, **options):
        """Text, or the members of a zip."""
        if isinstance(content, dict):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for name, text in content.items():
                    archive.writestr(name, text)
        else:
            path.write_text(content)
        return read_history(path, now=NOW, **options)

    return read


def pressures(history):
    return [
        (each.when.at.isoformat(), each.systolic_bp, each.diastolic_bp, each.pulse)
        for each in history.pressures
    ]


def values(history):
    return [(each.name, each.value) for each in history.readings]


def reasons(history):
    return {(each.reason, each.name or each.what): each.count for each in history.left_out}


@pytest.mark.parametrize(
    ("text", "at"),
    [
        (CUFF + '"Dec 25, 2025",6:10 PM,150,88,48', "18:10:00"),
        (CUFF + "25/12/2025,12:10 am,150,88,48", "00:10:00"),
        ("Datum;Zeit;Systolisch (mmHg);Diastolisch (mmHg);Puls\n25 Dez. 2025;06:10;150;88;48", "06:10:00"),
        ('Date,"Heart rate",Systolic,Diastolic,Comments\n"2025-12-25 06:10:05",48,150,88,', "06:10:05"),
        (
            "Measurement Date,Timezone,SYS(mmHg),DIA(mmHg),Pulse(bpm)\n2025/12/25 6:10,Asia/Tokyo,150,88,48",
            "06:10:00+09:00",
        ),
        ("Fecha;Hora;Sistólica (mmHg);Diastólica (mmHg);Pulso (lpm)\n25/12/2025;06:10;150;88;48", "06:10:00"),
        (
            "Fecha,Hora,Sistólica (mmHg),Diastólica (mmHg),Pulso (ppm),Síntomas\n25 dic. 2025,6:10 p. m.,150,88,48,-",
            "18:10:00",
        ),
        (
            "Fecha de la medición,Zona horaria,SYS(mmHg),DIA(mmHg),Pulso(ppm)\n25/12/2025 6:10,Europe/Madrid,150,88,48",
            "06:10:00+01:00",
        ),
        (
            "Fecha y hora;Presion sistolica;Presion diastolica;Frecuencia cardiaca\n25 de diciembre de 2025 6:10;150;88;48",
            "06:10:00",
        ),
    ],
)
def test_each_cuff_apps_layout_is_read(read, text, at):
    history = read(text)
    assert pressures(history) == [(f"2025-12-25T{at}", 150, 88, 48)]
    assert history.pressures[0].at_home


def test_a_spanish_scales_pounds_are_read_and_its_people_are_not_mixed(read):
    text = "Fecha;Usuario;Peso (libras)\n25/12/2025;Ana;170,5\n"
    assert values(read(text)) == [("weight_kg", pytest.approx(77.34, abs=0.01))]
    with pytest.raises(Refusal, match="more than one person"):
        read(text + "26/12/2025;Luis;200")


def test_a_workbooks_dates_and_times_are_read(path):
    book, taken = openpyxl.Workbook(), datetime(2025, 2, 1, 7, 30)
    book.active.append(CUFF.strip().split(","))
    book.active.append([taken.date(), taken.time(), 150, 88, 48])
    book.save(path)
    assert pressures(read_history(path)) == [("2025-02-01T07:30:00", 150, 88, 48)]


def test_day_and_month_are_asked_unless_the_file_proves_them(read):
    text = CUFF + "01/02/2025,07:00,150,88,\n"
    assert read(text).if_month_first == date(2025, 1, 2)
    assert read(text, date_order=DateOrder.DAY_FIRST).pressures[0].when.at.month == 2
    assert read(text + "01/13/2025,07:00,150,88,").pressures[0].when.at.month == 1
    with pytest.raises(Refusal, match="two ways"):
        read(text + "01/13/2025,07:00,150,88,\n13/01/2025,07:00,150,88,")


def test_bad_rows_are_counted(read):
    rows = ["2025-01-01,07:00,150,88,"] * 2 + ["2031-01-01,07:00,150,88,", "2025-01-02,07:00,1500,88,"]
    history = read(CUFF + "\n".join(rows))
    assert len(history.pressures) == 1
    assert {reason for reason, _ in reasons(history)} == {"repeated", "no_date", "impossible", "unpaired"}


def sample(kind, value, unit, source="Cuff"):
    return (
        f'<Record type="HKQuantityTypeIdentifier{kind}" sourceName="{source}" unit="{unit}" value="{value}" '
        'startDate="2025-05-01 08:00:00 +0300"/>'
    )


def test_apples_zip_gives_each_pressure_once_with_the_cuffs_pulse(read):
    pair = sample("BloodPressureSystolic", 142, "mmHg") + sample("BloodPressureDiastolic", 91, "mmHg")
    records = sample("HeartRate", 66, "count/min") + sample("HeartRate", 130, "count/min", "Watch") + pair
    records += (
        f"<Correlation>{pair}</Correlation>{sample('Height', 1.8, 'm')}{sample('StepCount', 9, 'count')}"
    )
    shares = []
    export = f"<!DOCTYPE HealthData [<!ATTLIST broken]><HealthData>{records}</HealthData>"
    history = read({"x/导出.xml": export, "x/export_cda.xml": "<ClinicalDocument/>"}, progress=shares.append)
    assert pressures(history) == [("2025-05-01T08:00:00+03:00", 142, 91, 66)]
    assert values(history) == [("height_cm", 180)]
    assert reasons(history) == {("not_at_rest", "pulse"): 1, ("not_used", "Step Count"): 1}
    assert shares == [0, 1]


def bundle(*resources, **more):
    return json.dumps({"resourceType": "Bundle", "entry": [{"resource": each} for each in resources], **more})


def coded(code, system="http://loinc.org"):
    return {"coding": [{"system": system, "code": code}]}


def observed(code, value, unit=None, **more):
    stated = (
        {"valueQuantity": {"value": value, "code": unit}}
        if unit
        else {"valueCodeableConcept": coded(value, "http://snomed.info/sct")}
    )
    return (
        {
            "resourceType": "Observation",
            "code": coded(code),
            "subject": {"reference": "Patient/1/_history/2"},
            "effectiveDateTime": "2026-10-01",
        }
        | stated
        | more
    )


@pytest.mark.parametrize(
    ("code", "value", "unit", "expected"),
    [
        *(
            (code, 24, "mL/min/{1.73_m2}", ("egfr", 24))
            for code in ("48642-3", "48643-1", "88294-4", "77147-7", "69405-9", "98980-6")
        ),
        ("38483-4", 1.9, "mg/dL", ("creatinine", 1.9)),
        ("32294-1", 40, "ug/mg", ("uacr", 40)),
        ("14585-4", 10, "mg/mmol", ("uacr", 88.4)),
        ("29463-7", 81500, "g", ("weight_kg", 81.5)),
        ("72166-2", "65568007", None, ("smoking", "current")),
        ("82810-3", "77386006", None, ("pregnant", "yes")),
    ],
)
def test_fhir_codes_and_units(read, code, value, unit, expected):
    assert values(read(bundle(PATIENT, observed(code, value, unit)))) == [expected]


def test_fhir_linked_patients_birth_sex_nested_bundles_and_missing_pages(read):
    at_birth = {"url": "http://hl7.org/fhir/us/core/StructureDefinition/us-core-birthsex", "valueCode": "F"}
    linked = {"resourceType": "Patient", "id": "9", "link": [{"other": {"reference": "Patient/1"}}]}
    inner = json.loads(bundle(observed("8302-2", 170, "cm"), link=[{"relation": "next", "url": "page-2"}]))
    history = read(bundle(PATIENT | {"extension": [at_birth]}, linked, inner))
    assert (history.person.sex, history.has_missing_pages, values(history)) == (
        "female",
        True,
        [("height_cm", 170)],
    )


def test_fhir_leaves_out_what_is_not_so_now(read):
    refuted = {
        "resourceType": "Condition",
        "code": coded("I21.4", "http://hl7.org/fhir/sid/icd-10-cm"),
        "verificationStatus": coded("refuted"),
    }
    history = read(
        bundle(
            refuted,
            observed("82810-3", "77386006", effectiveDateTime="2015"),
            observed("98979-8", 60, "mL/min", valueQuantity={"value": 60, "comparator": ">"}),
            observed("8480-6", 120, "mm[Hg]"),
        )
    )
    assert history.is_empty
    assert set(reasons(history)) == {
        ("withdrawn", "prior_heart_attack"),
        ("ended", "pregnant"),
        ("not_exact", "egfr"),
        ("unpaired", "systolic_bp"),
    }


def document(born="19600101", section="11450-4", denied="false"):
    return f"""<ClinicalDocument xmlns="urn:hl7-org:v3">
    <recordTarget><patientRole><patient><birthTime value="{born}"/></patient></patientRole></recordTarget>
    <section><code code="{section}"/><entry><act><entryRelationship typeCode="SUBJ">
    <observation negationInd="{denied}"><value code="49436004" codeSystem="2.16.840.1.113883.6.96"/></observation>
    </entryRelationship></act></entry></section></ClinicalDocument>"""


def test_a_portals_zip_gives_only_the_persons_own_conditions(read):
    history = read(
        {"IHE_XDM/DOC0001.XML": document(), "IHE_XDM/DOC0002.XML": document(), "INDEX.HTM": "<html/>"}
    )
    assert [each.name for each in history.conditions] == ["atrial_fibrillation"]
    assert read(document(section="10157-6")).is_empty and read(document(denied="true")).is_empty


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bundle(PATIENT, PATIENT | {"id": "8"}), "more than one person"),
        (bundle(PATIENT | {"id": "2"}, observed("8302-2", 170, "cm")), "more than one person"),
        ({"a.xml": document(), "b.xml": document("19700101")}, "more than one person"),
        ("User,Date,SYS,DIA\n1,2025-01-01,120,80\n2,2025-01-01,130,80", "more than one person"),
        ('{"resourceType": "Bundle", "entry": ' + "[" * 100_000, "not a health record"),
        ('<!DOCTYPE ClinicalDocument [<!ENTITY a "b">]><ClinicalDocument/>', "not safe for us"),
        ("<HealthData><Record ", "cut short"),
        ({"export.xml": "<HealthData>" + " " * 10**7}, "far more"),
        ("Date,age,sex,SYS,DIA\n2025-01-01,50,f,120,80", "Export one of those"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_used_says_why(read, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_too_many_values_are_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ENTRIES", 2)
    with pytest.raises(Refusal, match="over 2 values"):
        read(CUFF + "2025-01-01,07:00,150,88,60")


def test_a_disc_with_a_report_is_left_to_the_scan_readers(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("report.xml", document())
        archive.writestr("IM0001", bytes(128) + b"DICM")
    assert identify(path) is None


def test_diagnoses_are_the_catalogues_questions():
    assert set(codes.DIAGNOSES) <= set(CHOICES)


def test_vendors_samples_are_read_and_can_be_stored(shared):
    found = {}
    for file in (shared / "data/portal_files").iterdir():
        assert identify(file) is next(kind for kind in Format if file.name.startswith(kind))
        found[file.stem] = history = read_history(file, now=NOW)
        assert History.model_validate_json(history.model_dump_json()) == history
    assert pressures(found["ccda_emerge"])[0] == ("2010-03-31T10:00:00", 150, 96, 76)
    assert {each.name for each in found["ccda_cerner"].conditions} == {"prior_angina", "diabetes"}
    assert len(found["fhir_synthea"].pressures) == 12
    assert found["fhir_athena_sandbox"].person.name == "Jake Medlock"
    average = read_history(shared / "field-cases/fhir-average-bp.json", now=NOW).pressures[-1]
    assert (average.systolic_bp, average.is_average) == (162, True)
