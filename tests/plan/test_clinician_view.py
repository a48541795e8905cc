import re

from django.http import HttpResponse
from django.template import Context, Template

from ml.plan import build
from tests.pages import text_of
from tests.people import WITH_LABS


def clinician_reads(patient, settings, **changes):
    plan = build.plan_for_answers(
        WITH_LABS | changes,
        patient.date_joined.date(),
        offered=settings.OFFERED_SCORES,
        record_id=str(patient.pk),
    )
    page = Template("{% load plan %}{% plan_for_clinician patient plan %}")
    return text_of(HttpResponse(page.render(Context({"patient": patient, "plan": plan}))))


def test_it_gives_each_verdict_with_its_guideline_rule_goal_and_distance(patient, settings):
    text = clinician_reads(patient, settings, diabetes="yes", ldl=130, systolic_bp=136, diastolic_bp=86)

    assert "Statin Recommended ACC/AHA 2026, class 1." in text
    assert re.search(r"LDL: 130 mg/dL \(.{10,11}\) · goal under 100 mg/dL · 30 mg/dL from goal", text)
    assert "AHA/ACC 2025, class 1. Confirmed BP ≥130/80 with cardiovascular disease, diabetes or CKD." in text
    assert "goal under 130/80 mmHg · 6/6 mmHg from goal" in text
    assert "doctor" not in text
    assert "your" not in text.lower()


def test_atrial_fibrillation_gets_its_stroke_score_and_threshold(patient, settings):
    text = clinician_reads(patient, settings, atrial_fibrillation="yes", age=76)

    assert "Anticoagulation Recommended CHA₂DS₂-VA at least 2." in text
    assert "recommended from CHA₂DS₂-VA 2" in text
