"""From the landing page to a saved check, in a real browser on a real site."""

from playwright.sync_api import expect

from benchmarks.site import PASSWORD
from tests.browser import assert_accessible
from tests.test_journeys import choose, follow, meet_an_emergency_and_go_back, press, type_in


def test_a_visitor_gets_a_result_adds_to_it_and_keeps_it(page):
    page.goto("/")
    follow(page, "Check my heart risk")
    meet_an_emergency_and_go_back(page)
    press(page, "Choose United Kingdom")
    expect(page.locator("[name=country]")).to_have_value("GB")
    choose(page, sex="female", smoking="current", diabetes="no")
    type_in(page, age="62", height_cm="163", weight_kg="78")
    press(page, "See my result")
    expect(page.locator("#message .deadline")).to_be_in_viewport()
    page.get_by_text("The numbers behind it").click()
    assert_accessible(page)
    press(page, "Blood pressure")
    page.go_back()
    expect(page.locator("#message")).to_be_visible()

    press(page, "Blood pressure")
    advice = page.locator("#pressure-advice")
    type_in(page, systolic_bp="200", diastolic_bp="125")
    expect(advice).to_contain_text("Measure your blood pressure again now")
    assert_accessible(page)
    page.route("**/check/blood-pressure/", lambda route: route.abort())
    type_in(page, systolic_bp="148", diastolic_bp="88")
    expect(advice).to_contain_text("We cannot check this reading")
    press(page, "Update my result")
    page.reload()
    expect(page.locator("#message")).to_contain_text("See a doctor about your blood pressure")

    press(page, "Create an account")
    page.go_back()
    press(page, "Create an account")
    type_in(page, email="first-visit@example.org", password1=PASSWORD, password2=PASSWORD)
    page.check("[name=consent]")
    page.get_by_role("button", name="Sign Up").dblclick()
    expect(page.locator("#record")).to_have_attribute("data-state", "done")
    follow(page, "Cholesterol")
    type_in(page, total_cholesterol="6.1", hdl="1.3")
    press(page, "Update my result")
    expect(page.locator("#record")).to_have_attribute("data-state", "done")
    page.get_by_text("The numbers behind it").click()
    expect(page.locator("#heart-attack")).to_contain_text("SCORE2")
    page.goto("/history/")
    expect(page.get_by_role("link", name="Heart check, ")).to_have_count(1)
