"""Two clinicians on one patient, each in a browser of their own."""

import pytest
from playwright.sync_api import expect

from tests import browser
from tests.browser import DESKTOP, assert_accessible, register, sign_in
from tests.imaging.scans import ct_zip
from tests.imaging.test_facts import fibrillation
from tests.imaging.test_journey import choose


@pytest.fixture
def other_page(chromium, site):
    yield from browser.open_page(chromium, site)


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_neither_overwrites_or_hides_what_the_other_did(page, other_page, site):
    ash, birch = page, other_page
    emails = [register(ash, "Dr Ash"), register(birch, "Dr Birch")]
    site.sql("UPDATE accounts_user SET is_clinician = TRUE WHERE email IN (?, ?)", *emails)
    page.context.clear_cookies()
    patient = register(page, "Marta")
    for name in ("Ash", "Birch"):
        page.goto(f"/sharing/?q={name}")
        page.locator("li", has_text=f"Dr {name}").get_by_role("button").first.click()
    addresses = []
    for file, shown in ((ct_zip(), "Awaits a clinician"), (fibrillation(), "No ECG result can rule out")):
        page.goto("/upload/")
        choose(page, file)
        expect(page.get_by_text(shown)).to_be_visible()
        addresses.append(page.url)
    ct, ecg = addresses
    sign_in(ash, emails[0])
    ash.set_viewport_size(DESKTOP)

    # Both open the CT. One scores the arteries, and then the other checks the valve.
    for doctor in (ash, birch):
        doctor.goto(ct)
        expect(doctor.get_by_role("row", name="LAD")).to_be_visible()
    scale = ash.locator("canvas").bounding_box()["width"] / 128
    ash.locator("canvas").click(position={"x": 81 * scale, "y": 41 * scale})
    ash.get_by_label("I have checked all four").check()
    press(ash, "Save scores")
    expect(ash.get_by_role("heading", name="Artery calcium score 96.")).to_be_visible()
    birch.get_by_label("I have checked the aortic valve").check()
    press(birch, "Save scores")
    expect(birch.get_by_role("alert")).to_contain_text("marked after you opened it")
    press(birch, "Save scores")
    expect(
        birch.get_by_role("heading", name="Artery calcium score 96. Valve calcium score 0.")
    ).to_be_visible()

    # One asks for more while the other has the patient's page open.
    ash.goto("/patients/")
    expect(ash.locator("li", has_text="Marta")).to_contain_text("2 to review")
    assert_accessible(ash)
    ash.get_by_role("link", name="Marta").click()
    ash.get_by_label("Agree: ECG").check()
    ash.get_by_label("Follow up on").fill("2099-03-01")
    birch.goto(ecg)
    birch.get_by_label("Ask for more").check()
    birch.get_by_label("Note to the patient").fill("Come in this week.")
    birch.get_by_text("give the right value").click()
    assert_accessible(birch)
    press(birch, "Save review")
    expect(birch.locator("#reviews")).to_be_visible()
    ash.keyboard.press("Control+Enter")
    expect(ash.get_by_role("alert")).to_contain_text("changed after you opened it")
    expect(ash.locator("#from-clinicians")).to_contain_text("Come in this week.")
    assert_accessible(ash)
    ash.keyboard.press("Control+Enter")
    expect(ash.get_by_role("status")).to_contain_text("Nobody else awaits review")
    expect(ash.get_by_text("to review", exact=False).and_(ash.locator(".tag"))).to_have_count(0)

    birch.get_by_role("link", name="Marta").click()
    assert_accessible(birch)
    sign_in(birch, patient)
    for said in ("Come in this week.", "Follow-up with Dr Ash: 1 March 2099"):
        expect(birch.locator("#from-clinicians")).to_contain_text(said)
