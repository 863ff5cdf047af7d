import pytest
from playwright.sync_api import expect

from explorer.data.catalogue import DATASETS_DIRECTORY

EMPLOYEES = (DATASETS_DIRECTORY / "employees.csv").read_bytes()
WEIGHT_NOTE = 'Each row stands for as many cases as "count" says.'


def test_the_bundled_table_opens_with_its_counts_as_areas(open_app):
    app = open_app("?table=employees&step=0")
    app.assert_text_visible("165 employees in 11 rows", "52 senior and 113 junior")
    radius = [float(app.page.locator(f'.case-marker[data-row="{row}"] circle').get_attribute("r")) for row in (1, 7)]
    assert (radius[0] / radius[1]) ** 2 == pytest.approx(40 / 10)


@pytest.mark.slow
def test_counts_are_offered_on_upload_and_survive_reparsing(open_app):
    app = open_app("data")
    app.upload_file("mine.csv", EMPLOYEES)
    app.toggle_widget("import-counted")
    app.choose_option("import-class", "status")
    app.click_target("Use this table")
    app.assert_text_visible(WEIGHT_NOTE)
    app.select_tab("Reading options")
    app.enter_text("Last row in the file", "11")
    app.reload_page()
    app.select_tab("Columns")
    app.assert_text_visible("159 cases in 10 rows")


def test_a_count_column_is_suggested_as_weight_and_can_be_reverted(open_app):
    app = open_app("data")
    app.upload_and_use_table("mine.csv", EMPLOYEES)
    app.click_target("Yes, use it as the weight")
    app.assert_text_visible(WEIGHT_NOTE)
    app.select_tab("Columns")
    app.click_target(app.page.get_by_role("button", name="Numeric").last)
    app.assert_text_visible("3 to 40")
    expect(app.page.locator(".st-key-question")).to_have_count(0)
    app.click_target(app.page.get_by_role("button", name="Weight").last)
    app.assert_text_visible("165 cases in 11 rows")
