"""Percentage formats and formulas, in each kind of workbook."""

import io
import re
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from explorer.data.prepare import prepare_table
from explorer.data.read import read_table
from explorer.errors import InputError
from tests.data.test_resaved import save_workbook

# The second and third rows are equal, which .ods stores as a repeat.
ROWS = [(0.95, 0.5, "a"), (0.125, 0.25, "b"), (0.125, 0.25, "b"), (0.4, 0.75, "a")]
HEADER = ("rate", "share", "kind")


def build_xlsx(percent_format="0%"):
    book = openpyxl.Workbook()
    book.active.append(["About"])
    sheet = book.create_sheet("Data")
    for row_number, row in enumerate([HEADER, *ROWS], 3):
        for column_number, value in enumerate(row, 2):
            sheet.cell(row_number, column_number, value)
        sheet.cell(row_number, 2).number_format = percent_format
        sheet.cell(row_number, 3).number_format = '0.00"%"'  # a literal sign, which does not scale
    return save_workbook(book)


def build_xls():
    book = xlwt.Workbook()
    book.add_sheet("About").write(0, 0, "About")
    sheet, styles = book.add_sheet("Data"), [xlwt.easyxf(num_format_str=code) for code in ("0.0%", '0"%"', "@")]
    for row_index, row in enumerate([HEADER, *ROWS], 2):
        for column_index, (value, style) in enumerate(zip(row, styles, strict=True), 1):
            sheet.write(row_index, column_index, value, style)
    return save_workbook(book)


def build_ods():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for row, repeats in [((), 2), (HEADER, 1), (ROWS[0], 1), (ROWS[1], 2), (ROWS[3], 1)]:
        sheet.addElement(row_element := table.TableRow(numberrowsrepeated=repeats))
        row_element.addElement(table.TableCell(numbercolumnsrepeated=2))
        for value, value_type in zip(row, ("percentage", "float", "string"), strict=False):
            attributes = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": value_type, "value": value}
            )
            row_element.addElement(cell := table.TableCell(**attributes))
            cell.addElement(text.P(text=str(value)))
    book.spreadsheet.addElement(sheet)
    return save_workbook(book)


def rewrite_members(content, *replacements):
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(stream := io.BytesIO(), "w") as target:
        for name in source.namelist():
            member = source.read(name).decode()
            for pattern, replacement in replacements:
                member = re.sub(pattern, replacement, member)
            target.writestr(name, member)
    return stream.getvalue()


def build_strict_xlsx():
    transitional, strict = "http://schemas.openxmlformats.org", "http://purl.oclc.org/ooxml"
    return rewrite_members(
        build_xlsx(),
        (f"{transitional}/spreadsheetml/2006/main", f"{strict}/spreadsheetml/main"),
        (f"{transitional}/officeDocument/2006/relationships", f"{strict}/officeDocument/relationships"),
        ("<workbook ", '<workbook conformance="strict" '),
    )


@pytest.mark.parametrize(
    "build",
    [
        build_xlsx,
        build_xls,
        build_ods,
        build_strict_xlsx,
        lambda: build_xlsx("[Red]0.0%"),
        lambda: rewrite_members(build_xlsx(), ("<fill>.*?</fill>", "<fill/>")),
        lambda: rewrite_members(build_xlsx(), (r'<c r="\w+"', "<c")),
    ],
)
def test_a_cell_shown_as_95_percent_is_95(build, decode_columns):
    columns = decode_columns(prepare_table(read_table({"book": build()})).dataset)
    assert (columns["rate"], columns["share"]) == ([95, 12.5, 12.5, 40], [0.5, 0.25, 0.25, 0.75])


@pytest.mark.parametrize("stored_result", ["<v></v>", "", "<v>0</v>"])  # 0 is XlsxWriter's placeholder
def test_formulas_with_no_stored_result_are_missing_with_a_note(stored_result, build_workbook, decode_columns):
    content = build_workbook(
        Data=[["x", "double", "y"], [1, 2, "a"], [5, "=2*A3", "b"], [3, "=2*A4", "a"], [9, 18, "b"]]
    )
    prepared = prepare_table(read_table({"book.xlsx": rewrite_members(content, ("<v ?/>|<v></v>", stored_result))}))
    assert decode_columns(prepared.dataset)["double"] == [2, None, None, 18]
    assert "2 formulas have no stored result and count as missing, the first in row 3, column 2" in str(
        prepared.notes[0]
    )


def test_stored_results_need_no_note(build_workbook, decode_columns):
    content = build_workbook(Data=[["x", "less", "y"], [5, "=A2-5", "b"], [3, "=A3-5", "a"], [9, 4, "b"]])
    content = rewrite_members(
        content, ("(A2-5</f>)<v.*?</c>", r"\1<v>0</v></c>"), ("(A3-5</f>)<v.*?</c>", r"\1<v>-2</v></c>")
    )
    table_read = read_table({"book.xlsx": content})
    assert (decode_columns(prepare_table(table_read).dataset)["less"], table_read.notes) == ([0, -2, 4], ())


def test_a_class_of_such_formulas_is_rejected_with_the_cause(build_workbook):
    content = build_workbook(Data=[["x", "z", "y"], *([row, "ab"[row % 2], f"=A{row}>3"] for row in range(2, 8))])
    with pytest.raises(InputError, match="6 formulas have no stored result"):
        prepare_table(read_table({"book.xlsx": content}))
