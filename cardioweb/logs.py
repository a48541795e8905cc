"""Log lines that hold no health data: no address, no error's message, and no library's own words about a file."""

import json
import logging
import re
from datetime import UTC, datetime

from accounts import redaction

SEE_ONLY_IDS = ("accounts", "cardioweb", "imaging", "predictions", "celery", "kombu")


class Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        words = (self.formatTime(record), entry.pop("level"), entry.pop("message"))
        error = entry.pop("error", "")
        facts = (f"{name}={entry[name]}" for name in getattr(record, "facts", ()))
        return f"{' '.join(map(str, (*words, *facts)))}\n{error}".rstrip()


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        when = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        return json.dumps({"time": when} | _entry(record))


def _entry(record: logging.LogRecord) -> dict[str, object]:
    entry = {
        "level": record.levelname,
        "logger": record.name,
        "process": record.process,
        "message": _message(record),
        **getattr(record, "facts", {}),
    }
    if record.exc_info and record.exc_info[1]:
        entry["error"] = redaction.describe(record.exc_info[1])
    return entry


def _message(record: logging.LogRecord) -> str:
    source = record.name.partition(".")[0]
    if source in SEE_ONLY_IDS:
        return record.getMessage()
    if source == "django" and isinstance(record.args, tuple):  # its arguments quote requests
        hidden = tuple(value if isinstance(value, int | float) else "…" for value in record.args)
        return str(record.msg) % hidden if hidden else str(record.msg)
    if warning := source == "py" and re.match(r".+?:\d+: \w+", record.getMessage()):
        return warning[0]
    return f"{record.name} reported something at {record.filename}:{record.lineno}."
