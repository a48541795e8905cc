"""Stores an unsent form so that only its owner, in the browser that sent it, can get it back."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Self
from uuid import UUID

from cryptography.fernet import InvalidToken
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.submissions import identity, sealing
from accounts.submissions.models import UnsentForm

DRAFT_LIFE = timedelta(days=1)
MOST_DRAFTS = 10  # for each account
KEY_COOKIE = "unsent_forms_key"
DRAFT_FIELD = "unsent_form"  # names the draft that a form was sent from
SECRET_FIELD = re.compile(r"password|^code$")


@dataclass(frozen=True)
class Draft:
    address: str
    answers: list[tuple[str, str]]  # each field's name and value
    files: list[tuple[str, str]]  # each field's name and its file's; the content is not kept

    @classmethod
    def of(cls, request: HttpRequest) -> Self | None:
        """None for a form that asks for a password or a one-time code."""
        if any(SECRET_FIELD.search(field) for field in request.POST):
            return None
        return cls(
            address=request.get_full_path(),
            answers=[
                (field, value)
                for field, values in request.POST.lists()
                for value in values
                if field not in (identity.CSRF_FIELD, DRAFT_FIELD)
            ],
            files=[(field, file.name or "") for field, files in request.FILES.lists() for file in files],
        )


def keep(draft: Draft, draft_id: UUID, owner_id: UUID, key: str) -> UnsentForm:
    fields = {"sealed_draft": sealing.seal(draft, key), "expires_at": timezone.now() + DRAFT_LIFE}
    unsent, _created = UnsentForm.objects.update_or_create(pk=draft_id, user_id=owner_id, defaults=fields)
    UnsentForm.objects.filter(pk__in=newest_first(owner_id).values("pk")[MOST_DRAFTS:]).delete()
    return unsent


def newest_first(owner_id: UUID) -> QuerySet[UnsentForm]:
    return UnsentForm.objects.filter(user=owner_id, expires_at__gt=timezone.now()).order_by("-expires_at")


def read(request: HttpRequest, unsent: UnsentForm) -> Draft | None:
    """None in any browser but the one that sent it."""
    try:
        return Draft(**sealing.unseal(unsent.sealed_draft, request.COOKIES.get(KEY_COOKIE, "")))
    except InvalidToken:
        return None
