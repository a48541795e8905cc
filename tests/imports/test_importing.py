import json
import zipfile
from datetime import date, timedelta

import pytest
from django.utils import timezone
from fhir.resources.R4B.bundle import Bundle

from accounts import export
from imaging.models import Upload
from predictions.exchange.imports import held
from predictions.exchange.imports.job import waiting_import_files
from predictions.jobs import upkeep
from predictions.medicines.result import Medicine
from predictions.medicines.saving import change_medicine
from predictions.models import Import, ImportedValue
from predictions.plan.facts import facts_of
from predictions.plan.stored import plan_of
from tests.files import stored
from tests.imaging import scans
from tests.imports import steps
from tests.imports.steps import CUFF, HEADER, WOMAN, bundle, confirm, imported, preview, result, waiting
from tests.ml.readers.recordings import heartbeats, wfdb
from tests.pages import text_of
from tests.people import MINIMAL

PORTAL = (
    WOMAN,
    steps.pressure("2025-03-04T09:30:00+02:00", 142, 88),
    result("2024-05-02", "14647-2", 5.5, "mmol/L"),
    result("2019", "8302-2", 165, "cm"),
    steps.answered("2025-03-04", "72166-2", "8517006"),
    steps.condition("22298006", "2018-02"),
    steps.condition("38341003"),
    steps.medicine("Atorvastatin 40 mg", "2024-05-09"),
    steps.medicine("Ramipril", "2020-01-01", "stopped"),
    result("2025-03-04", "29463-7", 70, "kg") | {"method": {"text": "At home"}},
)


def entries(client):
    return [row.title for row in client.get("/history/").context["rows"]]


def test_nothing_is_stored_until_it_is_confirmed_and_then_it_is_one_entry_that_can_be_undone(own, patient):
    job = waiting(own, bundle(*PORTAL))
    page = text_of(own.get(f"/uploads/{job.pk}/", follow=True))
    for found in (
        "Total cholesterol 2 May 2024. 5.5 mmol/L",
        "Height 2019.",
        "February 2018",
        "Atorvastatin 40 mg",
    ):
        assert found in page
    assert not patient.records.exists() and not stored()

    record = confirm(own, job)
    assert own.get(job.get_absolute_url()).url == record.get_absolute_url()
    assert Import.objects.values_list("histories", "previews").get() == ({}, {})
    assert entries(own) == ["Import, 10 March 2027"]
    assert "1 home reading, 8 results and conditions, 2 medicines" in text_of(
        own.get(record.get_absolute_url())
    )
    assert plan_of(patient.pk).band.slug == "high"
    form = own.get("/check/").context["form"]
    expected = {"sex": "female", "smoking": "former", "prior_heart_attack": "yes", "statin": "yes", "age": 37}
    assert expected.items() <= form.draft.answers.items()
    assert form.initial["total_cholesterol"][:2] == ("5.5", "mmol/L")
    assert "5.5 mmol/L" in text_of(own.get("/trends/"))
    Bundle.model_validate(own.get("/history/fhir/").json())
    with zipfile.ZipFile(export.archive(patient)) as archive:
        (values,) = (json.loads(archive.read(name)) for name in archive.namelist() if "values.json" in name)
    assert len(values) == 8

    own.post(f"/records/{record.pk}/delete/")
    assert not (patient.records.exists() or patient.readings.exists() or ImportedValue.objects.exists())
    assert plan_of(patient.pk).band is None
    assert "it has been undone" in text_of(own.get(job.get_absolute_url()))


@pytest.mark.parametrize("content", [CUFF, bundle(*PORTAL)], ids=["cuff", "portal"])
def test_importing_twice_adds_nothing_even_from_two_previews(own, patient, clock, content):
    first, second = waiting(own, content), waiting(own, content)
    assert confirm(own, first) and not confirm(own, second)
    clock.shift(timedelta(minutes=10))
    page = text_of(preview(own, content))
    assert (
        "Nothing to add from this file" in page and "in the history already" in page and "Add all" not in page
    )


