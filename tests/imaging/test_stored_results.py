"""What is stored of a scan has the type that its kind declares."""

import pytest
from pydantic import ValidationError

from cardioweb.backup.releases import sqlite_as_default
from imaging.ct import markings
from imaging.ecg.result import Trace
from imaging.models import Marking
from imaging.mri.job import result_of
from imaging.mri.result import MriResult
from predictions.models import Queue, Record, State
from predictions.records.kinds import kind_of
from tests.imaging.scans import heart
from tests.releases.stored import RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_every_scan_of_a_release_reads_back_as_it_was_written(db, release, tmp_path):
    site = release.migrated(tmp_path)
    with sqlite_as_default(str(site.data / "cardioweb.sqlite3")):
        scans = list(Record.objects.filter(queue=Queue.SCANS, state=State.DONE).select_related("study"))
        marked = list(Marking.objects.all())
    assert marked and {record.kind for record in scans} >= {"cine_mri", "ecg", "calcium_ct"}
    for record in scans:
        kind = kind_of(record)
        assert kind.inputs_of(record).model_dump(mode="json", exclude_unset=True) == record.inputs
        assert kind.result_of(record).model_dump(mode="json", exclude_unset=True) == record.result
        if record.kind == "ecg":
            trace = Trace.model_validate_json((site.data / "files" / record.study.viewer).read_bytes())
            assert len(trace.microvolts) == 12
    for marking in marked:
        assert markings.scores_of(marking).model_dump(mode="json") == marking.scores


@pytest.mark.parametrize(
    "fault",
    [
        {"band": "urgent"},
        {"pattern": "athlete"},
        {"measurements": {"lv_ef_percent": 60}},
        {"quantities": {}},
        {"findings": {"normal": float("nan")}},
        {"image_opinion": {"scores": {}}},
        {"doubts": {}},
    ],
    ids=str,
)
def test_a_result_that_a_page_could_not_show_is_not_valid(analysis, fault):
    result = result_of(analysis, heart().cine)
    stored = result.model_dump(mode="json")
    assert MriResult.model_validate(stored) == result
    with pytest.raises(ValidationError):
        MriResult.model_validate(stored | fault)
