"""`manage.py` for a site that soon gives up on a client, has a large download, and can be held mid-hash."""

import os
import time
from pathlib import Path

import django
from django.conf import settings
from django.contrib.auth.hashers import MD5PasswordHasher
from django.core.management import execute_from_command_line

STAGE = Path(os.environ["STAGE"])


class HeldHasher(MD5PasswordHasher):
    def encode(self, password, salt):
        while (STAGE / "hold").exists():
            (STAGE / "cores").write_text(str(len(os.sched_getaffinity(0))))
            time.sleep(0.2)
        return super().encode(password, salt)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "cardioweb.settings"
    django.setup()
    from cardioweb.web import server

    server.KEEP_ALIVE_SECONDS = server.STALLED_UPLOAD_SECONDS = int(os.environ["PATIENCE_SECONDS"])
    settings.PASSWORD_HASHERS = ["tests.running.staged.HeldHasher"]
    settings.STATICFILES_DIRS.append(STAGE / "static")
    execute_from_command_line()
