from playwright.sync_api import expect

from tests.browser import DESKTOP, assert_accessible, register
from tests.ml.readers.recordings import dicom
from tests.ml.readers.synthetic import zipped
from tests.plan.test_home import racing
from tests.test_journeys import fill_in_check, follow, press


def test_a_patient_follows_their_plan_and_then_meets_an_emergency(page):
    register(page, "Sam")
    follow(page, "Start a heart check")
    fill_in_check(page)
    press(page, "See my result")
    expect(page.locator("#record")).to_have_attribute("data-state", "done")
    follow(page, "CardioWeb")
    step = page.locator("#next-step h2")
    first = step.inner_text()
    expect(step).to_be_in_viewport()
    expect(page.locator("#targets")).to_contain_text("152/92 mmHg")

    press(page, "A doctor has seen this")
    expect(step).not_to_have_text(first)
    assert_accessible(page)
    press(page, "Undo")
    expect(step).to_have_text(first)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download your plan").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")

    follow(page, "Add a file")
    unnamed = {"a": dicom(), "b": racing(SOPInstanceUID="2.25.41", StudyInstanceUID="2.25.40")}
    page.set_input_files(
        "#files", {"name": "disc.zip", "mimeType": "application/zip", "buffer": zipped(unnamed)}
    )
    expect(page.get_by_role("heading", name="Call emergency services now")).to_be_in_viewport()
    expect(page.locator("#exams li")).to_have_count(2)
    assert_accessible(page)
    follow(page, "See your plan")
    expect(page.get_by_role("link", name="112", exact=True)).to_be_in_viewport()
    page.set_viewport_size(DESKTOP)
    assert_accessible(page)
