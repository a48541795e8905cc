from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("imaging", "0004_move_uploads_out_of_histories")]

    operations = [migrations.RemoveField(model_name="upload", name="record")]
