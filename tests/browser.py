"""Headless Chromium, and the steps that every journey shares."""

import os
import shutil
import uuid

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from benchmarks.site import PASSWORD

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 900}
AXE_RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]


def launch():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on the PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


def open_page(chromium, site):
    """A phone-sized page that fails its test on a script error or a blocked resource."""
    context = chromium.new_context(base_url=site.url, viewport=PHONE, locale="en-GB", has_touch=True)
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda entry: "Content Security Policy" in entry.text and faults.append(entry.text))
    yield page
    context.close()
    assert not faults, faults


def assert_accessible(page):
    expect(page.locator("[aria-busy=true]")).to_have_count(0)  # what awaits an answer is dimmed
    results = Axe().run(page, options={"runOnly": AXE_RULES, "resultTypes": ["violations"], "preload": False})
    assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} scrolls sideways"


def register(page, name=""):
    email = f"{uuid.uuid4().hex[:12]}@example.org"
    page.goto("/accounts/signup/")
    page.fill("[name=email]", email)
    page.fill("[name=name]", name)
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.check("[name=consent]")
    page.get_by_role("button", name="Sign Up").click()
    expect(page.get_by_role("link", name="Sign out")).to_be_visible()
    return email


def sign_in(page, email, password=PASSWORD):
    page.context.clear_cookies()
    page.goto("/accounts/login/")
    page.fill("[name=login]", email)
    page.fill("[name=password]", password)
    page.get_by_role("button", name="Sign In").click()
    expect(page.get_by_role("link", name="Sign out")).to_be_visible()
