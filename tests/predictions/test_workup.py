import csv
import io
import uuid

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Action
from accounts.wording import say
from ml.tabular.workup import model as coronary
from ml.tabular.workup.inputs import INPUTS, as_rows
from predictions.check.answers import EnteredQuantity
from predictions.jobs import lifecycle
from predictions.models import Record
from predictions.plan.stored import plan_of
from predictions.records.adding import add_record, new_record
from predictions.workup.kind import WORKUP
from predictions.workup.result import WorkupInputs
from tests.pages import text_of

VALUES = dict(
    zip(INPUTS, [61, "male", "1", 150, 260, "no", "1", 115, "yes", 2.4, "2", "2", "7"], strict=True)
)
HEADER = ",".join(INPUTS)
ROW = "61.0,1.0,1.0,150,260,0,1,115,1,2.4,2,2.0,7.0"


@pytest.fixture
def send(client_of, clinician, patient):
    return lambda values: client_of(clinician).post(f"/patients/{patient.pk}/work-up/", values)


@pytest.fixture
def add_workup(send):
    def add(values=VALUES):
        record_id = send(values).url.split("/")[-2]
        lifecycle.run(Record, record_id)
        return Record.objects.get(pk=record_id)

    return add


@pytest.fixture
def refused(patient, clinician):
    """As when the model's limits have changed since the form was sent."""
    inputs = WorkupInputs(
        answers={"age": 88.0, "sex": "male", "cp": "1"}, typed={"age": EnteredQuantity("88")}
    )
    record = add_record(new_record(patient, WORKUP, inputs), clinician)
    lifecycle.run(Record, record.pk)
    return Record.objects.get(pk=record.pk)


@pytest.fixture
def predict(tmp_path):
    def run(*rows, header=HEADER):
        (tmp_path / "referrals.csv").write_text("\n".join([header, *rows]))
        out = io.StringIO()
        call_command("predict", tmp_path / "referrals.csv", task="cad", stdout=out, stderr=io.StringIO())
        return list(csv.DictReader(io.StringIO(out.getvalue())))

    return run


def expected(values):
    return pytest.approx(coronary.load().predict(as_rows(values))[0])


def test_a_workup_reaches_the_patients_history_with_its_reasons(add_workup, client_of, patient, clinician):
    record = add_workup()
    assert record.result["probability"] == expected(VALUES)
    assert (record.patient, record.entered_by, record.entered_by_name) == (patient, clinician, "Clinician")
    assert record.model_checksum == coronary.load().folder.checksum
    assert patient.access_log.get().action == Action.ADDED

    page = text_of(client_of(patient).get(record.get_absolute_url()))
    assert "applies only to people referred with suspected coronary disease" in page
    assert "Chance of significant coronary disease over 95%" in page
    assert f"Grade {record.result['likely_grade']} of 4" in page
    assert "Thallium perfusion scan Reversible defect: raises the odds" in page
    assert "Coronary work-up" in text_of(client_of(patient).get("/history/"))
    desk = text_of(client_of(clinician).get(f"/patients/{patient.pk}/"))
    assert (
        "Coronary artery disease Possible Work-up" in desk
        and "Chance of significant coronary disease" in desk
    )


def test_every_test_may_be_unknown_and_is_then_no_reason(add_workup, client_of, clinician):
    record = add_workup({"age": 45, "sex": "female", "cp": "2", "thal": ""})
    assert set(record.result["odds_ratios"]) == {"age", "sex", "cp"}
    page = text_of(client_of(clinician).get(record.get_absolute_url()))
    assert "Not known, and so taken as usual" in page
    assert "Female: lowers the odds" in page


def test_units_are_converted_and_shown_as_typed(add_workup, client_of, clinician):
    record = add_workup(VALUES | {"chol": "6,2", "chol_unit": "mmol/L"})
    assert record.inputs["answers"]["chol"] == pytest.approx(239.8, abs=0.1)
    assert "6.2 mmol/L" in text_of(client_of(clinician).get(record.get_absolute_url()))


