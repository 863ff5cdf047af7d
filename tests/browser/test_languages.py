"""Each client has its own language."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import BrowserClient


def select_language(app, name):
    app.page.locator(".st-key-language-menu button:visible").click()
    app.click_target(app.page.get_by_role("menuitem", name=name))


@pytest.mark.slow
def test_two_clients_have_independent_languages_and_can_switch(browser, server, open_app):
    page = browser.new_context(locale="zh-CN").new_page()
    chinese, english = BrowserClient(browser, server.address, page=page), open_app("")
    chinese.assert_text_visible("天气", "14 天")
    english.assert_text_visible("Will they play?", "outlook")
    for app, expected_text in ((chinese, "按“天气”划分"), (english, "Split on outlook")):
        app.press_keys("ArrowRight")
        app.assert_text_visible(expected_text)
    assert "language" not in page.url

    select_language(chinese, "English")
    chinese.assert_text_visible("Split on 天气")
    chinese.reload_page()
    chinese.assert_text_visible("Split on 天气", "Step 1 of")
    chinese.go_to_page("Prune")
    select_language(chinese, "中文")
    chinese.assert_text_visible("剪枝")
    expect(page.locator(".st-key-preset input")).to_have_value("教材版 C4.5")
    expect(page.locator(".st-key-table input")).to_have_value("天气（中文）")
    assert chinese.errors == []
    chinese.close_context()


def test_a_link_keeps_its_table_and_may_name_the_language(browser, server, open_app):
    chinese = BrowserClient(
        browser, server.address, "?table=weather&step=1", page=browser.new_context(locale="zh-CN").new_page()
    )
    chinese.assert_text_visible("按“outlook”划分")
    chinese.close_context()
    open_app("?table=weather&step=1&language=zh").assert_text_visible("按“outlook”划分")


def test_an_indonesian_browser_gets_indonesian_terms_and_decimal_commas(browser, server):
    app = BrowserClient(browser, server.address, page=browser.new_context(locale="id-ID").new_page())
    app.assert_text_visible("cuaca", "14 hari")
    app.press_keys("ArrowRight")
    app.assert_text_visible("Gain Ratio", "0,199")  # Quinlan's gain for outlook
    select_language(app, "English")
    app.assert_text_visible("Split on cuaca", "0.199")
    app.close_context()
