"""Checks, work-ups and second opinions go into the database and come out unchanged, or not at all."""

import json
import os

import pytest
from hypothesis import given, settings
from pydantic import ValidationError

from benchmarks.services import SHARED_VARIABLE
from ml.plan.single_check import CheckResult
from ml.stored import as_json
from ml.tabular.opinions import SecondOpinion
from predictions.check.kind import CHECK
from predictions.check.result import CheckInputs
from predictions.workup.kind import WORKUP
from tests.ml.risk.strategies import ANYONE
from tests.people import MINIMAL, assess
from tests.releases.stored import RELEASES

COLUMNS = {
    "inputs FROM predictions_record WHERE kind = 'form'": CHECK.inputs_type,
    "result FROM predictions_record WHERE kind = 'form'": CHECK.result_type,
    "inputs FROM predictions_record WHERE kind = 'workup'": WORKUP.inputs_type,
    "result FROM predictions_record WHERE kind = 'workup' AND state = 'done'": WORKUP.result_type,
    "result FROM predictions_secondopinions WHERE state = 'done'": SecondOpinion,
}
INPUTS = {
    "answers": MINIMAL,
    "typed": {},
    "dated": {},
    "carried": {},
    "born_by": "1970-01-01",
    "is_correction": False,
}


@pytest.mark.skipif(SHARED_VARIABLE in os.environ, reason="a data folder is the default set-up's")
@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_every_row_of_a_release_reads_whole(release, tmp_path, django_db_blocker):
    with django_db_blocker.unblock():
        site = release.migrated(tmp_path)
    for column, declared in COLUMNS.items():
        rows = [json.loads(text) for (text,) in site.sql(f"SELECT {column}")]
        assert rows, column
        assert [as_json(declared.model_validate(row), declared) for row in rows] == rows


@settings(max_examples=50)
@given(ANYONE)
def test_anyones_result_reads_back_as_it_was_written(answers):
    result = assess(answers)
    assert CheckResult.model_validate(json.loads(json.dumps(as_json(result, CheckResult)))) == result


@pytest.mark.parametrize(
    "wrong", [{"shoe_size": 9}, {"sex": "yes"}, {"age": "55"}, {"smoking": 1}, {"sex": None}]
)
def test_an_answer_that_the_form_could_not_have_given_is_an_error(wrong):
    assert CheckInputs.model_validate(INPUTS).age == 55
    answers = {name: answer for name, answer in (MINIMAL | wrong).items() if answer is not None}
    with pytest.raises(ValidationError, match=next(iter(wrong))):
        CheckInputs.model_validate(INPUTS | {"answers": answers})


def test_half_an_explanation_is_not_read_as_a_plain_estimate():
    stored = as_json(assess(), CheckResult)
    del stored["heart_death"]["peers"]
    with pytest.raises(ValidationError, match="peers"):
        CheckResult.model_validate(stored)
