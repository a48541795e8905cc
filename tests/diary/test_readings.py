import csv
import io
import zipfile
from datetime import UTC, date, datetime, time, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from fhir.resources.R4B.bundle import Bundle

from ml.band import Band
from ml.plan.types import Topic
from predictions.diary import export, saving
from predictions.diary.overview import Overview
from predictions.exchange.fhir.export import bundle
from predictions.models import Fact, GuidedWeek, Reading, StoredPlan
from predictions.plan.closing import close_steps
from predictions.plan.stored import plan_of, renew_outdated
from tests.diary.steps import add, awaiting, cuff_export, measure_for
from tests.pages import text_of


def test_a_reading_is_kept_as_typed_and_can_be_corrected_and_deleted(own, patient):
    page = add(own, "128/79", pulse="64", weight_kg="12", weight_kg_unit="st", weight_kg_part="3")
    assert "128/79 mmHg 64 beats a minute · 12 st 3 lb 10 Mar 2027, 09:00" in page
    url = Reading.objects.get().get_absolute_url()
    form = own.get(f"{url}correct/").text
    assert 'value="12"' in form and 'value="3"' in form and 'value="2027-03-10"' in form
    assert plan_of(patient.pk).facts["weight_kg"].value == pytest.approx(77.56, abs=0.01)

    assert "138/79 mmHg 8 Feb 2027, 07:30" in add(own, "138/79", days_ago=30, url=f"{url}correct/")
    assert "1 reading in February 2027." in text_of(own.get("/history/")) and patient.records.count() == 1
    assert "weight_kg" not in plan_of(patient.pk).facts

    own.post(f"{url}delete/")
    assert not patient.records.exists() and not plan_of(patient.pk).facts
    assert own.post(f"{url}delete/").status_code == 404


@pytest.mark.parametrize(
    ("sent", "error"),
    [
        ({}, "Enter a blood pressure, a pulse or a weight."),
        ({"systolic_bp": "120"}, "needs both its top and its bottom"),
        ({"systolic_bp": "80", "diastolic_bp": "120"}, "must be higher than the bottom"),
        ({"systolic_bp": "1200", "diastolic_bp": "80"}, "between 50 and 300"),
        ({"pulse": "nan"}, "must be a number"),
        ({"weight_kg": "70", "weight_kg_unit": "tons"}, "between 20 and 400"),
        ({"pulse": "60", "day": "2027-03-11", "time": "08:00"}, "cannot be in the future"),
        ({"pulse": "60", "time": "10:00"}, "between 1970 and now"),
        ({"pulse": "60", "day": "0001-01-01", "time": "00:00"}, "between 1970 and now"),
        ({"pulse": "60", "day": "03/04/2026", "time": "08:00"}, "Enter a real date"),
        ({"pulse": "60", "day": "2027-03-01"}, "Enter the time as well"),
    ],
)
def test_a_slip_is_explained_and_nothing_is_stored(own, patient, sent, error):
    assert error in add(own, **sent) and not patient.records.exists()


@pytest.mark.parametrize(
    ("pregnant", "sent", "advice", "if_old"),
    [
        ("no", {"pressure": "180/95"}, "call a doctor today", "tell a doctor about both"),
        ("no", {"pressure": "165/120"}, "call a doctor today", "tell a doctor about both"),
        ("no", {"pulse": "36"}, "Count your pulse again at rest. If", "tell a doctor about both"),
        ("no", {"pulse": "140"}, "Count your pulse again at rest. If", "tell a doctor about both"),
        ("yes", {"pressure": "160/95"}, "Go to hospital now", "midwife or doctor today"),
        ("yes", {"pressure": "150/95"}, "midwife or doctor now", "midwife or doctor today"),
    ],
)
def test_a_dangerous_reading_is_advised_on_at_once_and_an_old_one_never_says_now(
    own, patient, add_check, pregnant, sent, advice, if_old
):
    add_check(patient, sex="female", age=33, pregnant=pregnant)
    page = add(own, **sent, days_ago=20)
    assert if_old in page and advice not in page and "hospital now" not in page
    assert advice in add(own, **sent) and advice in text_of(own.get("/diary/"))
    assert plan_of(patient.pk).next_step.within_days == 0


