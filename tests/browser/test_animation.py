"""Case markers: animation, splitting and highlighting, with mouse and touch input."""

from playwright.sync_api import expect

from tests.support.browser import BrowserClient

ANIMATION_COUNT_SCRIPT = "[...document.querySelectorAll('.case-marker')].flatMap((mark) => mark.getAnimations()).length"


def test_the_table_comes_first_and_its_cases_are_animated(open_app):
    app = open_app("", is_animated=True)
    app.assert_text_visible("C4.5 Explorer", "Will they play? 14 days, 3 attributes.", "The table")
    expect(app.page.locator(".case-marker")).to_have_count(14)
    app.page.locator("tr[data-row='5']").hover()
    expect(app.page.locator(".case-marker.hovered")).to_contain_text("Row 6")

    app.press_keys("ArrowRight")
    app.assert_text_visible("Step 1 of 12")
    expect(app.page.locator(".share text")).to_have_text(["5/13", "3/13", "5/13"])
    app.page.emulate_media(reduced_motion="reduce")
    app.press_keys("ArrowLeft", "ArrowRight")
    assert app.page.evaluate(ANIMATION_COUNT_SCRIPT) == 0
    app.page.emulate_media(reduced_motion="no-preference")
    app.press_keys("ArrowLeft")
    app.page.keyboard.press("ArrowRight")
    app.page.wait_for_function(f"{ANIMATION_COUNT_SCRIPT} === 13 + 3")


def test_a_double_click_forces_once_and_rapid_cut_changes_all_count(open_app):
    app = open_app("?table=weather&attribute=humidity&panel=cut", is_animated=True)
    for _ in range(3):
        app.page.keyboard.press("[")
    app.assert_text_visible("72.5 is not the best")  # from 82.5, past 79 and 76.5
    app.page.get_by_role("button", name="Force humidity").dblclick(delay=150)
    app.assert_text_visible("You forced a split on humidity")
    app.page.get_by_role("button", name="Forced (1)").click()
    expect(app.page.locator("#c45-forced")).to_contain_text("a split on humidity")


def test_one_finger_scrolls_the_page_and_two_pan_the_tree(browser, server):
    page = browser.new_context(has_touch=True, is_mobile=True).new_page()
    app = BrowserClient(browser, server.address, "?table=labor", size=(390, 844), page=page)
    cdp_session = page.context.new_cdp_session(page)

    def swipe(*xs):
        top = page.locator(".viewer").bounding_box()["y"] + 200
        for step in range(8):
            points = [{"x": x, "y": top - 15 * step, "id": finger} for finger, x in enumerate(xs)]
            cdp_session.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
            )
        page.wait_for_timeout(300)  # otherwise momentum scrolling continues, and the next tap only stops it
        cdp_session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_timeout(200)
        scroll_top = page.get_by_test_id("stMain").evaluate("main => main.scrollTop")
        return scroll_top, page.locator(".tree").evaluate("tree => tree.style.transform")

    initial_transform = page.locator(".tree").evaluate("tree => tree.style.transform")
    scroll_top, panned_transform = swipe(120, 220)
    assert scroll_top == 0 and panned_transform != initial_transform
    scroll_top, final_transform = swipe(150)
    assert scroll_top > 50 and final_transform == panned_transform
    with app.expect_rerun():
        page.get_by_role("button", name="Next", exact=True).tap()
    app.assert_text_visible("Step 2 of")
    app.close_context()
