"""An ECG's callipers, in a real browser on a real site."""

from playwright.sync_api import expect

from tests.browser import assert_accessible, register, sign_in
from tests.imaging.test_journey import choose
from tests.ml.readers.recordings import dicom


def test_a_clinician_measures_by_mouse_touch_and_keyboard(page, site):
    clinician = register(page, "Dr Alder")
    page.context.clear_cookies()
    register(page)
    site.sql("UPDATE accounts_user SET is_clinician = TRUE WHERE email = ?", clinician)
    page.goto("/sharing/")
    page.locator("li", has_text="Dr Alder").get_by_role("button").first.click()
    page.goto("/upload/")
    choose(page, dicom())
    expect(page.get_by_text("The timing of each beat")).to_be_visible()
    address = page.url
    sign_in(page, clinician)
    page.goto(address)

    for x in (60, 60 + 25 * 3.65):
        page.locator(".ecg-paper").tap(position={"x": x, "y": 40})
    expect(page.locator(".ecg-ruler output")).to_contain_text("60 a minute")
    page.get_by_label("Ruler’s start").press("Home")
    for key in ("Home", *["Shift+ArrowRight"] * 5, "ArrowLeft"):
        page.get_by_label("Ruler’s end").press(key)
    expect(page.locator(".ecg-ruler output")).to_have_text("196 ms, or 306 a minute")

    page.get_by_text("Measure with callipers").click()
    t_end, handle = page.get_by_label("T ends"), page.locator("[data-mark=t_end_ms] rect")
    automatic = int(t_end.input_value())
    ms_a_pixel = 1035 / page.locator(".ecg-beat").bounding_box()["width"]
    handle.hover()
    box = handle.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    page.mouse.move(x + 10, y)
    page.mouse.up()
    touch = page.context.new_cdp_session(page)
    for step, across in (("Start", [x + 10]), ("Move", [x + 30]), ("End", [])):
        points = [{"x": each, "y": y} for each in across]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{step}", "touchPoints": points})
    dragged = int(t_end.input_value())
    assert abs(dragged - automatic - 30 * ms_a_pixel) < 2 * ms_a_pixel
    t_end.press("Shift+ArrowRight")
    t_end.press("ArrowLeft")
    qt = dragged + 9 - int(page.get_by_label("QRS begins").input_value())
    expect(page.locator(".ecg-callipers output")).to_contain_text(f"QT {qt}")
    assert_accessible(page)

    page.get_by_role("button", name="Sign these intervals").click()
    expect(page.get_by_text("Measured and signed by Dr Alder")).to_be_visible()
    expect(page.locator(".ecg-intervals tbody tr").nth(2)).to_contain_text(f"{qt} ms")
