"""Each marking is a version of its record, and a review is of the last that was made before it."""

from typing import Any

from django.db import migrations
from django.db.models import Count, F, OuterRef, Subquery
from django.db.models.functions import Coalesce


def count_markings(apps: Any, schema_editor: Any) -> None:
    markings = apps.get_model("imaging", "Marking").objects

    def advance(model: str, record: str, **only: Any) -> None:
        own = markings.filter(record=OuterRef(record), **only).values("record")
        count = Coalesce(Subquery(own.annotate(count=Count("pk")).values("count")), 0)
        rows = apps.get_model("predictions", model).objects
        rows.filter((f"{record}__in", markings.values("record"))).update(version=F("version") + count)

    advance("Record", "pk")
    advance("SeenVersion", "record")
    advance("Review", "record", created_at__lte=OuterRef("created_at"))


class Migration(migrations.Migration):
    dependencies = [("imaging", "0006_scores_only_in_markings"), ("predictions", "0015_drop_reviewed_at")]

    operations = [migrations.RunPython(count_markings, migrations.RunPython.noop)]
