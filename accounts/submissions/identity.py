"""Tells sent forms apart by their CSRF field, which Django masks afresh for each page that it draws."""

import hashlib
import json
import re
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, UnreadablePostError
from django.middleware.csrf import CSRF_ALLOWED_CHARS, CSRF_SECRET_LENGTH, CSRF_TOKEN_LENGTH

CSRF_FIELD = "csrfmiddlewaretoken"
MASKED_TOKEN = re.compile(f"[{CSRF_ALLOWED_CHARS}]{{{CSRF_TOKEN_LENGTH}}}")


def is_from_a_page(request: HttpRequest, view: Any) -> bool:
    """A script's token, in a header or copied from the cookie, is the same for all that it sends."""
    if request.method != "POST" or getattr(view, "csrf_exempt", False):
        return False
    try:
        return bool(MASKED_TOKEN.fullmatch(request.POST.get(CSRF_FIELD, "")))
    except UnreadablePostError:  # the sender has gone
        return False


def fingerprint(request: HttpRequest) -> str:
    """The same only for the same content, sent from the same page to the same address."""
    files = [(field, [_describe(file) for file in sent]) for field, sent in request.FILES.lists()]
    content = json.dumps([request.get_full_path(), sorted(request.POST.lists()), files])
    return hashlib.sha256(content.encode()).hexdigest()


def csrf_secret(request: HttpRequest) -> str:
    """The secret that the form's page was drawn with. Django only compares it with the present one."""
    letters = [CSRF_ALLOWED_CHARS.index(letter) for letter in request.POST.get(CSRF_FIELD, "")]
    mask, masked = letters[:CSRF_SECRET_LENGTH], letters[CSRF_SECRET_LENGTH:]
    return "".join(CSRF_ALLOWED_CHARS[letter - shift] for shift, letter in zip(mask, masked, strict=True))


def _describe(file: UploadedFile) -> tuple[str | None, str]:
    checksum = hashlib.sha256()
    for chunk in file.chunks():
        checksum.update(chunk)
    file.seek(0)
    return file.name, checksum.hexdigest()
