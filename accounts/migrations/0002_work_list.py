from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.AddField(
            model_name="share",
            name="awaiting",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="share",
            name="patient_words",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="share",
            name="priority",
            field=models.PositiveSmallIntegerField(default=0, editable=False),
        ),
        migrations.AddIndex(
            model_name="accessentry",
            index=models.Index(fields=["at"], name="access_time"),
        ),
        migrations.AddIndex(
            model_name="share",
            index=models.Index(
                fields=["clinician", "-priority", "id", "patient_words"], name="share_work_list"
            ),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(fields=["date_joined"], name="user_joined"),
        ),
        migrations.AddIndex(
            model_name="user",
            index=models.Index(
                condition=models.Q(("is_clinician", True)), fields=["name"], name="user_clinicians"
            ),
        ),
    ]
