import tempfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts.models import Action
from imaging.intake import uploads
from imaging.intake.parts import split
from imaging.models import PART_BYTES, Study, Upload, UploadStart
from predictions.models import Record, State
from predictions.records import views
from tests.files import stored
from tests.imaging.scans import analysed, ct_zip, for_patient, send_parts, start, upload, work

GB = 1024**3


def test_the_page_states_its_limits_and_what_is_kept(client):
    page = client.get("/upload/").text
    for stated in (
        "2 GB and 20,000 files",
        "10 GB of scans",
        "30 uploads in an hour",
        "are removed",
        "3 days",
    ):
        assert stated in page


@given(st.lists(st.binary(max_size=30), max_size=8), st.integers(1, 40))
def test_parts_are_cut_back_into_the_files_that_were_sent(files, part_size):
    data = b"".join(files)
    parts = (data[at : at + part_size] for at in range(0, len(data), part_size))
    with tempfile.TemporaryDirectory() as folder:
        split(parts, [len(file) for file in files], Path(folder, "raw"))
        assert [path.read_bytes() for path in sorted(Path(folder, "raw").iterdir())] == files


def test_parts_may_come_in_any_order_and_twice_and_so_may_the_finish(client):
    plan = start(client, [PART_BYTES, 3]).json()
    first, last = plan["parts"]
    for url, data in ((last, b"end"), (first, bytes(PART_BYTES)), (last, b"end")):
        assert client.put(url, data).status_code == 204
    assert len(stored()) == 2
    answers = [client.post(plan["finish"]).json() for _ in range(2)]
    assert answers == 2 * [{"page": Upload.objects.get(state=State.QUEUED).get_absolute_url()}]
    assert client.put(last, b"new").status_code == client.post(plan["cancel"]).status_code == 404


def test_nothing_reaches_the_history_until_every_part_is_whole(client):
    plan = start(client, [PART_BYTES + 3]).json()
    first, last = plan["parts"]
    assert client.put(first, bytes(PART_BYTES)).status_code == 204
    assert [client.put(last, data).status_code for data in (b"", b"en", b"ends")] == [400] * 3
    assert client.put(last.replace("/parts/1/", "/parts/2/"), b"").status_code == 404
    assert client.post(plan["finish"]).status_code == 409
    assert Upload.objects.get().state == State.RECEIVING
    assert client.put(last, b"end").status_code == 204
    assert client.post(plan["finish"]).status_code == 200


def test_cancelling_leaves_nothing(client):
    assert client.post(send_parts(client, b"scan")["cancel"]).status_code == 204
    assert stored() == [] and not Upload.objects.exists()


def test_a_part_that_lands_after_the_cancel_is_removed(client):
    plan = start(client, [4]).json()
    arriving = Upload.objects.get()
    client.post(plan["cancel"])
    uploads.receive(arriving, 0, b"scan")
    assert stored() == []


@pytest.mark.parametrize(
    ("sizes", "status", "words"),
    [
        ([1] * 20_001, 413, "more than 20,000 files"),
        ([1] * 500_000, 413, "more than 20,000 files"),
        ([GB, GB + 1], 413, "more than 2 GB"),
        ([10**30], 413, "more than 2 GB"),
        ([], 400, "empty"),
        ([0, 0], 400, "empty"),
        *((sizes, 400, "could not be read") for sizes in ([5, -1], [1.5], [True], ["1"], {"a": 1}, None)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_it_refuses_before_any_file_is_sent(db, client_of, patient, sizes, status, words):
    response = start(client_of(patient), sizes)
    assert (response.status_code, Upload.objects.count()) == (status, 0)
    assert words in response.json()["message"]


@pytest.mark.parametrize("body", [b"", b"\xff\xfe\xfd", b"[" * 100_000, b"[" + b"9" * 5000 + b"]"], ids=len)
def test_a_list_that_is_not_json_is_explained(db, client_of, patient, body):
    assert client_of(patient).post("/upload/", body, content_type="application/json").status_code == 400


def test_it_takes_what_is_just_within_the_limits(client):
    assert start(client, [2 * GB]).status_code == start(client, [100_000] * 20_000).status_code == 201


def test_the_quota_counts_studies_and_uploads_on_their_way(client, client_of, patient, clinician):
    record = Record.objects.create(patient=patient, kind="cine_mri")
    Study.objects.create(record=record, size=8 * GB)
    plan = start(client, [2 * GB]).json()
    for response in (start(client, [1]), start(client_of(clinician), [1], for_patient(patient))):
        assert response.status_code == 413 and "10 GB" in response.json()["message"]
    client.post(plan["cancel"])
    assert start(client, [1]).status_code == 201


def test_cancelled_uploads_count_towards_the_hourly_limit(client):
    for _ in range(uploads.UPLOADS_PER_HOUR):
        client.post(start(client, [1]).json()["cancel"])
    assert start(client, [1]).status_code == 429
    UploadStart.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    assert start(client, [1]).status_code == 201


def test_a_clinicians_upload_is_the_patients_and_says_who_entered_it(client, client_of, patient, clinician):
    record = analysed(client_of(clinician), ct_zip(), url=for_patient(patient))
    assert (record.patient, record.entered_by_name, record.queue) == (patient, "Clinician", "scans")
    assert record.entered_by == clinician
    assert patient.access_log.get().action == Action.ADDED


def test_the_patients_name_stays_text(client, client_of, patient, clinician):
    patient.name = "<b>Ann</b>"
    patient.save()
    assert "&lt;b&gt;Ann" in client_of(clinician).get(for_patient(patient)).text


def test_only_its_sender_reaches_an_upload_and_only_while_shared(
    client, client_of, make_user, patient, clinician
):
    sender, page = client_of(clinician), for_patient(patient)
    plan = send_parts(sender, b"scan", url=page)

    def answers(visitor):
        own = [
            visitor.put(plan["parts"][0], b"scan"),
            visitor.post(plan["finish"]),
            visitor.post(plan["cancel"]),
        ]
        return {response.status_code for response in [visitor.get(page), start(visitor, [1], page), *own]}

    others = [make_user("other"), make_user("unlinked", is_clinician=True), make_user("admin", is_staff=True)]
    for user in (patient, *others):
        assert answers(client_of(user)) == {404}
    assert answers(Client()) == {302}
    patient.shares.all().delete()
    assert answers(sender) == {404}
    assert Upload.objects.get().state == State.RECEIVING


def test_the_address_of_its_record_answers_even_as_the_upload_ends(client, monkeypatch):
    sent = upload(client, ct_zip())
    monkeypatch.setattr(views, "stand_ins", [lambda *_: work(), *views.stand_ins])
    assert client.get(f"/records/{sent.pk}/").status_code == 200
