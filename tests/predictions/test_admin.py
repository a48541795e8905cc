from importlib import import_module

import pytest
from django.apps import apps

from accounts import admin_lists
from accounts.models import AccessEntry, Action, User
from predictions.models import Record, State
from tests.pages import text_of


@pytest.fixture
def admin(client_of, make_user):
    return client_of(make_user("admin", is_staff=True, is_superuser=True))


def act(admin, path, action, row):
    return admin.post(f"/admin/{path}/", {"action": action, "_selected_action": [row.pk], "post": "yes"})


def test_the_admin_login_is_allauths(client, db):
    assert client.get("/admin/", follow=True).redirect_chain[-1][0].startswith("/accounts/login/")


def test_only_an_admin_makes_a_clinician(admin, client_of, patient):
    client_of(patient).post("/account/", {"name": "Dr Me", "is_clinician": "on", "is_staff": "on"})
    assert not User.objects.clinicians().exists()
    act(admin, "accounts/user", "approve_clinicians", patient)
    assert list(User.objects.clinicians()) == [patient]


def test_the_list_of_jobs_tells_no_health_data_and_opening_one_is_logged(admin, patient, add_check):
    record = add_check(patient, prior_stroke="yes")
    assert "high" not in text_of(admin.get("/admin/predictions/record/")).lower()
    assert admin.get("/admin/predictions/record/?band=3").status_code == 400
    assert admin.get("/admin/accounts/user/?records__band=3").status_code == 400
    assert not patient.access_log.exists()
    assert "prior_stroke" in text_of(admin.get(f"/admin/predictions/record/{record.pk}/change/"))
    assert list(patient.access_log.values_list("actor_name", "as_admin")) == [("Admin", True)]


def test_results_and_the_log_are_read_only(admin, patient, add_check):
    record = add_check(patient)
    admin.get(f"/admin/predictions/record/{record.pk}/change/")
    for row in (f"predictions/record/{record.pk}", f"accounts/accessentry/{patient.access_log.get().pk}"):
        assert [
            admin.post(f"/admin/{row}/{verb}/", {"post": "yes"}).status_code for verb in ("change", "delete")
        ] == [403, 403]
    assert admin.get("/admin/accounts/share/add/").status_code == 403


def test_only_a_failed_job_is_retried(admin, patient, add_check):
    done, failed = add_check(patient), add_check(patient, run=False)
    Record.objects.filter(pk=failed.pk).update(state=State.FAILED, attempts=3)
    for record in (done, failed):
        act(admin, "predictions/record", "retry", record)
    assert dict(Record.objects.values_list("pk", "state")) == {done.pk: State.DONE, failed.pk: State.QUEUED}


def test_an_admin_can_delete_an_account_with_its_history(admin, patient, add_check):
    add_check(patient)
    act(admin, "accounts/user", "delete_selected", patient)
    assert not Record.objects.exists()


def test_installed_models_show_their_cards(admin):
    page = text_of(admin.get("/admin/predictions/installedmodel/"))
    assert "heart_death In use" in page
    assert "observed_over_expected" in page


def found(admin, query, path="accounts/user"):
    return list(admin.get(f"/admin/{path}/", query).context["cl"].result_list)


def test_a_search_ignores_the_case_of_any_letter_and_follows_a_new_name(admin, patient, clinician):
    stale = User.objects.get(pk=patient.pk)
    patient.email = "zola@example.org"
    patient.save(update_fields=["email"])
    stale.name = "Émile Straße"
    stale.save(update_fields=["name"])
    assert found(admin, {"q": "éMILE STRASSE ZOLA@"}) == found(admin, {"q": "emile"}) == [patient]
    assert found(admin, {"q": "ÉMILE clinician"}, "accounts/share") == list(patient.shares.all())
    assert found(admin, {"q": "patient"}) == []


def test_a_deleted_clinician_is_found_in_the_access_log_by_an_accented_name(admin, patient):
    entry = AccessEntry.objects.create(patient=patient, actor_name="Patrícia", action=Action.OPENED_RESULT)
    assert found(admin, {"q": "patrícia"}, "accounts/accessentry") == [entry]


def test_accounts_from_before_the_search_words_are_found(admin, patient):
    User.objects.update(words="", listed_words="")
    import_module("accounts.migrations.0005_fill_search_words").fill(apps, None)
    assert found(admin, {"q": "PATIENT"}) == [patient]
    assert User.objects.get(listed_words__contains="patient") == patient


def test_a_long_list_says_where_it_stopped_counting_and_its_pages_reach_every_row(admin, monkeypatch):
    monkeypatch.setattr(admin_lists, "COUNTED", 20)
    User.objects.bulk_create(User(email=f"{number}@example.org") for number in range(49))
    first = admin.get("/admin/accounts/user/")
    assert "20+ users" in text_of(first) and "20 users" not in text_of(first)
    assert "results" not in text_of(first)
    assert "All 20+ selected" in first.text
    pages = [admin.get("/admin/accounts/user/", {"p": number}) for number in range(1, 5)]
    assert all(f'href="?p={number}"' in page.text for number, page in enumerate(pages[:-1], 2))
    assert len({user for page in pages for user in page.context["cl"].result_list}) == 50
    assert "50 users" in text_of(pages[-1])
    for number in ("-1", "x", "9" * 30):
        assert admin.get("/admin/accounts/user/", {"p": number}).status_code in (200, 302)
