"""A marked CT's inputs held a copy of its latest marking's scores."""

from typing import Any

from django.db import migrations


def remove_copies(apps: Any, schema_editor: Any) -> None:
    for record in apps.get_model("predictions.Record").objects.filter(kind="calcium_ct").only("inputs"):
        if record.inputs.pop("scores", None):
            record.save(update_fields=["inputs"])


class Migration(migrations.Migration):
    dependencies = [("imaging", "0005_unlink_upload_from_record")]

    operations = [migrations.RunPython(remove_copies)]
