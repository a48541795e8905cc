"""One review used to take an entry off every clinician's list, and named no version."""

from typing import Any

from django.db import migrations
from django.db.models import F, Q

# In SQL, since a large site has a million of these.
SEEN_BY_ALL_WHO_SHARE = """
INSERT INTO predictions_seenversion (record_id, clinician_id, version)
SELECT record.id, share.clinician_id, record.version
FROM predictions_record record JOIN accounts_share share ON share.patient_id = record.patient_id
WHERE record.reviewed_at IS NOT NULL
"""


def number_versions(apps: Any, schema_editor: Any) -> None:
    """A job that ended after a review, or has not ended, was run again: its result is the second version."""
    reviews = apps.get_model("predictions", "Review").objects
    run_again = Q(created_at__lt=F("record__finished_at")) | Q(record__state__in=("queued", "running"))
    records = apps.get_model("predictions", "Record").objects
    records.filter(pk__in=reviews.filter(run_again).values("record")).update(version=2)
    reviews.filter(record__version=2).exclude(run_again).update(version=2)


class Migration(migrations.Migration):
    dependencies = [("predictions", "0013_versions_and_summaries")]

    operations = [
        migrations.RunPython(number_versions, migrations.RunPython.noop),
        migrations.RunSQL(SEEN_BY_ALL_WHO_SHARE, migrations.RunSQL.noop),
    ]
