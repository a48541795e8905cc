from datetime import date, timedelta

from playwright.sync_api import expect

from tests.browser import PHONE, assert_accessible, register


def add_reading(page, top, bottom, day=None):
    page.get_by_label("Top number").fill(top)
    page.get_by_label("Bottom number").fill(bottom)
    if day:
        page.get_by_text("Not taken just now?").click()
        page.get_by_label("Date").fill(day.isoformat())
        page.get_by_label("Time", exact=True).fill("07:30")
    page.get_by_role("button", name="Save reading").click()


def test_a_week_with_a_cuff_and_a_new_medicine(chromium, site):
    context = chromium.new_context(base_url=site.url, viewport=PHONE, timezone_id="Asia/Kathmandu")
    page, last_week = context.new_page(), date.today() - timedelta(7)
    register(page)
    page.get_by_role("link", name="Add a reading").click()
    expect(page.get_by_role("button", name="Use this device’s time zone")).to_be_hidden()
    assert_accessible(page)
    add_reading(page, "146", "88", last_week)
    page.get_by_role("link", name="Add another").click()
    add_reading(page, "186", "104")
    expect(page.get_by_role("alert").first).to_contain_text("call a doctor today")
    assert_accessible(page)

    page.goto("/medicines/add/")
    page.get_by_label("Name").fill("Ramipril")
    page.get_by_label("Started on").fill((last_week + timedelta(2)).isoformat())
    expect(page.get_by_label("Last taken on")).to_be_hidden()
    assert_accessible(page)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("ACE inhibitor")).to_be_visible()

    page.goto("/diary/week/")
    page.get_by_role("button", name="Start today").click()
    expect(page.get_by_text("Day 1 of 7")).to_be_visible()
    for address in ("/diary/week/", "/medicines/", "/reminders/", "/diary/"):
        page.goto(address)
        assert_accessible(page)
    expect(page.get_by_text("Started Ramipril").first).to_be_visible()

    page.goto("/account/time-zone/")
    page.get_by_label("Your time zone").select_option("Europe/Paris")
    page.get_by_role("button", name="Save time zone").click()
    page.goto("/diary/add/")
    page.get_by_role("button", name="Use this device’s time zone").click()
    expect(page.get_by_text("Your time zone is now Asia/Kat")).to_be_visible()
    context.close()
