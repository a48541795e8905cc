from typing import Any

from django.db import migrations


def fill(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects
    named = [
        users.model(pk=pk, words=f"{name} {email}".casefold())
        for pk, name, email in users.values_list("pk", "name", "email")
    ]
    users.bulk_update(named, ["words"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_search_words")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
