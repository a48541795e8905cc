import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage


class Disk(FileSystemStorage):
    def _save(self, name: str, content: Any) -> str:
        """A row is about to vouch for the file, so it must outlive a power cut as the row does."""
        try:
            name = super()._save(name, content)  # type: ignore[misc]
        except OSError:
            with suppress(OSError):  # a part of a file is of no use, and may be what fills the disk
                self.delete(name)
            raise
        path = Path(self.path(name))
        for written in (path, *path.parents[:2]):
            descriptor = os.open(written, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return name

    def delete(self, name: str) -> None:
        super().delete(name)
        with suppress(OSError):  # unless it holds other files
            Path(self.path(name)).parent.rmdir()
