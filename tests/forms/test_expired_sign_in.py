import pytest
from django import forms
from django.core.files.base import ContentFile
from django.middleware.csrf import get_token
from django.urls import get_resolver
from django.utils import timezone

from accounts.submissions import drafts, identity
from accounts.submissions.models import UnsentForm
from benchmarks.site import PASSWORD
from tests.accounts.steps import authenticator_code, set_up_two_factor
from tests.forms.tabs import browser_of, expire_sessions, hidden_fields, open_form, sign_in
from tests.pages import text_of

TYPED = 'Zoë <b>"Unmistakable"</b>'


@pytest.fixture
def half_filled(patient):
    """A browser whose sign-in has ended, and the form that is still open in it."""
    client = browser_of(patient)
    form = open_form(client, "/account/", name=TYPED)
    expire_sessions()
    return client, form


def saved_name(user):
    user.refresh_from_db()
    return user.name


def test_a_form_waits_for_its_owner_to_sign_in_and_send_it(half_filled, patient):
    client, form = half_filled
    to_sign_in = client.post("/account/", form).url
    assert "You were signed out" in text_of(client.get(to_sign_in))
    assert b"Unmistakable" not in bytes(UnsentForm.objects.get().sealed_draft)

    offer = client.get(sign_in(client, patient, to_sign_in).url)
    assert "<b>" not in offer.text
    assert saved_name(patient) == "Patient"
    client.post("/account/", hidden_fields(offer))
    assert saved_name(patient) == TYPED
    assert not UnsentForm.objects.exists()


def test_it_waits_through_two_factor_login(half_filled, patient, client_of):
    client, form = half_filled
    secret = set_up_two_factor(client_of(patient))
    second_step = sign_in(client, patient, client.post("/account/", form).url).url
    offer = client.post(
        second_step, open_form(client, second_step, code=authenticator_code(secret, 1)), follow=True
    )
    assert hidden_fields(offer)["name"] == TYPED


def test_a_page_from_before_a_sign_in_in_another_tab_is_kept_once(half_filled, patient):
    client, form = half_filled
    client.post("/account/", form)
    sign_in(client, patient)
    assert hidden_fields(client.post("/account/", form, follow=True))["name"] == TYPED
    assert (saved_name(patient), UnsentForm.objects.count()) == ("Patient", 1)


@pytest.mark.parametrize("signs_in_first", [False, True])
def test_another_account_in_that_browser_gets_nothing(half_filled, patient, make_user, signs_in_first):
    (client, form), other = half_filled, make_user("other")
    if signs_in_first:
        sign_in(client, other)
    address = client.post("/account/", form).url
    page = client.get(address if signs_in_first else sign_in(client, other, address).url)
    assert page.status_code == 404
    assert "Unmistakable" not in page.text
    assert saved_name(other) == "Other"

    client.post("/accounts/logout/", open_form(client, "/accounts/logout/"))
    assert hidden_fields(client.get(sign_in(client, patient).url))["name"] == TYPED


def test_a_draft_opens_only_in_its_own_browser_and_for_a_day(half_filled, patient):
    client, form = half_filled
    address = sign_in(client, patient, client.post("/account/", form).url).url
    assert browser_of(patient).get(address).status_code == 404
    assert client.get(address).status_code == 200
    UnsentForm.objects.update(expires_at=timezone.now())
    assert client.get(address).status_code == 404


def test_a_draft_can_be_discarded(half_filled, patient):
    client, form = half_filled
    address = sign_in(client, patient, client.post("/account/", form).url).url
    client.post(address, open_form(client, address))
    assert (saved_name(patient), UnsentForm.objects.count()) == ("Patient", 0)


def test_drafts_are_few_and_go_with_the_account(half_filled, patient):
    client, form = half_filled
    for number in range(drafts.MOST_DRAFTS + 2):
        client.post("/account/", form | {"name": number})
    assert UnsentForm.objects.count() == drafts.MOST_DRAFTS
    patient.delete()
    assert not UnsentForm.objects.exists()


@pytest.mark.parametrize(
    ("changes", "headers"),
    [
        ({"csrfmiddlewaretoken": "a" * 64}, {}),
        ({"csrfmiddlewaretoken": "é" * 64}, {}),
        ({}, {"Origin": "https://elsewhere.example"}),
        ({}, {"Origin": "null"}),
        ({}, {"Sec-Fetch-Mode": "cors"}),
    ],
)
def test_only_a_form_that_its_owners_page_sent_is_kept(half_filled, patient, changes, headers):
    client, form = half_filled
    sign_in(client, patient)
    assert client.post("/account/", form | changes, headers=headers).status_code == 403
    assert (saved_name(patient), UnsentForm.objects.count()) == ("Patient", 0)


def test_a_form_with_a_password_is_not_kept(half_filled):
    (client, form), address = half_filled, "/account/delete/"
    page = client.post(address, form | {"password": PASSWORD}, headers={"Referer": address}, follow=True)
    assert page.redirect_chain == [(f"/accounts/login/?next={address}", 302)]
    assert "nothing was sent" in text_of(page)
    assert not UnsentForm.objects.exists()


def test_every_password_field_has_a_name_that_says_so():
    def descendants(form):
        return [form, *(each for child in form.__subclasses__() for each in descendants(child))]

    assert get_resolver().url_patterns  # which imports every view's forms
    names = {
        name
        for form in descendants(forms.BaseForm)
        for name, field in getattr(form, "base_fields", {}).items()
        if isinstance(field.widget, forms.PasswordInput)
    }
    assert "oldpassword" in names
    assert [name for name in names if not drafts.SECRET_FIELD.search(name)] == []


@pytest.mark.parametrize(
    ("size", "words"), [(10, "could not keep the file people.csv"), (11 * 10**6, "Choose any file again")]
)
def test_a_file_is_asked_for_again(clinician, size, words):
    client = browser_of(clinician)
    form = open_form(client, "/files/", task="cad", file=ContentFile(b"a" * size, "people.csv"))
    expire_sessions()
    address = client.post("/files/", form).url
    told = text_of(client.get(address)) + text_of(client.get(sign_in(client, clinician, address).url))
    assert words in told


def test_no_sign_in_ends_on_an_address_that_takes_only_post(client, patient, clinician, add_check):
    page = add_check(patient).get_absolute_url()
    assert client.post(f"{page}review/").url == "/accounts/login/"

    address = sign_in(client, clinician, client.get(f"{page}review/").url).url
    assert client.get(address, headers={"Accept": "text/html"}).url == page


def test_a_token_unmasks_as_django_masked_it(rf):
    for _ in range(50):
        page = rf.get("/")
        sent = rf.post("/", {identity.CSRF_FIELD: get_token(page)})
        assert identity.csrf_secret(sent) == page.META["CSRF_COOKIE"]


def test_a_clinician_is_told_which_patient_a_kept_form_is_about(patient, clinician):
    client, address = browser_of(clinician), f"/patients/{patient.pk}/work-up/"
    form = open_form(client, address, age="58")
    expire_sessions()
    offer = sign_in(client, clinician, client.post(address, form).url).url
    assert "It is about Patient." in text_of(client.get(offer))
    patient.shares.all().delete()
    assert "It is about" not in text_of(client.get(offer))
