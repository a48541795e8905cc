from datetime import UTC, date, datetime

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from accounts.wording import say
from imaging.reading.person import completed, contradictions
from imaging.reading.result import Doubts
from ml.readers.exams import Subject
from predictions.check.profile import Profile
from predictions.models import Record, State
from predictions.records.kinds import kind_of
from tests.files import stored
from tests.imaging.scans import analysed, give_form, study_zip, work
from tests.plan.doors import evidence

SIXTY = Profile("female", 60, 165, 70, date(2026, 6, 1))
FORM_DAY = datetime(2026, 6, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("subject", "taken", "doubts"),
    [
        (Subject(), None, {}),
        (Subject("male"), None, {"sex": "male"}),
        (Subject("female", 50), date(2016, 6, 1), {}),
        (Subject("female", 60), date(2016, 6, 1), {"age_years": 60}),
        (Subject("female", 50), date(2026, 6, 1), {"age_years": 50}),
        (Subject(), date(1960, 1, 1), {"before_birth": True}),
    ],
)
def test_contradictions_allow_for_the_dates(subject, taken, doubts):
    assert contradictions(subject, taken, SIXTY) == (Doubts(**doubts) if doubts else None)
    assert contradictions(subject, taken, None) is None


@pytest.mark.parametrize(("age", "doubted"), [(60, False), (52, False), (40, True), (66, True)])
def test_an_undated_scan_may_be_some_years_old_but_not_from_the_future(age, doubted):
    profile = Profile("female", 60, 165, 70, date.today())
    assert bool(contradictions(Subject(age_years=age), None, profile)) == doubted


@given(st.dates(date(1930, 1, 1), date(1990, 1, 1)), *2 * [st.dates(date(2010, 1, 1), date(2040, 1, 1))])
def test_a_persons_own_scan_is_never_doubted(born, scanned, asked):
    def age(day):
        return day.year - born.year - ((day.month, day.day) < (born.month, born.day))

    assert (
        contradictions(Subject("male", age(scanned)), scanned, Profile("male", age(asked), 180, 80, asked))
        is None
    )


def test_a_wrong_date_does_not_make_an_adult_a_child():
    assert completed(Subject(), date(1960, 1, 1), SIXTY).age_years == 60


def test_the_scans_body_size_wins_and_the_form_fills_in(client, patient):
    give_form(patient, when=FORM_DAY)
    record = analysed(client, study_zip(PatientWeight=90))
    assert record.result["measurements"]["bsa_m2"] == pytest.approx((165 * 90 / 3600) ** 0.5)
    page = client.get(record.get_absolute_url()).text
    assert "Weight: 90 kg, from the scan" in page
    assert "Height: 165 cm, from the heart check of 1 June 2026" in page
    assert "49–76%" in page  # for a woman who was in her fifties at the scan


@pytest.mark.parametrize(("age", "tags"), [(19, {}), (16, {"PatientAge": "040Y"})])
def test_a_child_by_the_accounts_age_is_refused(client, patient, age, tags):
    give_form(patient, when=FORM_DAY, age=age)  # the scan is from two years before
    record = analysed(client, study_zip(**tags))
    assert record.state == State.REFUSED and "child" in say(record.message) and stored() == []


@pytest.fixture
def doubted(client, patient):
    give_form(patient, when=FORM_DAY)
    return analysed(client, study_zip(PatientSex="M", PatientAge="035Y"))


def test_a_doubted_scan_has_no_numbers_until_the_patient_confirms_it(client, client_of, clinician, doubted):
    assert (doubted.state, doubted.result, doubted.band) == (State.UNCONFIRMED, {}, None)
    assert kind_of(doubted).inputs_of(doubted).doubts == Doubts(sex="male", age_years=35)
    assert not evidence(doubted.patient)
    assert client.get(reverse("scan_images", args=[doubted.pk])).status_code == 404
    Record.objects.filter(kind="form").delete()  # it holds only answers, so it cannot be listed
    assert "Not measured yet" in client.get(reverse("history")).text
    give_form(doubted.patient, when=FORM_DAY)
    assert "really yours" in client.get(doubted.get_absolute_url()).text

    confirm, doctor = reverse("scan_confirm", args=[doubted.pk]), client_of(clinician)
    assert confirm not in doctor.get(doubted.get_absolute_url()).text
    assert doctor.post(confirm).status_code == 404
    assert client.get(confirm).status_code == 405

    client.post(confirm)
    work()
    doubted.refresh_from_db()
    assert "Ejection fraction" in kind_of(doubted).summary(doubted) and doubted.band is not None
    assert "cover both men and women" in client.get(doubted.get_absolute_url()).text
    client.post(confirm)  # a result, once stored, is never computed again
    assert Record.objects.get(pk=doubted.pk).finished_at == doubted.finished_at


def test_not_mine_deletes_it(client, doubted):
    delete = reverse("record_delete", args=[doubted.pk])
    assert f'formaction="{delete}"' in client.get(doubted.get_absolute_url()).text
    client.post(delete)
    assert stored() == [] and not Record.objects.filter(pk=doubted.pk).exists()
