"""A whole site in one file, which any database and any kind of file store can write and take in."""

MISSING_FILE = "A row names this file, but it is missing: {}"
DAMAGED_FILE = "This file no longer matches its checksum, and was saved as it is: {}"


class BackupError(Exception):
    """The message says what is wrong, for the operator."""
