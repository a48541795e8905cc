from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage


def stored():
    """All in the store, as `area/owner/name` without the random part of each name, and all in scratch."""
    names = [f"{folder}/{name.partition('-')[2]}" for folder, name in _walk("")]
    return sorted(names + [f"scratch/{path.name}" for path in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir()])


def _walk(folder):
    folders, names = default_storage.listdir(folder)
    yield from ((folder, name) for name in names)
    for inner in folders:
        yield from _walk(f"{folder}/{inner}".lstrip("/"))
