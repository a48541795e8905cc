import pytest

from ml.band import Band
from predictions.plan.facts import facts_of
from predictions.plan.stored import plan_of


@pytest.mark.parametrize("run", [False, True])
def test_a_check_drives_the_plan_with_or_without_its_job(patient, add_check, run):
    check = add_check(patient, run=run, systolic_bp=175, diastolic_bp=115)
    plan = plan_of(patient.pk)
    assert (plan.band, plan.next_step.record_ids) == (Band.HIGH, [str(check.pk)])
    assert not any(reason.unchecked for reason in plan.reasons)
    assert (facts_of(patient.pk).get(name="heart_death_10y").number is not None) == run
