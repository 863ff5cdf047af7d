"""The Rules page in Chromium. Golf's figures are those of Quinlan's c4.5rules, Release 8."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_layout import LAPTOP, MONITOR, PHONE, PROJECTOR, find_layout_faults

pytestmark = pytest.mark.slow


def assert_readable_at_all_sizes(app, selector, *figures):
    for size in (PHONE, PROJECTOR, LAPTOP, MONITOR):
        assert find_layout_faults(app, selector, [size]) == []
        for figure in figures:
            expect(app.page.locator(selector).get_by_text(figure).first).to_be_in_viewport(ratio=0.99)


def test_golf_figures_are_readable_at_all_sizes(open_app):
    app = open_app("rules?table=golf")
    app.assert_text_visible("The unpruned tree has 5 paths", "outlook = sunny and humidity ≤ 75 → Play")
    app.toggle_widget("simplified")
    assert_readable_at_all_sizes(app, ".rule-list", "70.7%", "63.0%", "50.0%")

    app.press_keys("ArrowRight")
    expect(app.page.locator(".current-rule del")).to_have_text("outlook = sunny")
    expect(app.page.locator(".picked-row td:first-child")).to_have_text(["6", "7", "13"])
    assert_readable_at_all_sizes(app, ".estimates", "50.0%", "45.4%")
    app.press_keys("ArrowRight")
    assert_readable_at_all_sizes(app, ".sentence", "37.5%")
    app.press_keys("2")
    assert_readable_at_all_sizes(app, ".headline", "10.5 bits")
    app.press_keys("ArrowRight")
    assert_readable_at_all_sizes(app, ".headline", "14.9 bits")

    app.toggle_widget("view-skip_unchanged")
    app.reload_page()
    app.assert_text_visible("Step 3 of 6", "The next class")


def test_the_navigation_fits_beside_the_top_bar(open_app):
    for language in ("en", "zh"):
        app = open_app(f"rules?table=golf&language={language}")
        for width in (1024, 1280, 1366):
            app.page.set_viewport_size({"width": width, "height": 768})
            last_link = app.page.locator("[data-testid=stTopNavLink][href$=data]").first
            last_link.click(trial=True)  # fails if it is hidden or covered
            link, bar = last_link.bounding_box(), app.page.locator(".st-key-controls").bounding_box()
            assert link["x"] + link["width"] <= bar["x"] or link["y"] + link["height"] <= bar["y"]
