from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.module_loading import import_string

from ml.model_folder import ModelUnavailable
from ml.refusal import Refusal

EVALUATE = "ml.tabular.training.comparison.command.evaluate"  # by name: it needs the training libraries
PASSED_ON = ("seed", "quick", "tasks", "label", "person", "positive", "docs")


class Command(BaseCommand):
    help = "Compare the published methods, on public data sets or on your own file. Run it again to resume."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add(
            "--data",
            type=Path,
            required=True,
            help="A folder as in docs/reference/comparison.md, or a CSV or XLSX file.",
        )
        add("--label", help="In your own file, the column to predict.")
        add("--positive", help="The label's value that counts as a case. By default, the last when sorted.")
        add("--person", help="In your own file, the column that keeps one person's rows together.")
        add("--tasks", nargs="+", metavar="TASK", help="Only these of a folder's tasks.")
        add("--quick", action="store_true", help="Small samples, two folds and token searches.")
        add("--out", type=Path, default=settings.DATA_DIR / "comparison.json", help="The results file.")
        add("--docs", type=Path, help="A Markdown page whose table of headline results to replace.")
        add("--checkpoints", type=Path, default=settings.DATA_DIR / "checkpoints" / "comparison")
        add("--seed", type=int, default=0)

    def handle(self, *, data: Path, out: Path, checkpoints: Path, **options: Any) -> None:
        try:
            for folder in (out.parent, checkpoints):
                folder.mkdir(parents=True, exist_ok=True)
            chosen = {name: options[name] for name in PASSED_ON}
            self.stdout.write(import_string(EVALUATE)(data, out, checkpoints=checkpoints, **chosen))
        except ModuleNotFoundError as error:
            raise CommandError(f"This needs {error.name}. `./run test` installs it.") from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}.") from error
        except (Refusal, ModelUnavailable) as cause:
            raise CommandError(cause) from cause
        self.stderr.write(f"Wrote the results to {out}.", self.style.SUCCESS)
