"""Under `python -m benchmarks.services`, this process's site is on PostgreSQL and S3, and the others are not."""

import stat

import pytest
from django.contrib.auth.models import Group
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command

from accounts.models import User
from benchmarks.site import Site
from tests.backup import contents
from tests.backup.paused import paused
from tests.releases.stored import RELEASES, files_under


def test_everything_goes_there_and_back(first, backup, empty_site, tmp_path):
    expected = contents.of(first)
    assert [name for name, held in expected.items() if not held] == [], "add it to `first`, in conftest.py"
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    ContentType.objects.filter(app_label="accounts").delete()  # so that their numbers differ from the first's
    call_command("restore", backup)
    assert contents.here() == expected

    call_command("backup", tmp_path / "back")
    last = Site(
        tmp_path / "last", own_disk=True, CARDIOWEB_SECRET_KEY="a key that neither of the other sites has"
    )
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
    assert contents.here() == contents.of(release.migrated(tmp_path))


def test_an_older_backup_goes_through_a_migration_that_adds_a_table_and_reads_files(first, backup, tmp_path):
    later = Site(tmp_path, DJANGO_SETTINGS_MODULE="tests.backup.later.settings")
    later.manage("restore", backup)
    files = files_under(first.data / "files")
    digests = dict(later.sql("SELECT file, sha256 FROM later_digest"))
    assert digests and digests.items() <= files.items()
    assert later.stored_files() == sorted(name for name in files if not name.startswith("spreadsheets/"))