def test_advice_waits_neither_for_a_check_nor_for_a_slip_to_be_mended(own):
    assert "If you are pregnant" in add(own, "162/96")
    page = add(own, "200/125", weight_kg="7")
    assert "call a doctor today" in page and "Weight must be between" in page


@pytest.mark.parametrize("address", ["/diary/", "/diary/week/"])
def test_a_danger_is_shown_for_as_long_as_the_plan_asks_for_its_step(own, clock, patient, address):
    def page():
        return text_of(own.get(address))

    add(own, "192/100", pulse="130")
    clock.shift(60)
    add(own, weight_kg="70")
    assert "still this high, call a doctor today" in page() and "Count your pulse again" in page()
    clock.shift(60)
    add(own, "128/78")
    assert "still this high" not in page() and "Count your pulse again" in page()
    close_steps(patient, patient, [Topic.PULSE], seen_at=timezone.now())
    assert "Count your pulse again" not in page()


@pytest.mark.parametrize(
    ("days_ago", "advice"),
    [(None, "about your blood pressure Within 3 days"), (5, "about both readings Within a week")],
)
def test_advice_that_is_not_for_today_says_how_soon(own, days_ago, advice):
    assert advice in add(own, "170/112", days_ago=days_ago) and advice in text_of(own.get("/diary/"))


@pytest.mark.parametrize(("typed", "is_dangerous"), [("88/142", False), ("70/115", False), ("100/185", True)])
def test_numbers_in_each_others_boxes_are_advised_on_as_they_were_meant(own, typed, is_dangerous):
    page = add(own, typed)
    assert "must be higher than the bottom" in page and ("A blood pressure that you" in page) == is_dangerous


def test_a_correction_without_its_date_does_not_move_to_today(own):
    add(own, "150/90", days_ago=9)
    url = f"{Reading.objects.get().get_absolute_url()}correct/"
    assert "Enter the date" in add(own, "140/90", time="07:30", url=url)
    assert Reading.objects.get().day == date(2027, 3, 1)


def test_only_a_dangerous_reading_puts_someone_on_a_work_list(own, patient, clinician, client_of):
    measure_for(own, 3, "152/96")
    assert awaiting(patient) == 0 and plan_of(patient.pk).band == Band.RAISED
    add(own, "190/100")
    assert awaiting(patient) == 1
    record, desk = patient.records.get(), client_of(clinician)
    assert (
        "190/100" in text_of(desk.get(record.get_absolute_url())).split("that called for attention")[1][:80]
    )
    desk.post(f"{record.get_absolute_url()}review/", {"verdict": "agree"})
    add(own, "150/90")
    assert awaiting(patient) == 0
    add(own, "191/100")
    assert awaiting(patient) == 1
    for reading in patient.readings.filter(is_dangerous=True):
        own.post(f"{reading.get_absolute_url()}delete/")
    assert awaiting(patient) == 0


def test_an_import_is_one_entry_whose_readings_can_be_changed_and_which_is_undone_whole(
    own, patient, add_check
):
    add_check(patient)
    add(own, "120/70", days_ago=3)
    before, readings = plan_of(patient.pk), cuff_export(3000)
    record = saving.add_imported(patient, readings, "A cuff’s app")
    assert patient.records.count() == 3 and plan_of(patient.pk) != before
    assert Fact.objects.filter(record=record).count() == 401

    first, second = record.readings.order_by("taken_at")[:2]
    add(own, "140/80", days_ago=900, url=f"{first.get_absolute_url()}correct/")
    assert saving.add_imported(patient, readings, "A cuff’s app") is None
    own.post(f"{second.get_absolute_url()}delete/")
    assert "2,999 readings from A cuff’s app." in text_of(own.get("/history/"))

    own.post(f"{record.get_absolute_url()}delete/")
    assert patient.readings.count() == 1 and plan_of(patient.pk) == before


