"""A table gives the same data set in every common format and layout."""

import csv
import io
import random
import re

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from explorer.data.catalogue import CATALOGUE
from explorer.data.edit import to_trimmed_frame
from explorer.data.read import read_table
from tests.support.tables import DISTINCT_TABLES

ENCODINGS_BY_TABLE = {"golf-missing": "cp1252", "watermelon-3.0": "gbk", "penguins": "cp1252"}


def read_bundled_rows(key):
    cells = to_trimmed_frame(read_table(CATALOGUE[key].read_files()))
    return [list(cells.columns), *([cell.replace("'", "’") or "?" for cell in row] for row in cells.to_numpy())]


def parse_cell(cell):
    return float(cell) if re.fullmatch(r"-?[\d.]+", cell) else cell


def write_csv(rows, separator=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, **options).writerows(rows)
    return stream.getvalue()


def save_workbook(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def write_xlsx(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([parse_cell(cell) if cell else None for cell in row])
    return save_workbook(book)


def write_xls(rows):
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for row_index, row in enumerate(rows):
        for column_index, cell in enumerate(row):
            sheet.write(row_index, column_index, parse_cell(cell))
    return save_workbook(book)


def write_ods(rows):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Data")
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for cell in row:
            kind = {"valuetype": "string"} if parse_cell(cell) == cell else {"valuetype": "float", "value": cell}
            line.addElement(cell_element := table.TableCell(**kind if cell else {}))
            cell_element.addElement(text.P(text=cell))
    book.spreadsheet.addElement(sheet)
    return save_workbook(book)


def write_aligned(rows):
    return "\n".join("".join(cell.ljust(24) for cell in row) for row in rows)


def with_decimal_commas(rows):
    return [[cell.replace(".", ",") if parse_cell(cell) != cell else cell for cell in row] for row in rows]


def build_total_row(rows):
    sums = [
        sum(cell for cell in map(parse_cell, column) if isinstance(cell, float)) for column in zip(*rows, strict=True)
    ]
    return ["Jumlah", *(f"{number:.12g}" if number else "" for number in sums[1:])]


def split_header_into_two_rows(rows):
    first, *middle, last = rows[0]
    return [[first, "Group", *[""] * (len(middle) - 1), last], ["", *middle], *rows[1:]]


def write_r_table(rows):
    return write_csv([rows[0], *([f"r{n}", *row] for n, row in enumerate(rows[1:]))], " ", quoting=csv.QUOTE_ALL)


def pad_rows(rows):
    return [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]


FORMATS = {
    "commas": write_csv,
    "all quoted": lambda rows: write_csv(rows, quoting=csv.QUOTE_ALL),
    "single quotes": lambda rows: write_csv(rows, quoting=csv.QUOTE_ALL, quotechar="'"),
    "semicolons": lambda rows: write_csv(with_decimal_commas(rows), ";"),
    "tabs": lambda rows: write_csv(rows, "\t"),
    "bars": lambda rows: write_csv(rows, "|"),
    "xlsx": write_xlsx,
    "xls": write_xls,
    "ods": write_ods,
}
CALCULATION_ROWS = [["Attribute", "Cases", "Entropy"], ["all", "14", "0.94"], ["some", "5", "0.971"]]
LAYOUTS = {
    "plain": lambda rows: rows,
    "title": lambda rows: [["Homework 3"], [], *rows],
    "details": lambda rows: [["Author", "Ann"], ["Date", "2020-01-02"], ["Rows", "14"], [], *rows],
    "groups": lambda rows: [["Features", *[""] * (len(rows[0]) - 2), "Target"], *rows],
    "two rows": split_header_into_two_rows,
    "offset": lambda rows: [[], *(["", *row] for row in rows)],
    "empty row": lambda rows: [*rows[:7], [], *rows[7:]],
    "joined": lambda rows: [*rows[:7], rows[0], *rows[7:]],
    "total": lambda rows: [*rows, build_total_row(rows), ["Sumber: buku"]],
    "calculation below": lambda rows: [*rows, [], ["Perhitungan"], *CALCULATION_ROWS],
    "subset below": lambda rows: [*rows, [], ["Subset"], *rows[:5]],
    "calculation beside": lambda rows: (
        [[*row, "", *extra_cells] for row, extra_cells in zip(rows, CALCULATION_ROWS, strict=False)] + rows[3:]
    ),
    "annotation": lambda rows: [*rows[:3], [*rows[3], "check this"], *rows[4:]],
}
TEXT_WRITERS = {
    "spaces": lambda rows: write_csv(rows, " "),
    "aligned": write_aligned,
    "R": write_r_table,
    "lines quoted": lambda rows: write_csv([line] for line in write_csv(rows).splitlines()),
    "in column A": lambda rows: write_xlsx([line] for line in write_csv(rows, ";").splitlines()),
    "semicolon ends": lambda rows: write_csv(rows, lineterminator=";;\n"),
    "double spaced": lambda rows: write_csv(rows, lineterminator="\r\r\n"),
}  # fmt: skip


@pytest.fixture(params=ENCODINGS_BY_TABLE)
def assert_round_trip(request, load, assert_same_dataset):
    rows = read_bundled_rows(request.param)
    return lambda save: assert_same_dataset(
        load(save(rows, ENCODINGS_BY_TABLE[request.param])).dataset, load(write_csv(rows)).dataset
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("form", FORMATS)
def test_formats_and_layouts(form, layout, assert_round_trip):
    assert_round_trip(lambda rows, _: FORMATS[form](pad_rows(LAYOUTS[layout](rows))))


@pytest.mark.parametrize("save", [write_xls, write_xlsx, write_ods])
def test_a_workbook_is_read_whatever_chardet_calls_its_type(save, load, monkeypatch):
    monkeypatch.setattr("chardet.detect_all", lambda *_, **__: [{"encoding": None, "mime_type": "application/new"}])
    data = load(save([["pay", "left"], ["11", "no"], ["29", "yes"], ["13", "no"]])).dataset
    assert (len(data), data.class_name, set(data.classes)) == (3, "left", {"no", "yes"})


@pytest.mark.parametrize("form", TEXT_WRITERS)
def test_other_ways_to_write_a_line(form, assert_round_trip):
    assert_round_trip(lambda rows, _: TEXT_WRITERS[form](rows))


@pytest.mark.parametrize("encoding", [None, "utf-8-sig", "utf-16", "utf-16-le"])
def test_encodings(encoding, assert_round_trip):
    assert_round_trip(lambda rows, legacy_encoding: write_csv(rows).encode(encoding or legacy_encoding))


@pytest.mark.parametrize("seed", range(40))
def test_any_part_of_a_clean_table_is_read_whole(seed):
    rng = random.Random(seed)
    header, *rows = read_bundled_rows(rng.choice(sorted(DISTINCT_TABLES)))
    indices = rng.sample(range(len(header)), min(len(header), rng.randint(3, 8)))
    part = [
        [row[index] for index in indices] for row in [header, *rng.sample(rows, min(len(rows), rng.choice([8, 60])))]
    ]
    cells = to_trimmed_frame(read_table({"part.csv": write_csv(part, rng.choice(",;\t")).encode()}))
    assert [list(cells.columns), *cells.to_numpy().tolist()] == part


@pytest.mark.parametrize("seed", range(40))
def test_what_surrounds_a_table_of_any_width_does_not_change_it(seed, load, assert_same_dataset):
    rng = random.Random(seed)
    columns = {
        "size": lambda: f"{rng.uniform(1, 90):.2f}",
        "kids": lambda: str(rng.randrange(5)),
        "owner": lambda: rng.choice(["yes", "no"]),
        "town": lambda: rng.choice(["Oslo", "Rome", "Bern"]),
    }
    names, classes = rng.sample(sorted(columns), rng.randint(1, 4)), rng.choice([["yes", "no"], ["0", "1"]])
    cases = [[*(columns[name]() for name in names), classes[n % 2]] for n in range(rng.choice([14, 40, 150]))]
    rows = [[*names, "result"], *cases]
    calculation = [["value", *classes, "entropy"], ["low", "2", "3", "0.971"], ["high", "4", "0", "0.000"]]
    metadata_rows = [["Title", "Survey"], ["Author", "Ann"], ["Year", "2020"], ["Licence", "Open"]]
    annotated_rows = [*rows[:-3], [], rows[-3], *([*row, "check"] for row in rows[-2:])]
    for sheet in ([*rows, [], *calculation], [*metadata_rows, [], *rows], annotated_rows):
        assert_same_dataset(load(write_csv(pad_rows(sheet))).dataset, load(write_csv(rows)).dataset)


@pytest.mark.parametrize("separator", ",;\t| ")
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", ["Größe", "Höhe", "süß", "nö"]),
        ("cp1252", ["Âge", "Durée", "accepté", "refusé"]),
        ("cp1250", ["Wysokość", "Długość", "mały", "duży"]),
        ("cp1251", ["Рост", "Вес", "да", "нет"]),
        ("cp1254", ["Yaş", "Ağırlık", "sağlıklı", "hasta"]),
        ("gbk", ["密度", "含糖率", "是", "否"]),
        ("big5", ["年齡", "收入", "購買", "不買"]),
        ("cp932", ["年齢", "収入", "はい", "いいえ"]),
        ("cp949", ["나이", "소득", "예", "아니오"]),
    ],
)
def test_mostly_numeric_tables_in_windows_encodings(encoding, words, separator, load):
    rng = random.Random(0)
    rows = [[f"{rng.uniform(0, 99):.1f}", f"{rng.uniform(0, 99):.1f}", words[2 + n % 2]] for n in range(60)]
    data = load(write_csv([[*words[:2], "y"], *rows], separator).encode(encoding)).dataset
    assert [*(attribute.name for attribute in data.attributes), *data.classes] == words


@pytest.mark.parametrize(
    ("number_format", "value"), [("0%", 95.25), ("0.0 %;[Red]-0.0 %", 95.25), ('0"%"', 0.9525), ("0.0", 0.9525)]
)
def test_a_cell_shown_as_a_percentage_is_not_rounded(number_format, value, load):
    book = openpyxl.Workbook()
    for row in [[], [None, "share", "class"], [None, 0.9525, "a"], [None, 0.07, "b"], [None, 3, "b"]]:
        book.active.append(row)
    book.active["B3"].number_format, book.active["B4"].number_format = number_format, "0%"
    assert load(save_workbook(book)).dataset.x.tolist() == [[value, 7, 3]]
