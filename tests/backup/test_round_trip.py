"""Under `python -m benchmarks.services`, this process's site is on PostgreSQL and S3, and the others are not."""

import math
import stat

import pytest
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command

from accounts.models import User
from benchmarks.site import Site
from cardioweb.backup.releases import sqlite_as_default
from predictions.models import SecondOpinions, Tally
from tests.backup import contents
from tests.backup.paused import paused
from tests.releases.stored import RELEASES

AWKWARD_JSON = {"z": [0.1 + 0.2, 1e22, 5e-324, -0.0, 1.0, 2**70], "a": None, "mm": "\0🫀\u2028"}


def migrated(release, folder):
    site = release.unpacked(folder)
    with sqlite_as_default(str(site.data / "cardioweb.sqlite3")):
        call_command("migrate", verbosity=0)
    return site


def add_what_no_release_has_stored(site):
    with sqlite_as_default(str(site.data / "cardioweb.sqlite3")):
        Tally.objects.create(kind="form", outcome="done", within_seconds=math.inf, count=2**40, seconds=1 / 3)
        SecondOpinions.objects.filter(state="queued").update(result=AWKWARD_JSON)
    (site.data / "models/own").mkdir(parents=True)
    (site.data / "models/own/poids é.onnx").write_bytes(bytes(range(256)))


def test_everything_goes_there_and_back(empty_site, tmp_path):
    first = migrated(RELEASES[-1], tmp_path / "first")
    add_what_no_release_has_stored(first)
    expected = contents.of(first)
    assert [name for name, held in expected.items() if not held] == []

    first.manage("backup", tmp_path / "there")
    assert stat.S_IMODE((tmp_path / "there").stat().st_mode) == 0o600
    ContentType.objects.filter(app_label="accounts").delete()  # so that their numbers differ from the first's
    call_command("restore", tmp_path / "there")
    assert contents.here() == expected

    call_command("backup", tmp_path / "back")
    last = Site(tmp_path / "last", own_disk=True, DJANGO_SETTINGS_MODULE="cardioweb.settings")
    last.env["CARDIOWEB_SECRET_KEY"] = "a key that neither of the other sites has"
    with paused(last, "cardioweb.backup.tables._insert", 5, "restore", tmp_path / "back") as restore:
        restore.kill()
    assert last.sql("SELECT * FROM accounts_user") == []
    (last.data / "files" / last.stored_files()[0]).write_bytes(b"as if cut short")
    last.manage("restore", tmp_path / "back")
    assert contents.of(last) == expected
    assert last.sql("SELECT * FROM predictions_loosefile") == list((last.data / "tmp").iterdir()) == []

    newest = Group.objects.get().pk
    assert Group.objects.create(name="Another").pk > newest
    User.objects.get(is_staff=True).shares.create(clinician=User.objects.get(is_clinician=True))


@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_an_older_backup_gives_what_migrating_its_site_does(empty_site, release, tmp_path):
    call_command("restore", release.backup)
    assert contents.here() == contents.of(migrated(release, tmp_path))