def test_an_old_danger_in_an_import_puts_nobody_on_a_work_list(own, patient, clinician):
    old = cuff_export(3, systolic=190, hours_apart=24 * 40)[1:]
    saving.add_imported(patient, [*old, *cuff_export(1)], "Cuff")
    assert awaiting(patient) == 0 and not patient.readings.filter(is_dangerous=True).exists()


def test_a_full_month_says_so(own, monkeypatch):
    monkeypatch.setattr(saving, "MOST_A_MONTH", 1)
    add(own, "120/70")
    assert "that one is full" in add(own, "121/70") and Reading.objects.count() == 1


def test_a_guided_week_says_what_is_due(own, clock):
    def due():
        return text_of(own.get("/diary/week/"))

    for _twice in range(2):
        own.post("/diary/week/")
    assert GuidedWeek.objects.count() == 1 and "Day 1 of 7. Due now: this morning’s" in due()
    assert "Due now: your second reading" in add(own, "130/80")
    assert "Next: two readings this evening" in add(own, "132/82")
    clock.shift(timedelta(hours=10))
    assert "Due now: this evening’s" in due()
    add(own, "130/80")
    assert "Today is done" in add(own, "132/82") and "131/81 mmHg From 4 readings. Too few to judge" in due()
    clock.shift(timedelta(days=7))
    assert "Start another week today" in due() and "week to 16 March 2027" in due()


@pytest.mark.parametrize(
    ("country", "pressure", "verdict"),
    [
        ("US", "132/78", "High: one or both numbers reach the home limit of 130/80"),
        ("DE", "132/78", "Under the home limit of 135/85, but above ideal"),
        ("DE", "125/85", "High: one or both numbers reach the home limit of 135/85"),
        ("US", "116/74", "Under the home limit of 130/80."),
        ("US", "76/50", "Under the home limit of 130/80. 12 readings called for attention"),
    ],
)
def test_a_week_is_judged_by_the_persons_guideline_and_gives_the_plans_average(
    own, clock, patient, add_check, country, pressure, verdict
):
    add_check(patient, country=country)
    clock.shift(timedelta(days=1))
    own.post("/diary/week/")
    clock.shift(timedelta(days=3))
    measure_for(own, 3, pressure)
    assert f"{pressure} mmHg From 12 readings. {verdict}" in text_of(own.get("/diary/week/"))
    assert f"Home average {pressure} mmHg" in text_of(own.get("/diary/"))
    own.post("/diary/week/end/")
    assert not GuidedWeek.objects.exists() and Reading.objects.count() == 12


def test_charts_average_each_day_and_part_morning_from_evening(own, patient):
    for pressure, at in (("140/80", "07:00"), ("150/90", "11:59"), ("100/70", "14:00"), ("130/80", "21:00")):
        add(own, pressure, days_ago=1, time=at)
    assert [[series.latest for series in chart.series] for chart in Overview(patient).charts] == [
        ["130 mmHg", "80 mmHg"],
        ["145 mmHg", "130 mmHg"],
    ]


@pytest.mark.parametrize(("span", "period"), [("2-months", "day"), ("year", "week"), ("all", "month")])
def test_years_of_readings_stay_readable(own, patient, django_assert_max_num_queries, span, period):
    saving.add_imported(patient, cuff_export(1200, hours_apart=30), "Cuff")
    chart = Overview(patient, span).charts[0]
    assert f"each {period}’s average" in chart.unit and 45 < len(chart.series[0].points) <= 62
    own.get("/diary/")
    with django_assert_max_num_queries(16):
        own.get(f"/diary/?span={span}")


