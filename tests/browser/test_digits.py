"""View › Decimals of scores."""

import pytest


@pytest.mark.slow
def test_digits_apply_to_frames_and_downloads_and_survive_navigation(open_app):
    app = open_app("?table=weather&step=1")
    app.click_target("View")
    app.enter_text("Decimals of scores", "5")
    app.press_keys("Escape")
    app.assert_text_visible("0.11002")
    app.press_keys("ArrowRight")
    app.assert_text_visible("0.70342")
    assert b"1.80920<" in app.download_from_menu("Worked solution")
    app.open_expander("More formats")
    assert b"no (1.38/0.38)" in app.download_file("Text, as J48 prints it")
    app.press_keys("Escape")
    app.choose_option("table", "tennis")
    app.reload_page()
    app.assert_text_visible("0.24675")
    assert "digits=5" in app.page.url
