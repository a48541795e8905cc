"""Start-up checks that name a wrong setting. `environment` has already refused any that cannot be read."""

import difflib
import os
from collections.abc import Iterator
from typing import Any

from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from cryptography.fernet import InvalidToken
from django.conf import settings
from django.core import checks, mail
from django.core.files.storage import default_storage

from accounts.models import User
from cardioweb import environment, services
from imaging.models import Study
from ml import model_folder
from ml.guidelines.scores import FAMILIES


def check_settings(**kwargs: Any) -> list[checks.CheckMessage]:
    """For every command."""
    found: list[checks.CheckMessage] = []
    if unknown := set(settings.OFFERED_SCORES) - set(FAMILIES):
        found.append(
            checks.Error(f"CARDIOWEB_SCORES names {sorted(unknown)}. The scores are {list(FAMILIES)}.")
        )
    if unknown := set(model_folder.switched_off()) - set(model_folder.installed()):
        found.append(
            checks.Error(
                f"CARDIOWEB_DISABLED_MODELS names {sorted(unknown)}. The models are {list(model_folder.installed())}."
            )
        )
    unset = [name for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY") if not os.environ.get(name)]
    if settings.S3_BUCKET and len(unset) == 1:  # with neither, boto3 finds the machine's own
        found.append(checks.Error(f"{unset[0]} is not set, though its partner is."))
    known = environment.known | {"CARDIOWEB_DISABLED_MODELS"}
    for name in sorted(os.environ.keys() - known):
        if name.startswith("CARDIOWEB_") and (meant := difflib.get_close_matches(name, known, 1, 0.85)):
            found.append(checks.Error(f"{name} is not a setting. Did you mean {meant[0]}?"))
    return found


def unreachable() -> Iterator[str]:
    for service in services.in_use(writing=True):
        if fault := service.fault():
            why = str(fault).strip().partition("\n")[0]
            yield f"Check {service.setting}: the site cannot use its {service.name} ({why})."


def unfit_to_share(*, serves_pages: bool) -> Iterator[str]:
    """For one part of a site whose other parts run elsewhere."""
    if settings.DATABASES["default"]["ENGINE"].endswith("sqlite3"):
        yield "--only needs DATABASE_URL, so that every part sees one database."
    if not settings.REDIS_URL:
        yield "--only needs REDIS_URL, so that every part sees one queue."
    if serves_pages and not environment.text("CARDIOWEB_SECRET_KEY"):
        yield "--only web needs CARDIOWEB_SECRET_KEY, so that every web server signs with one key."


def cautions(*, serves_pages: bool, is_whole: bool) -> Iterator[str]:
    """What an operator should hear, though the site can run. Call it on a migrated database."""
    series = Study.objects.values_list("series", flat=True).first()
    if series and not default_storage.exists(series):
        yield (
            "The database names scans that are not in the file store. Check CARDIOWEB_S3_BUCKET and "
            "CARDIOWEB_DATA_DIR; `backup` and `restore` move a site's files."
        )
    if not is_whole and not settings.S3_BUCKET:
        yield "CARDIOWEB_S3_BUCKET is not set, so every part must have the same CARDIOWEB_DATA_DIR on a shared disk."
    if serves_pages and settings.DEPLOYED and settings.EMAIL_BACKEND.endswith("console.EmailBackend"):
        yield "EMAIL_URL is not set, so emails will only be printed here."
    if serves_pages:
        yield from _mail_faults()
    if settings.DEPLOYED and User.objects.filter(is_example=True).exists():
        yield "The example accounts, with their admin, are still here. `demo --remove` removes them."
    if serves_pages and (held := Authenticator.objects.filter(type=Authenticator.Type.TOTP).last()):
        try:
            get_adapter().decrypt(held.data["secret"])
        except InvalidToken:
            yield "CARDIOWEB_SECRET_KEY is not the key that this site had, so two-factor login will fail."


def _mail_faults() -> Iterator[str]:
    """No reason to stop: those who have an account can do without email."""
    try:
        with mail.get_connection():
            pass
    except OSError as error:
        yield f"Check EMAIL_URL: the site cannot send email, so nobody can verify an address ({error})."
