"""A clinician corrects and signs an MRI, in a real browser on a real site."""

import re

from playwright.sync_api import expect

from benchmarks.site import PASSWORD
from tests.browser import DESKTOP, assert_accessible, register, sign_in
from tests.imaging.scans import study_zip
from tests.imaging.test_journey import choose


def shared_scan(page, site, data):
    """Uploads it for a new patient, and opens it as their clinician. Returns the patient and the clinician."""
    clinician = register(page, "Dr Rowan")
    page.context.clear_cookies()
    patient = register(page, "Erika")
    site.sql("UPDATE accounts_user SET is_clinician = TRUE WHERE email = ?", clinician)
    page.goto("/sharing/")
    page.locator("li", has=page.locator(f"[action*='{id_of(site, clinician)}']")).get_by_role(
        "button"
    ).first.click()
    page.goto("/upload/")
    choose(page, data)
    expect(page.get_by_role("button", name="Download for a hospital")).to_be_visible()
    address = page.url
    sign_in(page, clinician)
    page.set_viewport_size(DESKTOP)
    page.goto(address)
    return patient, clinician


def id_of(site, email):
    ((hex_digits,),) = site.sql("SELECT id FROM accounts_user WHERE email = ?", email)
    return hex_digits[:8]


def test_a_clinician_corrects_an_mri_and_signs_it_after_their_sign_in_has_ended(page, site):
    page.emulate_media(reduced_motion="reduce")
    _, clinician = shared_scan(page, site, study_zip())
    canvas, brief, status = (page.locator(name) for name in ("canvas", ".room-brief", ".room-status"))

    def volume(name):
        expect(brief).to_have_attribute("aria-busy", "false")
        return int(re.search(rf"{name} (\d+)", brief.inner_text())[1])

    def on_image(x, y):
        return {"x": x * canvas.bounding_box()["width"], "y": y * canvas.bounding_box()["width"]}

    def drag(start, *places):
        canvas.hover(position=on_image(*start))
        page.mouse.down()
        for place in places:
            canvas.hover(position=on_image(*place))
        page.mouse.up()

    full, emptied = volume("EDV"), volume("ESV")
    page.get_by_label("LV ES, slice 1", exact=True).uncheck()
    assert volume("ESV") < emptied - 5
    page.get_by_label("LV ES, slice 3", exact=True).uncheck()
    expect(brief).to_contain_text("Slice 3 leaves a gap")
    page.keyboard.press("Control+z")
    emptied = volume("ESV")
    page.get_by_label("RV ED, slice 9", exact=True).check()
    expect(status).to_contain_text("copied from slice 8")

    page.get_by_label("Show slice 2", exact=True).click()
    page.get_by_label("Nudge").check()
    drag((0.79, 0.5), (0.75, 0.5), (0.69, 0.5))
    expect(status).to_contain_text("LV endo nudged")
    assert full - 6 < volume("EDV") < full
    page.get_by_label("Draw", exact=True).check()
    for corner in ((0.55, 0.5), (0.6, 0.45), (0.65, 0.5)):
        canvas.tap(position=on_image(*corner))
    for key in ("Shift+ArrowLeft", "Shift+ArrowDown", "Enter", "f"):
        canvas.press(key)
    assert volume("EDV") < full - 15
    page.get_by_role("button", name="Undo").click()
    full = volume("EDV")
    page.get_by_role("button", name="Later").click()
    page.get_by_role("button", name="Make this phase ED").click()
    assert volume("EDV") < full - 5
    page.get_by_role("button", name="Undo").click()
    assert_accessible(page)

    page.get_by_label("Conclusion").fill("The valve's slice is left out.")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Redo").click()
    expect(brief).to_contain_text("signed out")
    page.get_by_role("button", name="Undo").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    page.fill("[name=login]", clinician)
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign In").click()
    restored = page.get_by_text("work that you have not signed")
    expect(restored).to_be_visible()
    assert (volume("EDV"), volume("ESV")) == (full, emptied)

    page.get_by_label("Overall impression").select_option("none")
    page.get_by_role("button", name="Sign reading").dblclick()
    expect(page.get_by_text("Signed by Dr Rowan")).to_be_visible()
    expect(page.locator(".user-text")).to_have_text("The valve's slice is left out.")
    assert (volume("EDV"), volume("ESV")) == (full, emptied) and not restored.is_visible()
