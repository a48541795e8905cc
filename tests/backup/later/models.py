from django.db import models


class Digest(models.Model):
    file = models.TextField(primary_key=True)
    sha256 = models.TextField()

    def __str__(self):
        return self.file
