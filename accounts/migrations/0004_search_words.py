from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_admin_filters")]

    operations = [
        migrations.AddField(model_name="user", name=name, field=models.TextField(default="", editable=False))
        for name in ("words", "listed_words")
    ]
