"""Each role's journey in a real browser, against `serve`, with every page checked by axe."""

import re

from playwright.sync_api import expect

from benchmarks.site import PASSWORD, wait_for
from tests.browser import DESKTOP, PHONE, assert_accessible, register, sign_in
from tests.imports.steps import bundle
from tests.imports.test_importing import PORTAL
from tests.predictions.test_predict import CLEAN


def choose(page, **answers):
    for name, value in answers.items():
        page.check(f"[name={name}][value='{value}']")


def type_in(page, **answers):
    for name, value in answers.items():
        page.fill(f"[name={name}]", value)


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()
    assert_accessible(page)


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    page.wait_for_load_state()


def open_every_question(page):
    """A clinician's form has them all from the start."""
    if (link := page.get_by_role("link", name="See every question")).count():
        link.click()
        page.wait_for_load_state()


def fill_in_check(page):
    open_every_question(page)
    choose(
        page, emergency="no", sex="male", smoking="current", diabetes="no", bp_medication="no", statin="no"
    )
    page.select_option("[name=height_cm_unit]", "ft")
    type_in(
        page,
        age="58",
        height_cm="5",
        height_cm_part="10",
        weight_kg="88,5",
        systolic_bp="152",
        diastolic_bp="92",
    )
    type_in(page, total_cholesterol="6,4", hdl="1.1")
    page.select_option("[name=country]", "GB")


def meet_an_emergency_and_go_back(page):
    page.set_viewport_size({"width": 390, "height": 720})
    yes, dialog = page.locator("[name=emergency][value=yes]"), page.get_by_role("alertdialog")
    yes.dblclick()
    assert dialog.bounding_box() == {"x": 0, "y": 0, **page.viewport_size}
    expect(dialog.get_by_role("link", name="999")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="See my result")).to_be_hidden()

    yes.tap()
    expect(dialog.get_by_role("heading", name="Call emergency services now")).to_be_focused()
    assert_accessible(page)
    press(page, "I chose Yes by mistake")
    expect(yes).to_be_focused()
    expect(page.locator("[name=emergency]:checked")).to_have_count(0)

    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(yes).to_be_focused()
    expect(page.get_by_role("heading", name="Call emergency services now")).to_be_in_viewport()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_label("No, none of these")).to_be_checked()
    page.set_viewport_size(PHONE)


def type_a_dangerous_pressure(page):
    advice = page.locator("#pressure-advice")
    type_in(page, systolic_bp="200", diastolic_bp="125")
    expect(advice.get_by_role("heading", name="call a doctor today")).to_be_in_viewport()
    expect(page.locator("[name=diastolic_bp]")).to_be_focused()
    choose(page, sex="female", pregnant="yes")
    expect(advice).to_contain_text("Go to hospital now")
    type_in(page, systolic_bp="120", diastolic_bp="8")
    expect(advice).to_be_empty()


def test_a_newcomer_registers_and_gets_a_result_from_a_worker(page, site):
    page.goto("/")
    assert_accessible(page)
    follow(page, "Create an account")
    email = register(page, "Sam")
    assert_accessible(page)
    follow(page, "Start a heart check")

    meet_an_emergency_and_go_back(page)
    open_every_question(page)
    type_a_dangerous_pressure(page)

    fill_in_check(page)
    type_in(page, total_cholesterol="248")
    press(page, "See my result")
    expect(page).to_have_title(re.compile("^Error:"))
    assert_accessible(page)
    page.get_by_role("link", name="Total cholesterol must be between 1.3 and 25.8 mmol/L").click()
    expect(page.locator("[name=total_cholesterol]")).to_be_focused()
    expect(page.locator("[name=height_cm_part]")).to_have_value("10")

    type_in(page, total_cholesterol="6,4")
    worker = site.worker("forms")
    worker.suspend()
    try:
        press(page, "See my result")
        page.get_by_text("The numbers behind it").click()
        expect(page.locator("#heart-attack")).to_contain_text("SCORE2")
        expect(page.locator("#heart-death")).to_contain_text("Working it out")
        page.evaluate("window.notReloaded = true")
    finally:
        worker.resume()
    expect(page.locator("#record")).to_have_attribute("data-state", "done")
    page.get_by_text("The numbers behind it").click()
    expect(page.locator("#heart-death")).to_contain_text("will die of heart disease")
    assert page.evaluate("window.notReloaded")

    affected = page.locator("#heart-attack .affected")
    before = affected.count()
    page.get_by_label("I stop smoking").check()
    page.get_by_label("Lower the top blood pressure").fill("2")
    expect(page.locator(".outcome")).to_contain_text("could fall from")
    assert abs(affected.count() - before * 0.73 * 0.65) < 1 < page.locator(".spared").count()
    page.get_by_text("Details for your clinician").click()
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a report").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")

    follow(page, "Correct a mistake")
    choose(page, emergency="no")
    type_in(page, weight_kg="78,5")
    press(page, "See my result")
    follow(page, "Delete this entry")
    follow(page, "History")
    expect(page.get_by_role("link", name="Heart check, ")).to_have_count(1)
    follow(page, "See your trends")
    expect(page.get_by_text("Weight, latest: 78.5 kg")).to_be_visible()
    follow(page, "CardioWeb")
    follow(page, "Update your heart check")
    expect(page.locator("[name=systolic_bp]")).to_have_value("152")

    # A session that ends under a half-filled form loses nothing.
    choose(page, emergency="no")
    page.get_by_text("Blood pressure and body").click()
    type_in(page, pulse="61")
    page.context.clear_cookies()
    press(page, "See my result")
    expect(page.get_by_text("You were signed out")).to_be_visible()
    type_in(page, login=email, password=PASSWORD)
    press(page, "Sign In")
    press(page, "Send it now")
    page.get_by_text("What changed since your last check").click()
    expect(page.locator("#changes")).to_contain_text("61 beats a minute")


