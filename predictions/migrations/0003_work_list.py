from django.conf import settings
from django.db import migrations, models

import predictions.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("predictions", "0002_loose_files_and_tallies"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="record",
            name="record_history",
        ),
        migrations.AlterField(
            model_name="record",
            name="inputs",
            field=predictions.models.fields.ExactJSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="record",
            name="result",
            field=predictions.models.fields.ExactJSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="record",
            name="corrected_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=models.CASCADE,
                related_name="corrects",
                to="predictions.record",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("corrected_by__isnull", False)),
                fields=["corrected_by"],
                name="record_corrected",
            ),
        ),
        migrations.AlterField(
            model_name="secondopinions",
            name="result",
            field=predictions.models.fields.ExactJSONField(default=dict),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                fields=["patient", "-occurred_at", "-created_at", "corrected_by", "kind"],
                name="record_history",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["created_at"], name="record_created"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["kind", "created_at"], name="record_kind"),
        ),
    ]
