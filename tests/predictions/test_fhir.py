import json
import re

import pytest
from django.core.files.base import ContentFile
from fhir.resources.R4B.bundle import Bundle

from predictions.jobs import lifecycle
from predictions.models import FhirImport
from predictions.plan import trends
from tests.imaging import scans
from tests.pages import text_of
from tests.people import MINIMAL

pytestmark = pytest.mark.usefixtures("own_store")


def resources(bundle, kind):
    return [entry["resource"] for entry in bundle["entry"] if entry["resource"]["resourceType"] == kind]


def coded(code):
    return {"coding": [{"system": "urn:local", "code": "1"}, {"system": "http://loinc.org", "code": code}]}


def measured(code, value, unit, **more):
    return {"code": coded(code), "valueQuantity": {"value": value, "unit": unit, "code": unit, **more}}


def observed(day, content, status="final"):
    return {
        "resourceType": "Observation",
        "status": status,
        "effectiveDateTime": day,
        "subject": {"reference": "Patient/7"},
        **content,
    }


PORTAL = [
    {"resourceType": "Patient", "id": "7", "gender": "female", "birthDate": "1960-01-01"},
    observed("2024-05-02T09:30:00+02:00", measured("14647-2", 5.5, "mmol/L")),
    observed("2020-01-01", measured("2093-3", 300, "mg/dL")),
    observed("2025-01-01", measured("2093-3", 999, "mg/dL"), "entered-in-error"),
    observed(
        "2025-03-04",
        {
            "code": coded("85354-9"),
            "component": [measured("8480-6", 142, "mm[Hg]"), measured("8462-4", 88, "mm[Hg]")],
        },
    ),
    observed("2025-03-04", measured("29463-7", 154, "[lb_av]")),
    observed("2019", measured("8302-2", 165, "cm")),
    observed("2025-03-04", measured("98979-8", 60, "mL/min/{1.73_m2}", comparator=">")),
    observed("2025-03-04", measured("2085-9", 1.3, "mg/dL")),
    observed(
        "2025-03-04", {"code": coded("72166-2"), "valueCodeableConcept": {"coding": [{"code": "8517006"}]}}
    ),
    {"resourceType": "Encounter"},
]


def as_bundle(contents):
    entries = [{"resource": resource} for resource in contents]
    return json.dumps({"resourceType": "Bundle", "entry": entries}).encode("utf-8-sig")


def send(client, content):
    file = ContentFile(as_bundle(content) if isinstance(content, list) else content, "record.json")
    address = client.post("/check/import/", {"file": file}).url
    lifecycle.run(FhirImport, address.split("/")[-2])
    return client.get(address)


def test_a_history_is_a_valid_bundle_whose_numbers_are_the_stored_ones(
    client_of, patient, add_check, settings, tmp_path
):
    settings.MEDIA_ROOT, client = tmp_path, client_of(patient)
    scan = scans.analysed(client, scans.study_zip())
    first = add_check(patient)
    add_check(patient, earlier=first.pk, age=19)
    bundle = client.get("/history/fhir/").json()

    Bundle.model_validate(bundle)
    urls = [entry["fullUrl"] for entry in bundle["entry"]]
    assert set(re.findall(r'"reference": "([^"]+)"', json.dumps(bundle))) <= set(urls)
    values = [
        (each["code"].get("coding", [{}])[0].get("code"), each.get("valueQuantity"))
        for each in resources(bundle, "Observation")
    ]
    ((total,), (ejection,)) = (
        [quantity for code, quantity in values if code == wanted] for wanted in ("2093-3", "10230-1")
    )
    assert (total["value"], total["code"]) == (200, "mg/dL")
    assert ejection["value"] == pytest.approx(scan.result["measurements"]["lv_ef_percent"], abs=0.001)
    too_young, scored = resources(bundle, "RiskAssessment")
    assert "prediction" not in too_young
    assert scored["prediction"][0]["probabilityDecimal"] == pytest.approx(
        100 * first.result["heart_death"]["value"], abs=0.0001
    )
    assert [report["status"] for report in resources(bundle, "DiagnosticReport")] == ["preliminary"]