def test_times_are_typed_and_read_in_the_persons_own_zone(own, clock, patient, clinician, client_of):
    own.post("/account/time-zone/", {"time_zone": "Pacific/Auckland"})
    clock.move_to(datetime(2027, 3, 10, 19, tzinfo=UTC))  # the next morning there
    assert "11 Mar 2027, 07:30" in add(own, "120/70", day="2027-03-11", time="07:30")
    reading = Reading.objects.get()
    assert reading.taken_at == datetime(2027, 3, 10, 18, 30, tzinfo=UTC)
    assert "11 Mar 2027, 07:30" in text_of(client_of(clinician).get(f"/patients/{patient.pk}/diary/"))
    assert plan_of(patient.pk).made_on == date(2027, 3, 11)
    clock.shift(timedelta(hours=17))  # past midnight there, and still the 11th on the site's clock
    renew_outdated()
    assert StoredPlan.objects.get().made_on == date(2027, 3, 12)

    own.post("/account/time-zone/", {"time_zone": "Asia/Tokyo"})
    add(own, "125/70", day="2027-03-11", time="07:30", url=f"{reading.get_absolute_url()}correct/")
    corrected = Reading.objects.get()
    assert (corrected.systolic_bp, corrected.taken_at, corrected.time) == (125, reading.taken_at, time(7, 30))


def test_a_time_zone_comes_from_the_list_and_leads_back_only_to_this_site(own, patient):
    assert "from the list" in text_of(own.post("/account/time-zone/", {"time_zone": "Mars/Olympus"}))
    for back, expected in (("/diary/add/", "/diary/add/"), ("//example.org/", "/account/")):
        assert own.post("/account/time-zone/", {"time_zone": "Asia/Calcutta", "next": back}).url == expected


def test_fhir_labels_the_readings_and_their_average(own, patient, monkeypatch):
    measure_for(own, 3, "138/86")
    add(own, pulse="61", weight_kg="70")
    whole = bundle(patient)
    Bundle.model_validate(whole)
    found = [each["resource"] for each in whole["entry"] if each["resource"]["resourceType"] == "Observation"]
    codes = [each["code"]["coding"][0]["code"] for each in found]
    assert sorted(codes) == ["29463-7", *["85354-9"] * 12, "8867-4", "96607-7"]
    assert all("at home" in each["method"]["text"] for each in found)
    assert [part["valueQuantity"]["value"] for part in found[codes.index("96607-7")]["component"]] == [
        138,
        86,
    ]
    monkeypatch.setattr(export, "MOST_EXPORTED", 5)
    assert "Only the newest 5 of these 13" in str(bundle(patient))


def test_fhir_reads_the_plan_once_however_many_months_there_are(own, patient):
    for months in range(3):
        add(own, "128/79", days_ago=1 + 31 * months)
    plan_of(patient.pk)
    with CaptureQueriesContext(connection) as made:
        bundle(patient)
    assert sum(StoredPlan._meta.db_table in query["sql"] for query in made) == 1


def test_everything_is_in_the_download_and_goes_with_the_account(own, patient):
    add(own, "128/79")
    own.post("/diary/week/")
    own.post("/reminders/", {"of_steps": "on"})
    zipped = zipfile.ZipFile(io.BytesIO(own.post("/account/download/").getvalue()))
    files = {name.rpartition("/")[2]: zipped.read(name).decode() for name in zipped.namelist()}
    assert [row["systolic_bp"] for row in csv.DictReader(files["readings.csv"].splitlines())] == ["128.0"]
    assert "2027-03-10" in files["guided-weeks.json"] and '"of_steps": true' in files["reminders.json"]
    _count, deleted = patient.delete()
    assert {"predictions.Reading", "predictions.GuidedWeek", "predictions.Reminders"} <= deleted.keys()


def test_a_step_for_today_leads_the_plan_and_its_reading_is_not_called_unmeasured(own):
    add(own, "200/125", weight_kg="80")
    page = own.get("/")
    assert page.text.index('id="next-step"') < page.text.index('id="plan"')
    assert "Blood pressure Too few home readings for an average yet" in text_of(page)
