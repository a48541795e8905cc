from datetime import timedelta

import pytest
from django.utils import timezone

from predictions.diary.overview import Overview
from predictions.diary.result import NewReading
from predictions.diary.saving import add_imported
from predictions.plan import trends
from tests.imaging import scans
from tests.pages import text_of
from tests.predictions.test_form import backdate


def values(patient, title):
    charts = {chart.title: chart for chart in trends.charts(patient.pk)}
    return (
        [[round(point.value) for point in each.points] for each in charts[title].series]
        if title in charts
        else []
    )


def test_a_carried_reading_is_drawn_once_and_outlasts_its_first_check(client, patient, add_check):
    first = add_check(patient, systolic_bp=152)
    backdate(first, 90)
    second = add_check(patient, earlier=first.pk, systolic_bp=138)
    add_check(patient, earlier=second.pk, systolic_bp=138)
    assert values(patient, "Blood pressure") == [[152, 138], [80, 80]]
    assert values(patient, "Cholesterol") == [[200], [45]]
    client.post(f"{first.get_absolute_url()}delete/")
    assert values(patient, "Cholesterol") == [[200], [45]]


def test_a_score_is_not_the_latest_after_a_heart_attack(client, patient, add_check):
    backdate(add_check(patient), 90)
    assert "Heart attack or stroke, latest:" in text_of(client.get("/trends/"))
    add_check(patient, prior_heart_attack="yes")
    page = text_of(client.get("/trends/"))
    assert "Heart attack or stroke, latest:" not in page and "That number no longer applies." in page
    assert "Heart attack reported" in page and "Target: under 130/80 mmHg" in page


def test_ldl_is_worked_out_where_a_panel_has_none(client, patient, add_check):
    backdate(add_check(patient, triglycerides=150), 90)
    add_check(patient, triglycerides=150, ldl=101)
    assert values(patient, "LDL cholesterol") == [[128, 101]]


def test_a_disputed_measurement_is_left_out(client, client_of, patient, clinician):
    record = scans.analysed(client, scans.study_zip())
    assert values(patient, "Ejection fraction") == [[round(record.result["measurements"]["lv_ef_percent"])]]
    client_of(clinician).post(f"{record.get_absolute_url()}review/", {"verdict": "disagree", "note": "Poor."})
    assert values(patient, "Ejection fraction") == []


def test_a_carried_reading_outlasts_its_first_check_beside_another_of_its_day(client, patient, add_check):
    first = add_check(patient, systolic_bp=152)
    second = add_check(patient, earlier=first.pk, systolic_bp=152, weight_kg=81)
    add_check(patient, earlier=second.pk, systolic_bp=158)
    client.post(f"{first.get_absolute_url()}delete/")
    assert values(patient, "Blood pressure") == [[152, 158], [80, 80]]


def test_the_score_for_a_further_event_is_the_latest_after_a_heart_attack(client, patient, add_check):
    record = add_check(patient, prior_heart_attack="yes", hs_crp=2, years_since_first_event=3)
    assert record.result["headline"] == "smart2_10y"
    page = text_of(client.get("/trends/"))
    assert "Heart attack or stroke, latest:" in page and "no longer applies" not in page


@pytest.mark.parametrize("doubt", [{"rough": True}, {"ranges": {"lv_ef_percent": [20, 30]}}])
def test_an_ejection_fraction_in_doubt_is_drawn_as_rough(client, patient, doubt):
    record = scans.analysed(client, scans.study_zip())
    record.result["measurements"]["lv_ef_percent"] = 25
    record.result |= doubt
    record.save()
    page = text_of(client.get("/trends/"))
    assert "Rough estimate, latest: about 25%" in page and "Ejection fraction, latest" not in page


def measure(patient, days_ago, **values):
    now = timezone.now().replace(hour=8)
    add_imported(patient, [NewReading(taken_at=now - timedelta(day), **values) for day in days_ago], "A cuff")


def test_a_whole_chart_offers_more_of_its_table_and_no_earlier_values(client, patient):
    for day in range(1, 13):
        measure(patient, [day], weight_kg=70 + day)
    page = client.get("/trends/").text
    assert "See more of the numbers" in page and "See earlier values" not in page


def test_a_long_series_shows_its_latest_and_leads_to_every_earlier_value(client, patient, monkeypatch):
    monkeypatch.setattr(trends, "MOST_AMONG_OTHERS", 4)
    monkeypatch.setattr(trends, "MOST_ALONE", 5)
    for day in range(1, 13):
        measure(patient, [day], weight_kg=70 + day)
    assert values(patient, "Weight") == [[74, 73, 72, 71]]
    assert 'href="/trends/?chart=weight"' in client.get("/trends/").text
    assert "See earlier values" in client.get("/trends/").text
    seen, query = [], {"chart": "weight", "until": ""}
    while query["until"] is not None:
        page = client.get("/trends/", query)
        assert ("Weight, latest:" in text_of(page)) == (not seen)
        seen = [round(point.value) for point in page.context["charts"][0].points] + seen
        query["until"] = page.context["earlier_until"]
    assert seen == list(range(82, 70, -1))


@pytest.mark.parametrize(
    "query", ["chart=nothing", "chart=weight&until=soon", "until=0001-01-01T00:00%2B14:00"]
)
def test_a_stretch_that_makes_no_sense_is_not_found(client, query):
    assert client.get(f"/trends/?{query}").status_code == 404


def test_no_line_crosses_months_without_a_reading(patient):
    measure(patient, [*range(1, 15), *range(300, 315)], pulse=60)
    (pulse,) = Overview(patient, "year").charts
    assert pulse.drawing().count("<polyline") == 2


def test_the_charts_that_a_clinicians_page_fetches_add_no_line_to_the_log(client_of, patient, clinician):
    desk = client_of(clinician)
    assert f'hx-get="/patients/{patient.pk}/trends/"' in desk.get(f"/patients/{patient.pk}/").text
    assert 'id="trends"' in desk.get(f"/patients/{patient.pk}/trends/").text
    assert patient.access_log.count() == 1