def test_a_later_export_adds_only_what_is_new(own, patient):
    imported(own, CUFF)
    imported(own, bundle(*PORTAL))
    later = imported(own, CUFF + b"2025-02-01,07:00,130,80,60\n")
    assert (later.inputs["home_reading_count"], patient.readings.count()) == (1, 4)
    later = imported(own, bundle(*PORTAL, result("2026-05-02", "14647-2", 5.5, "mmol/L")))
    assert [each.at.date() for each in later.imported_values.all()] == [date(2026, 5, 2)]
    assert not later.parts.exists()


def test_our_own_export_adds_nothing_here_and_reads_back_elsewhere(
    own, patient, add_check, client_of, make_user, clock
):
    clock.shift(timedelta(days=-20))
    check = add_check(
        patient, hba1c=6.1, uacr=12, pulse=66, lpa=41, lpa_unit="mg/dL", ldl=3.3, ldl_unit="mmol/L"
    )
    clock.shift(timedelta(days=20))
    scans.analysed(own, scans.study_zip())
    scans.analysed(own, *wfdb(heartbeats(), "ecg").values())
    imported(own, bundle(*PORTAL[1:]))
    week = (
        f"2027-03-0{day},{hour}:1{n},14{day},9{n},70\n"
        for day in range(1, 9)
        for hour in (7, 19)
        for n in (0, 2)
    )
    imported(own, (HEADER + "".join(week)).encode())
    imported(own, b"Date,Time,Systolic,Diastolic,Weight (lb)\n2026-01-01,08:00,120,80,171.3\n")
    ours = own.get("/history/fhir/").content
    assert b"96607-7" in ours
    assert imported(own, ours) is None

    imported(elsewhere := client_of(other := make_user("elsewhere")), ours)
    read = elsewhere.get("/check/").context["form"].draft.answers
    for name in ("hba1c", "uacr", "lpa", "ldl", "egfr", "height_cm", "smoking", "sex"):
        assert read[name] == pytest.approx(check.inputs["answers"][name], abs=0.001)
    assert other.readings.exclude(systolic_bp=None).count() == 33


def test_an_ambiguous_day_and_month_get_a_question(own, patient):
    patient.time_zone = "America/Chicago"
    patient.save()
    job = waiting(own, (HEADER + "03/04/2025,07:10,150,92,66\n").encode())
    assert "3 April 2025 4 March 2025" in text_of(own.get(job.get_absolute_url()))
    own.post(job.get_absolute_url())
    assert Import.objects.get().state == "unconfirmed" and not stored()
    assert "4 March 2025. 150/92" in text_of(own.get(job.get_absolute_url(), {"order": "month_first"}))
    confirm(own, job, "month_first")
    assert patient.readings.get().taken_at.isoformat() == "2025-03-04T13:10:00+00:00"


def test_a_preview_goes_when_it_is_discarded_or_after_a_day(own, clock):
    first, _ = waiting(own, CUFF), waiting(own, CUFF)
    own.post(f"{first.get_absolute_url()}discard/")
    upkeep.tidy()
    assert Import.objects.count() == Upload.objects.count() == 1
    clock.shift(timedelta(hours=25))
    upkeep.tidy()
    upkeep.tidy()
    assert not Import.objects.exists() and not Upload.objects.exists()


def test_a_clinician_imports_for_a_patient_and_can_withdraw_it(own, client_of, patient, clinician):
    theirs = client_of(clinician)
    record = imported(theirs, bundle(*PORTAL), scans.for_patient(patient))
    assert set(patient.records.values_list("entered_by", flat=True)) == {clinician.pk}
    assert patient.access_log.filter(action="added").count() == 1
    theirs.post(f"/records/{record.pk}/withdraw/")
    assert not patient.records.exists() and not clinician.records.exists()


