import io
import json
import random
import tarfile
from dataclasses import replace

import pytest
import zstandard
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db.migrations.recorder import MigrationRecorder
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.models import User
from cardioweb.backup import BackupError, archive, restoring, tables
from imaging.models import Study
from predictions.files import file_store
from predictions.models import FilePin, LooseFile, Record
from tests import files
from tests.backup import contents
from tests.releases.stored import RELEASES, files_under

WHOLE = RELEASES[-1].backup.read_bytes()
MANIFEST = archive.checked(io.BytesIO(WHOLE))


def written(*names, **changes):
    file = io.BytesIO()
    with archive.writing(file, replace(MANIFEST, **changes)) as writer:
        for name in names:
            writer.add(name, io.BytesIO(random.Random(0).randbytes(3000)))
    return file.getvalue()


def repacked(change):
    return zstandard.compress(change(zstandard.ZstdDecompressor().stream_reader(WHOLE).read()))


def linked(tar):
    link = tarfile.TarInfo("models/elsewhere")
    link.type, link.linkname = tarfile.SYMTYPE, ".."
    second = tarfile.TarFile(fileobj=io.BytesIO(tar)).getmembers()[1].offset
    return tar[:second] + link.tobuf() + tar[second:]


BAD = {
    "empty": (lambda: b"", "not a CardioWeb backup"),
    "text": (lambda: json.dumps([{"model": "accounts.user"}]).encode(), "not a CardioWeb backup"),
    "cut short": (lambda: WHOLE[:-200], "damaged or cut short"),
    "cut at the start": (lambda: WHOLE[:100], "damaged or cut short"),
    "a changed row": (lambda: repacked(lambda tar: tar.replace(b"disagree", b"agreeing")), "damaged"),
    "a changed key": (lambda: repacked(lambda tar: tar.replace(b"no secret", b"NO SECRET")), "damaged"),
    "a newer format": (lambda: written(format=archive.FORMAT + 1), "newer release"),
    "newer tables": (lambda: written(migrations=[*MANIFEST.migrations, "imaging.9999_x"]), "newer release"),
    "a path outside": (lambda: written("models/../../outside"), "which no backup would"),
    "an absolute path": (lambda: written("files//outside"), "which no backup would"),
    "a link": (lambda: repacked(linked), "which no backup would"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_archive_is_refused_before_the_database_is_even_opened(case, tmp_path):
    make, message = BAD[case]
    (tmp_path / "bad").write_bytes(make())
    with pytest.raises(CommandError, match=message):
        call_command("restore", tmp_path / "bad")


@settings(max_examples=200)
@given(st.data())
def test_damage_is_noticed_or_has_changed_nothing(data):
    def read(content):
        file = io.BytesIO(content)
        return archive.checked(file), [(name, each.read()) for name, each in archive.section(file, "files")]

    whole = written("files/a/b", "files/a/c")
    at = int(data.draw(st.floats(0, 1, exclude_max=True)) * len(whole))
    rest = whole[at + 1 :] if data.draw(st.booleans()) else b""
    try:
        found = read(whole[:at] + data.draw(st.binary(max_size=2)) + rest)
    except BackupError:
        return
    assert found == read(whole)


def test_a_failed_restore_leaves_nothing_and_can_be_run_again(backup, empty_site, settings, monkeypatch):
    def restore(message, function, replacement):
        with monkeypatch.context() as patch, pytest.raises(CommandError, match=message):
            patch.setattr(*function, replacement)
            call_command("restore", backup)
        assert (files.stored(), Record.objects.count()) == ([], 0)
        assert LooseFile.objects.count() == FilePin.objects.count() == 0
        assert files_under(settings.DATA_DIR) == {}

    def write_two(name, content, write=file_store.write):
        if len(files.stored()) == 2:
            raise file_store.Unavailable from OSError("No space left")
        write(name, content)

    def fail(key):
        raise OSError("Input/output error")

    restore("file store failed: No space left", (file_store, "write"), write_two)
    restore("Input/output error", (restoring.two_factor, "take_over"), fail)
    restore(
        "accounts_user has rows", (restoring, "_draft_models"), lambda *_: User.objects.create_user("a@b.c")
    )
    User.objects.get().delete()
    call_command("restore", backup)
    assert contents.here()["files"]


def test_a_site_is_never_overwritten_and_may_keep_its_files_when_only_the_database_moves(full_site, tmp_path):
    before = contents.here()
    call_command("backup", tmp_path / "site")
    with pytest.raises(CommandError, match="not empty"):
        call_command("restore", tmp_path / "site")
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", tmp_path / "site")

    stored, (name, *_) = files.stored(), before["files"]
    call_command("flush", interactive=False)
    default_storage.delete(name)
    default_storage.save(name, io.BytesIO(b"another"))
    with pytest.raises(CommandError, match=f"already has a different {name}"):
        call_command("restore", tmp_path / "site")
    assert files.stored() == stored
    default_storage.delete(name)
    call_command("restore", tmp_path / "site")
    assert contents.here() == before


def test_a_backup_says_what_it_lacks_and_saves_the_rest(full_site, settings, monkeypatch, tmp_path):
    def fail(*arguments):
        raise OSError("No space left")

    with monkeypatch.context() as patch, pytest.raises(CommandError, match="No space left"):
        patch.setattr(tables, "dump", fail)
        call_command("backup", tmp_path / "site")
    assert list(tmp_path.iterdir()) == []

    lost, held = Study.objects.first().series, set(file_store.held_files())
    default_storage.delete(lost)
    settings.SECRET_KEY = "not the key that the web servers have"
    with pytest.raises(CommandError, match=rf"missing: {lost}\n.*secrets of 1 account") as raised:
        call_command("backup", tmp_path / "site")
    assert raised.value.returncode == 3
    with (tmp_path / "site").open("rb") as file:
        archive.checked(file)
        assert {name for name, _ in archive.section(file, archive.FILES)} == held - {lost}


def test_a_backup_names_a_damaged_file_and_keeps_what_is_left_of_it(full_site, tmp_path):
    study = Study.objects.first()
    with file_store.drafting():
        study.series = file_store.save("studies", study.pk, "series.zip", io.BytesIO(b"whole"))
        study.save()
    default_storage.delete(study.series)
    default_storage.save(study.series, io.BytesIO(b"who"))
    with pytest.raises(CommandError, match=f"checksum.*{study.series}") as raised:
        call_command("backup", tmp_path / "site")
    assert raised.value.returncode == 3
    with (tmp_path / "site").open("rb") as file:
        assert {name: each.read() for name, each in archive.section(file, archive.FILES)}[
            study.series
        ] == b"who"


def test_a_backup_refuses_a_database_whose_tables_it_may_not_know(db, tmp_path):
    MigrationRecorder.Migration.objects.create(app="imaging", name="9999_x")
    with pytest.raises(CommandError, match="not this release's"):
        call_command("backup", tmp_path / "site")
