import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import predictions.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("predictions", "0006_exact_spreadsheet_summary"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="record",
            name="queue",
            field=models.CharField(
                blank=True,
                choices=[("forms", "Forms"), ("scans", "Scans")],
                help_text="Empty if it needs no worker.",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="record",
            name="state",
            field=models.CharField(
                choices=[
                    ("receiving", "Arriving"),
                    ("queued", "Waiting"),
                    ("running", "Working"),
                    ("unconfirmed", "Needs confirming"),
                    ("done", "Done"),
                    ("refused", "No result"),
                    ("failed", "Failed"),
                ],
                default="queued",
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="secondopinions",
            name="queue",
            field=models.CharField(
                blank=True,
                choices=[("forms", "Forms"), ("scans", "Scans")],
                help_text="Empty if it needs no worker.",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="secondopinions",
            name="state",
            field=models.CharField(
                choices=[
                    ("receiving", "Arriving"),
                    ("queued", "Waiting"),
                    ("running", "Working"),
                    ("unconfirmed", "Needs confirming"),
                    ("done", "Done"),
                    ("refused", "No result"),
                    ("failed", "Failed"),
                ],
                default="queued",
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="spreadsheet",
            name="queue",
            field=models.CharField(
                blank=True,
                choices=[("forms", "Forms"), ("scans", "Scans")],
                help_text="Empty if it needs no worker.",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="spreadsheet",
            name="state",
            field=models.CharField(
                choices=[
                    ("receiving", "Arriving"),
                    ("queued", "Waiting"),
                    ("running", "Working"),
                    ("unconfirmed", "Needs confirming"),
                    ("done", "Done"),
                    ("refused", "No result"),
                    ("failed", "Failed"),
                ],
                default="queued",
                max_length=12,
            ),
        ),
        migrations.CreateModel(
            name="FhirImport",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "queue",
                    models.CharField(
                        blank=True,
                        choices=[("forms", "Forms"), ("scans", "Scans")],
                        help_text="Empty if it needs no worker.",
                        max_length=10,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("receiving", "Arriving"),
                            ("queued", "Waiting"),
                            ("running", "Working"),
                            ("unconfirmed", "Needs confirming"),
                            ("done", "Done"),
                            ("refused", "No result"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=12,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("progress", models.FloatField(default=0)),
                ("message", models.TextField(blank=True, help_text="Why there is no result, for the user.")),
                (
                    "error",
                    models.TextField(blank=True, help_text="Where the last attempt failed, for the admin."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "touched_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Last sent, or last seen running."
                    ),
                ),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "source",
                    models.CharField(blank=True, help_text="Empty once the job has ended.", max_length=200),
                ),
                ("found", predictions.models.fields.ExactJSONField(default=dict)),
                (
                    "patient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="fhir_imports",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "FHIR import",
                "abstract": False,
                "indexes": [models.Index(fields=["state", "queue", "created_at"], name="fhirimport_sweep")],
            },
        ),
    ]
