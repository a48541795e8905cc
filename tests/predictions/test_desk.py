import re
from datetime import UTC, datetime

import pytest

from accounts.models import User
from predictions.check.kind import CHECK
from predictions.models import Record
from tests.imaging.scans import analysed
from tests.ml.readers.recordings import dicom
from tests.pages import text_of
from tests.people import WITH_LABS

LOW, RAISED, HIGH = {"age": 32, "systolic_bp": 120, "diastolic_bp": 75}, {"egfr": 50}, {"prior_stroke": "yes"}


@pytest.fixture
def desk(client_of, clinician):
    return client_of(clinician)


@pytest.fixture
def add_patient(make_user, clinician, add_check, desk):
    def add(name, *checks, reviewed=False):
        user = make_user(name)
        user.shares.create(clinician=clinician)
        for record in [add_check(user, **check) for check in checks]:
            if reviewed:
                desk.post(f"/records/{record.pk}/review/", {"verdict": "agree"})
        return user

    return add


def listed(desk, **filters):
    return [row.name for row in desk.get("/patients/", filters).context["rows"]]


def test_the_list_follows_the_plans_and_is_filtered_by_status_band_and_name(
    desk, add_patient, make_user, add_check
):
    add_patient("settled", HIGH, reviewed=True)
    add_patient("well", LOW)
    add_patient("worrying", LOW | {"smoking": "current"})
    add_patient("middling", RAISED)
    add_check(make_user("unshared"), **HIGH)
    assert listed(desk) == ["Settled", "Middling", "Worrying", "Patient", "Well"]
    assert listed(desk, status="awaiting") == ["Middling", "Worrying", "Well"]
    assert listed(desk, status="reviewed", band=3) == ["Settled"]
    assert listed(desk, band=0) == ["Well"]
    assert '<option value="0" selected>Low' in desk.get("/patients/?band=0").text
    assert listed(desk, q="MIDD") == listed(desk, q="middling@example") == ["Middling"]
    assert listed(desk, q="unshared") == listed(desk, q="%") == []


def test_the_list_has_everyone_once_across_its_pages(desk, add_patient):
    for index in range(27):
        add_patient(f"p{index}")
    assert len({*listed(desk), *listed(desk, page=2)}) == 28


def test_a_search_follows_a_change_of_name_and_ignores_case_in_any_alphabet(desk, patient, client_of):
    client_of(patient).post("/account/", {"name": "Łucja Émile"})
    assert listed(desk, q="éMILE łucja") == ["Łucja Émile"]
    assert listed(desk, q="emile") == listed(desk, q="E\u0301mile") == ["Łucja Émile"]
    patient.email = "moved@example.org"
    patient.save(update_fields=["email"])  # as allauth does, on a copy that still has the old name
    assert listed(desk, q="moved@ émile") == ["Łucja Émile"]
    assert listed(desk, q="patient") == []


def test_a_condition_without_a_test_is_not_assessed(desk, patient, add_check):
    add_check(patient, prior_heart_attack="yes")
    page = text_of(desk.get(f"/patients/{patient.pk}/"))
    assert page.count("Not assessed") == 3
    assert "Myocardial infarction Found" in page


def test_a_review_is_amended_by_adding_and_never_touches_the_result(
    desk, client_of, patient, add_check, mailoutbox
):
    record = add_check(patient)
    assert "Write a note" in text_of(desk.post(f"/records/{record.pk}/review/", {"verdict": "disagree"}))
    desk.post(f"/records/{record.pk}/review/", {"verdict": "disagree", "note": "<script>angina</script>"})
    desk.post(f"/records/{record.pk}/review/", {"verdict": "agree", "note": "On reflection"})

    page = client_of(patient).get(record.get_absolute_url()).content.decode()
    assert page.index("&lt;script&gt;angina") < page.index("On reflection")
    assert Record.objects.values_list("result", "band").get() == (record.result, record.band)
    assert [mail.to for mail in mailoutbox] == [[patient.email]] * 2
    assert mailoutbox[0].body == mailoutbox[1].body
    assert "angina" not in mailoutbox[0].message().as_string()


def test_vitals_entered_on_a_patients_behalf_say_so(client_of, patient, clinician, add_check):
    record = add_check(clinician, url=f"/patients/{patient.pk}/check/")
    assert record.patient == patient
    assert "Entered by Clinician" in text_of(client_of(patient).get(record.get_absolute_url()))
    assert list(patient.access_log.values_list("action", flat=True)) == ["added"]


def test_a_later_test_of_another_kind_does_not_hide_an_earlier_finding(
    own_store, desk, client_of, patient, add_check
):
    add_check(patient, sex="female", prior_heart_attack="yes")
    analysed(client_of(patient), dicom())
    page = text_of(desk.get(f"/patients/{patient.pk}/"))
    assert "Myocardial infarction Found" in page and "Infarction is unlikely on an ECG" in page


def test_a_clinician_reads_the_dates_that_their_patient_does(client_of, patient, clinician, add_check):
    record = add_check(patient)
    Record.objects.update(occurred_at=datetime(2026, 3, 4, 20, tzinfo=UTC))
    User.objects.filter(pk=patient.pk).update(time_zone="Pacific/Auckland")
    User.objects.filter(pk=clinician.pk).update(time_zone="Europe/London")
    for address in (record.get_absolute_url(), f"/patients/{patient.pk}/"):
        assert "5 March 2026" in text_of(client_of(clinician).get(address))


@pytest.mark.parametrize("ending", ["stopped", "deactivated", "erased"])
def test_a_request_leaves_the_plan_with_its_author_and_a_dispute_stays(
    desk, client_of, patient, clinician, add_check, ending
):
    url, own = f"{add_check(patient).get_absolute_url()}review/", client_of(patient)
    desk.post(url, {"verdict": "disagree", "note": "Wrong cuff."})
    desk.post(url, {"verdict": "more", "note": "Come in."})
    assert "Come in." in own.get("/").text
    {
        "stopped": patient.shares.all().delete,
        "deactivated": lambda: User.objects.filter(pk=clinician.pk).update(is_active=False),
        "erased": clinician.delete,
    }[ending]()
    page = own.get("/").text
    assert "Come in." not in page and "Wrong cuff." in page


@pytest.mark.parametrize("answers", [{}, WITH_LABS | {"calcium_score": 120}, WITH_LABS | {"age": 25}, HIGH])
def test_a_checks_page_never_speaks_to_a_clinician_as_the_patient(desk, patient, add_check, answers):
    add_check(patient)
    record = add_check(patient, **answers)
    page = text_of(desk.get(record.get_absolute_url()))
    result = page[
        page.index("Go to your review") + len("Go to your review") : page.index("Review this result")
    ]
    assert not re.findall(r".{0,40}\byour?\b.{0,40}", result, re.IGNORECASE)
    check = CHECK.present(record)
    assert [risk.percent for risk in check.clinical_risks if risk.percent] == [
        risk.percent for risk in check.risks if risk.percent
    ]
    assert all(f"{risk.label} {risk.percent or 'Withheld'}" in result for risk in check.clinical_risks)
