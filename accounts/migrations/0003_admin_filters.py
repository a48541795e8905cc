from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_work_list"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="accessentry",
            index=models.Index(fields=["action", "at"], name="access_action"),
        ),
        migrations.AddIndex(
            model_name="accessentry",
            index=models.Index(
                condition=models.Q(("as_admin", True)), fields=["at"], name="access_by_admins"
            ),
        ),
    ]
