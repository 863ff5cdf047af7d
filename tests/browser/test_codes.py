import pytest
from playwright.sync_api import expect

from tests.support.coded_table import CODED_CSV, CUT_GAIN, NOMINAL_GAIN

pytestmark = pytest.mark.slow


def test_one_click_makes_codes_categories_and_data_undoes_it(open_app):
    app = open_app("?digits=4", size=(1366, 768))
    app.upload_and_use_table("codes.csv", CODED_CSV.encode())
    app.go_to_page("Grow")
    app.choose_option("preset", "ID3")
    app.assert_text_visible(f"{CUT_GAIN:.4f}", "Are 0, 1 and 2 in")
    panels_box = app.page.locator(".panels").bounding_box()
    app.click_target("All columns are categories")
    app.assert_text_visible(f"{NOMINAL_GAIN:.4f}")
    assert app.page.locator(".panels").bounding_box() == panels_box
    app.reload_page()
    app.assert_text_visible(f"{NOMINAL_GAIN:.4f}")
    app.go_to_page("Data")
    app.select_tab("Columns")
    app.toggle_widget("all-nominal")
    app.go_to_page("Grow")
    app.assert_text_visible(f"{CUT_GAIN:.4f}")
    expect(app.page.locator(".advice")).to_have_count(0)
