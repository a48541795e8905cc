"""Django finds a row's dependants and then deletes them. On PostgreSQL another writer could add one between."""

from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection
from django.db.models.signals import pre_delete

from accounts.models import User
from imaging.intake import uploads
from imaging.models import Upload
from predictions.jobs import lifecycle
from tests.files import stored
from tests.imaging.scans import ct_zip, start, upload

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer at a time")


@pytest.fixture
def client(transactional_db, own_store, client_of, patient):
    return client_of(patient)


def in_the_middle_of(deletion, model, write):
    def elsewhere():
        try:
            write()
        finally:
            connection.close()

    def interrupt(**kwargs):
        pre_delete.disconnect(interrupt, sender=model)
        writing.append(pool.submit(elsewhere))
        wait(writing, timeout=2)

    with ThreadPoolExecutor(1) as pool:
        writing = []
        pre_delete.connect(interrupt, sender=model)
        deletion()
    writing[0].result()
    assert not model.objects.exists() and stored() == []


def test_an_upload_is_cancelled_as_a_part_arrives(client):
    plan, row = start(client, [4]).json(), Upload.objects.get()
    in_the_middle_of(lambda: client.post(plan["cancel"]), Upload, lambda: uploads.receive(row, 0, b"part"))


def test_an_account_is_deleted_as_a_part_arrives(client, patient):
    start(client, [4])
    row = Upload.objects.get()
    in_the_middle_of(patient.delete, User, lambda: uploads.receive(row, 0, b"part"))


def test_an_upload_is_dismissed_as_it_is_taken_in(client):
    sent = upload(client, ct_zip())
    dismiss = f"{sent.get_absolute_url()}dismiss/"
    in_the_middle_of(lambda: client.post(dismiss), Upload, lambda: lifecycle.run(Upload, sent.pk))
