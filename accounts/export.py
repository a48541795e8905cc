"""Everything held on one person, as a zip. Higher apps add their sources at start-up."""

import io
import json
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO, Any

from django.conf import settings
from django.core.serializers.json import DjangoJSONEncoder
from django.utils.translation import gettext as _

from accounts.languages import for_programs
from accounts.models import Invitation, User

MISSING_NOTE = "MISSING-FILES.txt"
ACCOUNT_FIELDS = (
    "email",
    "name",
    "is_clinician",
    "workplace",
    "time_zone",
    "language",
    "is_staff",
    "date_joined",
    "last_login",
    "consented_at",
)


@dataclass(frozen=True)
class HeldFile:
    name: str
    open: Callable[[], IO[bytes]]


def json_file(name: str, data: Any) -> HeldFile:
    text = json.dumps(data, cls=DjangoJSONEncoder, indent=1, ensure_ascii=False)
    return HeldFile(name, lambda: io.BytesIO(text.encode()))


def account_files(user: User) -> Iterator[HeldFile]:
    invitations = Invitation.objects.filter(email=user.email)
    account = {name: getattr(user, name) for name in ACCOUNT_FIELDS} | {
        "shared_with": list(user.shares.in_force().values("clinician__name", "created_at", "follow_up_on")),
        "sharing_paused": list(user.shares.paused().values("clinician__name", "created_at")),
        "api_tokens": list(user.tokens.values("name", "created_at", "last_used_on")),
        "invitations": list(invitations.values("clinician__name", "created_at", "is_declined")),
    }
    yield json_file("account.json", account)
    openings = user.access_log.values("at", "actor_name", "as_admin", "action", "record_id")
    yield json_file("access-log.json", list(openings))


sources: list[Callable[[User], Iterator[HeldFile]]] = [account_files]


@for_programs
def archive(user: User) -> IO[bytes]:
    """A nameless temporary file, so that scans never sit in memory and nothing is left on disk."""
    with ExitStack() as unless_whole:
        file = unless_whole.enter_context(tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR))
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
            missing = [held.name for source in sources for held in source(user) if not _add(held, zipped)]
            if missing:
                why = _("These files are missing or damaged in the site's storage. Everything else is here.")
                zipped.writestr(MISSING_NOTE, "\n".join([why, "", *missing, ""]))
        file.seek(0)
        unless_whole.pop_all()  # the response closes it
    return file


def _add(held: HeldFile, zipped: zipfile.ZipFile) -> bool:
    try:
        content = held.open()
    except FileNotFoundError:
        return False
    with content, zipped.open(held.name, "w", force_zip64=True) as entry:
        shutil.copyfileobj(content, entry)
    return True
