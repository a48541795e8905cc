import re
import subprocess
import sys

import pytest
from django.core.files.base import ContentFile
from django.test import Client

from accounts import tokens
from accounts.models import Token
from benchmarks.site import PASSWORD
from predictions.jobs import lifecycle
from predictions.models import Record
from tests.imaging import scans
from tests.people import MINIMAL, WITH_LABS

VITALS = {name: {"no": False, "yes": True}.get(value, value) for name, value in WITH_LABS.items()}


@pytest.fixture
def api_of(own_store):
    return lambda user: Client(
        enforce_csrf_checks=True, headers={"Authorization": f"Bearer {tokens.issue(user, 'test')}"}
    )


def submit(api, vitals=VITALS, query="", **headers):
    return api.post(f"/api/checks{query}", vitals, content_type="application/json", headers=headers)


def test_vitals_give_the_same_result_as_the_form(api_of, patient, add_check):
    api = api_of(patient)
    queued = submit(api)
    assert (queued.status_code, queued.json()["state"], queued.json()["result"]) == (202, "queued", None)
    lifecycle.run(Record, queued.json()["id"])
    done, by_form = api.get(f"/api/records/{queued.json()['id']}").json(), add_check(patient)
    assert done["result"]["risks"]["heart_death_10y"]["value"] == by_form.result["heart_death"]["value"]
    assert done["result"]["risks"]["score2_10y"] == {
        "value": None,
        "remarks": ["This score needs a country that has a SCORE2 region."],
    }
    assert (done["band"], done["answers"]) == ("borderline", VITALS)


def test_a_retry_is_one_record_and_a_new_key_is_another(api_of, patient):
    api = api_of(patient)
    ids = [
        submit(api, **headers).json()["id"]
        for headers in ({}, {}, {"Idempotency-Key": "a"}, {"Idempotency-Key": "a"})
    ]
    assert ids[0] == ids[1] != ids[2] == ids[3]
    assert Record.objects.count() == 2


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"total_cholesterol": 5.2}, "total_cholesterol"),
        ({"cholesterol": 200}, "cholesterol"),
        ({"diastolic_bp": 140}, "diastolic_bp"),
        ({"age": None}, "age"),
        ({"pregnant": True}, "pregnant"),
    ],
)
def test_bad_vitals_name_the_field(api_of, patient, change, field):
    response = submit(api_of(patient), VITALS | change)
    assert (response.status_code, list(response.json()["fields"])) == (422, [field])


def test_a_json_number_is_never_ambiguous(api_of, patient):
    submit(api_of(patient), VITALS | {"uacr": 1.234})
    assert Record.objects.get().inputs["answers"]["uacr"] == 1.234


def test_an_emergency_is_not_scored(api_of, patient):
    assert "Call emergency services" in submit(api_of(patient), VITALS | {"emergency": True}).json()["detail"]
    assert not Record.objects.exists()


def test_a_scan_is_uploaded_once_and_followed(api_of, patient):
    api = api_of(patient)
    first, again = (
        api.post("/api/scans", {"files": [ContentFile(scans.study_zip(), "disc.zip")]}).json()
        for _ in range(2)
    )
    scans.work()
    done = api.get(f"/api/records/{first['id']}").json()
    assert (again["id"], done["kind"], done["state"]) == (first["id"], "cine_mri", "done")
    assert done["result"]["measurements"] == Record.objects.get().result["measurements"]
    assert "image_opinion" not in done["result"]


def test_a_history_comes_in_pages(api_of, patient, add_check):
    made = {str(add_check(patient, MINIMAL, age=age, run=False).pk) for age in range(30, 52)}
    pages = [api_of(patient).get(f"/api/records?page={page}").json() for page in (1, 2)]
    assert {item["id"] for page in pages for item in page["items"]} == made
    assert (pages[0]["count"], len(pages[0]["items"])) == (22, 20)


def test_a_clinician_reaches_only_those_who_share_now_and_is_logged(api_of, patient, clinician):
    api, query = api_of(clinician), f"?patient={patient.pk}"

    def statuses():
        scan = api.post(f"/api/scans{query}", {"files": [ContentFile(b"x", "x")]})
        return [
            response.status_code
            for response in (
                submit(api, query=query),
                scan,
                api.get(f"/api/records{query}"),
                api.get(f"/api/fhir{query}"),
            )
        ]

    assert statuses() == [202, 202, 200, 200]
    assert [each["id"] for each in api.get("/api/patients").json()["items"]] == [str(patient.pk)]
    assert set(patient.access_log.values_list("action", flat=True)) == {
        "added",
        "opened_result",
        "opened_history",
        "exported_history",
    }
    patient.shares.all().delete()
    assert statuses() == [404] * 4


def test_a_token_is_shown_once_stored_hashed_and_revoked(client_of, patient):
    pages = client_of(patient)
    pages.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = pages.post("/account/tokens/", {"name": "clinic"}).context["secret"]
    api = Client(headers={"Authorization": f"Bearer {secret}"})
    assert secret not in str(list(Token.objects.values())) + pages.get("/account/tokens/").content.decode()
    assert [
        api.get("/api/records").status_code,
        api.get("/history/").status_code,
        pages.get("/api/records").status_code,
    ] == [200, 302, 401]
    pages.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert api.get("/api/records").status_code == 401


def test_a_token_is_no_way_round_two_factor_or_a_closed_account(api_of, patient, clinician, settings):
    settings.DEPLOYED = True
    assert api_of(clinician).get("/api/records").status_code == 401
    patient.is_active = False
    patient.save()
    assert api_of(patient).get("/api/records").status_code == 401


def test_an_oversized_request_is_refused_from_its_header(api_of, client_of, patient):
    assert api_of(patient).generic("POST", "/api/scans", b"x", CONTENT_LENGTH=3 * 10**9).status_code == 413
    assert client_of(patient).generic("POST", "/check/", b"x", CONTENT_LENGTH=10**8).status_code == 413


def test_the_api_keeps_to_its_own_schema(site, tmp_path):
    client = site.new_patient()
    client.post("/accounts/reauthenticate/", data={"password": PASSWORD})
    secret = re.search(r"cw_[\w-]+", client.post("/account/tokens/", data={"name": "schema"}).text)[0]
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{site.url}/api/openapi.json",
        "--header",
        f"Authorization: Bearer {secret}",
    ]
    # No schema can say that HDL must be below total cholesterol, so valid data may rightly be refused.
    options = "--seed 1 --max-examples 15 --phases examples,fuzzing --checks all --exclude-checks positive_data_acceptance"
    run = subprocess.run([*command, *options.split()], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_danger_is_named_whatever_else_is_wrong(api_of, patient):
    api = api_of(patient)
    assert "Call emergency services" in submit(api, {"emergency": True}).json()["detail"]
    assert "dangerously high" in submit(api, VITALS | {"systolic_bp": 220, "hdl": 210}).json()["detail"]


def test_a_misspelt_patient_parameter_never_files_it_under_the_clinician(api_of, patient, clinician):
    assert submit(api_of(clinician), query=f"?patient_id={patient.pk}").status_code == 422
    assert not Record.objects.exists()


@pytest.mark.parametrize(
    ("path", "status"), [("records?page=" + "9" * 20, 422), ("records/", 404), ("records/x", 422)]
)
def test_errors_are_json(api_of, patient, path, status):
    response = api_of(patient).get(f"/api/{path}")
    assert (response.status_code, "detail" in response.json()) == (status, True)
