"""The Data page: uploads, reading options and edits."""

import io
from pathlib import Path

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.browser import delete_first_row, type_in_cell

SAMPLE_DIRECTORY = Path(__file__).parents[1] / "files"
PETS = b"kind,size,legs\nmouse,1,4\nmouse,2,4\nhen,8,2\nhen,9,2\nhen,7,2\n"


def read_sample_file(name):
    return name, (SAMPLE_DIRECTORY / name).read_bytes()


def test_switching_the_header_off_and_on_keeps_the_class_and_the_roles(open_app):
    app = open_app("data")
    app.upload_file("pets.csv", PETS)
    app.choose_option("import-class", "kind")
    app.click_target("Use this table")
    app.select_tab("Columns")
    app.click_target(app.page.locator("[data-pick='role:1:excluded']"))
    app.select_tab("Reading options")
    app.toggle_widget("reading-header")
    app.assert_text_visible('The class is "column 1"')
    app.toggle_widget("reading-header")
    app.assert_text_visible('The class is "kind"')
    app.assert_text_visible("legs", within=".tree")


def test_an_empty_sheet_leaves_the_picker_and_cancel(open_app):
    workbook = openpyxl.Workbook()
    for line in PETS.decode().splitlines():
        workbook.active.append(line.split(","))
    workbook.create_sheet("Blank")
    workbook.save(stream := io.BytesIO())
    app = open_app("data")
    app.upload_file("pets.xlsx", stream.getvalue())
    app.choose_option("import-sheet", "Blank")
    app.assert_text_visible('On the sheet "Blank"', "Cancel")
    app.choose_option("import-sheet", "Sheet")
    app.assert_text_visible("5 rows and 3 columns")


def test_a_second_file_replaces_the_first_but_names_and_data_join(open_app):
    app = open_app("data")
    app.upload_file("pets.csv", PETS)
    app.upload_file(*read_sample_file("rupiah.csv"))
    app.assert_text_visible("rupiah.csv has 8 rows")
    app.upload_file(*read_sample_file("c5-case-weight.names"))
    app.assert_text_visible("add the .data file")
    app.upload_file(*read_sample_file("c5-case-weight.data"))
    app.assert_text_visible("c5-case-weight.data has 6 rows")


@pytest.mark.slow
def test_the_encoding_and_the_last_row_can_be_overridden(open_app):
    app = open_app()
    app.upload_and_use_table(*read_sample_file("cp1252-spanish-header.csv"))
    app.select_tab("Reading options")
    app.choose_option("reading-encoding", "Central European")
    app.assert_text_visible("Ańo", within=".tree")
    app.upload_and_use_table(*read_sample_file("total-row-jumlah.csv"))
    app.assert_text_visible("Skipped below the table")
    app.enter_text("Last row in the file", "14")
    app.assert_text_visible("having no class: 1 row")
    expect(app.page.locator(".tree")).not_to_contain_text("Jumlah")


def test_a_note_names_a_row_by_its_label_after_a_deletion(open_app):
    app = open_app("data")
    editor = app.page.locator(".st-key-editor")
    box = delete_first_row(app, editor)
    expect(editor.locator("[role=gridcell]").first).to_have_text("1")
    type_in_cell(app, 5, "7o", x=box["width"] / 2)
    app.press_keys("Enter")
    app.assert_text_visible('"7o" (row 5)')


def test_download_waits_for_a_cell_that_is_still_being_typed(open_app):
    app = open_app("data")
    for row, text in ((6, "fog"), (1, "hail")):  # the first edit also makes a copy of the bundled table
        type_in_cell(app, row, text)
        assert app.download_file("Download the table").decode().splitlines()[row].startswith(text)


@pytest.mark.slow
def test_undo_and_redo_go_through_every_edit(open_app):
    app = open_app("data?table=golf&editing=blank")
    missing_cells = app.page.locator(".cell.unknown")
    for row in range(3):
        app.click_target(app.page.locator(f"[data-pick='cell:{row}:0']"))
    for button, count in [("Undo", 2), ("Undo", 1), ("Undo", 0), ("Redo", 1), ("Reset the edits", 0), ("Undo", 1)]:
        app.click_target(button)
        expect(missing_cells).to_have_count(count)
    app.click_target("Undo")
    expect(app.page.get_by_role("button", name="Undo")).to_be_disabled()
    assert "table=golf" in app.page.url


def test_the_page_asks_about_a_possible_identifier_that_the_tree_tests(open_app):
    app = open_app()
    app.upload_and_use_table(*read_sample_file("arff-id-column.arff"))
    app.go_to_page("Grow")
    app.assert_text_visible('The tree tests "id"')
    app.click_target("Yes, ignore it")
    app.assert_text_visible("Split on colour")
    expect(app.page.locator(".st-key-question")).to_have_count(0)


def test_field_labels_are_plain_text_whatever_the_name(open_app):
    names = ["size (cm)", "a -> b :smile:", "www.a.org", "$x$ *y* `z`", ":red[x] <= 1"]
    rows = [[int(column == row) for column in range(5)] + [f"c{row}"] for row in range(6)] * 3
    app = open_app()
    app.upload_and_use_table("odd.csv", "\n".join(",".join(map(str, row)) for row in [[*names, "y"], *rows]).encode())
    app.go_to_page("Predict")
    form = app.page.locator(".st-key-case-form")
    expect(form.locator("label p")).to_have_count(7)
    assert [text.replace("\u2060", "") for text in form.locator("label p").all_inner_texts()[1:6]] == names
    expect(form.locator("label :is(code, a, em, .katex)")).to_have_count(0)


def test_a_dash_is_shown_as_missing_only_where_it_is_parsed_as_missing(open_app):
    app = open_app("data")
    app.upload_and_use_table(
        "ticks.csv", "tick,sign,size,class\n√,+,1,a\n—,-,—,b\n√,+,2,a\n—,-,？,b\n√,-,1,b\n".encode()
    )
    app.select_tab("Blank cells")
    expect(app.page.locator("[data-pick^='cell:1:']")).to_have_text(["—", "-", "?", "b"])
    expect(app.page.locator(".cell.unknown")).to_have_count(2)


def test_five_actions_give_a_binned_class_and_date_parts_that_survive_a_reload(open_app):
    rows = (f"2024-0{1 + row // 10}-1{row % 10},{'ab'[row % 2]},{row * 4.5}\n" for row in range(20))
    app = open_app("data")
    app.upload_file("flights.csv", "".join(["day,origin,delay\n", *rows]).encode())
    app.click_target("Bin it as the class")
    app.enter_text("Edges", "60")
    app.enter_text("Names (optional)", "on time, late")
    app.click_target("Use date parts")
    expect(app.page.locator("text.bin-edge")).to_have_text("60")
    expect(app.page.locator(".st-key-bins tbody td:nth-child(3)")).to_have_text(["14", "6"])
    app.click_target("Done")
    app.select_tab("Columns")
    app.reload_page()
    expect(app.page.locator(".roles .on")).to_have_text(["Date parts", "Nominal", "Class", "Bins"])
    app.click_target(app.page.locator("[data-pick='role:0:excluded']"))
    app.click_target(app.page.locator("[data-pick='role:1:class']"))
    expect(app.page.locator(".roles .on")).to_have_text(["Ignored", "Class", "Bins"])
    app.click_target(app.page.locator("[data-pick='role:2:numeric']"))
    app.click_target(app.page.locator("[data-pick='role:2:class']"))
    app.assert_text_visible("Bins of the class", "Share")
