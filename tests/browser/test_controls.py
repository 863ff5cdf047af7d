from playwright.sync_api import expect


def test_settings_stay_open_and_reject_invalid_values(open_app):
    app = open_app("?table=iris")
    app.click_target("Settings")
    app.enter_text("Minimum cases", "7")
    expect(app.page.get_by_label("Minimum cases", exact=True)).to_be_visible()
    app.enter_text("Minimum cases", "")
    expect(app.page.get_by_label("Minimum cases", exact=True)).to_have_value("7")
    app.open_expander("Advanced")
    app.enter_text("Minimum gain", "1e305")
    app.assert_text_visible("Minimum gain must be", "Split on")
    app.press_keys("Escape")
    expect(app.page.get_by_role("button", name="Settings (1)")).to_be_visible()


def test_present_goes_from_grow_to_prune_to_rules_and_back(open_app):
    app = open_app("?table=labor&present=1&step=3")
    app.press_keys("t")
    app.assert_text_visible("The pruned tree")
    app.click_target("Rules")
    app.assert_text_visible("Its paths as rules")
    app.click_target("Grow")
    app.assert_text_visible("Step 3 of")


def test_widget_shared_by_two_pages_keeps_its_value(open_app):
    app = open_app("?table=golf&preset=c45&quiz=1&model=rules")
    app.go_to_page("Prune")
    expect(app.page.get_by_label("Quiz", exact=True)).to_be_checked()
    app.go_to_page("Predict")
    app.go_to_page("Evaluate")
    expect(app.page.get_by_role("radio", name="Rules")).to_be_checked()
