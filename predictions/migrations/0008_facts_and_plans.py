import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import predictions.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0009_submissions"),
        ("predictions", "0007_explicit_states"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ClosedStep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("topic", models.CharField(max_length=30)),
                (
                    "clinician_name",
                    models.CharField(blank=True, help_text="Empty if the patient closed it.", max_length=254),
                ),
                ("closed_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="As the catalogue names it.", max_length=50)),
                (
                    "number",
                    models.FloatField(
                        help_text="In the standard unit. Of a blood pressure, the systolic.", null=True
                    ),
                ),
                ("diastolic", models.FloatField(null=True)),
                ("choice", models.CharField(blank=True, max_length=50)),
                ("at", models.DateTimeField(help_text="When it was measured or stated.")),
                ("entered_at", models.DateTimeField(help_text="When the site learnt it.")),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("reported", "reported"),
                            ("found", "found"),
                            ("confirmed", "confirmed"),
                            ("disputed", "disputed"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "unit",
                    models.CharField(blank=True, help_text="The one in which it was typed.", max_length=20),
                ),
                (
                    "method",
                    models.CharField(
                        blank=True, help_text="Values by different methods differ.", max_length=200
                    ),
                ),
                (
                    "is_repeated",
                    models.BooleanField(
                        default=False, help_text="It was first entered in an earlier record."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredPlan",
            fields=[
                (
                    "patient",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="stored_plan",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "revision",
                    models.PositiveBigIntegerField(default=0, help_text="Counts the changes to the history."),
                ),
                (
                    "made_on",
                    models.DateField(
                        db_index=True, help_text="Empty once the history has changed.", null=True
                    ),
                ),
                (
                    "scores_offered",
                    models.CharField(
                        blank=True, help_text="The site's setting at that time.", max_length=100
                    ),
                ),
                ("plan", predictions.models.fields.ExactJSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="record",
            name="facts_are_stale",
            field=models.BooleanField(default=True, help_text="It has changed since they were derived."),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                condition=models.Q(("facts_are_stale", True)), fields=["patient"], name="record_stale_facts"
            ),
        ),
        migrations.AddField(
            model_name="closedstep",
            name="patient",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="closed_steps",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="fact",
            name="patient",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="facts",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="fact",
            name="record",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="facts", to="predictions.record"
            ),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(fields=["patient", "name", "at"], name="fact_trend"),
        ),
    ]
