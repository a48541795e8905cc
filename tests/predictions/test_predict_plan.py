"""The plan's columns in a scored file."""

import csv
import io

import pytest
from django.core.management import call_command

from ml.guidelines.scores import FAMILIES
from ml.inputs.people import People
from ml.plan import findings
from ml.plan.build import plan_for_answers
from ml.plan.file_task import PLAN_COLUMNS
from ml.tabular import risk_model
from ml.wording import render
from tests.ml.plan import crowd
from tests.ml.plan.facts import HEALTHY, TODAY


@pytest.fixture
def predict(tmp_path):
    def run(*people):
        with (tmp_path / "people.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(name for person in people for name in person)))
            writer.writeheader()
            writer.writerows(people)
        out = io.StringIO()
        call_command("predict", tmp_path / "people.csv", stdout=out, stderr=io.StringIO())
        return list(csv.DictReader(io.StringIO(out.getvalue())))

    return run


def number(cell):
    return pytest.approx(float(cell), abs=1e-12) if cell else None


def test_a_file_and_the_plan_agree(predict):
    made = crowd.columns(150, seed=2)
    people = [crowd.answers(made, row) for row in range(150)]
    for answers, row in zip(people, predict(*people), strict=True):
        heart_age = int(row["heart_age"]) if row["heart_age"] else None
        found = findings.of_model(risk_model.load(), People.from_answers(answers), None, heart_age)
        plan = plan_for_answers(answers | found, TODAY, offered=FAMILIES)
        assert row["band"] == ("" if plan.band is None else plan.band.slug)
        assert (int(row["within_days"]), row["next_step"]) == (
            plan.next_step.within_days,
            render(plan.next_step.action),
        )
        assert (row["statin_advice"], row["bp_medicine_advice"]) == (
            plan.statin.verdict or "",
            plan.bp_medicine.verdict or "",
        )
        assert number(row["ldl_goal"]) == next(
            (each.goal for each in plan.targets if each.key == "ldl"), None
        )
        assert number(row["cha2ds2_va"]) == (plan.stroke_risk and plan.stroke_risk.points)
        for name in ("smart2_10y", "mesa_chd_10y", "score2_10y"):
            assert number(row[name]) == plan.scores[name].estimate.value


def test_the_plans_columns_come_after_the_others_and_say_what_they_assume(predict):
    stent = {
        "prior_chd": "yes",
        "hs_crp": 2,
        "years_since_first_event": 3,
        "atrial_fibrillation": "yes",
        "ldl": 90,
    }
    (row,) = predict(HEALTHY | stent)
    assert list(row)[-10:] == ["band", "problem", *PLAN_COLUMNS]
    assert [row[name] for name in ("band", "statin_advice", "ldl_goal", "cha2ds2_va")] == [
        "high",
        "recommended",
        "70",
        "1",
    ]
    assert 0 < float(row["smart2_10y"]) < 1
    assert "constant of 0.2107" in row["problem"] and "cha2ds2_va: It is at least" in row["problem"]


def test_a_file_that_was_scored_without_the_plan_takes_new_results(predict):
    (scored,) = predict(HEALTHY)
    assert predict({name: cell for name, cell in scored.items() if name not in PLAN_COLUMNS}) == [scored]
    assert predict(scored) == [scored]


@pytest.mark.parametrize("header", ["lpa", "Lp(a) (nmol/L)", "Lp(a) (mg/dL)", "Lipoprotein(a) (mg/dL)"])
def test_lipoprotein_a_is_read_in_either_unit(predict, header):
    (row,) = predict(HEALTHY | {header: 200})
    assert row["within_days"] == ("30" if "mg" in header else "365")


def test_a_file_cannot_state_a_scans_finding(predict):
    (row,) = predict(HEALTHY | {"ecg_st_elevation": "yes"})
    assert row["band"] == "low"