def test_a_file_that_a_clinician_has_not_confirmed_is_closed_to_the_patient(
    own, client_of, patient, clinician
):
    theirs = client_of(clinician)
    job = waiting(theirs, bundle(*PORTAL), scans.for_patient(patient))
    address = job.get_absolute_url()
    assert theirs.get(address).status_code == 200
    assert own.get(address).status_code == own.post(address).status_code == 404
    report = own.get(patient.uploads.get().get_absolute_url())
    assert report.status_code == 200 and address not in report.text
    assert not list(waiting_import_files(patient))


@pytest.mark.parametrize(
    ("person", "is_doubted"),
    [
        ({"name": [{"text": "Pat Patient"}], "gender": "male", "birthDate": "1971-06-01"}, False),
        ({"name": [{"text": "Alex Other"}]}, True),
        ({"gender": "female"}, True),
        ({"birthDate": "1950-01-01"}, True),
    ],
)
def test_someone_elses_file_gets_a_warning_and_changes_no_age_or_sex(
    own, patient, add_check, person, is_doubted
):
    add_check(patient)
    job = waiting(own, bundle({"resourceType": "Patient", "id": "1"} | person, PORTAL[1]))
    assert ("may be someone else's" in text_of(own.get(job.get_absolute_url()))) == is_doubted
    assert [each.name for each in confirm(own, job).imported_values.all()] == ["blood_pressure"]


@pytest.mark.parametrize("odd", ["\0", "\ud800"])
def test_a_name_that_no_database_can_hold_is_still_shown(own, odd):
    assert "Al\ufffdex" in text_of(preview(own, bundle(WOMAN | {"name": [{"text": f"Al{odd}ex"}]})))


def test_an_old_value_or_medicine_never_beats_a_newer_answer(own, patient, add_check):
    add_check(patient, sex="female", age=37)
    job = waiting(own, bundle(*PORTAL))
    assert "4 March 2025. The history has something newer" in text_of(own.get(job.get_absolute_url()))
    confirm(own, job)
    answers = own.get("/check/").context["form"].draft.answers
    assert [answers[name] for name in ("systolic_bp", "total_cholesterol", "smoking", "statin")] == [
        130,
        200,
        "never",
        "no",
    ]


@pytest.mark.parametrize(
    "reading",
    [
        lambda day: bundle(steps.pressure(day, 200, 125)),
        lambda day: bundle(steps.pressure(day, 70, 40)),
        lambda day: bundle(result(day, "8867-4", 150, "/min")),
        lambda day: f"{HEADER}{day},07:00,200,125,150\n".encode(),
    ],
    ids=["high", "low", "pulse", "at home"],
)
def test_only_a_new_reading_is_for_today(own, patient, reading):
    imported(own, bundle(WOMAN))
    imported(own, reading("2019-05-01"))
    assert plan_of(patient.pk).steps[0].due > timezone.localdate()
    record = imported(own, reading("2027-03-10"))
    step = plan_of(patient.pk).steps[0]
    assert step.due == timezone.localdate()
    assert text_of(own.get(record.get_absolute_url())).count(step.action.text) == 1


def test_an_old_reading_sends_nobody_pregnant_to_hospital(own, patient, add_check):
    add_check(patient, sex="female", age=37, pregnant="yes", systolic_bp=None, diastolic_bp=None)
    imported(own, bundle(steps.pressure("2019-05-01", 170, 115)))
    assert " now" not in " ".join(step.action.text for step in plan_of(patient.pk).steps)


def test_a_lifetime_of_clinic_readings_is_kept_and_the_newest_are_facts(own, patient):
    days = [date(2020, 1, 1) + timedelta(n) for n in range(520)]
    content = bundle(*(steps.pressure(str(day), 140, 90) for day in days))
    assert imported(own, content).imported_values.count() == 520
    assert sorted(fact.at.date() for fact in facts_of(patient.pk)) == days[20:]
    assert imported(own, content) is None


