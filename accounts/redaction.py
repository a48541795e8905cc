"""Errors are recorded without their messages, which can quote someone's health data."""

import traceback


def describe(error: BaseException) -> str:
    where = "".join(traceback.format_tb(error.__traceback__))
    cause = f"{describe(error.__cause__)}\nwhich caused:\n" if error.__cause__ else ""
    system_reason = f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""
    return f"{cause}{where}{type(error).__module__}.{type(error).__qualname__}{system_reason}"
