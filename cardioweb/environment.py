"""Reads settings from the environment. A value that cannot be used is refused by its variable's name."""

import math
import os
import re
from collections.abc import Callable
from email.utils import parseaddr
from typing import Any, TypeVar
from urllib.parse import parse_qsl, urlencode, urlsplit
from zoneinfo import ZoneInfo

import environ
from django.core.exceptions import ImproperlyConfigured
from django.utils.translation import get_language_info

T = TypeVar("T")

known: set[str] = set()


def text(name: str, default: str = "") -> str:
    known.add(name)
    return os.environ.get(name, "").strip() or default


def parsed(name: str, parse: Callable[[str], T], wanted: str, default: str = "") -> T:
    try:
        return parse(text(name, default))
    except (ValueError, KeyError, OSError, ImproperlyConfigured):
        # Without the value, which may hold a password.
        raise ImproperlyConfigured(f"{name} must be {wanted}.") from None


def number(name: str, default: float, *, least: float = 0) -> float:
    def parse(value: str) -> float:
        _require(least <= float(value) < math.inf)
        return float(value)

    return parsed(name, parse, f"a number, {least} or more", str(default))


def choice(name: str, options: tuple[str, ...], default: str) -> str:
    return parsed(name, lambda value: options[options.index(value)], " or ".join(options), default)


def count(value: str) -> int:
    _require(value.isdecimal())
    return int(value)


def secret(value: str) -> str:
    _require(not value or len(value) >= 32)
    return value


def site_address(value: str) -> str:
    address = urlsplit(value := value.rstrip("/"))
    _require(not value or (address.scheme == "https" and address.hostname and not address.path))
    return value


def database(value: str) -> dict[str, Any]:
    if not value:
        return {}
    _require(urlsplit(value).scheme in ("postgres", "postgresql"))
    config = environ.Env.db_url_config(value)
    _require(config.get("NAME"))
    return dict(config)


def redis_address(value: str) -> str:
    address = urlsplit(value)
    _require(not value or (address.scheme in ("redis", "rediss") and address.hostname and address.port != 0))
    _require(re.fullmatch(r"/?\d*", address.path))
    if address.scheme != "rediss":
        return value
    # Without these, Celery would accept any certificate.
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"} | dict(parse_qsl(address.query))
    return address._replace(query=urlencode(options)).geturl()


def mail_server(value: str) -> dict[str, Any]:
    _require(urlsplit(value).scheme in environ.Env.EMAIL_SCHEMES)
    return dict(environ.Env.email_url_config(value))


def sender(value: str) -> str:
    _require(re.fullmatch(r"\S+@\S+", parseaddr(value)[1]))
    return value


def contact(value: str) -> str:
    email, phone, page = (
        r"[\w.+'-]+@[\w-]+(\.[\w-]+)+",
        r"\+?([ ().-]*[0-9]){3,20}",
        r"https://[\w-]+\.[^\s<>]+",
    )
    _require(not value or re.fullmatch(f"{email}|{phone}|{page}", value))
    return value


def bucket_name(value: str) -> str:
    _require(re.fullmatch(r"[\w.-]*", value))
    return value


def time_zone(value: str) -> str:
    return ZoneInfo(value).key


def language(value: str) -> str:
    get_language_info(value)
    return value


def _require(condition: object) -> None:
    if not condition:
        raise ValueError
