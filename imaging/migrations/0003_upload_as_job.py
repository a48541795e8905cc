import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("imaging", "0002_exact_markings"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="study",
            name="upload",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="studies",
                to="imaging.upload",
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="attempts",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="upload",
            name="entered_by_name",
            field=models.CharField(blank=True, help_text="Empty if the patient sent it.", max_length=254),
        ),
        migrations.AddField(
            model_name="upload",
            name="error",
            field=models.TextField(blank=True, help_text="Where the last attempt failed, for the admin."),
        ),
        migrations.AddField(
            model_name="upload",
            name="exam_refusals",
            field=models.JSONField(default=list, help_text="Why some of several exams gave no record."),
        ),
        migrations.AddField(
            model_name="upload",
            name="finished_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="message",
            field=models.TextField(blank=True, help_text="Why there is no result, for the user."),
        ),
        migrations.AddField(
            model_name="upload",
            name="progress",
            field=models.FloatField(default=0),
        ),
        migrations.AddField(
            model_name="upload",
            name="queue",
            field=models.CharField(
                blank=True,
                choices=[("forms", "Forms"), ("scans", "Scans")],
                help_text="Empty if it needs no worker.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="started_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="upload",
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
            model_name="dicomexport",
            name="queue",
            field=models.CharField(
                blank=True,
                choices=[("forms", "Forms"), ("scans", "Scans")],
                help_text="Empty if it needs no worker.",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="dicomexport",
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
            model_name="upload",
            name="file_sizes",
            field=models.JSONField(help_text="Empty once the raw files have been removed."),
        ),
        migrations.AlterField(
            model_name="upload",
            name="sender",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="sent_uploads",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AlterField(
            model_name="upload",
            name="size",
            field=models.PositiveBigIntegerField(help_text="Of the raw files that it still holds or awaits."),
        ),
        migrations.AlterField(
            model_name="upload",
            name="touched_at",
            field=models.DateTimeField(
                default=django.utils.timezone.now, help_text="Last sent, or last seen running."
            ),
        ),
        migrations.AddIndex(
            model_name="upload",
            index=models.Index(fields=["state", "queue", "created_at"], name="upload_sweep"),
        ),
    ]
