"""A check from 0.1.0 goes on saying what it said, although today's rules would say otherwise."""

import importlib

import pytest
from django.apps import apps

from ml.band import Band
from predictions.check.kind import CHECK
from predictions.models import Record
from predictions.plan.stored import plan_of
from tests.pages import text_of

MIGRATION = importlib.import_module("predictions.migrations.0011_store_each_checks_advice")


@pytest.fixture
def as_released(patient):
    """Takes the checks back to the shape that 0.1.0 gave them, and migrates them."""

    def migrate(reasons, flags):
        for record in Record.objects.all():
            del record.result["advice"], record.result["model_band"], record.result["derived"]["ldl"]
            record.result |= {"reasons": reasons, "flags": flags}
            record.inputs["carried"] = list(record.inputs["carried"])
            record.save()
        MIGRATION.store_advice(apps, None)
        return Record.objects.history_of(patient).first()

    return migrate


def test_it_keeps_its_band_and_advice_while_the_plan_moves_on(client_of, patient, add_check, as_released):
    add_check(patient, age=38, total_cholesterol=285, hdl=55)
    record = as_released({"prevent": Band.LOW}, ["family_history"])
    page = text_of(client_of(patient).get(record.get_absolute_url()))
    assert "Heart risk Low" in page
    assert CHECK.published(record).model_dump(include={"next_step", "why", "also"}) == {
        "next_step": "Keep it up, and check again in a year. Stay active, eat well and stay free of smoke."
        " If you take any medicine, keep taking it.",
        "why": ["The US PREVENT guideline puts your ten-year risk in the low band."],
        "also": ["Early heart disease in your family adds to your risk. Tell your doctor about it."],
    }
    assert plan_of(patient.pk).band == Band.HIGH


def test_a_carried_reading_learns_when_it_was_first_entered(patient, add_check, as_released):
    first = add_check(patient)
    add_check(patient, earlier=first)
    record = as_released({"prevent": Band.BORDERLINE}, [])
    assert CHECK.inputs_of(record).carried["hdl"] == (first.occurred_at, first.created_at, False)
