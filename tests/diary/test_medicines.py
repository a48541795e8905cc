import pytest
from fhir.resources.R4B.bundle import Bundle

from predictions.diary.overview import Overview
from predictions.exchange.fhir.export import bundle
from predictions.medicines import saving
from predictions.medicines.result import Medicine
from predictions.plan.stored import plan_of
from tests.diary.steps import add, awaiting, list_medicine
from tests.pages import text_of

QUESTIONS = ("bp_medication", "cholesterol_medication", "statin", "anticoagulant")


def said_yes(patient):
    facts = plan_of(patient.pk).facts
    return {name for name in QUESTIONS if name in facts and facts[name].value == "yes"}


def stop(client, patient, name, **others):
    record = next(each for each in patient.records.filter(kind="medicine") if each.inputs["name"] == name)
    return list_medicine(client, name, f"/medicines/{record.pk}/", is_stopped="on", **others)


def test_the_list_answers_the_questions_and_a_stop_changes_the_answer(own, patient, add_check):
    add_check(patient)
    for name in ("Ramipril", "amlodipine", "Atorvastatin", "apixaban"):
        page = list_medicine(own, name, started_on="2019-05-01")
    assert "ACE inhibitor" in page and said_yes(patient) == set(QUESTIONS)
    add_check(patient, bp_medication="yes", statin="yes", cholesterol_medication="yes")
    stop(own, patient, "Ramipril")
    assert "Stopped on 1 February 2027" in stop(own, patient, "Atorvastatin", stopped_on="2027-02-01")
    assert said_yes(patient) == {"bp_medication", "anticoagulant"}
    stop(own, patient, "amlodipine")
    assert said_yes(patient) == {"anticoagulant"}


def test_a_stop_proves_no_no_while_an_unrecognised_medicine_is_taken(own, patient, add_check):
    add_check(patient, bp_medication="yes")
    for name in ("Ramipril", "Norvasc"):
        list_medicine(own, name)
    stop(own, patient, "Ramipril")
    assert "bp_medication" not in plan_of(patient.pk).facts
    assert not own.get("/check/").context["form"]["bp_medication"].value()
    stop(own, patient, "Norvasc")
    assert plan_of(patient.pk).facts["bp_medication"].value == "no"


@pytest.mark.parametrize("stopped_on", ["2015-01-01", ""])
def test_listing_a_medicine_of_long_ago_leaves_a_later_answer_alone(own, patient, add_check, stopped_on):
    add_check(patient, bp_medication="yes")
    list_medicine(own, "ramipril", is_stopped="on", stopped_on=stopped_on)
    stop(own, patient, "ramipril", stopped_on=stopped_on, dose="5 mg")
    assert said_yes(patient) == {"bp_medication"}


def test_any_other_is_kept_as_typed_and_listed_once(own, patient, clinician, client_of):
    assert "Kept as typed" in list_medicine(own, "<b>Gran’s tonic</b>", dose="100%")
    assert "already on your list" in list_medicine(own, "<b>gran’s tonic</b>", dose="100%")
    assert not plan_of(patient.pk).facts and awaiting(patient) == 0
    for page in (own.get("/medicines/"), client_of(clinician).get(f"/patients/{patient.pk}/")):
        assert "&lt;b&gt;Gran’s tonic" in page.text and "<b>Gran" not in page.text


@pytest.mark.parametrize(
    ("sent", "error"),
    [
        ({"name": " "}, "Enter the medicine’s name"),
        ({"name": "a\0"}, "Null characters"),
        ({"name": "a", "started_on": "2027-03-11"}, "cannot be in the future"),
        ({"name": "a", "started_on": "0026-03-11"}, "Check the year"),
        (
            {"name": "a", "started_on": "2026-02-01", "stopped_on": "2026-01-01", "is_stopped": "on"},
            "cannot be before",
        ),
    ],
)
def test_a_slip_is_explained_and_nothing_is_stored(own, patient, sent, error):
    assert error in list_medicine(own, **sent) and not patient.records.exists()


def test_an_import_adds_only_what_is_new(own, patient):
    list_medicine(own, "ramipril")
    stop(own, patient, "ramipril")
    offered = [Medicine(name=name) for name in ("Ramipril", "aspirin", "aspirin")]
    assert saving.not_yet_listed(patient.pk, offered) == offered[1:2]


def test_starts_and_stops_are_marked_on_the_charts(own, patient):
    for days_ago in (40, 2):
        add(own, "140/85", days_ago=days_ago, weight_kg="80")
    list_medicine(own, "ramipril", started_on="2027-02-10", is_stopped="on", stopped_on="2027-02-20")
    list_medicine(own, "amlodipine", dose="5 mg", started_on="2027-02-20")
    list_medicine(own, "aspirin", started_on="2001-01-01")
    assert [[each.label for each in group] for _, group in Overview(patient).charts[0].lettered_markers] == [
        ["Started ramipril"],
        ["Started amlodipine 5 mg", "Stopped ramipril"],
    ]
    assert text_of(own.get("/trends/")).count("Started ramipril, 10 Feb 2027") == 3  # weight's chart too


def test_fhir_has_a_statement_for_each(own, patient):
    list_medicine(own, "ramipril", dose="5 mg", started_on="2020-01-02", is_stopped="on")
    list_medicine(own, "aspirin")
    resources = (each.resource for each in Bundle.model_validate(bundle(patient)).entry)
    aspirin, ramipril = (each for each in resources if each.get_resource_type() == "MedicationStatement")
    assert (aspirin.status, aspirin.medicationCodeableConcept.text) == ("active", "aspirin")
    assert (ramipril.status, ramipril.dosage[0].text) == ("stopped", "5 mg")
    assert str(ramipril.effectivePeriod.start).startswith("2020-01-02")
