import re

import pytest
from django.test import Client

from predictions.check.kind import CHECK
from tests.first_visit.browsing import SIX, hidden_in
from tests.pages import text_of
from tests.people import WITH_LABS

pytestmark = pytest.mark.django_db
PREGNANT = {"sex": "female", "age": 31, "pregnant": "yes"}


@pytest.mark.parametrize("changes", [{}, WITH_LABS | {"country": "DE"}, PREGNANT, {"age": 15}, {"off": True}])
def test_a_visitor_gets_what_a_saved_check_gives_and_nothing_is_stored(
    patient, add_check, django_assert_num_queries, monkeypatch, changes
):
    if "off" in changes:
        monkeypatch.setenv("CARDIOWEB_DISABLED_MODELS", "heart_death")
    with django_assert_num_queries(0):
        page = Client(enforce_csrf_checks=True).post("/start/", SIX | changes)
    assert not page.cookies

    saved, shown = add_check(patient, SIX | changes), page.context["result"]
    assert shown.assessment == CHECK.result_of(saved)
    assert (shown.record.state, shown.record.message) == (saved.state, saved.message)
    assert shown.band_label == CHECK.band_label(saved)
    assert "{" not in text_of(page)


def test_the_start_asks_only_six_and_offers_the_browsers_country_without_choosing_it(client):
    page = client.get("/start/", headers={"Accept-Language": "en-GB,en"})
    asked = set(re.findall(r'id="id_(\w+)"', page.text))
    assert asked == {*SIX, "country", "pregnant"}
    assert "Choose United Kingdom" in text_of(page)
    assert not re.search(r'value="[A-Z]{2}" selected', page.text)
    for language in ("de", "es-419", ""):
        assert "data-country" not in client.get("/start/", headers={"Accept-Language": language}).text


@pytest.mark.parametrize("address", ["/start/", "/start/keep/"])
def test_the_emergency_question_cannot_be_skipped_and_a_yes_gets_no_result(client, address):
    assert list(client.post(address, SIX | {"emergency": ""}).context["form"].errors) == ["emergency"]
    page = text_of(client.post(address, SIX | {"emergency": "yes", "age": ""}))
    assert page.startswith("Call emergency services now") and "There is a problem" not in page


def test_a_step_keeps_the_answers_so_far_through_an_error_a_skip_and_a_change(client):
    result = client.post("/start/", SIX | {"weight_kg": "176", "weight_kg_unit": "lb"})
    step = client.post("/start/questions/", hidden_in(result) | {"step": "blood-pressure"})
    sent = hidden_in(step, 'class="check"')
    refused = client.post("/start/", sent | {"systolic_bp": "200", "diastolic_bp": "x"})
    assert list(refused.context["form"].errors) == ["diastolic_bp"] and "dangerously high" in text_of(refused)
    assert hidden_in(client.post("/start/", hidden_in(refused))) == hidden_in(result)

    result = client.post("/start/", sent | {"systolic_bp": "165", "diastolic_bp": "95"})
    assert "See a doctor about your blood pressure" in text_of(result)
    assert "we need your answer on blood pressure medicine" in text_of(result)
    form = client.post("/start/questions/", hidden_in(result)).text
    assert 'value="165"' in form and 'value="lb" selected' in form


def test_results_are_limited_by_the_address_that_the_proxy_saw(client, settings):
    settings.ACCOUNT_RATE_LIMITS, settings.ALLAUTH_TRUSTED_PROXY_COUNT = {"visitor_result": "1/h/ip"}, 1

    def ask(forwarded_for, **changes):
        return client.post("/start/", SIX | changes, headers={"X-Forwarded-For": forwarded_for})

    assert ask("192.0.2.1", age="").status_code == ask("192.0.2.1").status_code == 200  # a mistake costs none
    refused = ask("192.0.2.9, 192.0.2.1", systolic_bp=201)
    assert refused.status_code == 429
    assert all(part in refused.text for part in ("still here", 'value="201"', "dangerously high"))
    assert ask("192.0.2.1", emergency="yes").status_code == ask("192.0.2.2").status_code == 200


def test_over_its_limit_the_live_advice_still_says_what_is_an_emergency(client, settings):
    settings.ACCOUNT_RATE_LIMITS = {"pressure_advice": "1/m/ip"}
    first, second = (client.post("/check/blood-pressure/", {"systolic_bp": 200}) for _ in range(2))
    assert (first.status_code, second.status_code) == (200, 429)
    assert "180 or more" in second.text and "go to hospital now" in second.text


@pytest.mark.parametrize(
    ("address", "sent"),
    [("/start/", {}), ("/start/questions/", {}), ("/start/questions/", {"step": "symptoms"})],
)
def test_the_language_and_signing_in_take_the_answers_along(client, address, sent):
    page = client.post(address, SIX | sent)
    assert 'form="answers" formaction="/start/keep/" name="sign_in"' in page.text
    button = re.search(r'formaction="([^"]+)" name="language" value="es"', page.text)
    spanish = client.post(button[1], hidden_in(page) | {"language": "es"})
    assert spanish.templates[0].name == page.templates[0].name and 'lang="es">\n' in spanish.text
    assert hidden_in(spanish) == hidden_in(page) and hidden_in(page)["age"] == str(SIX["age"])
    assert '<html lang="es">' in client.get("/").text


def test_an_emergency_is_the_only_message(client):
    pregnant = {"age": 30, "sex": "female", "pregnant": "yes", "systolic_bp": 165, "diastolic_bp": 112}
    page = client.post("/start/", SIX | pregnant | {"smoking": "current"})
    said = text_of(page)
    assert "Go to hospital now" in said and 'href="tel:112"' in page.text
    assert '<details id="also">' in page.text
    assert "Treatment and habits" not in said and "three months after the birth" not in said


def test_a_band_that_comes_from_age_says_so(client):
    woman = {"sex": "female", "height_cm": 163, "weight_kg": 68, "smoking": "never", "diabetes": "no"}
    assert "Risk rises with age" in text_of(client.post("/start/", SIX | woman | {"age": 66}))
    assert "Risk rises with age" not in text_of(client.post("/start/", SIX | woman | {"age": 30}))


def test_registering_speaks_of_no_change_of_password(client):
    said = text_of(client.get("/accounts/signup/"))
    assert "at least" in said and "Changing your password" not in said


def test_swapped_pressures_are_named_and_raise_no_false_alarm(client):
    said = text_of(client.post("/start/", SIX | {"systolic_bp": 80, "diastolic_bp": 120}))
    assert "Check that they are not swapped" in said and "dangerously high" not in said
