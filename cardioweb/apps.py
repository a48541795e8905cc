from django.apps import AppConfig
from django.core import checks


class CardioWebConfig(AppConfig):
    name = "cardioweb"

    def ready(self) -> None:
        from cardioweb.checks import check_settings

        checks.register(check_settings, "cardioweb")
