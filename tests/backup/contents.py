"""All that a site holds, read through the ORM and not as a backup reads it."""

import hashlib
import json

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage

from accounts.adapters import cipher
from cardioweb import data_folder
from cardioweb.backup.releases import sqlite_as_default
from predictions.files import file_store
from predictions.models.fields import ExactJSONField
from tests import files
from tests.releases.stored import files_under

TRANSIENT = {"Heartbeat", "FilePin", "LooseFile", "Session", "PageOwner", "Submission", "UnsentForm"}
NUMBERED_BY_EACH_SITE = ("ContentType", "Permission")


def here():
    held = {}
    for name in file_store.held_files():
        with default_storage.open(name) as file:
            held[name] = hashlib.sha256(file.read()).hexdigest()
    assert len(files.stored()) == len(held), "a file that no row holds"
    return rows(settings.SECRET_KEY) | {"files": held, "models": files_under(settings.DATA_DIR / "models")}


def of(site):
    """One on the default set-up."""
    with sqlite_as_default(str(site.data / "cardioweb.sqlite3")):
        found = rows(site.env.get("CARDIOWEB_SECRET_KEY") or data_folder.secret_key(site.data))
    return found | {name: files_under(site.data / name) for name in ("files", "models")}


def rows(secret_key):
    return {
        model._meta.label: sorted(_as_text(row, secret_key) for row in model._base_manager.all())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and model.__name__ not in TRANSIENT
    }


def _as_text(row, secret_key):
    """`repr` tells the order of keys, 1 from 1.0, and every microsecond."""
    if type(row).__name__ in NUMBERED_BY_EACH_SITE:
        return repr((row.natural_key(), row.name))
    values = {}
    for field in row._meta.concrete_fields:
        value = getattr(row, field.attname)
        if field.is_relation and field.related_model.__name__ in NUMBERED_BY_EACH_SITE:
            value = getattr(row, field.name).natural_key()
        if type(row).__name__ == "Authenticator" and field.name == "data":
            opened = {
                name: cipher(secret_key).decrypt(value[name]) for name in value.keys() & {"secret", "seed"}
            }
            value = sorted((value | opened).items())
        elif field.get_internal_type() == "JSONField" and not isinstance(field, ExactJSONField):
            value = json.dumps(value, sort_keys=True)  # as PostgreSQL keeps no order in these
        values[field.name] = value
    return repr(values)
