"""Which encoding a text file was saved in."""

import chardet

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16")
CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp1254", "iso8859-1", "iso8859-15")


def encoding_of(content: bytes) -> str | None:
    """None if it is not text. A code page is only the likeliest one, since no file names its own."""
    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=UNICODE + CODE_PAGES, compat_names=False
    )
    return found["encoding"]
