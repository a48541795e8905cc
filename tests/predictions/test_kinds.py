"""What a new kind of record gets from the history, for one small class."""

import json
from datetime import date

import pytest
from pydantic import ValidationError

from accounts import tokens
from ml.stored import Stored
from predictions.models import Record, State
from predictions.records import kinds
from predictions.records.adding import add_record, new_record
from predictions.records.exported import Amount, Category, Concept, Observation
from tests.pages import text_of


class Pulse(Stored):
    beats_a_minute: int


class PulseReading(kinds.Kind[Pulse]):
    name, label, inputs_type, template = "pulse", "Pulse", Pulse, "pagination.html"

    def context(self, request, record):
        return {}

    def summary(self, record):
        return f"{self.inputs_of(record).beats_a_minute} a minute"

    def exported(self, record):
        amount = Amount(self.inputs_of(record).beats_a_minute, "/min")
        yield Observation(Category.VITAL_SIGNS, date(2026, 1, 2), Concept("Pulse", "8867-4"), amount)


@pytest.fixture
def kind(monkeypatch):
    monkeypatch.setitem(kinds.registered, PulseReading.name, PulseReading())
    return kinds.registered[PulseReading.name]


def test_a_kind_without_a_job_is_done_at_once_and_reaches_every_door(
    kind, patient, client_of, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks() as messages_to_workers:
        record = add_record(new_record(patient, kind, Pulse(beats_a_minute=61)), patient)
    assert (record.state, messages_to_workers) == (State.DONE, [])
    client, token = client_of(patient), {"Authorization": f"Bearer {tokens.issue(patient, 'test')}"}
    assert "61 a minute" in text_of(client.get("/history/"))
    assert "Pulse" in text_of(client.get(record.get_absolute_url()))
    assert client.get(f"/api/records/{record.pk}", headers=token).json()["summary"] == "61 a minute"
    _, observation = json.loads(client.get("/history/fhir/").content)["entry"]
    assert observation["resource"]["valueQuantity"]["value"] == 61


@pytest.mark.filterwarnings("ignore:Pydantic serializer")
def test_inputs_are_checked_on_the_way_in_and_out(kind, patient):
    with pytest.raises(ValidationError):
        new_record(patient, kind, Pulse(beats_a_minute=61).model_copy(update={"beats_a_minute": "fast"}))
    with pytest.raises(ValidationError):
        kind.inputs_of(Record(inputs={"beats_a_minute": 61, "rhythm": "even"}))
