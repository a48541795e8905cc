from typing import Any

from django.db import migrations
from django.db.models import Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from accounts.search import search_words


def fill(apps: Any, schema_editor: Any) -> None:
    shares = apps.get_model("accounts", "Share").objects
    own = apps.get_model("predictions", "Record").objects.filter(
        patient=OuterRef("patient"), corrected_by=None
    )
    awaiting = own.filter(Q(state="done") | Q(band__isnull=False), reviewed_at=None)
    worst = awaiting.order_by(F("band").desc(nulls_last=True)).values(rank=Coalesce("band", -1) + 11)
    latest = own.filter(band__isnull=False).order_by("-occurred_at", "-created_at").values(rank=F("band") + 1)
    count = awaiting.values("patient").annotate(count=Count("patient")).values("count")
    shares.update(
        priority=Coalesce(Subquery(worst[:1]), Subquery(latest[:1]), 0), awaiting=Coalesce(Subquery(count), 0)
    )
    named = [
        shares.model(pk=pk, patient_words=search_words(name, email))
        for pk, name, email in shares.values_list("pk", "patient__name", "patient__email")
    ]
    shares.bulk_update(named, ["patient_words"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_work_list"), ("predictions", "0003_work_list")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
