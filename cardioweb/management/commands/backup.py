from pathlib import Path

from cardioweb.backup.command import ArchiveCommand
from cardioweb.backup.saving import back_up


class Command(ArchiveCommand):
    help = "Save the database, the files, the key and the site's own models. The site may be running."

    def run(self, file: Path) -> list[str]:
        gaps = back_up(file)
        self.stdout.write(
            f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB). "
            "It holds health data and the secret key, and is not encrypted."
        )
        return gaps
