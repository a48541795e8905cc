"""Adds a table, fills it from the stored files, and lets go of some of those."""

import hashlib

from django.core.files.storage import default_storage
from django.db import migrations, models


def digest_and_drop_spreadsheets(apps, schema_editor):
    sheets = apps.get_model("predictions", "Spreadsheet").objects
    for name in sheets.exclude(source="").values_list("source", flat=True):
        with default_storage.open(name) as file:
            apps.get_model("later", "Digest").objects.create(
                file=name, sha256=hashlib.sha256(file.read()).hexdigest()
            )
    sheets.all().delete()


class Migration(migrations.Migration):
    dependencies = [("predictions", "__latest__")]
    operations = [
        migrations.CreateModel(
            "Digest", [("file", models.TextField(primary_key=True)), ("sha256", models.TextField())]
        ),
        migrations.RunPython(digest_and_drop_spreadsheets),
    ]
