"""The app behind a host's proxy: under a stripped prefix, without our routes, in a frame, and over plain HTTP."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.test_persistence import FRUIT, read_screen_text, upload_and_edit_large_table
from tests.support.proxy import PrefixProxy

pytestmark = pytest.mark.slow


@pytest.fixture
def proxy(server):
    instance = PrefixProxy(server.address)
    yield instance
    instance.close()


def test_routes_and_links_keep_a_stripped_prefix_and_copy_works_over_plain_http(open_app, proxy):
    app_url = proxy.get_app_url("classroom.test")
    app = open_app("grow?table=iris&step=2&present=1", address=app_url)
    assert app.page.url.startswith(f"{app_url}/?") and not app.page.evaluate("isSecureContext")
    expect(app.page.locator(".qr-code p")).to_have_text(app_url.removeprefix("http://"))
    with app.page.expect_response(f"{app_url}/_c45/move") as response_info:
        app.press_keys("ArrowRight", "Escape")
    assert response_info.value.ok
    app.assert_text_visible("Step 3 of 14")

    app.upload_and_use_table("fruit.csv", FRUIT)
    app.go_to_page("Check")
    app.reload_page()
    app.open_download_menu()
    app.click_target("Make a link that carries the table")
    link = (code := app.page.get_by_test_id("stCode")).inner_text()
    assert link.startswith(f"{app_url}/?with-table=1#work=")
    code.hover()
    app.page.get_by_role("button", name="Copy to clipboard").click()
    app.press_keys("Escape")
    (text_area := app.page.get_by_label("Paste your tree for this table")).press("Control+V")
    expect(text_area).to_have_value(link)


def test_a_failed_step_shows_the_banner(open_app, proxy):
    app = open_app("?table=iris&step=1", address=proxy.get_app_url())
    banner, row = app.page.locator(".c45-offline"), app.page.locator(".scores tr", has_text="sepalwidth")
    app.page.route("**/move", lambda route: route.continue_(post_data="{}"))
    row.click()
    expect(banner).to_contain_text("That step failed")
    app.page.unroute("**/move")
    app.click_target(row)
    expect(banner).to_be_hidden()

    proxy.route_status = 404
    app.page.locator(".scores tr", has_text="sepallength").click()
    expect(banner).to_contain_text("Offline")


def test_steps_and_the_quiz_work_without_our_routes(open_app, proxy):
    proxy.route_status = 200
    app = open_app("?table=play-tennis&quiz=1&visit=decisions&step=1", address=proxy.get_app_url())
    for answer in ("Outlook", "Humidity"):
        app.click_target(app.page.locator(".choices button", has_text=answer))
        app.press_keys("ArrowRight")
    app.reload_page()
    app.click_target(app.page.locator(".choices button", has_text="Wind"))
    app.assert_text_visible("You got 3 of 3 questions right")

    app.open_link("prune?table=labor&prune=none")
    app.press_keys("ArrowRight", "ArrowRight")  # the first also switches pruning on, which needs a full rerun
    expect(app.page.get_by_role("switch", name="Prune", exact=True)).to_be_checked()
    with app.expect_rerun():
        proxy.drop_connections()
    app.press_keys("ArrowRight")
    app.assert_text_visible("Step 3 of")
    expect(app.page.locator(".c45-offline")).to_be_hidden()


def test_a_reload_keeps_a_large_table_without_our_routes(open_app, proxy):
    proxy.route_status = 405
    app = open_app(address=proxy.get_app_url())
    edited_table = upload_and_edit_large_table(app)
    app.reload_page()
    assert app.download_file("Download the table") == edited_table
    app.go_to_page("Grow")
    app.press_keys("ArrowRight")
    screen = read_screen_text(app)
    app.page.context.clear_cookies(name="c45_work")
    app.reload_page()
    assert read_screen_text(app) == screen


@pytest.mark.parametrize("route_status", [None, 404])
def test_a_reload_keeps_the_step_and_an_upload_in_a_cross_site_frame(browser, proxy, route_status):
    proxy.route_status, frame_url = route_status, f"{proxy.get_app_url('app.test')}/?table=labor&prune=none"
    with browser.new_context(viewport={"width": 1920, "height": 1080}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.goto(f"http://course.test:{proxy.port}/parent?{quote(frame_url)}")
        frame = page.frame_locator("iframe")
        frame.get_by_test_id("stTopNavLink").filter(has_text="Prune").first.click()
        expect(frame.locator(".narration")).to_contain_text("Pruning is off")
        frame.get_by_role("button", name="Next").click()
        expect(frame.get_by_role("switch", name="Prune", exact=True)).to_be_checked()
        frame.get_by_role("button", name="Next").click()
        expect(frame.locator(".c45-player output")).to_contain_text("Step 2 of")
        narration = frame.locator(".narration").text_content()
        for _ in range(2):
            page.reload()
            expect(frame.locator(".narration")).to_have_text(narration)
        frame.get_by_test_id("stTopNavLink").filter(has_text="Data").first.click()
        frame.locator("input[type=file]").last.set_input_files({"name": "fruit.csv", "mimeType": "", "buffer": FRUIT})
        frame.get_by_role("button", name="Use this table").click()
        expect(table_box := frame.locator(".st-key-table input")).to_have_value("fruit.csv")
        frame.locator("[data-test-script-state=notRunning]").wait_for()
        page.reload()
        expect(table_box).to_have_value("fruit.csv")
        assert "c45_work" not in [cookie["name"] for cookie in context.cookies()]
