"""The way to the user's own table, the Download menu, and the top bar on a phone."""

from playwright.sync_api import expect

from explorer.engine.settings import PRESET_TITLES

PHONE_SIZE = (390, 844)


def test_download_and_its_link_follow_the_step(open_app):
    app = open_app("prune?table=weather")
    app.open_download_menu()
    unpruned_solution = app.download_file("Worked solution")
    app.press_keys("ArrowRight")  # switches pruning on, and closes the menu
    expect(app.page.get_by_test_id("stPopoverBody")).to_have_count(0)
    app.open_download_menu()
    assert len(app.download_file("Worked solution")) > len(unpruned_solution)
    app.click_target("Make a link to this view")
    assert "step=1" in app.page.url
    expect(app.page.get_by_test_id("stCode")).to_have_text(app.page.url)


def test_navigation_and_menus_on_a_phone(open_app):
    app = open_app("", size=PHONE_SIZE)
    app.click_target("Use your own table")
    expect(app.page.get_by_test_id("stFileUploader")).to_be_in_viewport()

    open_button, sidebar = app.page.get_by_test_id("stExpandSidebarButton"), app.page.get_by_test_id("stSidebar")
    open_button.click()
    app.page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").click()  # fails if it is covered
    expect(sidebar).to_have_attribute("data-collapsed", "true")
    open_button.click()
    app.click_target(sidebar.get_by_role("link", name="Prune"))
    expect(sidebar).to_have_attribute("data-collapsed", "true")

    app.toggle_widget("pruning")  # the count on Settings leaves the preset less width
    overflow_widths = app.page.locator(".st-key-preset input").evaluate(
        "(input, titles) => titles.map((title) => ((input.value = title), input.scrollWidth - input.clientWidth))",
        [str(title) for title in PRESET_TITLES.values()],
    )
    assert overflow_widths == [0] * len(PRESET_TITLES)

    app.open_more_formats()
    expect(app.page.get_by_test_id("stPopoverBody")).to_be_in_viewport(ratio=1)
    assert app.download_file("PDF picture").startswith(b"%PDF")
