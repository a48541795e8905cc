from django.db import models

from predictions.models.record import Record


class Document(models.Model):
    """What is kept of a PDF or a photo. `file` names a file in the default storage."""

    record = models.OneToOneField(Record, models.CASCADE, primary_key=True, related_name="document")
    upload_id = models.UUIDField(db_index=True, help_text="The upload in which it came.")
    file = models.CharField(max_length=200, help_text="A PDF as it came, or a photo without its metadata.")
    checksum = models.CharField(max_length=64, help_text="Of the file as it came, so that it is kept once.")
    size = models.PositiveBigIntegerField(help_text="With its pages.")

    def __str__(self) -> str:
        return str(self.pk)


class DocumentPage(models.Model):
    """A picture that a worker drew. Pages show only these, so nothing in a document can run."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="pages", db_index=False)
    number = models.PositiveSmallIntegerField(help_text="From 1.")
    file = models.CharField(max_length=200)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="one_picture_per_page")]

    def __str__(self) -> str:
        return self.file
