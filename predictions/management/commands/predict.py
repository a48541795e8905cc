import io
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from ml.model_folder import ModelUnavailable
from ml.refusal import Refusal
from ml.spreadsheets.grid import SavedAs
from ml.spreadsheets.scoring import write_scored
from ml.spreadsheets.table import Table
from predictions.spreadsheets.choices import TASKS


class Command(BaseCommand):
    requires_system_checks = ["cardioweb"]  # the others load the whole site
    help = "Print a CSV or XLSX file of people as CSV, with their results added. Nothing is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--task", choices=TASKS, default="risk")

    def handle(self, *, file: Path, task: str, **options: Any) -> None:
        chosen = TASKS[task]()
        try:
            table = Table(file, chosen.inputs)
            self._choose_encoding(table.saved_as)
            if table.other_columns:
                self.stderr.write(f"Passed through, and not used: {', '.join(table.other_columns)}")
            write_scored(table, chosen, self.stdout)
        except BrokenPipeError:
            pass  # whoever reads us, such as `head`, has had enough
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        except (Refusal, ModelUnavailable) as cause:
            raise CommandError(f"{file}: {cause}") from cause

    def _choose_encoding(self, saved_as: SavedAs) -> None:
        """Names must survive whatever the locale."""
        if not saved_as.is_unicode:
            self.stderr.write("The file is not in UTF-8, so the result keeps the file's own encoding.")
        if isinstance(sys.stdout, io.TextIOWrapper):
            encoding = "utf-8" if saved_as.is_unicode else saved_as.encoding
            sys.stdout.reconfigure(encoding=encoding, errors="surrogateescape")
