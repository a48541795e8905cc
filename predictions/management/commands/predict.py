import io
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from ml.model_folder import ModelUnavailable
from ml.refusal import Refusal
from ml.spreadsheets.scoring import write_scored
from ml.spreadsheets.table import Table
from predictions.spreadsheets.choices import TASKS


class Command(BaseCommand):
    requires_system_checks = ["cardioweb"]  # the others load the whole site
    help = "Print a CSV, XLSX or ODS file of people as CSV, with their results added. Nothing is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--task", choices=TASKS, default="risk")

    def handle(self, *, file: Path, task: str, **options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # names must survive whatever the locale
        chosen = TASKS[task]()
        try:
            table = Table(file, chosen.inputs)
            if code_page := table.saved_as.assumed_code_page:
                self.stderr.write(
                    f"Not UTF-8, so read as {code_page}. If names look wrong, save it as CSV UTF-8."
                )
            if table.other_columns:
                self.stderr.write(f"Passed through, and not used: {', '.join(table.other_columns)}")
            write_scored(table, chosen, self.stdout)
        except BrokenPipeError:
            pass  # whoever reads us, such as `head`, has had enough
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        except (Refusal, ModelUnavailable) as cause:
            raise CommandError(f"{file}: {cause}") from cause
