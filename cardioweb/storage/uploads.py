from tempfile import TemporaryFile
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler, TemporaryFileUploadHandler


class NamelessUpload(TemporaryFileUploadHandler):
    """Spools to a file without a name, so that a web process that is killed leaves no scan on its disk."""

    def new_file(self, *arguments: Any, **options: Any) -> None:
        FileUploadHandler.new_file(self, *arguments, **options)
        spool = TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 (the request closes it)
        self.file = UploadedFile(spool, self.file_name, self.content_type, 0)  # type: ignore[assignment]

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        """Django closes only the files that are complete, so one that fills the disk would keep it full."""
        try:
            self.file.write(raw_data)
            self.file.flush()
        except OSError:
            self.file.close()
            raise

    def upload_interrupted(self) -> None:
        if hasattr(self, "file"):
            self.file.close()
