from django.db import migrations

from predictions.models.fields import ExactJSONField


class Migration(migrations.Migration):
    dependencies = [("imaging", "0001_initial")]

    operations = [
        migrations.AlterField(
            model_name="marking",
            name="marks",
            field=ExactJSONField(help_text="For each artery and the valve, its pixels as runs."),
        ),
        migrations.AlterField(model_name="marking", name="scores", field=ExactJSONField()),
    ]
