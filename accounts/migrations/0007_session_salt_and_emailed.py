from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_labels"),
    ]

    operations = [
        migrations.AddField(
            model_name="invitation",
            name="is_emailed",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="session_salt",
            field=models.CharField(default="", editable=False, max_length=32),
        ),
    ]
