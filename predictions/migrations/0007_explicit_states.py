from django.conf import settings
from django.db import migrations, models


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
    ]
