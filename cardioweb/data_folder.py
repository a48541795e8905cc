"""The one folder that holds a site's state."""

import contextlib
import os
import secrets
import tempfile
from pathlib import Path


def prepare(place: str) -> Path:
    folder = Path(place).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    for name in ("broker", "cache", "files", "tmp"):
        (folder / name).mkdir(mode=0o700, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    if not path.exists():
        # Linked into place, so processes that start together agree on one whole key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, contextlib.suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(64))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
