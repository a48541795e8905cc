"""What a person reads on a page, or on their phone."""

import re
import time

from allauth.mfa.totp.internal import auth as totp

from tests.pages import folds_of


def numbers_on(page, client):
    """In a record's page, with its folds open."""
    folds = (client.get(fold).text.partition('id="detail"')[2] for fold in folds_of(page))
    whole = " ".join([page.partition('id="record"')[2], *folds])
    body = re.sub(r"<(script|svg)\b.*?</\1>", "", whole, flags=re.DOTALL)
    return set(re.findall(r"\d+(?:\.\d+)?", re.sub(r"<[^>]*>|&#\w+;", " ", body)))


def app_code(secret):
    return totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30))
