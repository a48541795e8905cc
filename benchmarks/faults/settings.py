"""The trial's site, which differs from any other only in how often it looks for reminders."""

from cardioweb import settings as usual
from cardioweb.settings import *  # noqa: F403

INSTALLED_APPS = [*usual.INSTALLED_APPS, "benchmarks.faults.apps.Hurried"]
