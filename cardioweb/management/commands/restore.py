from pathlib import Path

from cardioweb.backup import MISSING_FILE
from cardioweb.backup.command import ArchiveCommand
from cardioweb.backup.restoring import missing_files, restore


class Command(ArchiveCommand):
    help = "Take a backup into an empty site, on either database and either kind of file store."

    def run(self, file: Path) -> list[str]:
        manifest = restore(file)
        self.stdout.write(
            f"Restored the site as it was at {manifest.taken_at}. Everyone must sign in again. "
            "A running site picks up restored models when it restarts."
        )
        return [MISSING_FILE.format(name) for name in missing_files()]
