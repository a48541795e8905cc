"""Settings for a site whose clock is behind, so that nothing in a stored folder has expired."""

import os
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from cardioweb.settings import *  # noqa: F403

timezone.now = lambda: datetime.now(UTC) - timedelta(seconds=float(os.environ["SECONDS_BEHIND"]))
