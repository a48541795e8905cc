from typing import Any

from django.core.management import BaseCommand

from accounts.languages import SPANISH
from cardioweb.locale import catalogue


class Command(BaseCommand):
    help = "Bring the Spanish catalogue up to date with the code, and compile it."

    def handle(self, *arguments: Any, **options: Any) -> None:
        spanish = catalogue.brought_up_to_date(catalogue.read(SPANISH))
        catalogue.write(spanish)
        missing = len(catalogue.untranslated(spanish))
        self.stdout.write(f"Compiled {len(spanish) - missing:,} sentences.")
        if missing:
            self.stdout.write(
                f"Translate the other {missing:,} in {catalogue.source_of(SPANISH)}, then run this again."
            )
