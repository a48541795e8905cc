"""Who reads which language, on pages and in emails, and what stays the same for programs."""

import json
import re
import zipfile
from datetime import date
from io import BytesIO

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import translation
from django.utils.formats import date_format

from accounts import tokens
from accounts.models import User
from accounts.wording import local_decimal, local_figures, say
from benchmarks.site import PASSWORD
from ml.inputs.catalogue import QUANTITIES
from ml.inputs.fields import Invalid
from ml.inputs.units import AGATSTON
from ml.wording import message, packed, sentences, verbatim
from predictions.models import Reading
from tests.pages import text_of

NOTICE = "no la ha revisado ningún profesional sanitario"


def browser(languages):
    return Client(headers={"Accept-Language": languages})


def language_of(client, address="/privacy/"):
    return re.search(r'<html lang="(.*?)"', client.get(address).text)[1]


def speaks(user, language):
    user.language = language
    user.save()


@pytest.mark.parametrize(
    ("asked", "default", "shown"),
    [
        ("es-ES,es;q=0.9,en;q=0.8", "en", "es"),
        ("es-AR", "en", "es"),
        ("es-MX", "en", "es-419"),
        ("es-US", "en", "es-419"),
        ("ca,en;q=0.5,es;q=0.8", "en", "es"),
        ("es;q=0,fr", "en", "en"),
        ("en-GB", "es", "en"),
        ("fr", "es", "es"),
        ("", "es-mx", "es-419"),
        ("de-AT,en;q=0.5", "de", "de"),
        ("es-??;q=x,,;", "en", "en"),
    ],
)
def test_a_visitor_starts_in_their_browsers_language(db, settings, asked, default, shown):
    settings.SITE_LANGUAGE = default
    assert language_of(browser(asked)) == shown


def test_only_a_translated_page_says_that_a_model_translated_it(db):
    assert NOTICE in text_of(browser("es").get("/privacy/"))
    assert "translation" not in text_of(browser("en").get("/privacy/"))


def test_the_switch_leads_back_and_registering_keeps_the_choice(db):
    client = browser("en")
    page = client.get("/language/", headers={"Referer": "http://testserver/models/"})
    assert client.post("/language/", {"language": "es", "next": page.context["back"]}).url.endswith(
        "/models/"
    )
    assert client.post("/language/", {"language": "es", "next": "https://example.org/"}).url == "/"
    assert client.post("/language/", {"language": "xx"}).status_code == 200
    assert language_of(client) == "es"

    answers = {"email": "ana@example.org", "password1": PASSWORD, "password2": PASSWORD, "consent": "on"}
    client.post("/accounts/signup/", answers)
    elsewhere = browser("en")
    elsewhere.post("/accounts/login/", {"login": "ana@example.org", "password": PASSWORD})
    assert language_of(elsewhere, "/history/") == "es"
    archive = zipfile.ZipFile(BytesIO(elsewhere.post("/account/download/").getvalue()))
    assert json.loads(archive.read("account.json"))["language"] == "es"

    elsewhere.post("/language/", {"language": "en"})
    assert language_of(client, "/history/") == "en"


def test_an_older_account_takes_the_language_of_its_next_sign_in(patient):
    for asked in ("es-MX", "en"):
        browser(asked).post("/accounts/login/", {"login": patient.email, "password": PASSWORD})
        assert User.objects.get().language == "es-419"


@pytest.mark.parametrize(("sender", "recipient"), [("en", "es"), ("es", "en")])
def test_an_email_is_in_its_recipients_language(
    pseudo_spanish, make_user, client_of, patient, mailoutbox, sender, recipient
):
    doctor, invited = make_user("doctor", is_clinician=True), make_user("invited")
    speaks(patient, sender)
    speaks(doctor, recipient)
    client_of(patient).post(f"/sharing/{doctor.pk}/start/")
    browser(sender).post("/accounts/password/reset/", {"email": doctor.email})
    speaks(doctor, sender)
    speaks(invited, recipient)
    client_of(doctor).post("/patients/invite/", {"email": invited.email})

    assert len(mailoutbox) == 3
    for mail in mailoutbox:
        words = re.sub(r"CardioWeb|testserver|http\S+|\S+@\S+", "", f"{mail.subject} {mail.body}")
        assert bool(re.search("[a-z]", words)) == (recipient == "en"), words
        assert ("ж" in words) == (recipient == "es"), words


def test_programs_read_the_same_in_every_language(settings, client_of, patient, clinician, add_check):
    record = add_check(patient, total_cholesterol=330, weight_kg=80.5)
    token = {"Authorization": f"Bearer {tokens.issue(patient, 'program')}"}

    def read(language):
        settings.SITE_LANGUAGE = language
        User.objects.update(language=language)
        answers = [
            browser(language).get(path, headers=token) for path in ("/api/plan", f"/api/records/{record.pk}")
        ]
        answers += [
            client_of(patient).get("/history/fhir/"),
            client_of(clinician).get(reverse("download_patients")),
        ]
        assert {each.status_code for each in answers} == {200}
        return [re.sub(rb'"timestamp": "[^"]*"', b"", each.getvalue()) for each in answers]

    assert read("es") == read("en")


@pytest.mark.parametrize(
    ("language", "figures", "day"),
    [
        ("en", "7.5% 12,345.6 3.4–8.3 v1.2.3", "4 January 2027"),
        ("es", "7,5\xa0% 12\xa0345,6 3,4–8,3 v1.2.3", "4 de enero de 2027"),
        ("es-419", "7.5\xa0% 12\xa0345.6 3.4–8.3 v1.2.3", "4 de enero de 2027"),
    ],
)
def test_figures_and_dates_are_local(language, figures, day):
    with translation.override(language):
        assert local_figures("7.5% 12,345.6 3.4–8.3 v1.2.3") == figures
        assert date_format(date(2027, 1, 4)) == day


def test_figures_in_a_sentence_follow_the_region():
    for language, written in {"es": "0,1", "es-419": "0.1"}.items():
        with translation.override(language):
            assert written in translation.gettext("under 0.1%")


def test_a_stored_message_is_said_in_the_readers_way_but_a_name_is_not():
    stored = message(
        "%(a)s; %(b)s; %(c)s; %(d)s", a=2.5, b="40.5–79 years", c="Weight", d=verbatim("Weight 1.5")
    )
    with translation.override("es"):
        assert say(packed(sentences(stored, "Weight"))) == "2,5; 40,5–79 años; Peso; Weight 1.5 Peso"


@pytest.mark.parametrize("language", ["en", "es", "es-419"])
def test_either_decimal_mark_can_be_typed_and_a_filled_box_means_the_same(client_of, patient, language):
    speaks(patient, language)
    client = client_of(patient)
    for pulse, typed in enumerate(("80,25", "80.25"), 60):
        client.post("/diary/add/", {"weight_kg": typed, "pulse": pulse})
    assert set(Reading.objects.values_list("weight_kg", flat=True)) == {80.25}

    form = client.get(reverse("correct_reading", args=[Reading.objects.first().pk])).text
    shown = re.search(r'name="weight_kg" value="(.*?)"', form)[1]
    assert shown == ("80,25" if language == "es" else "80.25")
    with translation.override(language):
        assert [local_decimal(each) for each in ("1.200", "1,200")] == ["1.200", "1,200"]
        for ambiguous in ("1.200", "1,200"):
            with pytest.raises(Invalid, match="two ways"):
                QUANTITIES["calcium_score"].read_typed(ambiguous, AGATSTON)
