from cardioweb.settings import *  # noqa: F403

INSTALLED_APPS = [*INSTALLED_APPS, "tests.backup.later"]  # noqa: F405