def test_a_slip_is_named_and_nothing_typed_is_lost(send):
    response = send(VALUES | {"thalach": "1150", "cp": ""})
    assert "Peak heart rate must be between 40 and 250" in text_of(response)
    assert "Chest pain: choose an answer" in text_of(response)
    assert b'value="2.4"' in response.content
    assert not Record.objects.exists()


def test_a_double_click_saves_one_entry(send):
    values = VALUES | {"token": uuid.uuid4()}
    assert send(values).url == send(values).url
    assert Record.objects.count() == 1


def test_each_value_past_the_models_limits_is_a_form_error(send):
    response = send(VALUES | {"age": 88, "thalach": 240, "cp": ""})
    assert set(response.context["form"].errors) == {"age", "thalach", "cp"}
    assert "Age is outside the range that the model has seen: 28 to 77 years." in text_of(response)
    assert b'value="2.4"' in response.content and not Record.objects.exists()
    assert send(VALUES | {"age": 77}).status_code == 302


def test_nobody_like_the_patient_in_the_data_means_no_number(refused, client_of, clinician):
    record = refused
    assert (record.state, record.result) == ("refused", {})
    page = text_of(client_of(clinician).get(record.get_absolute_url()))
    assert "Age is outside the range that the model has seen: 28 to 77 years." in page
    assert "88 years" in page


def test_only_a_workup_with_a_result_gives_one_to_other_systems(add_workup, refused, client_of, patient):
    done = add_workup()
    assert WORKUP.published(done).model_dump() == {
        name: done.result[name] for name in ("probability", "likely_grade", "grade_shares")
    }
    assert WORKUP.published(refused) is None
    _patient, report, _plan = (
        entry["resource"] for entry in client_of(patient).get("/history/fhir/").json()["entry"]
    )
    assert report["conclusion"].endswith("if referred with suspected disease: over 95%.")


def test_a_file_in_ucis_codes_gets_the_forms_number(predict):
    assert float(predict(ROW)[0]["cad_probability"]) == expected(VALUES)


def test_ucis_question_marks_and_zeros_are_unknown(predict):
    (row,) = predict("61,1,1,0,0.0,0,1,115,1,0,?,?,")
    unknown = dict.fromkeys(("trestbps", "chol", "slope", "ca", "thal"))
    assert float(row["cad_probability"]) == expected(VALUES | unknown | {"oldpeak": 0})


def test_a_bad_row_spoils_only_itself(predict):
    rows = predict("61,1,0", "61,,1", "20,1,1", ROW)
    assert [bool(row["cad_probability"]) for row in rows] == [False, False, False, True]
    for row, why in zip(rows, ("must be one of: 1, 2, 3, 4", "It needs sex", "28 to 77", ""), strict=True):
        assert why in row["problem"]


def test_a_copy_of_the_data_with_other_codes_is_not_misread(predict):
    rows = predict(*["61,1,0,150,260,0,1,115,1,2.4,0,2,2"] * 8, "61,1,2,150,260,0,1,115,1,2.4,1,2,3")
    assert rows[-1]["cad_probability"] == ""
    assert "Use UCI's codes" in rows[-1]["problem"]


def test_a_file_without_chest_pain_is_refused(predict):
    with pytest.raises(CommandError, match="needs a column for each of: cp"):
        predict("61,1", header="age,sex")


def test_the_form_starts_from_the_last_check_and_that_is_logged(client_of, clinician, patient, add_check):
    add_check(patient, age=57, sex="female")
    form = client_of(clinician).get(f"/patients/{patient.pk}/work-up/").context["form"]
    assert (form["age"].value().text, form["sex"].value()) == ("57", "female")
    assert patient.access_log.get().action == "opened_form"


def test_a_pressure_past_the_models_limits_gets_no_number_and_drives_the_plan(add_workup, patient):
    record = add_workup(VALUES | {"trestbps": 210})
    assert record.state == "refused" and "80 to 200 mmHg" in say(record.message)
    step = plan_of(patient.pk).next_step
    assert (step.key, step.within_days, step.record_ids) == ("blood_pressure", 0, [str(record.pk)])