def test_too_many_medicines_are_cut_the_same_way_each_time(own, patient):
    stopped = (steps.medicine(f"Drug {n}", "2024-01-01", "stopped") for n in range(200))
    content = bundle(
        steps.medicine("Warfarin", "2001-01-01"), *stopped, steps.medicine("Aspirin", None, "unknown")
    )
    job = waiting(own, content)
    page = text_of(own.get(job.get_absolute_url()))
    assert "Warfarin" in page and "too many medicines" in page and "Aspirin Not marked as stopped" in page
    assert confirm(own, job).parts.count() == 200
    assert imported(own, content) is None


def test_real_portals_files_import_once_and_every_page_opens(own, patient, shared):
    for path in sorted((shared / "data/portal_files").iterdir()):
        job = waiting(own, path.read_bytes())
        assert "Check what we found" in text_of(own.get(job.get_absolute_url())), path.name
        record = confirm(own, job)
        for address in (record.get_absolute_url(), "/", "/trends/", "/check/"):
            assert own.get(address).status_code == 200
        assert imported(own, path.read_bytes()) is None, path.name
        assert imported(own, own.get("/history/fhir/").content) is None, path.name
        record.delete()


def test_a_draft_that_was_filled_in_for_someone_else_is_refused(own, patient, client_of, make_user):
    imported(elsewhere := client_of(make_user("elsewhere")), bundle(*PORTAL))
    sealed = elsewhere.get("/check/").context["sealed_draft"]
    assert own.post("/check/", MINIMAL | {"draft": sealed}).status_code == 400
    assert not patient.records.exists()


def move_to(zone, user):
    user.time_zone = zone
    user.save()


@pytest.mark.parametrize("content", [CUFF, bundle(*PORTAL)], ids=["cuff", "portal"])
@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Asia/Tokyo"])
def test_importing_again_from_another_time_zone_adds_nothing(own, patient, content, zone):
    imported(own, content)
    move_to(zone, patient)
    assert imported(own, content) is None


def test_a_reading_of_today_that_has_no_time_is_added_once(own, patient, clock):
    move_to("America/Los_Angeles", patient)  # where it is morning
    content = b"Date,Systolic,Diastolic\n2027-03-10,150,92\n"
    imported(own, content)
    clock.shift(timedelta(minutes=10))
    assert imported(own, content) is None
    assert imported(own, content + b"2027-03-10,140,90\n").inputs["home_reading_count"] == 1


@pytest.mark.parametrize("zone", ["America/Chicago", "Asia/Tokyo"])
def test_the_files_own_dates_are_shown_and_exported_after_a_move(own, patient, zone):
    record = imported(own, bundle(*PORTAL))
    move_to(zone, patient)
    page = text_of(own.get(record.get_absolute_url()))
    assert all(day in page for day in ("2 May 2024", "2019", "February 2018"))
    assert '"2024-05-02"' in own.get("/history/fhir/").text


def test_a_later_file_that_stops_a_listed_medicine_says_so(own, patient):
    imported(own, bundle(steps.medicine("Apixaban", "2024-05-09")))
    page = preview(own, bundle(steps.medicine("Apixaban", "2024-05-09", "stopped")))
    assert "so check it. (1) Apixaban" in text_of(page) and "<details open>" in page.text
    assert "in the history already" not in text_of(page)


def test_a_medicine_that_was_corrected_and_stopped_does_not_come_back(own, patient):
    content = bundle(steps.medicine("Apixaban", "2024-05-09"))
    listed = imported(own, content).parts.get()
    change_medicine(listed, Medicine(name="Apixaban", dose="5 mg", started_on="2024-05-09", is_stopped=True))
    assert "so check it. (1) Apixaban" in text_of(preview(own, content))
    assert imported(own, content) is None


def test_a_medicine_that_a_full_list_cannot_take_is_named(own, monkeypatch):
    monkeypatch.setattr(held, "MOST_MEDICINES", 1)
    imported(own, bundle(steps.medicine("Apixaban", "2024-05-09")))
    page = text_of(preview(own, bundle(steps.medicine("Ramipril", "2025-01-01"))))
    assert "is full. Delete some old entries first. (1) Ramipril" in page and "history already" not in page
