import logging
import time

from django.apps import AppConfig
from django.db import close_old_connections

LOOK_EVERY_SECONDS = 0.2  # at the usual once a minute, no fault would meet a reminder


class Hurried(AppConfig):
    name = "benchmarks.faults"

    def ready(self) -> None:
        from predictions.jobs.upkeep import chores
        from predictions.reminders.sending import send_due

        def keep_sending() -> None:
            while True:
                try:
                    close_old_connections()
                    send_due()
                except Exception:
                    logging.exception("The reminders failed, and will be tried again.")
                time.sleep(LOOK_EVERY_SECONDS)

        chores[chores.index(send_due)] = keep_sending
