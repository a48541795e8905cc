"""Takes their power from unconfirmed addresses, and from the sessions and tokens of inactive accounts."""

from typing import Any

from django.db import migrations
from django.db.models import F

from accounts.search import search_words


def revoke_inactive_access(apps: Any, schema_editor: Any) -> None:
    apps.get_model("accounts", "User").objects.filter(is_active=False).update(session_salt="deactivated")
    apps.get_model("accounts", "Token").objects.filter(user__is_active=False).delete()


def drop_unfinished_changes(apps: Any, schema_editor: Any) -> None:
    """An unfinished change could erase the old address, of which no copy is left.

    That account gets a stand-in. Its password still works with the address that it asked for, unless that is
    another account's, because the owner knows no other way in.
    """
    users = apps.get_model("accounts", "User").objects
    addresses = apps.get_model("account", "EmailAddress").objects
    asked_for = list(
        addresses.filter(user__email="")
        .exclude(email__in=users.values("email"))
        .values_list("email", flat=True)
    )
    addresses.exclude(email=F("user__email")).delete()
    if user := users.filter(email="").first():  # addresses are unique, so there is at most one
        user.email = f"{user.pk.hex[:8]}@lost-address.invalid"
        user.words = search_words(user.name, user.email)
        user.save(update_fields=["email", "words"])
        user.shares.update(patient_words=user.words)
        addresses.create(user=user, email=user.email, primary=True)  # first, as allauth tells the first
        for email in asked_for:
            addresses.create(user=user, email=email)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0007_session_salt_and_emailed"),
        ("account", "0009_emailaddress_unique_primary_email"),
    ]

    operations = [
        migrations.RunPython(revoke_inactive_access, migrations.RunPython.noop),
        migrations.RunPython(drop_unfinished_changes, migrations.RunPython.noop),
    ]
