import io
import json
import zipfile

from django.apps import apps

from accounts.models import User
from benchmarks.site import PASSWORD
from tests.accounts.steps import NEW_PASSWORD, reset_password
from tests.pages import text_of

SIGNUP = {"email": "New@Example.org", "password1": PASSWORD, "password2": PASSWORD}


def test_registration_needs_consent_and_records_it(client, db):
    assert "Tick the box" in text_of(client.post("/accounts/signup/", SIGNUP))
    client.post("/accounts/signup/", SIGNUP | {"consent": "on", "is_clinician": "on"})
    user = User.objects.get()
    assert (user.email, bool(user.consented_at), user.is_clinician) == ("new@example.org", True, False)


def test_a_site_that_verifies_no_address_says_that_one_is_taken(client, patient):
    page = client.post("/accounts/signup/", SIGNUP | {"email": patient.email, "consent": "on"})
    assert "already registered" in text_of(page)


def test_a_password_can_be_reset_by_email(client, patient):
    known, unknown = (
        client.post("/accounts/password/reset/", {"email": email})
        for email in (patient.email, "no@example.org")
    )
    assert known.url == unknown.url
    reset_password(client, patient.email)
    patient.refresh_from_db()
    assert patient.check_password(NEW_PASSWORD)


def test_the_patient_reads_each_time_that_someone_else_looked(client_of, patient, clinician, add_check):
    record, own = add_check(patient), client_of(patient)
    paths = [record.get_absolute_url() + page for page in ("", "", "report/")]
    for path in paths:
        own.get(path)
    assert "Nobody else" in text_of(own.get("/account/access-log/"))
    for path in (*paths, f"/patients/{patient.pk}/"):
        client_of(clinician).get(path)
    clinician.delete()
    log = text_of(own.get("/account/access-log/"))
    assert [
        log.count(f"Clinician Clinician {what}")
        for what in ("Opened a result", "Downloaded", "Opened your history")
    ] == [2, 1, 1]


def test_a_patient_downloads_everything_of_theirs_and_nothing_else(
    client_of, patient, clinician, make_user, add_check
):
    record = add_check(patient)
    add_check(make_user("other"))
    client_of(clinician).post(
        f"/records/{record.pk}/review/", {"verdict": "more", "note": "Bring your tablets"}
    )
    archive = zipfile.ZipFile(
        io.BytesIO(b"".join(client_of(patient).post("/account/download/").streaming_content))
    )
    (saved,) = (
        json.loads(archive.read(name)) for name in archive.namelist() if name.endswith("/record.json")
    )
    assert (saved["inputs"], saved["result"], saved["reviews"][0]["note"]) == (
        record.inputs,
        record.result,
        "Bring your tablets",
    )
    assert json.loads(archive.read("account.json"))["shared_with"][0]["clinician__name"] == "Clinician"
    assert json.loads(archive.read("access-log.json"))[0]["action"] == "reviewed"


def test_deleting_an_account_needs_the_password_and_leaves_no_row(
    client_of, patient, clinician, make_user, add_check
):
    record, client = add_check(patient), client_of(patient)
    client_of(clinician).post(f"/records/{record.pk}/review/", {"verdict": "agree"})
    make_user("doctor", is_clinician=True).invitations.create(email=patient.email)
    admin = client_of(make_user("admin", is_staff=True, is_superuser=True))
    admin.post("/admin/accounts/user/", {"action": "withdraw_approval", "_selected_action": [patient.pk]})

    assert "Incorrect password" in text_of(client.post("/account/delete/", {"password": "wrong"}))
    client.post("/account/delete/", {"password": PASSWORD})
    everything = str([list(model.objects.values()) for model in apps.get_models() if model._meta.managed])
    assert clinician.email in everything
    for trace in (patient.email, str(patient.pk), str(record.pk), "'Patient'"):
        assert trace not in everything