def test_account_pages_from_a_forgotten_password_to_erasure(page, site):
    email = register(page)
    follow(page, "Sign out")
    press(page, "Sign Out")
    follow(page, "Privacy")
    follow(page, "Sign in")
    follow(page, "Forgot your password?")
    type_in(page, email=email)
    press(page, "Reset My Password")
    page.goto(
        wait_for(lambda: re.findall(r"http\S+/password/reset/key/\S+", site.log.read_text()), "the email")[-1]
    )
    assert_accessible(page)
    type_in(page, password1=PASSWORD + "!", password2=PASSWORD + "!")
    press(page, "Change Password")
    sign_in(page, email, PASSWORD + "!")

    follow(page, "Account")
    follow(page, "Two-factor login")
    follow(page, "Activate")
    type_in(page, password=PASSWORD + "!")
    press(page, "Confirm")
    expect(page.locator("img[src^=data]")).to_be_visible()
    assert_accessible(page)
    for link in ("Change your email address", "Change your password", "Delete your account"):
        page.goto("/account/")
        follow(page, link)
    type_in(page, password=PASSWORD + "!")
    press(page, "Delete everything")
    expect(page.get_by_role("status")).to_contain_text("have been deleted")
    assert not site.sql("SELECT 1 FROM accounts_user WHERE email = ?", email)
    assert not any(email.encode() in file.read_bytes() for file in site.data.glob("cardioweb.sqlite3*"))


def test_an_admin_approves_a_clinician_who_invites_enters_and_reviews(page, site):
    accounts = {line.split()[0]: line.split()[1:] for line in site.manage("demo").splitlines()}
    doctor = register(page, "Dr <i>Okafor</i>")
    page.context.clear_cookies()
    patient = register(page, "Robin")
    page.set_viewport_size(DESKTOP)

    sign_in(page, *accounts["admin"])
    page.goto(f"/admin/accounts/user/?q={doctor}")
    page.check(".action-select")
    page.select_option("[name=action]", "approve_clinicians")
    press(page, "Go")
    expect(page.get_by_text("Approved as a clinician")).to_be_visible()

    sign_in(page, doctor)
    follow(page, "Patients")
    follow(page, "Invite a patient")
    type_in(page, email=patient)
    press(page, "Send invitation")
    expect(page.get_by_role("link", name="Robin")).to_have_count(0)
    sign_in(page, patient)
    follow(page, "A clinician has asked")
    press(page, "Accept")

    sign_in(page, doctor)
    follow(page, "Patients")
    follow(page, "Robin")
    follow(page, "Enter vitals")
    fill_in_check(page)
    press(page, "See the result")
    page.get_by_label("Ask for more").check()
    type_in(page, note="Please bring a week of home readings.")
    assert_accessible(page)
    press(page, "Save review")
    record = page.url
    follow(page, "Robin")

    sign_in(page, *accounts["admin"])
    page.goto(f"/admin/predictions/record/?q={patient}")
    page.locator(".field-short_id a").click()
    expect(page.get_by_text("Please bring a week")).to_be_visible()

    sign_in(page, patient)
    page.goto(record)
    expect(page.locator("#reviews")).to_contain_text("Dr <i>Okafor</i>: Asks for more information")
    follow(page, "Sharing")
    press(page, "Stop sharing")
    follow(page, "Who has seen your records")
    for entry in ("Reviewed a result", "Added a record for you", "Example Admin"):
        expect(page.get_by_text(entry)).to_be_visible()
    sign_in(page, doctor)
    assert page.goto(record).status == 404
    assert_accessible(page)


def test_a_clinic_scores_a_file_imports_a_bundle_and_reads_the_api_docs(page, site):
    email = register(page, "Dr Files")
    site.sql("UPDATE accounts_user SET is_clinician = TRUE WHERE email = ?", email)
    page.goto("/patients/")
    follow(page, "Score a file")
    page.set_input_files(
        "[name=file]", {"name": "clinic.csv", "mimeType": "text/csv", "buffer": CLEAN.encode()}
    )
    press(page, "Score it")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the results").click()
    assert "heart_death_10y" in download.value.path().read_text()
    assert_accessible(page)

    page.goto("/check/")
    follow(page, "Fill it in from a patient portal")
    page.set_input_files(
        "#files", {"name": "record.json", "mimeType": "application/json", "buffer": bundle(*PORTAL)}
    )
    press(page, "Add all this to the history")
    follow(page, "Start a heart check from this")
    assert_accessible(page)
    choose(page, emergency="no", diabetes="no")
    press(page, "See my result")
    expect(page.get_by_text("Total cholesterol (2 May 2024)")).to_be_visible()

    page.goto("/account/")
    follow(page, "Tokens for the API")
    type_in(page, name="Practice system")
    press(page, "Make a token")
    type_in(page, password=PASSWORD)
    press(page, "Confirm")
    expect(page.locator("#secret")).to_contain_text("cw_")
    assert_accessible(page)
    page.get_by_role("link", name="documentation").click()
    page.get_by_text("Submit vitals").click()
    expect(page.get_by_text("Idempotency-Key")).to_be_visible()
