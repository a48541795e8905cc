import secrets
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from accounts.models import User
from cardioweb.demo import others
from cardioweb.demo.year import Year


class Command(BaseCommand):
    help = "Add example accounts with invented histories, in place of any from an earlier run. Alex has a year's."

    def add_arguments(self, parser: Any) -> None:
        parser.add_argument("--remove", action="store_true", help="Only remove the example accounts.")

    def handle(self, *, remove: bool, **options: Any) -> None:
        if settings.DEPLOYED and not remove:
            raise CommandError("The examples include an admin, so they are not for a deployed site.")
        call_command("migrate", verbosity=0, skip_checks=True)
        User.objects.filter(is_example=True).delete()
        if remove:
            return
        self._account("admin", "admin", "Example Admin", is_staff=True, is_superuser=True)
        clinician = self._account(
            "clinician", "clinician", "Dr Example", is_clinician=True, workplace="Invented Clinic"
        )
        Year(self._patient("Alex"), clinician).live()
        for name in others.PATIENTS:
            others.add_history(name, self._patient(name), clinician)

    def _patient(self, name: str) -> User:
        return self._account("patient", name.lower(), f"{name} Example")

    def _account(self, role: str, handle: str, name: str, **fields: Any) -> User:
        email, password = f"{handle}@demo.invalid", secrets.token_hex(8)
        user = User.objects.create_user(email, password, name=name, is_example=True, **fields)
        self.stdout.write(f"{role:10} {email:24} {password}")
        return user
