"""A patient's way from the hospital's files to the result, in a real browser on a real site."""

import re
import zipfile

import pytest
from playwright.sync_api import expect

from benchmarks.site import wait_for
from tests.browser import DESKTOP, assert_accessible, register
from tests.imaging.scans import images, study_zip
from tests.ml.readers.synthetic import write_folder

PARTS = "**/parts/*/"


@pytest.fixture
def uploading(page):
    register(page)
    page.goto("/upload/")
    return page


def choose(page, data, name="Erika Example.zip"):
    page.set_input_files("#files", {"name": name, "mimeType": "application/zip", "buffer": data})


def raw_uploads(site):
    return [file for file in site.stored_files() if file.startswith("uploads/")]


def picture(page):
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def test_the_ge_study_as_a_zip_on_a_phone(uploading, site, shared):
    page = uploading
    page.set_input_files("#files", shared / "data/cine_dicom/ge_SCD0000101.zip")
    expect(page.get_by_text("See your doctor within a week")).to_be_visible()
    page.get_by_text("Your measurements", exact=True).click()
    ejection_fraction = page.get_by_role("row", name="Ejection fraction").first.locator("strong").inner_text()
    assert 20 <= int(ejection_fraction.rstrip("%")) <= 31  # the expert's outlines give about 25
    expect(page.get_by_role("button", name="Pause")).to_be_enabled()
    assert_accessible(page)
    assert raw_uploads(site) == []


def test_the_siemens_study_as_a_folder_on_a_desktop(uploading, shared, tmp_path):
    page = uploading
    with zipfile.ZipFile(shared / "data/cine_dicom/siemens_series_per_slice.zip") as archive:
        archive.extractall(tmp_path)
    page.set_viewport_size(DESKTOP)
    page.set_input_files("#folder", tmp_path)
    for fold in ("Your measurements", "What the computer found"):
        page.get_by_text(fold, exact=True).click()
    expect(page.get_by_role("heading", name="Rough measurements")).to_be_visible()
    expect(page.get_by_text("We give no pattern")).to_be_visible()
    expect(page.get_by_label("Slice", exact=True)).to_have_attribute("aria-valuetext", re.compile("of 6"))
    assert_accessible(page)


def test_a_dropped_disc_survives_a_bad_connection_and_its_names_stay_at_home(uploading, site, tmp_path):
    page, sent, failures = uploading, [], ["reset", 502]
    disc = write_folder(tmp_path / "Erika", {f"Erika/{n}/IM1": image for n, image in enumerate(images())})
    write_folder(disc / "viewer", {f"Erika{number}.txt": b"help" for number in range(1500)})

    def flaky(route):
        if not failures:
            route.continue_()
        elif failures.pop() == "reset":
            route.abort()
        else:
            route.fulfill(status=502)

    page.route(PARTS, flaky)
    page.on("request", lambda request: sent.append(f"{request.url} {request.headers}"))
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        data = {"items": [], "files": [str(disc)], "dragOperationsMask": 1}
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 100, "y": 300, "data": data})
    expect(page.get_by_text("Your measurements", exact=True)).to_be_visible()
    assert not failures and "Erika" not in " ".join(sent) + site.log.read_text()


def test_the_viewer_by_keyboard_mouse_and_touch(uploading):
    page = uploading
    assert_accessible(page)
    choose(page, study_zip())
    moment, slider = page.get_by_label("Moment in the beat"), page.get_by_label("Slice", exact=True)
    expect(moment).not_to_have_value("0")  # it plays by itself
    page.get_by_role("button", name="Pause").tap()
    assert_accessible(page)

    seen = set()

    def assert_new_picture():
        assert picture(page) not in seen
        seen.add(picture(page))

    page.get_by_role("button", name="Fullest").click()
    assert_new_picture()
    page.get_by_label("Show outlines").uncheck()
    assert_new_picture()
    slider.press("ArrowRight")
    assert_new_picture()
    moment.press("Home")
    moment.press("ArrowRight")
    expect(moment).to_have_attribute("aria-valuetext", "2 of 8")
    assert_new_picture()

    chart = page.locator(".viewer-curve")
    chart.tap(position={"x": chart.bounding_box()["width"] - 10, "y": 60})
    expect(moment).to_have_value("7")
    page.locator("canvas").hover()
    box = page.locator("canvas").bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 50)
    page.mouse.up()
    expect(moment).to_have_value("5")

    canvas = page.locator("canvas")
    page.get_by_role("button", name="Emptiest").click()
    whole = picture(page)
    for keys in (["+"], ["m", "ArrowLeft"], ["w", "ArrowUp"]):  # zoom, pan and window
        for key in keys:
            canvas.press(key)
        assert_new_picture()
    box, touch = canvas.bounding_box(), page.context.new_cdp_session(page)
    for step, offsets in (("touchStart", (-20, 20)), ("touchMove", (-60, 60)), ("touchEnd", ())):
        fingers = [{"x": box["x"] + 150 + offset, "y": box["y"] + 150} for offset in offsets]
        touch.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": fingers})
    assert_new_picture()
    page.get_by_role("button", name="Reset view").click()
    assert picture(page) == whole

    page.emulate_media(reduced_motion="reduce")
    page.reload()
    expect(page.get_by_role("button", name="Play")).to_be_enabled()
    page.get_by_role("button", name="Play").press("Enter")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_what_goes_wrong_is_explained_and_leaves_nothing(uploading, site, tmp_path):
    page = uploading
    with (tmp_path / "huge.zip").open("wb") as sparse:
        sparse.truncate(2 * 1024**3 + 1)
    page.set_input_files("#files", tmp_path / "huge.zip")
    expect(page.get_by_role("alert")).to_contain_text("more than 2 GB")
    choose(page, b"")
    expect(page.get_by_role("alert")).to_contain_text("empty")

    page.route("**/parts/1/", lambda route: None)  # never answered
    choose(page, bytes(5 * 1024**2))
    expect(page.get_by_text("Sending 4 of 5 MB")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Cancel").click()
    page.unroute("**/parts/1/")
    wait_for(
        lambda: not site.sql("SELECT id FROM imaging_upload WHERE size > 0") and not raw_uploads(site),
        "the cancel",
        20,
    )

    choose(page, b"Dear Sir", "letter.txt")
    expect(page.get_by_text("can't tell what this is")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Add another file").click()
    page.wait_for_load_state()
    page.context.clear_cookies(name="sessionid")
    choose(page, b"scan")
    expect(page.get_by_role("alert")).to_contain_text("sign in")
