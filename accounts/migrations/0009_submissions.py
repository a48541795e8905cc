import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0008_revoke_stale_access"),
    ]

    operations = [
        migrations.CreateModel(
            name="PageOwner",
            fields=[
                ("expires_at", models.DateTimeField(db_index=True)),
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("expires_at", models.DateTimeField(db_index=True)),
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("sealed_reply", models.BinaryField(null=True)),
                ("has_page", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="UnsentForm",
            fields=[
                ("expires_at", models.DateTimeField(db_index=True)),
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("sealed_draft", models.BinaryField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
