"""What the diary and the list of medicines give the next heart check."""

import io
import re

from django.urls import reverse
from pypdf import PdfReader

from ml.band import Band
from ml.wording import render
from predictions.check.kind import CHECK
from predictions.exchange.fhir.export import bundle
from predictions.plan import trends
from predictions.plan.published import publish
from predictions.plan.stored import plan_of
from tests.diary.steps import add, list_medicine, measure_for
from tests.pages import text_of

WOMAN = {"sex": "female", "age": 41, "hdl": 70, "country": "DE"}


def sealed_draft(client):
    return re.search(r'name="draft" value="([^"]+)"', client.get("/check/").text)[1]


def test_a_home_average_stays_one_in_the_next_check(own, patient, add_check):
    measure_for(own, 3, "137/86")
    form = own.get("/check/")
    assert 'name="systolic_bp" value="137"' in form.text and "with your home average" in text_of(form)
    record = add_check(patient, **WOMAN, systolic_bp=137, diastolic_bp=86, draft=sealed_draft(own))

    assert record.band == plan_of(patient.pk).band == Band.BORDERLINE and plan_of(patient.pk).home_average
    assert "Systolic blood pressure, home average" in text_of(own.get(record.get_absolute_url()))
    assert "home average" in " ".join(map(render, CHECK.result_of(record).heart_death.remarks))
    for address in (f"{record.get_absolute_url()}report/", reverse("plan_pdf")):
        (page,) = PdfReader(io.BytesIO(own.get(address).content)).pages
        assert "home average" in " ".join(page.extract_text().split())
    assert "home average" in text_of(own.get("/")) and publish(plan_of(patient.pk)).uses_home_average
    assert "Blood pressure" not in [chart.title for chart in trends.charts(patient.pk)]
    codes = re.findall("96607-7|85354-9", str(bundle(patient)))
    assert sorted(codes) == ["85354-9"] * 12 + ["96607-7"]


def test_a_new_reading_in_the_form_is_a_clinics(own, patient, add_check):
    measure_for(own, 3, "137/86")
    record = add_check(patient, **WOMAN, systolic_bp=138, diastolic_bp=86, draft=sealed_draft(own))
    assert record.band == plan_of(patient.pk).band == Band.LOW and not plan_of(patient.pk).home_average


def test_the_form_starts_from_the_list_and_the_latest_weight(own, patient, add_check):
    add_check(patient)
    add(own, weight_kg="170", weight_kg_unit="lb")
    for name in ("rosuvastatin", "warfarin"):
        list_medicine(own, name)
    form = own.get("/check/").context["form"]
    assert [form.initial[name] for name in ("statin", "anticoagulant", "bp_medication")] == [
        "yes",
        "yes",
        "no",
    ]
    assert form.initial["weight_kg"][:2] == ("170", "lb")
