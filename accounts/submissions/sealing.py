"""Names and encrypts rows by a secret that a request brings, and that the site never stores."""

import base64
import json
from dataclasses import asdict
from typing import Any
from uuid import UUID

from cryptography.fernet import Fernet
from django.utils.crypto import salted_hmac


def row_id(secret: str) -> UUID:
    return UUID(bytes=_derive("row id", secret)[:16])


def seal(instance: Any, secret: str) -> bytes:
    """`instance` is a dataclass whose fields JSON can hold."""
    return _cipher(secret).encrypt(json.dumps(asdict(instance)).encode())


def unseal(sealed: bytes | memoryview, secret: str) -> dict[str, Any]:
    """The dataclass's fields. Another secret raises `InvalidToken`."""
    return dict(json.loads(_cipher(secret).decrypt(bytes(sealed))))


def _cipher(secret: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(_derive("key", secret)))


def _derive(purpose: str, secret: str) -> bytes:
    return salted_hmac(f"submissions: {purpose}", secret, algorithm="sha256").digest()
