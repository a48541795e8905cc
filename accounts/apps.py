from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "accounts"
    verbose_name = "People"

    def ready(self) -> None:
        from accounts import erasure, languages, recovery  # noqa: F401
        from accounts.submissions import models  # noqa: F401
