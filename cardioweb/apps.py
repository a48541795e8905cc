from typing import Any

from django.apps import AppConfig
from django.core import checks
from django.core.signals import request_started
from django.db.backends.signals import connection_created


class CardioWebConfig(AppConfig):
    name = "cardioweb"

    def ready(self) -> None:
        from cardioweb.checks import check_settings
        from predictions.outages import trust_a_recent_check

        request_started.connect(trust_a_recent_check)
        connection_created.connect(_plan_for_each_value)
        checks.register(check_settings, "cardioweb")


def _plan_for_each_value(connection: Any, **_: Any) -> None:
    """A prepared query's one plan would suit the average account, and sort a long history to show a page."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET plan_cache_mode = force_custom_plan")
