"""Facts and plans are there before anyone opens a page."""

import os

import pytest
from django.core.management import call_command

from benchmarks.services import SHARED_VARIABLE
from ml.plan.types import Plan
from predictions.models import Fact, Record, StoredPlan
from tests.backup.conftest import empty_site  # noqa: F401
from tests.releases.stored import RELEASES


@pytest.mark.skipif(SHARED_VARIABLE in os.environ, reason="a data folder is the default set-up's")
@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_migrating_derives_them(db, release, tmp_path):
    site = release.migrated(tmp_path)
    plans = dict(site.sql("SELECT patient_id, plan FROM predictions_storedplan"))
    assert plans.keys() == {each for (each,) in site.sql("SELECT patient_id FROM predictions_record")}
    assert any(Plan.model_validate_json(plan).reasons for plan in plans.values())
    assert not site.sql("SELECT id FROM predictions_record WHERE facts_are_stale")
    with_facts = "SELECT kind FROM predictions_record r JOIN predictions_fact ON record_id = r.id"
    assert {kind for (kind,) in site.sql(with_facts)} >= {"form", "ecg", "cine_mri", "calcium_ct", "workup"}


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_restoring_derives_them(empty_site, release):  # noqa: F811
    call_command("restore", release.backup)
    plans = dict(StoredPlan.objects.values_list("patient", "plan"))
    assert plans.keys() == set(Record.objects.values_list("patient", flat=True))
    assert any(Plan.model_validate(plan).reasons for plan in plans.values())
    assert not Record.objects.filter(facts_are_stale=True).exists()
    assert set(Fact.objects.values_list("record__kind", flat=True)) >= {"form", "ecg", "cine_mri"}
