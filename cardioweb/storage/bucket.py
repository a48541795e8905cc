from typing import Any

from boto3.s3.transfer import TransferConfig
from botocore.config import Config
from storages.backends.s3 import S3Storage

LARGEST_PUT = 5 * 1024**3


class Bucket(S3Storage):
    """boto3 reads the endpoint, the region and the keys from the usual AWS_ variables."""

    def get_default_settings(self) -> dict[str, Any]:
        return super().get_default_settings() | {
            "max_memory_size": 8 * 1024**2,  # a larger download goes to disk
            # Jobs and the upload page try again by themselves, and a visitor should not wait for minutes.
            "client_config": Config(connect_timeout=3, read_timeout=30, retries={"total_max_attempts": 2}),
            # One request a file: a multipart upload that is killed leaves parts that no listing shows.
            "transfer_config": TransferConfig(multipart_threshold=LARGEST_PUT, use_threads=False),
        }
