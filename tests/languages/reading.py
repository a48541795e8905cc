"""Follows a patient's links, and splits each page into what people read and what programs read."""

import re
from html.parser import HTMLParser
from io import BytesIO

from django.urls import Resolver404, resolve
from pypdf import PdfReader

READ_ATTRIBUTES = {"alt", "title", "placeholder", "aria-label", "aria-valuetext", "label"}
LINKS = {"href", "hx-get"}
VOID = {"input", "img", "br", "hr", "meta", "link", "source", "col", "wbr"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts, self.attributes, self.links, self._is_exempt = [], [], [], [False]
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        named = {name: value or "" for name, value in attributes}
        is_exempt = (
            self._is_exempt[-1]
            or tag in ("script", "code", "pre", "cite")
            or named.get("translate") == "no"
            or (tag != "html" and "lang" in named)
        )
        if tag not in VOID:
            self._is_exempt.append(is_exempt)
        for name, value in named.items():
            if name in READ_ATTRIBUTES:
                self.texts += [] if is_exempt else [value]
            elif name in LINKS and value.startswith("/"):
                self.links.append(value.partition("#")[0])
            elif not (name == "value" and named.get("inputmode") == "decimal"):
                self.attributes.append((f"{tag} {name}", value))

    def handle_endtag(self, tag):
        if tag not in VOID and len(self._is_exempt) > 1:
            self._is_exempt.pop()

    def handle_data(self, text):
        if text.strip() and not self._is_exempt[-1]:
            self.texts.append(" ".join(text.split()))


def texts_of(response):
    kind = response.get("Content-Type", "")
    if "pdf" in kind:
        pages = PdfReader(BytesIO(response.getvalue())).pages
        return [line for page in pages for line in page.extract_text().splitlines()]
    if "calendar" in kind:
        return re.findall(r"^(?:SUMMARY|DESCRIPTION):(.*)", response.getvalue().decode(), re.MULTILINE)
    return Page(response.text).texts if "html" in kind else []


def crawl(client, *first, skipping=(), once=()):
    """Each address that links lead to, with its answer. Of a route in `once`, only the first is opened."""
    waiting, seen = list(first), set()
    while waiting:
        address = waiting.pop()
        path = address.partition("?")[0]
        try:
            route = resolve(path).view_name
        except Resolver404:  # a static file
            continue
        key = route if route in once else path
        if key in seen or route in skipping:
            continue
        seen.add(key)
        response = client.get(address)
        if response.status_code == 302:
            waiting.append(response["Location"])
            continue
        yield address, response
        if "html" in response.get("Content-Type", ""):
            waiting += Page(response.text).links
