"""A restore into a site whose workers are running, with each worker's step put where it does most harm."""

from contextlib import contextmanager

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from cardioweb.backup import archive, restoring
from predictions.files import file_store
from predictions.jobs import lifecycle
from predictions.models import Spreadsheet, State
from tests.backup import contents


def test_a_file_that_a_worker_has_just_finished_with_is_not_missing(backup, empty_site, monkeypatch):
    finished = []

    def exists(name, exists=file_store.exists):
        for sheet in Spreadsheet.objects.filter(source=name, state=State.QUEUED):
            lifecycle.run(Spreadsheet, sheet.pk)
            finished.append(name)
        return exists(name)

    monkeypatch.setattr(file_store, "exists", exists)
    call_command("restore", backup)
    assert finished and not any(map(default_storage.exists, finished))


def test_a_file_that_is_really_missing_is_still_named(backup, empty_site, monkeypatch):
    with backup.open("rb") as file:
        lost, _ = next(archive.section(file, archive.FILES))
    monkeypatch.setattr(restoring, "empty_journal", lambda: default_storage.delete(lost))
    with pytest.raises(CommandError, match=f"missing: {lost}$"):
        call_command("restore", backup)


def test_a_worker_that_began_to_tidy_during_a_restore_removes_none_of_its_files(
    first, backup, empty_site, monkeypatch
):
    listed = []

    @contextmanager
    def pinned(pinned=file_store.pinned):
        """The worker goes on with its list just after the pin has gone."""
        with pinned():
            yield
        file_store._remove_unheld(listed)

    def write(name, content, write=file_store.write):
        with monkeypatch.context() as patch:
            patch.setattr(file_store, "_remove_unheld", listed.extend)
            file_store.tidy()
        return write(name, content)

    monkeypatch.setattr(file_store, "pinned", pinned)
    monkeypatch.setattr(file_store, "write", write)
    call_command("restore", backup)
    assert contents.here()["files"] == contents.of(first)["files"]
