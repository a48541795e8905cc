"""The work-up, the second opinions and the comparison in a real browser, with real workers."""

from playwright.sync_api import expect

from tests.browser import assert_accessible, register, sign_in
from tests.test_journeys import choose, fill_in_check, follow, press, type_in


def test_a_clinician_gets_second_opinions_and_a_workup(page, site):
    doctor = register(page, "Dr Lindqvist")
    site.sql("UPDATE accounts_user SET is_clinician = TRUE WHERE email = ?", doctor)
    page.context.clear_cookies()
    register(page, "Robin")
    page.goto("/sharing/?q=Lindqvist")
    press(page, "Share")
    sign_in(page, doctor)
    page.goto("/patients/")
    page.get_by_role("link", name="Robin").first.click()
    desk = page.url

    page.get_by_role("link", name="Enter vitals").click()
    fill_in_check(page)
    worker = site.worker("forms")
    worker.suspend()  # so the page is drawn first, and both results must arrive without a reload
    try:
        press(page, "See the result")
    finally:
        worker.resume()
    expect(page.locator("#opinions")).to_contain_text("CSPSO-DRNN")
    assert_accessible(page)

    page.goto(desk)
    follow(page, "Enter a coronary work-up")
    choose(page, sex="male", cp="1", exang="yes", slope="2")
    type_in(page, age="58", thalach="128", oldpeak="1,5")
    press(page, "Save and estimate")
    expect(page.locator("#why")).to_contain_text("Flat: raises the odds")
    assert_accessible(page)

    follow(page, "How it compares with other methods")
    page.get_by_role("link", name="Stacking").click()
    expect(page.locator("#method h2")).to_have_text("Stacking")
    follow(page, "How good are the models?")
    follow(page, "Published methods compared")
    follow(page, "Five feature selectors")
