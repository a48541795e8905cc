"""What a portal's FHIR file says reaches the plan and the form whole, or is said to be left out."""

from datetime import date

import pytest

from accounts.wording import say
from predictions.plan.stored import plan_of
from tests.imaging import scans
from tests.imports import steps
from tests.imports.steps import WOMAN, answered, bundle, confirm, imported, pressure, preview, result, waiting
from tests.pages import text_of

MEAN = ("96607-7", "96608-5", "96609-3")
ML_MIN = "mL/min/{1.73_m2}"
BIRTH_SEX = {"url": "http://hl7.org/fhir/us/core/StructureDefinition/us-core-birthsex", "valueCode": "F"}


def form_after(client, *resources):
    imported(client, bundle(*resources))
    return client.get("/check/").context["form"].draft


@pytest.mark.parametrize(
    "more",
    [[WOMAN], [WOMAN, answered("2027-03-10T14:59:00Z", "82810-3", "60001007")], [WOMAN | {"gender": "male"}]],
    ids=["silent", "not pregnant", "male"],
)
def test_a_file_never_erases_a_pregnancy(own, patient, add_check, clock, more):
    clock.shift(-3600)
    add_check(patient, sex="female", age=37, pregnant="yes")
    clock.shift(3600)
    draft = form_after(own, *more, pressure("2027-03-10T14:30:00Z", 150, 95))
    assert (draft.answers["pregnant"], draft.answers["sex"]) == ("yes", "female")
    step = plan_of(patient.pk).steps[0]
    assert (step.due, step.action.text) == (date(2027, 3, 10), "Call your midwife or doctor now")


def test_a_pregnancy_counts_unless_the_file_ends_it(own):
    began, ended = (
        answered("2026-10-01", "82810-3", "77386006"),
        answered("2027-01-01", "82810-3", "60001007"),
    )
    assert "pregnant" not in form_after(own, WOMAN, began, ended).answers
    assert form_after(own, WOMAN, began).answers["pregnant"] == "yes"


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("creatinine", ("2160-0", 0.9, "mg/dL"), ("38483-4", 2.4, "mg/dL"), 2.4),
        *(
            ("egfr", ("98979-8", 88, ML_MIN), (code, 24, ML_MIN), 24)
            for code in ("48642-3", "48643-1", "88294-4", "77147-7", "69405-9", "98980-6")
        ),
        ("uacr", ("9318-7", 5, "mg/g"), ("32294-1", 350, "mg/g"), 350),
        ("uacr", ("9318-7", 5, "mg/g"), ("14585-4", 10, "mg/mmol"), 88.4),
        ("uacr", ("9318-7", 5, "mg/g"), ("9318-7", 45, "ug/mg"), 45),
        ("weight_kg", ("29463-7", 60, "kg"), ("29463-7", 82500, "g"), 82.5),
        ("height_cm", ("8302-2", 160, "cm"), ("8302-2", 1.68, "m"), 168),
    ],
)
def test_the_newer_result_stands_whatever_its_code_or_unit(own, name, old, new, expected):
    draft = form_after(own, WOMAN, result("2026-02-01", *new), result("2019-02-01", *old))
    assert draft.answers[name] == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("where", ["In the clinic", "At home"])
def test_a_newer_average_pressure_stands_and_one_from_home_is_labelled(own, patient, where):
    average = pressure("2026-02-01", 168, 104, MEAN) | {"method": {"text": where}}
    record = imported(own, bundle(WOMAN, pressure("2012-05-01", 118, 76), average))
    plan = plan_of(patient.pk)
    assert plan.facts["blood_pressure"].value == (168, 104)
    assert bool(plan.home_average) == (where == "At home")
    assert "168/104 mmHg (an average)" in text_of(own.get(record.get_absolute_url()))


def test_each_result_keeps_its_own_date(own):
    draft = form_after(
        own, result("2019-02-01", "2093-3", 200, "mg/dL"), result("2026-02-01", "2085-9", 50, "mg/dL")
    )
    assert draft.dated == {"total_cholesterol": date(2019, 2, 1), "hdl": date(2026, 2, 1)}
    page = text_of(own.get("/check/"))
    assert "1 February 2019" in page and "1 February 2026" in page


def test_what_is_left_out_is_named_and_never_said_to_be_filled_in(own):
    odd = (
        result("2026-02-01", "98979-8", 60, ML_MIN, comparator=">"),
        result("2162-01-01", "29463-7", 50, "kg"),
        result("1970-01-01", "8867-4", 70, "/min"),
        result("2026-01-01", "2085-9", 1.3, "furlongs"),
        steps.observed("2026-01-01", steps.amount("8480-6", 120, "mm[Hg]")),
    )
    job = waiting(own, bundle(WOMAN, pressure("2025-01-01", 142, 88), *odd))
    found, _, left_out = text_of(own.get(job.get_absolute_url())).partition("Left out")
    for label in ("eGFR, last on 1 February 2026", "Weight", "Pulse", "HDL cholesterol", "Systolic"):
        assert label in left_out and label.split(",")[0] not in found
    confirm(own, job)
    assert own.get("/check/").context["form"].draft.answers == {
        "age": 37,
        "sex": "female",
        "systolic_bp": 142,
        "diastolic_bp": 88,
    }


@pytest.mark.parametrize(("born", "age"), [("1967-03-09", 60), ("1967-03-10", 60), ("1967-03-11", 59)])
@pytest.mark.parametrize("has_check", [False, True])
def test_the_age_is_right_on_a_birthday(own, patient, add_check, born, age, has_check):
    if has_check:
        add_check(patient, sex="female", age=59)
    assert form_after(own, WOMAN | {"birthDate": born}).answers["age"] == age


def test_a_smoker_birth_sex_and_a_nested_bundle_are_read(own):
    person = WOMAN | {"gender": "male", "extension": [BIRTH_SEX]}
    answers = form_after(own, person, steps.nested(answered("2026-01-01", "72166-2", "65568007"))).answers
    assert (answers["sex"], answers["smoking"]) == ("female", "current")


def test_a_version_or_a_linked_patient_is_no_second_person_but_a_stranger_is(own):
    weight = steps.amount("29463-7", 70, "kg")
    linked = {"resourceType": "Patient", "id": "9", "link": [{"other": {"reference": "Patient/1"}}]}
    same = (WOMAN, linked, steps.observed("2026-01-01", weight, "Patient/1/_history/2"))
    assert form_after(own, *same).answers["weight_kg"] == 70
    assert "more than one person" in say(scans.analysed(own, bundle(WOMAN, WOMAN | {"id": "2"})).message)


def test_missing_pages_are_said_before_and_after(own):
    content = bundle(WOMAN, link=[{"relation": "next", "url": "https://portal.invalid/page/2"}])
    assert "Pages are missing" in text_of(preview(own, content))
    assert "Pages are missing" in text_of(own.get(imported(own, content).get_absolute_url()))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<Bundle/>", "can't tell what this is"),
        (b"[" * 100_000, "can't tell what this is"),
        (b'{"resourceType": "Patient"}', "not a health record"),
        (bundle({"resourceType": "Encounter"}), "Nothing to add from this file"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_used_says_why(own, content, cause):
    assert cause in text_of(preview(own, content))


def test_the_checks_old_address_leads_to_the_one_place(own, client_of, patient, clinician):
    assert own.get("/check/import/").url == "/upload/"
    assert client_of(clinician).get(f"/patients/{patient.pk}/check/import/").url == scans.for_patient(patient)
