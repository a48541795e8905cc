from typing import Any

from django.db import migrations

from accounts.search import search_words


def fill(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects
    named = [
        users.model(pk=pk, words=search_words(name, email), listed_words=search_words(name, workplace))
        for pk, name, email, workplace in users.values_list("pk", "name", "email", "workplace")
    ]
    users.bulk_update(named, ["words", "listed_words"], batch_size=200)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_search_words")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
