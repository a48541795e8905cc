from django.apps import AppConfig
from django.core import checks
from django.core.signals import request_started


class CardioWebConfig(AppConfig):
    name = "cardioweb"

    def ready(self) -> None:
        from cardioweb.checks import check_settings
        from predictions.outages import trust_a_recent_check

        request_started.connect(trust_a_recent_check)
        checks.register(check_settings, "cardioweb")
