from django.db import models


class LooseFile(models.Model):
    """A stored file that may have no row to hold it: one being written, or one that its row has let go."""

    name = models.CharField(max_length=200)
    owner = models.UUIDField(db_index=True)
    due_at = models.DateTimeField(db_index=True, help_text="When it goes, unless a row holds it by then.")

    def __str__(self) -> str:
        return self.name


class FilePin(models.Model):
    """No file is removed while one of these stands."""

    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.until.isoformat()
