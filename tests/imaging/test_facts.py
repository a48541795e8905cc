"""What scans tell the plan, and how reviews and deletion change that."""

import json

from django.utils import timezone

from ml.band import Band
from ml.plan.types import Topic
from predictions.models import Fact, StoredPlan
from predictions.plan.closing import close_steps
from predictions.plan.stored import plan_of
from tests.imaging.scans import analysed, ct_zip, study_zip
from tests.ml.readers.recordings import dicom, fibrillating, group, heartbeats
from tests.releases.invented_scans import LESION


def fibrillation(**tags):
    return dicom(group(fibrillating()), **tags)


def test_a_finding_counts_at_once_until_it_is_disputed(client, client_of, patient, clinician):
    record = analysed(client, fibrillation())

    def after(verdict):
        client_of(clinician).post(f"{record.get_absolute_url()}review/", {"verdict": verdict, "note": "Why."})
        return plan_of(patient.pk)

    found = plan_of(patient.pk)
    assert (found.band, found.next_step.key) == (Band.RAISED, Topic.FIBRILLATION)
    assert found.next_step.unchecked and found.next_step.record_ids == [str(record.pk)]
    assert plan_of(patient.pk) == found  # as it was stored
    assert after("more").next_step.unchecked
    assert not after("agree").next_step.unchecked
    assert after("disagree").band is None


def test_deleting_a_record_takes_its_facts_and_the_stored_plan_with_it(client, patient):
    before, record = plan_of(patient.pk), analysed(client, fibrillation())
    assert plan_of(patient.pk) != before
    client.post(f"{record.get_absolute_url()}delete/")
    assert not Fact.objects.exists() and StoredPlan.objects.get().plan == {}
    assert plan_of(patient.pk) == before


def test_a_closed_step_keeps_its_band_and_returns_with_a_newer_fact(client, patient):
    analysed(client, fibrillation())
    close_steps(patient, patient, [Topic.FIBRILLATION], seen_at=timezone.now())
    closed = plan_of(patient.pk)
    assert closed.band == Band.RAISED and Topic.FIBRILLATION not in [step.key for step in closed.steps]
    analysed(client, fibrillation(StudyDate="20250101"))
    assert plan_of(patient.pk).next_step.key == Topic.FIBRILLATION


def test_two_ecgs_of_one_day_stand_in_the_order_of_their_times(client, patient):
    evening, morning = (
        analysed(client, dicom(group(heartbeats(seed=seed)), StudyTime=time))
        for seed, time in enumerate(("183000", "071500"))
    )
    assert list(patient.records.order_by("occurred_at")) == [morning, evening]
    assert plan_of(patient.pk).facts["ecg_rhythm"].record_id == str(evening.pk)


def test_an_mri_gives_its_ejection_fraction_and_a_ct_its_score_once_marked(
    client, client_of, quick, patient, clinician
):
    mri, ct = analysed(client, study_zip()), analysed(client, ct_zip())
    facts = plan_of(patient.pk).facts
    assert facts["lvef"].value == mri.result["measurements"]["lv_ef_percent"] and "calcium_score" not in facts
    marks = {"marks": json.dumps({"lad": LESION}), "arteries": "on"}
    client_of(clinician).post(f"{ct.get_absolute_url()}calcium/", marks)
    score = plan_of(patient.pk).facts["calcium_score"]
    assert (score.value, score.standing) == (ct.markings.get().scores["coronary"]["agatston"], "confirmed")
