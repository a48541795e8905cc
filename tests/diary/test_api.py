import pytest
from django.test import Client

from accounts import tokens
from predictions.models import Reading

READING = {"taken_at": "2027-03-10T07:30:00+01:00", "systolic_bp": 185, "diastolic_bp": 95}


@pytest.fixture
def api_of(clock):
    def signed_in(user):
        client = Client(headers={"Authorization": f"Bearer {tokens.issue(user, 'test')}"})
        return lambda method, path, body="": getattr(client, method)(
            f"/api{path}", body, content_type="application/json"
        )

    return signed_in


def test_a_reading_is_added_once_with_its_advice_then_corrected_and_deleted(api_of, patient):
    call = api_of(patient)
    saved = call("post", "/readings", READING).json()
    assert "call a doctor today" in saved["advice"][0] and saved["taken_at"] == READING["taken_at"]
    assert call("post", "/readings", READING).json() == saved
    assert call("put", f"/readings/{saved['id']}", READING | {"systolic_bp": 135}).json()["advice"] == []
    assert [each["systolic_bp"] for each in call("get", "/readings").json()["items"]] == [135]
    assert [call("delete", f"/readings/{saved['id']}").status_code for _twice in range(2)] == [204, 404]


def test_a_time_in_utc_is_put_on_the_persons_own_clock(api_of, patient):
    patient.time_zone = "America/Chicago"
    patient.save()
    saved = api_of(patient)("post", "/readings", READING | {"taken_at": "2027-03-10T02:00:00Z"}).json()
    assert saved["taken_at"] == "2027-03-09T20:00:00-06:00"


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/readings", READING | {"taken_at": "2027-03-10T07:30:00"}),
        ("/readings", READING | {"taken_at": "9999-12-31T23:59:59-12:00"}),
        ("/readings", READING | {"diastolic_bp": None}),
        ("/readings", READING | {"pulse": True}),
        ("/readings", READING | {"weight": 70}),
        ("/medicines", {"name": ""}),
        ("/medicines", {"name": "a\ud800"}),
        ("/medicines", {"name": "a", "started_on": "2026-02-01", "stopped_on": "2026-01-01"}),
    ],
)
def test_bad_input_is_refused(api_of, patient, path, body):
    assert api_of(patient)("post", path, body).status_code == 422 and not patient.records.exists()


def test_a_medicine_is_added_once_then_stopped_and_deleted(api_of, patient):
    call, sent = api_of(patient), {"name": "Losartan", "started_on": "2026-01-05"}
    saved = call("post", "/medicines", sent).json()
    assert saved["classes"] == ["angiotensin_receptor_blocker"]
    assert call("post", "/medicines", sent).json() == saved
    call("put", f"/medicines/{saved['id']}", sent | {"stopped_on": "2027-01-05"})
    assert [each["is_stopped"] for each in call("get", "/medicines").json()["items"]] == [True]
    assert call("delete", f"/medicines/{saved['id']}").status_code == 204 and not patient.records.exists()


def test_a_clinician_reads_and_is_logged_but_adds_nothing(api_of, patient, clinician):
    api_of(patient)("post", "/readings", READING)
    call, whose = api_of(clinician), f"?patient={patient.pk}"
    assert [call("get", f"/{path}{whose}").json()["count"] for path in ("readings", "medicines")] == [1, 0]
    assert patient.access_log.count() == 2
    assert call("post", f"/readings{whose}", READING).status_code == 422 and Reading.objects.count() == 1
