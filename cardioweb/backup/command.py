"""What `backup` and `restore` have in common."""

import signal
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error

from cardioweb.backup import BackupError, two_factor
from predictions.files import file_store

INCOMPLETE = 3  # the exit status when all that could be done was done


class ArchiveCommand(BaseCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The archive, such as site.tar.zst.")

    def run(self, file: Path) -> list[str]:
        """Returns a sentence for each file that is missing or damaged."""
        raise NotImplementedError

    def run_from_argv(self, argv: list[str]) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it clears up
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            raise SystemExit("Stopped.") from None

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            gaps = self.run(file)
        except file_store.Unavailable as error:
            raise CommandError(f"The file store failed: {error.__cause__ or 'it did not answer'}") from error
        except Error as error:
            raise CommandError("The database failed: " + str(error).partition("\n")[0]) from error
        except (BackupError, OSError) as error:
            raise CommandError(error) from error
        if people := two_factor.locked_out():
            gaps.append(
                f"The secret key does not open the two-factor secrets of {people} account(s). "
                "Take the backup with the CARDIOWEB_SECRET_KEY that the web servers have."
            )
        if gaps:
            raise CommandError("\n".join(["It is complete, except:", *gaps]), returncode=INCOMPLETE)
