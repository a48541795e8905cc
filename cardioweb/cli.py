import atexit
import gc
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    # Start-up and requests make many objects and few cycles, and a last collection would only delay the exit.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardioweb.settings")
    if sys.argv[1:2] == ["serve"]:
        os.environ["OPENBLAS_NUM_THREADS"] = (
            "1"  # read when NumPy loads; its threads would spin in every process
        )
    try:
        _ = settings.INSTALLED_APPS
    except ImproperlyConfigured as wrong:
        sys.exit(str(wrong))
    execute_from_command_line()
