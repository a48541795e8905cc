"""What a person reads on a page, or on their phone."""

import re
import time

from allauth.mfa.totp.internal import auth as totp


def numbers_on(page):
    body = re.sub(r"<(script|svg)\b.*?</\1>", "", page.partition('id="record"')[2], flags=re.DOTALL)
    return set(re.findall(r"\d+(?:\.\d+)?", re.sub(r"<[^>]*>|&#\w+;", " ", body)))


def app_code(secret):
    return totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30))
