"""An ECG and a calcium CT, in a real browser on a real site."""

import re

from playwright.sync_api import expect
from pydicom.data import get_testdata_file

from tests.browser import PHONE, assert_accessible, register, sign_in
from tests.imaging.scans import ct_zip
from tests.imaging.test_room_journey import shared_scan


def test_a_real_ecg_on_a_phone(page):
    register(page)
    page.goto("/upload/")
    page.set_input_files("#files", get_testdata_file("waveform_ecg.dcm"))
    expect(page.get_by_role("heading", name="ECG", exact=True)).to_be_visible()
    expect(page.get_by_text("No ECG result can rule out a heart attack.")).to_be_visible()
    expect(page.locator(".figure")).to_be_hidden()
    page.get_by_text("Rate, rhythm and what we looked for").click()
    expect(page.locator(".figure")).to_have_text("61")
    expect(page.locator(".ecg-paper text")).to_have_count(13)
    assert page.locator(".ecg-paper .shade").count()
    assert_accessible(page)


def test_a_clinician_marks_a_ct_by_mouse_touch_and_keyboard(page, site):
    patient, _ = shared_scan(page, site, ct_zip())
    expect(page.get_by_text("Awaits a clinician")).to_be_visible()
    address = page.url
    canvas, status = page.locator("canvas"), page.locator(".room-status")

    def at(column, row):
        scale = canvas.bounding_box()["width"] / 128
        return {"x": column * scale, "y": row * scale}

    def expect_score(place, score):
        row = page.get_by_role("row", name=re.compile(place)).last
        expect(row.get_by_role("cell").first).to_have_text(score)

    expect_score("LAD", "0")
    canvas.click(position=at(81, 41))
    expect_score("LAD", "96")  # both of its slices
    page.get_by_label("Left circumflex").check()
    canvas.click(position=at(63.5, 83))
    expect(status).to_contain_text("joined to bone")

    page.get_by_label("Cut away").check()
    page.get_by_label("Outline", exact=True).check()
    canvas.hover(position=at(55, 87))
    page.mouse.down()
    for corner in ((72, 87), (72, 92), (55, 92)):
        canvas.hover(position=at(*corner))
    page.mouse.up()
    page.get_by_label("Left circumflex").check()
    page.get_by_label("Whole lesion").check()
    canvas.tap(position=at(62, 83))  # a near miss
    expect_score("LCx", "40")
    page.get_by_role("button", name="Undo").click()
    expect_score("LCx", "0")
    page.get_by_label("Outline", exact=True).check()
    for corner in ((61, 80), (66, 80), (66, 85), (61, 85)):
        canvas.tap(position=at(*corner))
    page.get_by_role("button", name="Finish outline").click()
    expect_score("LCx", "24")

    page.get_by_label("Aortic valve", exact=False).first.check()
    page.get_by_label("This slice").check()
    for _ in range(4):
        canvas.press("n")
        if "Unmarked: 48 mm³" in status.inner_text():
            break
    for key in ("ArrowLeft", "+", "ArrowRight", "ArrowRight", "Enter"):
        canvas.press(key)
    expect_score("Aortic valve", "16")
    assert_accessible(page)

    page.get_by_label("Conclusion").press_sequentially("Two plaques.")  # with letters that are shortcuts
    page.get_by_label("I have checked all four").check()
    page.get_by_role("button", name="Save scores").click()
    expect(page.get_by_role("alert")).to_contain_text("The valve is marked")
    expect_score("All four", "120")  # nothing was lost
    page.get_by_label("I have checked the aortic valve").check()
    page.get_by_role("button", name="Save scores").click()
    expect(page.get_by_role("heading", name="Amend the marking")).to_be_visible()

    sign_in(page, patient)
    page.set_viewport_size(PHONE)
    page.goto(address)
    page.get_by_text("Your scores, artery by artery").click()
    expect(page.get_by_text("CAC-DRS A2/N2")).to_be_visible()
    expect(page.get_by_text("Two plaques.")).to_be_visible()
    expect(page.get_by_label("Slice", exact=True)).to_have_attribute("aria-valuetext", "17 of 32")
    assert_accessible(page)
