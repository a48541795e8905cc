"""A whole site in one file, which any database and any kind of file store can write and take in."""


class BackupError(Exception):
    """The message says what is wrong, for the operator."""
