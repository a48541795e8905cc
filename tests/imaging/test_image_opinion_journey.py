"""The image-level CNN's pages, in a real browser on a real site."""

from playwright.sync_api import expect

from tests.browser import assert_accessible, register, sign_in
from tests.imaging.scans import study_zip


def test_a_clinician_reads_the_opinion_and_follows_it_to_the_comparison(page, site):
    clinician = register(page, "Dr Imrie")
    site.sql("UPDATE accounts_user SET is_clinician = TRUE WHERE email = ?", clinician)
    page.context.clear_cookies()
    register(page)
    page.goto("/sharing/")
    page.locator("li", has_text="Dr Imrie").get_by_role("button").first.click()
    page.goto("/upload/")
    page.set_input_files("#files", {"name": "scan.zip", "mimeType": "application/zip", "buffer": study_zip()})
    expect(page.get_by_role("heading", name="The beating heart")).to_be_visible()
    address = page.url

    sign_in(page, clinician)
    page.goto(address)
    expect(page.get_by_role("img", name="with the activation outlined")).to_have_count(3)
    assert_accessible(page)
    page.get_by_role("link", name="See how it compares").click()
    expect(page.get_by_role("heading", name="Training curves")).to_be_visible()
    assert_accessible(page)
