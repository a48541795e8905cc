import shutil
from contextlib import ExitStack, closing
from tempfile import SpooledTemporaryFile
from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from django.conf import settings
from django.core.files import File
from storages.backends.s3 import S3Storage

IN_MEMORY_AT_MOST = 8 * 1024**2
LARGEST_PUT = 5 * 1024**3


class Bucket(S3Storage):
    """boto3 reads the endpoint, the region and the keys from the usual AWS_ variables."""

    def get_default_settings(self) -> dict[str, Any]:
        return super().get_default_settings() | {
            # Jobs and the upload page try again by themselves, and a visitor should not wait for minutes.
            "client_config": Config(connect_timeout=3, read_timeout=30, retries={"total_max_attempts": 2}),
            # One request a file: a multipart upload that is killed leaves parts that no listing shows.
            "transfer_config": TransferConfig(multipart_threshold=LARGEST_PUT, use_threads=False),
        }

    def _open(self, name: str, mode: str = "rb") -> File:
        """Whole and at once, in one request. The stock one makes three, the last on first use."""
        client = self.connection.meta.client
        try:
            body = client.get_object(Bucket=self.bucket_name, Key=name)["Body"]
        except client.exceptions.NoSuchKey as error:
            raise FileNotFoundError from error
        with closing(body), ExitStack() as on_failure:
            copy = on_failure.enter_context(
                SpooledTemporaryFile(IN_MEMORY_AT_MOST, dir=str(settings.FILE_UPLOAD_TEMP_DIR))
            )
            shutil.copyfileobj(body, copy)
            copy.seek(0)
            on_failure.pop_all()
        return File(copy, name)
