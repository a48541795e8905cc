"""Each way in which a plan leaves the site."""

import io
import json
import zipfile

from django.test import Client
from fhir.resources.R4B.bundle import Bundle
from pypdf import PdfReader

from accounts import export, tokens
from predictions.plan.clinician_presenter import ClinicianPlan
from predictions.plan.stored import plan_of
from tests.pages import text_of


def api_plan(user, patient=None):
    headers = {"Authorization": f"Bearer {tokens.issue(user, 'Test')}"}
    response = Client().get("/api/plan", {"patient": patient.pk} if patient else {}, headers=headers)
    user.tokens.all().delete()
    assert response.status_code == 200
    return response.json()


def pdf_text(client, address="/plan/pdf/"):
    (page,) = PdfReader(io.BytesIO(client.get(address).content)).pages
    return " ".join(page.extract_text().replace("-\n", "-").split())  # a line may break at a hyphen


def care_plan(client):
    bundle = client.get("/history/fhir/").json()
    Bundle.model_validate(bundle)
    (plan,) = (each["resource"] for each in bundle["entry"] if each["resource"]["resourceType"] == "CarePlan")
    return plan


def downloaded_plan(patient):
    with export.archive(patient) as file, zipfile.ZipFile(file) as archive:
        return json.loads(archive.read("plan.json"))


def evidence(patient):
    """What the tests tell a clinician of each condition that has been assessed."""
    rows = ClinicianPlan(patient.pk, plan_of(patient.pk)).conditions
    return {row.name: " ".join(row.figures) for row in rows if row.evidence}


def assert_all_agree(client_of, patient, clinician):
    """Returns the plan as the API gives it."""
    own, theirs = client_of(patient), client_of(clinician)
    plan, clinical = api_plan(patient), api_plan(clinician, patient)
    step = plan["steps"][0]
    band = f"At least {plan['band']}" if plan["band_is_at_least"] else (plan["band"] or "").title()
    assert (plan["next_step"], plan["within_days"]) == (step["action"], step["within_days"])
    assert clinical | {"for_clinician": None} == plan == downloaded_plan(patient) | {"for_clinician": None}

    home, printed = text_of(own.get("/")), pdf_text(own)
    lead = (
        f"Emergency {step['action']}"
        if step["is_emergency"]
        else f"Your next step {step['action']} {step['deadline']}"
    )
    assert lead in home and f"Your heart risk {band or 'Not known'}" in home
    assert f"Heart risk: {band or 'Not known'} {step['deadline']}" in printed and step["action"] in printed
    assert all(reason["text"] in page for reason in plan["reasons"] for page in (home, printed))
    assert pdf_text(theirs, f"/patients/{patient.pk}/plan/pdf/") == printed

    desk = text_of(theirs.get(f"/patients/{patient.pk}/"))
    assert f"Plan {band or 'No band'} {clinical['for_clinician']['next_step']}" in desk

    exported = care_plan(own)
    assert exported["description"].lower() == f"band: {band or 'none'}.".lower()
    assert [
        (each["detail"]["code"]["text"], each["detail"]["scheduledPeriod"]["end"])
        for each in exported["activity"]
    ] == [(each["action"], each["due"]) for each in plan["steps"]]
    return plan
