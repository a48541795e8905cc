from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("predictions", "0014_fill_versions")]

    operations = [
        migrations.RemoveIndex(model_name="record", name="record_work_list"),
        migrations.RemoveField(model_name="record", name="reviewed_at"),
    ]