def test_a_portals_bundle_fills_the_form_and_each_reading_keeps_its_date(client_of, patient, add_check):
    response = send(client_of(patient), PORTAL)
    page, form = text_of(response), response.context["form"]
    assert (form.initial["sex"], form.initial["smoking"], form.initial["weight_kg"][:2]) == (
        "female",
        "former",
        ("154", "lb"),
    )
    assert int(form.initial["age"][0]) >= 66
    for expected in (
        "From 2 May 2024",
        "Left out: eGFR is not given as a plain value",
        "Left out: HDL cholesterol must be between",
    ):
        assert expected in page
    assert not patient.records.exists()

    confirmed = {
        "total_cholesterol": 5.5,
        "total_cholesterol_unit": "mmol/L",
        "systolic_bp": 142,
        "diastolic_bp": 88,
    }
    record = add_check(patient, MINIMAL, draft=response.context["sealed_draft"], **confirmed)
    assert [record.inputs["dated"][name] for name in ("total_cholesterol", "systolic_bp")] == [
        "2024-05-02",
        "2025-03-04",
    ]
    assert "Cholesterol" in [chart.title for chart in trends.charts(patient.pk)]


def test_an_older_reading_in_the_file_does_not_replace_a_newer_one(client_of, patient, add_check):
    add_check(patient)
    assert send(client_of(patient), PORTAL).context["form"].initial["systolic_bp"][0] == "130"


def test_our_own_export_reads_back(client_of, patient, make_user, add_check):
    record = add_check(patient, hba1c=6.1, uacr=12, pulse=66, waist_cm=90)
    read = (
        send(client_of(make_user("elsewhere")), client_of(patient).get("/history/fhir/").content)
        .context["form"]
        .draft
    )
    assert {name: str(day) for name, day in read.dated.items()} == record.inputs["dated"]
    assert read.answers.items() <= record.inputs["answers"].items()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<Bundle/>", "not a FHIR Bundle"),
        (b"[1]", "not a FHIR Bundle"),
        (b"[" * 100_000, "not a FHIR Bundle"),
        ([{"resourceType": "Encounter"}], "holds nothing"),
        ([*PORTAL, {"resourceType": "Patient", "id": "8"}], "more than one person"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_used_says_why(client_of, patient, content, cause):
    assert cause in text_of(send(client_of(patient), content))


def test_odd_observations_are_left_out_and_someone_elses_file_is_flagged(client_of, patient, add_check):
    add_check(patient)
    odd = [
        observed("2162-01-01", measured("29463-7", 50, "kg")),
        observed("last week", measured("8867-4", 70, "/min")),
        observed("2025-01-01", measured("4548-4", None, "%")),
    ]
    page = text_of(send(client_of(patient), [*PORTAL, *odd]))
    for expected in (
        "does not match the last check",
        "Weight with no possible date",
        "Pulse with no",
        "Left out: HbA1c",
        "Height in the file is from 1 January 2019",
    ):
        assert expected in page


def test_two_blood_pressures_are_never_spliced(client_of, patient):
    newer = observed("2026-01-01", measured("8480-6", 120, "mm[Hg]"))
    initial = send(client_of(patient), [*PORTAL, newer]).context["form"].initial
    assert (initial["systolic_bp"][0], initial.get("diastolic_bp")) == ("120", None)


@pytest.mark.parametrize("odd", ["\0", "\ud800"])
def test_a_name_that_no_database_can_hold_is_still_shown(client_of, patient, odd):
    person = {"resourceType": "Patient", "gender": "male", "name": [{"text": f"Al{odd}ex"}]}
    assert "The file is about Al\ufffdex." in text_of(send(client_of(patient), [person]))


def test_a_draft_that_was_filled_in_for_someone_else_is_refused(client_of, patient, make_user):
    sealed = send(client_of(make_user("elsewhere")), PORTAL).context["sealed_draft"]
    assert client_of(patient).post("/check/", MINIMAL | {"draft": sealed}).status_code == 400
    assert not patient.records.exists()
