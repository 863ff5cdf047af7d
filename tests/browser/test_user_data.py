import pytest
from playwright.sync_api import expect

from tests.support.browser import delete_first_row, run_server, type_in_cell

pytestmark = pytest.mark.slow

IMAGE = "![x](http://127.0.0.1:9/x.png)"
SPECIAL_LABELS = [">50K", "a*b*c", "<b>x</b>", "end\\", IMAGE]


def build_special_label_csv():
    lines = [f"<b>x</b>,{IMAGE},a*b*c,>50K"]
    for row in range(40):
        label = SPECIAL_LABELS[row % 5]
        lines.append(f"{label},{row % 7}.5,{row % 3}.25,{SPECIAL_LABELS[(row + 1) % 5]}")
    return "\n".join(lines).encode()


def test_special_characters_are_shown_literally_on_every_page(open_app):
    app = open_app()
    app.upload_and_use_table("*odd* <i>name.csv", build_special_label_csv())
    app.select_tab("Blank cells")
    app.assert_text_visible(*SPECIAL_LABELS)
    for page in ("Grow", "Prune", "Predict", "Check"):
        app.go_to_page(page)
        app.assert_text_visible(*SPECIAL_LABELS)
    app.go_to_page("Evaluate")
    app.assert_text_visible(*SPECIAL_LABELS)
    app.select_tab("Decision regions")
    app.assert_text_visible(*SPECIAL_LABELS[:4], within=".js-plotly-plot")
    app.go_to_page("Grow")
    app.page.get_by_role("button", name="Jump to").click()
    expect(app.page.get_by_text("Next test on <b>x</b>")).to_be_visible()
    expect(app.page.locator("img[src*='x.png']")).to_have_count(0)


def test_two_clicks_blank_a_cell_and_reset_restores_it(open_app):
    app = open_app("data?table=golf")
    app.select_tab("Blank cells")
    app.click_target(app.page.locator("[data-pick='cell:11:0']"))
    app.assert_text_visible("3.23", within=".tree")
    app.go_to_page("Grow")
    app.assert_text_visible("1 × 5/13")
    app.go_to_page("Data")
    app.click_target("Reset the edits")
    expect(app.page.locator(".tree")).not_to_contain_text("3.23")


def test_a_cell_edited_in_the_grid_changes_the_tree(open_app):
    app = open_app("data")
    type_in_cell(app, 6, "overcast")
    app.press_keys("Enter")
    expect(app.page.locator(".tree")).not_to_contain_text("3.23")
    assert b"overcast,90,true,yes" in app.download_file("Download the table")


def test_a_failed_upload_leaves_the_earlier_table_and_no_one_else_sees_it(open_app):
    app = open_app()
    app.upload_and_use_table("secret.csv", b"size,kind\n1,mouse\n2,mouse\n8,horse\n9,horse\n")
    app.upload_file("paper.pdf", b"%PDF-1.7")
    app.assert_text_visible("is a PDF")
    app.click_target("Cancel")
    app.go_to_page("Grow")
    app.assert_text_visible("horse")
    assert "secret" not in app.page.url
    other_client = open_app("?table=yours")
    other_client.assert_text_visible("Split on outlook", "table=yours")


def test_the_app_opens_on_the_file_that_it_was_started_with(open_app, tmp_path):
    (tmp_path / "pets.csv").write_text("kind,size\nmouse,1\nmouse,2\nhorse,8\nhorse,9\n")
    with run_server(tmp_path / "pets.csv", "--target", "kind", "--threshold", "midpoint") as server:
        open_app(address=server.address).assert_text_visible("Split on size ≤ 5")


def test_a_pasted_tree_is_explained_and_its_settings_applied(open_app):
    app = open_app("check")
    tree = "{'outlook': {'sunny': {'humidity': {'<=75': 'yes', '>75': 'no'}}, 'overcast': 'yes', "
    app.enter_text("Paste your tree for this table", tree + "'rain': {'windy': {'true': 'no', 'false': 'yes'}}}}")
    app.assert_text_visible("The first difference: outlook = sunny › humidity > 77.5", "Error-based")
    app.click_target("Use these settings")
    app.assert_text_visible("Your tree is the same as ours")
    app.enter_text("I got", "0.110")
    app.assert_text_visible("Right: the gain ratio of outlook")


def test_each_table_keeps_its_settings_and_a_second_upload_keeps_the_first(open_app):
    app = open_app()
    app.upload_and_use_table("pets.csv", b"size,kind\n1,mouse\n2,mouse\n8,horse\n9,horse\n")
    app.choose_option("preset", "ID3")
    app.page.get_by_role("tab", name="Paste a table").click()
    app.enter_text("From a spreadsheet or a web page, with its header", "legs\tkind\n2\thiker\n4\tmule")
    app.click_target("Use this table")
    app.assert_text_visible("mule")
    app.choose_option("table", "pets.csv")
    app.go_to_page("Grow")
    app.assert_text_visible("Split on size ≤ 5: it is the only candidate, with a gain of")


def test_rows_can_be_deleted_and_added_and_an_edit_undone(open_app):
    app = open_app("data")
    editor = app.page.locator(".st-key-editor")
    box = delete_first_row(app, editor)
    assert app.download_file("Download the table").decode().splitlines()[1:3] == [
        "sunny,90,true,no",
        "sunny,85,false,no",
    ]
    with app.expect_rerun():
        app.page.mouse.click(box["x"] + 170, box["y"] + 35 + 13.5 * 30)
    app.assert_text_visible("having no class: 1 row")
    app.click_target("Undo")
    assert len(app.download_file("Download the table").splitlines()) == 14
