"""Keep what this release stores, for every later one to open: python -m tests.releases.write VERSION

It makes tests/releases/VERSION/, which is committed and never changed: `data.tar.xz` is the site's
folder, `backup.tar.zst` a backup of it, and `facts.json` what its users know and saw. 0.1.0 had no `backup`
command, so its backup is its own tables and files, put through the first version of the format.
"""

import io
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import django
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.test.utils import setup_test_environment

SITE_SETTINGS = ("CARDIOWEB_", "DATABASE_URL", "EMAIL_URL", "REDIS_URL")
ONLY_WHILE_RUNNING = {"predictions.Heartbeat", "predictions.FilePin"}


def main(version):
    """The folder appears only once it is whole."""
    release = Path(__file__).with_name(version)
    if release.exists():
        sys.exit(f"{release} exists, and a release's folder is never changed.")
    with tempfile.TemporaryDirectory() as scratch:
        write(draft := Path(scratch, version))
        shutil.move(draft, release)
    print(f"Wrote {release} ({sum(file.stat().st_size for file in release.iterdir()) // 1024} KB).")


def write(release):
    data = release / "data"
    data.mkdir(parents=True)
    (data / "secret_key").write_text("the key of an invented site, and no secret")
    for name in [name for name in os.environ if name.startswith(SITE_SETTINGS)]:
        del os.environ[name]
    os.environ.update(
        DJANGO_SETTINGS_MODULE="cardioweb.settings", CARDIOWEB_DATA_DIR=str(data), CARDIOWEB_TIME_ZONE="UTC"
    )
    django.setup()
    from tests.releases.invented_site import fill

    call_command("migrate", verbosity=0)
    setup_test_environment()  # keeps emails out of the terminal, and gives pages their contexts
    (release / "facts.json").write_text(json.dumps(fill(), indent=1) + "\n")
    if lacking := not_stored():
        sys.exit(f"Add these to invented_site.py: {', '.join(lacking)}.")
    call_command("backup", release / "backup.tar.zst", stdout=io.StringIO())
    connection.cursor().execute("VACUUM")
    connection.close()
    for name in ("broker", "broker-control", "cache", "tmp"):  # a message names the machine that sent it
        shutil.rmtree(data / name, ignore_errors=True)
    shutil.make_archive(data, "xztar", data, owner="nobody")
    shutil.rmtree(data)


def not_stored():
    """The kinds of record, and the tables, of which the site has none."""
    from predictions.records import kinds

    stored = apps.get_model("predictions.Record").objects.values_list("kind", flat=True)
    tables = (model for model in apps.get_models(include_auto_created=True) if model._meta.managed)
    empty = {model._meta.label for model in tables if not model._base_manager.exists()}
    return sorted((kinds.registered.keys() - set(stored)) | (empty - ONLY_WHILE_RUNNING))


if __name__ == "__main__":
    main(*sys.argv[1:])
