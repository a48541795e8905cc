from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_fill_search_words"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="accessentry",
            options={"ordering": ["-at"], "verbose_name_plural": "access log entries"},
        ),
        migrations.AlterField(
            model_name="accessentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("opened_history", "Opened your history"),
                    ("opened_result", "Opened a result"),
                    ("opened_images", "Opened a scan's images"),
                    ("opened_form", "Opened your last answers, to start a form"),
                    ("exported_history", "Downloaded your history"),
                    ("exported", "Downloaded a result"),
                    ("added", "Added a record for you"),
                    ("reviewed", "Reviewed a result"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="accessentry",
            name="as_admin",
            field=models.BooleanField(default=False, verbose_name="admin access"),
        ),
    ]
