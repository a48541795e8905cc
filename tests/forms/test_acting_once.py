import re
from copy import deepcopy
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from accounts import tokens
from accounts.submissions import once, reply
from accounts.submissions.models import PageOwner, Submission
from benchmarks.site import PASSWORD
from predictions.jobs import upkeep
from tests.accounts.steps import authenticator_code, set_up_two_factor
from tests.forms.tabs import browser_of, open_form, sign_in
from tests.pages import text_of


@pytest.fixture
def review(patient, clinician, add_check):
    """A clinician's browser, where their review goes, the filled form, and the saved reviews."""
    record, client = add_check(patient), browser_of(clinician)
    form = open_form(client, record.get_absolute_url(), verdict="agree", note="Ankles swollen")
    return client, f"{record.get_absolute_url()}review/", form, record.reviews


def double_click(client, address, form):
    """The browser drops the first answer, with its cookies."""
    cookies = deepcopy(client.cookies)
    client.post(address, form)
    client.cookies = cookies
    return client.post(address, form, follow=True)


def secret_on(page):
    return re.findall(r'id="secret">([^<]+)', page.text)


def test_a_repeat_ends_where_the_first_did_with_its_message(review):
    client, address, form, reviews = review
    for _ in range(3):
        assert text_of(client.post(address, form, follow=True)).count("Your review has been saved") == 1
    assert reviews.count() == 1


def test_other_content_or_a_fresh_page_is_a_new_action(review):
    client, address, form, reviews = review
    client.post(address, form)
    client.post(address, form | {"note": "And breathless"})
    client.post(address, form | open_form(client, address.removesuffix("review/")))
    assert reviews.count() == 3


def test_files_are_compared_by_content(clinician, own_store):
    client = browser_of(clinician)
    form = open_form(client, "/files/", task="risk")
    sent = [
        client.post("/files/", form | {"file": ContentFile(content, "people.csv")}).url
        for content in (b"age\n50\n", b"age\n50\n", b"age\n51\n")
    ]
    assert sent[0] == sent[1] != sent[2]
    assert clinician.spreadsheets.count() == 2


def test_sharing_stopping_and_sharing_again_works_even_from_one_page(patient, clinician):
    client = browser_of(patient)
    form = open_form(client, "/sharing/")
    for step, shares in [("stop", 0), ("start", 1)] * 2:
        client.post(f"/sharing/{clinician.pk}/{step}/", form)
        assert patient.shares.count() == shares


def test_a_form_with_errors_can_be_sent_again(patient, clinician, own_store, monkeypatch):
    client = browser_of(clinician)
    form = open_form(client, "/files/", task="risk")
    for most, status in ((0, 200), (1, 302)):
        monkeypatch.setattr("predictions.spreadsheets.views.MOST_FILES", most)
        assert client.post("/files/", form | {"file": ContentFile(b"age", "a.csv")}).status_code == status


def test_a_form_that_met_an_outage_can_be_sent_again(review, monkeypatch):
    def fail(*arguments, **options):
        raise OperationalError

    client, address, form, reviews = review
    client.raise_request_exception = False
    with monkeypatch.context() as outage:
        outage.setattr("predictions.records.views.changing_record", fail)
        assert client.post(address, form).status_code == 503
    client.post(address, form)
    assert reviews.count() == 1


def test_a_repeat_waits_only_so_long_and_takes_over_from_a_dead_process(review, monkeypatch):
    client, address, form, reviews = review
    client.post(address, form)
    reviews.all().delete()
    Submission.objects.update(sealed_reply=None)
    monkeypatch.setattr(once, "WAIT_SECONDS", 0.5)
    waited = client.post(address, form)
    assert (waited.status_code, reviews.count()) == (503, 0)
    assert "still working" in waited.text

    Submission.objects.update(expires_at=timezone.now())
    assert (client.post(address, form).status_code, reviews.count()) == (302, 1)


