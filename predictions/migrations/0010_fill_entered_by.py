"""Only the access log knew which account had entered a record."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Subquery


def fill(apps: Any, schema_editor: Any) -> None:
    added = apps.get_model("accounts", "AccessEntry").objects.filter(
        patient=OuterRef("patient"), action="added"
    )
    logged = added.filter(record_id=OuterRef("pk"))
    # An upload was logged once, under the id of the first of its exams.
    logged_as_upload = added.filter(actor_name=OuterRef("entered_by_name"), at__lte=OuterRef("created_at"))
    on_behalf = apps.get_model("predictions", "Record").objects.exclude(entered_by_name="")
    on_behalf.filter(Exists(logged)).update(entered_by=Subquery(logged.values("actor")[:1]))
    on_behalf.exclude(Exists(logged)).update(
        entered_by=Subquery(logged_as_upload.order_by("-at").values("actor")[:1])
    )


class Migration(migrations.Migration):
    dependencies = [("accounts", "0009_submissions"), ("predictions", "0009_entered_by")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
