"""Inviting, correcting and withdrawing in a real browser, with real workers."""

from playwright.sync_api import expect

from tests.browser import assert_accessible, register, sign_in
from tests.test_journeys import fill_in_check, follow, press, type_in


def test_a_clinician_corrects_and_withdraws_and_the_patient_sees_both(page, site):
    patient = register(page, "Robin")
    page.context.clear_cookies()
    doctor = register(page, "Dr Haddad")
    site.sql("UPDATE accounts_user SET is_clinician = TRUE WHERE email = ?", doctor)
    page.goto("/patients/invite/")
    type_in(page, email=f"Robin <{patient}>, {'long' * 12}@example.org")
    press(page, "Send invitations")
    page.goto("/patients/invite/")
    assert_accessible(page)
    page.get_by_role("button", name="long@example.org").last.click()
    expect(page.locator("#pending li")).to_have_count(1)
    sign_in(page, patient)
    page.goto("/sharing/")
    press(page, "Accept")

    sign_in(page, doctor)
    page.goto("/patients/")
    follow(page, "Robin")
    follow(page, "Enter vitals")
    fill_in_check(page)
    type_in(page, systolic_bp="218")
    press(page, "See the result")
    follow(page, "Correct a mistake")
    type_in(page, systolic_bp="128")
    press(page, "See the result")
    expect(page.get_by_text("Corrected by Dr Haddad")).to_be_visible()
    expect(page.locator("#record")).to_have_attribute("data-state", "done")
    follow(page, "Withdraw this entry")
    assert_accessible(page)
    press(page, "Withdraw")

    sign_in(page, patient)
    page.goto("/history/")
    expect(page.get_by_text("Withdrawn by Dr Haddad")).to_be_visible()
    assert_accessible(page)
