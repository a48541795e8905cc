import atexit
import os
import shutil
import tempfile

from benchmarks.services import shared_site

# The suite must never touch a real site, whatever the shell has set.
for name in list(os.environ):
    if name.startswith(("CARDIOWEB_", "AWS_")) or name in ("DATABASE_URL", "EMAIL_URL", "REDIS_URL"):
        del os.environ[name]
os.environ.update(shared_site())
os.environ["CARDIOWEB_DATA_DIR"] = tempfile.mkdtemp(prefix="cardioweb-tests-")
atexit.register(shutil.rmtree, os.environ["CARDIOWEB_DATA_DIR"], ignore_errors=True)

from cardioweb.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # skips a scan of the static files for every test client
