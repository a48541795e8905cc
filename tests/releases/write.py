"""Keep what this release stores, for every later one to open: python -m tests.releases.write VERSION

It makes tests/releases/VERSION/, which is committed and never changed: `data.tar.xz` is the site's
folder, `backup.tar.zst` a backup of it, and `facts.json` what its users know and saw. 0.1.0 had no `backup`
command, so its backup is its own tables and files, put through the first version of the format.
"""

import json
import os
import shutil
import sys
from pathlib import Path

import django
from django.core.management import call_command, get_commands
from django.db import connection

SITE_SETTINGS = ("CARDIOWEB_", "DATABASE_URL", "EMAIL_URL", "REDIS_URL")


def main(version):
    release = Path(__file__).with_name(version)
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
    (release / "facts.json").write_text(json.dumps(fill(), indent=1) + "\n")
    if "backup" in get_commands():
        call_command("backup", release / "backup.tar.zst")
    connection.cursor().execute("VACUUM")
    connection.close()
    for name in ("broker", "broker-control", "cache", "tmp"):  # a message names the machine that sent it
        shutil.rmtree(data / name, ignore_errors=True)
    shutil.make_archive(data, "xztar", data, owner="nobody")
    shutil.rmtree(data)


if __name__ == "__main__":
    main(*sys.argv[1:])