@pytest.mark.parametrize("where", ["header", "field"])
def test_a_script_that_copies_the_cookie_acts_each_time(review, where):
    client, address, _, reviews = review
    token = client.cookies["csrftoken"].value
    form = {"verdict": "agree"} | ({"csrfmiddlewaretoken": token} if where == "field" else {})
    for _ in range(2):
        client.post(address, form, headers={"X-CSRFToken": token})
    assert reviews.count() == 2


def test_a_download_is_given_each_time(patient):
    client = browser_of(patient)
    form = open_form(client, "/account/")
    assert [client.post("/account/download/", form).getvalue()[:2] for _ in range(2)] == [b"PK", b"PK"]


def test_a_tokens_secret_is_shown_again_only_at_once_and_in_that_session(patient, monkeypatch):
    client, address = browser_of(patient), "/account/tokens/"
    client.post("/accounts/reauthenticate/", open_form(client, address, password=PASSWORD))
    form = open_form(client, address, name="Script")
    (secret,) = secret_on(client.post(address, form))
    assert secret_on(client.post(address, form)) == [secret]
    assert tokens.user_with(secret) == patient
    assert not any(secret.encode() in bytes(row.sealed_reply) for row in Submission.objects.all())

    client.post("/account/", open_form(client, "/account/", name="Another action"))
    with monkeypatch.context() as later:
        later.setattr(reply, "PAGE_SHOWN_SECONDS", 0)
        assert client.post(address, form).url == address
    client.post("/accounts/logout/", open_form(client, "/accounts/logout/"))
    assert not secret_on(client.post(address, form, follow=True))
    assert patient.tokens.count() == 1


def test_each_step_of_a_two_factor_sign_in_survives_a_double_click(patient, client):
    sign_in(client, patient)
    secret, client = set_up_two_factor(client), Client(enforce_csrf_checks=True)
    for address, answers in [
        ("/accounts/login/", {"login": patient.email, "password": PASSWORD}),
        ("/accounts/2fa/authenticate/", {"code": authenticator_code(secret, 1)}),
    ]:
        page = double_click(client, address, open_form(client, address, **answers))
    assert "Sign out" in text_of(page)


def test_a_sign_in_is_repeated_for_its_own_browser_alone(patient):
    client, stranger = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    form = open_form(client, "/accounts/login/", login=patient.email, password=PASSWORD)
    client.post("/accounts/login/", form)
    assert client.post("/accounts/login/", form).url == "/"  # though its CSRF cookie has changed

    stranger.get("/accounts/login/")
    assert stranger.post("/accounts/login/", form).status_code == 403
    assert "sessionid" not in stranger.cookies


def test_a_new_password_keeps_its_session_through_a_double_click(patient, monkeypatch):
    monkeypatch.setattr("accounts.middleware.SESSION_RENEWAL_SECONDS", 0)
    client, address, new = browser_of(patient), "/accounts/password/change/", PASSWORD + "!"
    form = open_form(client, address, oldpassword=PASSWORD, password1=new, password2=new)
    assert "Password successfully changed" in text_of(double_click(client, address, form))
    assert client.get("/history/").status_code == 200


def test_the_admin_deletes_once(make_user, patient):
    client = browser_of(make_user("admin", is_staff=True, is_superuser=True))
    address = f"/admin/accounts/user/{patient.pk}/delete/"
    page = text_of(double_click(client, address, open_form(client, address, post="yes")))
    assert "deleted successfully" in page
    assert "Perhaps it was deleted" not in page


def test_what_is_stored_goes_with_the_account(patient):
    client, address = browser_of(patient), "/account/delete/"
    page = double_click(client, address, open_form(client, address, password=PASSWORD))
    assert "have been deleted" in text_of(page)
    assert not Submission.objects.exclude(user=None).exists()
    assert not PageOwner.objects.exists()


def test_what_is_stored_expires(patient, own_store):
    browser_of(patient)
    for left in (1, 0):
        upkeep.tidy()
        assert (Submission.objects.count(), PageOwner.objects.count()) == (left, left)
        for model in (Submission, PageOwner):
            model.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
