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
