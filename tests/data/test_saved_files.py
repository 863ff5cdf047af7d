"""However a table was saved, it reads as the clean file does."""

import random

import pandas as pd
import polars
import pytest

from explorer.data.catalogue import CATALOGUE
from explorer.data.formats import delimited
from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.data.table import Layout
from explorer.errors import InputError

WEATHER = CATALOGUE["weather"].read_files()["weather-missing.csv"].decode()
CHINESE = CATALOGUE["weather-zh"].read_files()["weather-missing-zh.csv"].decode()
LINES = WEATHER.splitlines()
ROWS = [line.split(",") for line in LINES]
BOXED = [f"| {' | '.join(row)} |\n" for row in ROWS]
RULE = "+-----" * 4 + "+\n"

VARIANTS = {
    "title": "Weather in May\n\n" + WEATHER,
    "title in brackets": "[Weather, May]\n" + WEATHER,
    "title with a comma": "Weather, May\n" + WEATHER,
    "padded title": "Weather in May,,,\n,,,\n" + WEATHER,
    "comments": "# made by hand, in May, at home, by me, alone\n" + WEATHER + "# the end\n",
    "blank lines above": "\n\n \n" + WEATHER,
    "empty rows": WEATHER.replace("\nrain,70", "\n\n,,,\nrain,70") + ",,,\n\n",
    "trailing column": WEATHER.replace("\n", ",\n"),
    "trailing comma on rows only": WEATHER.replace("s\n", "s,\n"),
    "leading column": "".join(f",{line}\n" for line in LINES),
    "spaces": WEATHER.replace(",", " , ").replace("\n", " \n"),
    "quotes after spaces": "".join(", ".join(f'"{cell}"' for cell in row) + "\n" for row in ROWS),
    "crlf": WEATHER.replace("\n", "\r\n"),
    "cr": WEATHER.replace("\n", "\r"),
    "bom": "\ufeff" + WEATHER,
    "no final newline": WEATHER.rstrip(),
    "semicolons under a title": "Wetter;;;\n" + WEATHER.replace(",", ";"),
    "separator line": "sep=;\n" + WEATHER.replace(",", ";"),
    "tabs": WEATHER.replace(",", "\t"),
    "bars": WEATHER.replace(",", "|"),
    "aligned with spaces": WEATHER.replace(",", "   "),
    "markdown": "".join(f"| {' | '.join(row)} |\n" for row in [ROWS[0], ["---"] * 4, *ROWS[1:]]),
    "joined files": "\n".join([*LINES[:8], LINES[0], *LINES[8:]]),
    "joined files from Excel": "\n".join(["\ufeff" + LINES[0], *LINES[1:11], "\ufeff" + LINES[0], *LINES[11:]]),
    "saved twice with a mark": "\ufeff\ufeff" + WEATHER,
    "psql": "\n".join([" | ".join(ROWS[0]), "+".join(["-----"] * 4), *map(" | ".join, ROWS[1:]), "(14 rows)"]),
    "mysql": RULE + BOXED[0] + RULE + "".join(BOXED[1:]) + RULE,
    "drawn in a box": "┌──┬──┐\n" + "├──┼──┤\n".join(BOXED).replace("|", "│") + "└──┴──┘\n",
    "total and source": WEATHER + "Total,1114,,\nSource: Quinlan,,,\n",
    "units": "\n".join([LINES[0], ",%,,", *LINES[1:]]),
}


def test_the_clean_file(load, decode_columns):
    dataset = load(WEATHER).dataset
    assert [(attribute.name, attribute.values) for attribute in dataset.attributes] == [
        ("outlook", ("sunny", "overcast", "rain")),
        ("humidity", None),
        ("windy", ("true", "false")),
    ]
    assert dataset.classes == ("yes", "no")
    assert [cells[5] for cells in decode_columns(dataset).values()] == [None, 90, "true", "yes"]
    assert dataset.x.flags.c_contiguous
    assert dataset.row_numbers.tolist() == list(range(1, 15))


@pytest.mark.parametrize("is_large", [False, True], ids=["small", "large"])
@pytest.mark.parametrize("form", VARIANTS)
def test_saved_forms(form, is_large, load, assert_same_dataset, monkeypatch):
    clean = load(WEATHER).dataset
    if is_large:
        monkeypatch.setattr(delimited, "_HEAD_ROWS", 9)
    assert_same_dataset(load(VARIANTS[form]).dataset, clean)


@pytest.mark.parametrize("seed", range(120))
def test_arrow_and_the_csv_module_agree_on_irregular_lines(seed, load, decode_columns, monkeypatch):
    rng = random.Random(seed)
    separator = rng.choice([",", ", ", ";", "\t", " ", "   "])
    rows = [ROWS[0], *rng.choices(ROWS[1:], k=rng.choice([98, 99, 130]))]
    irregular_rows = [[], ["# a comment"], ["Source"], ROWS[0], ROWS[1][:3], [*ROWS[1], "x"]]
    irregular_rows += [[cell, *ROWS[1][1:]] for cell in ['  "rain"', '"two\nlines"', '5"', '"wet, ""cold"""']]
    irregular_rows += [[*ROWS[1][:3], cell] for cell in ['"open', '"open ""still""', '""']]
    for row in rng.sample(irregular_rows, 2):
        rows.insert(rng.choice([50, 99, 100, 110, len(rows)]), row)
    text = rng.choice(["\n", "\r\n"]).join(map(separator.join, rows))

    def read_result():
        try:
            prepared = load(text)
        except InputError as error:
            return str(error)
        return decode_columns(prepared.dataset), list(map(str, prepared.notes))

    arrow_result = read_result()
    monkeypatch.setattr(delimited, "_parse_with_arrow", lambda *_: None)
    assert arrow_result == read_result()


def test_aligned_columns_of_several_blocks(load, assert_same_dataset):
    rows = [ROWS[0], *ROWS[1:] * 400]
    aligned = "".join("".join(cell.center(12) for cell in row) + "\r\n" for row in rows)
    assert_same_dataset(load(aligned).dataset, load("\n".join(map(",".join, rows))).dataset)


def test_a_hundredth_and_last_row_that_is_too_long_is_rejected(load):
    with pytest.raises(InputError, match="Line 100 has 5 cells"):
        load("\n".join([LINES[0], *LINES[1:] * 7, LINES[1] + ",x"]))


@pytest.mark.parametrize("repeats", [1, 30])
def test_joined_files_from_pandas(repeats, load):
    part = f",{LINES[0]}\n" + "".join(f"{number},{line}\n" for number, line in enumerate(LINES[1:] * repeats))
    dataset = load(part + part).dataset
    assert (len(dataset), dataset.classes) == (28 * repeats, ("yes", "no"))


@pytest.mark.parametrize("name", ["BMI", "ID3", "MZ", "PK"])
def test_a_first_name_like_a_file_signature(name, load):
    assert load(WEATHER.replace("outlook", name)).dataset.attributes[0].name == name


def test_skipped_text_is_quoted_in_a_note(load):
    assert 'Skipped above the table: "Weather in May".' in map(str, load(VARIANTS["title"]).notes)
    assert any('"Total 1114"' in note for note in map(str, load(VARIANTS["total and source"]).notes))


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-8-sig"])
def test_chinese_encodings(encoding, load, assert_same_dataset):
    assert_same_dataset(load(CHINESE.encode(encoding)).dataset, load(CHINESE).dataset)


def test_a_long_file_whose_only_accent_comes_last(load):
    text = "town,size,class\n" + "Paris,1.5,a\nRome,2.5,b\n" * 15_000 + "Zürich,3,a\n"
    assert load(text).dataset.attributes[0].values == ("Paris", "Rome", "Zürich")


def test_a_long_column_of_measurements_with_flaws(load):
    cells = [f"{row * 0.37:.2f}" for row in range(30_000)]
    cells[5], cells[25_000], cells[29_999] = " NA", "7O", " 12.5 "
    prepared = load("x,class\n" + "".join(f"{cell},{'ab'[row % 2]}\n" for row, cell in enumerate(cells)))
    assert prepared.dataset.x[0, [1, 29_999]].tolist() == [0.37, 12.5]
    assert prepared.columns[0].missing_count == 2
    assert '"x" is numeric, so "7O" (row 25001) counts as missing.' in map(str, prepared.notes)


def test_workbook(load, build_workbook, assert_same_dataset):
    typed = [[outlook, int(humidity), windy == "true", play] for outlook, humidity, windy, play in ROWS[1:]]
    data = build_workbook(Data=[["Weather in May"], [], ROWS[0], *typed])
    assert_same_dataset(load(data).dataset, load(WEATHER).dataset)


def test_workbook_sheets(build_workbook):
    files = {"book.xlsx": build_workbook(About=[["Read me"]], May=ROWS, June=ROWS[:6])}
    table = read_table(files)
    assert (table.sheets, table.layout.sheet) == (("About", "May", "June"), "May")
    assert len(read_table(files, Layout(sheet="June")).cells) == 5
    with pytest.raises(InputError, match='no sheet "July"'):
        read_table(files, Layout(sheet="July"))


def test_a_merged_cell_covers_its_rows(load, build_workbook, decode_columns):
    rows = [["sky", "play"], ["sun", "a"], [None, "b"], ["rain", "a"], ["rain", "b"]]
    assert decode_columns(load(build_workbook("A2:A3", Data=rows)).dataset)["sky"] == ["sun", "sun", "rain", "rain"]


def test_repeated_and_empty_names(load):
    prepared = load("a,a,,a (2),class\n1,5,x,3,p\n1,6,y,3,q\n")
    assert [column.name for column in prepared.columns] == ["a", "a (3)", "unnamed 3", "a (2)", "class"]
    assert 'Columns with no name, or a repeated one, are called "a (3)" and "unnamed 3".' in map(str, prepared.notes)


def test_an_extra_tab_does_not_remove_the_empty_cells_of_other_rows():
    rows = [row.copy() for row in ROWS]
    rows[2][1] = rows[4][1] = ""
    rows[4].append("")
    table = read_table({"table.tsv": "\n".join(map("\t".join, rows)).encode()})
    assert table.cells["play"].to_pylist() == [row[3] for row in ROWS[1:]]


def test_what_polars_prints(load, decode_columns):
    frame = polars.read_csv(WEATHER.encode())
    with polars.Config(tbl_rows=-1):
        assert decode_columns(load(str(frame)).dataset) == decode_columns(load(WEATHER).dataset)


def test_names_in_brackets_are_not_code():
    assert read_table({"table.csv": b"[age],[class]\n31,p\n45,q\n"}).names == ("[age]", "[class]")


@pytest.mark.parametrize("column", [0, 1])
def test_a_wider_calculation_below_a_table_of_two_columns(column, load, decode_columns):
    table = "".join(f"{row[column]},{row[3]}\n" for row in ROWS)
    calculation = "\nvalue,yes,no\nlow,2,3\nmiddle,4,0\nhigh,3,2\n"
    assert decode_columns(load(table + calculation).dataset) == decode_columns(load(table).dataset)


def test_a_long_list_of_keys_and_values_above_a_short_table(load, decode_columns):
    metadata_lines = "Title,Weather\nAuthor,Quinlan\nYear,1993\nLicence,Open\nRows,five\nTopic,Golf\nSeason,Summer\n\n"
    table = "\n".join(LINES[:6])
    assert decode_columns(load(metadata_lines + table).dataset) == decode_columns(load(table).dataset)


def test_a_short_row_is_padded_with_a_note(load, decode_columns):
    prepared = load("a,b,class\n1,2,p\n4,7\n1,3,q\n")
    assert decode_columns(prepared.dataset)["class"] == ["p", None, "q"]
    assert "line 3" in str(prepared.notes[0])


@pytest.mark.parametrize("one_in", [1.25, 10])
def test_every_short_row_of_a_long_file_is_counted(one_in, load):
    rng = random.Random(0)
    rows = [row[:3] if rng.random() * one_in < 1 else row for row in ROWS[1:] * 30]
    prepared = load("\n".join(map(",".join, [ROWS[0], *ROWS[1:4], *rows, ROWS[1]])))
    assert f"Too few cells in {sum(len(row) == 3 for row in rows)} rows" in str(prepared.notes[0])


def test_a_printed_table_with_a_comma_in_every_row(load, decode_columns):
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    frame.insert(1, "seen by", ["Li, Wei", "Van Dam, Anna M"] * 7)
    printed, saved = frame.to_string(index=False, col_space=18), frame.to_csv(index=False)
    assert decode_columns(load(printed).dataset) == decode_columns(load(saved).dataset)


def test_a_long_row_among_aligned_cells_with_spaces_is_named(load):
    rows = [ROWS[0], *([f"very {row[0]}" if row[0] == "sunny" else row[0], *row[1:]] for row in ROWS[1:])]
    rows[7] = [*rows[7], "x"]
    with pytest.raises(InputError, match="Line 8 has 5 cells"):
        load("\n".join("".join(cell.ljust(14) for cell in row) for row in rows))


@pytest.mark.parametrize("body", ["\n".join(LINES[1:]), "\n".join(CHINESE.splitlines()[1:])])
def test_no_header(body):
    files = {"pasted.txt": body.encode()}
    table = read_table(files)
    assert table.names == ("column 1", "column 2", "column 3", "column 4")
    assert (len(table.cells), table.layout.header) == (14, False)
    assert "not as a header" in str(table.notes[0])
    assert len(read_table(files, Layout(header=True)).cells) == 13


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("sun,hot,no\nsun,mild,yes\nrain,hot,yes\nrain,mild,no\nsun,hot,no\n", False),
        ("sky,air,play\nsun,mild,yes\nrain,hot,yes\nrain,mild,no\nsun,hot,no\n", True),
        ("2019,2020,kind\n5,6,a\n7,8,b\n5,9,a\n1,2,b\n", True),
        ("0,1,2\n5,6,0\n7,8,1\n5,9,1\n", True),
        ("5,6,0\n7,8,1\n5,9,1\n", False),
        ("?,?,?,a\n7,8,1,b\n5,9,1,a\n5,9,2,b\n", False),
    ],
)
def test_header_detection(text, header):
    table = read_table({"table.csv": text.encode()})
    assert (table.layout.header, len(table.cells)) == (header, text.count("\n") - header)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n,,\n", "is empty"),
        (b"outlook,windy,play\n", "header but no rows"),
        (b"size,size\n", "header but no rows"),
        (b"%PDF-1.7\n1 0 obj", "is a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is an image"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF", "is an image"),
        (b"PK\x03\x04 cut short", "damaged workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "damaged workbook, has a password"),
        (b"\x1f\x8b\x08" + bytes(20), "is of type application/gzip"),
        (b'[{"a": 1, "b": 2}]', "is JSON"),
        (b'{"a": 1, "b": "x"}\n{"a": 2, "b": "y"}\n', "is JSON"),
        (b"dataSet = [[1, 1, 'yes'],\n           [1, 0, 'no'],\n           [0, 1, 'no']]\n", "code"),
        (b"['sunny', 'hot', 'no'],\n['rain', 'mild', 'yes']\n", "code"),
        (b"[{'a': 1, 'b': 'x'},\n {'a': 2, 'b': 'y'}]", "code"),
        (b"\\begin{tabular}{ll}\na & b \\\\\n1 & x \\\\\n\\end{tabular}", "a document"),
        (b'<table border="1">\n<tr align="left">\n<td class="a">1</td>\n', "a web page"),
        (b"{\\rtf1\\ansi\na,b\\\n1,x\\\n}", "a document"),
        (b"play\nyes\nno\n", "only one column"),
        (b'"a,b\n1,x\n', "quotation mark on line 1 is never closed"),
        (b"Title\n\na,b,c\n1,2,x\n1,2,3,y\n2,2,y\n", "Line 5 has 4 cells, but line 3 has 3"),
        (b'a,b,c\n1,2,x\n1,"2,y\n2,2,y\n', "quotation mark on line 3 is never closed"),
    ],
)
def test_invalid_files_are_rejected(content, message, load):
    with pytest.raises(InputError, match=message):
        load(content)


def test_a_file_wins_over_a_bundled_table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert list(read_source_files("iris")) == ["iris.arff"]
    assert list(read_source_files("weather-missing")) == ["weather-missing.csv"]
    (tmp_path / "iris").write_bytes(b"a,b\n")
    assert read_source_files("iris") == {"iris": b"a,b\n"}
    with pytest.raises(InputError, match='bundled table "penguins"'):
        read_source_files("pengiuns")


@pytest.mark.parametrize(
    ("key", "rows", "attributes", "classes"),
    [
        ("weather", 14, 3, 2),
        ("weather-zh", 14, 3, 2),
        ("play-tennis", 14, 4, 2),
        ("golf", 14, 4, 2),
        ("golf-missing", 14, 4, 2),
        ("buys-computer", 14, 4, 2),
        ("loan", 15, 4, 2),
        ("watermelon-2.0", 17, 6, 2),
        ("watermelon-2.0a", 17, 6, 2),
        ("watermelon-3.0", 17, 8, 2),
        ("watermelon-3.0a", 17, 2, 2),
        ("watermelon-2.0-train", 10, 6, 2),
        ("xor", 16, 2, 2),
        ("iris", 150, 4, 3),
        ("penguins", 344, 7, 3),
        ("labor", 57, 16, 2),
        ("vote", 435, 16, 2),
        ("soybean", 683, 35, 19),
        ("diabetes", 768, 8, 2),
        ("credit-g", 1000, 20, 2),
        ("contact-lenses", 24, 4, 3),
        ("glass", 214, 9, 7),
    ],
)
def test_bundled_tables(key, rows, attributes, classes):
    dataset = prepare_table(read_table(CATALOGUE[key].read_files())).dataset
    assert (len(dataset), len(dataset.attributes), len(dataset.classes)) == (rows, attributes, classes)


def test_a_last_case_that_is_called_total_stays(load, decode_columns):
    dataset = load("loss,n,class\npart,1,a\npart,5,b\ntotal,3,a\n").dataset
    assert decode_columns(dataset)["loss"] == ["part", "part", "total"]


LOANS = [
    f"{'Married' if n % 2 else 'Unmarried'},{'Employed' if n % 3 else 'Unemployed'},{'ab'[n % 5 > 1]}"
    for n in range(15)
]
SIZES = [f"{'ab'[n % 2]},{n * n % 17}.{n % 9 + 1},{n * 7 % 23}.5" for n in range(15)]


@pytest.mark.parametrize(
    ("lines", "names"),
    [
        (["Married,Employed,Loan", *LOANS], "Married Employed Loan"),
        (["婚姻,工作,贷款", "status,job,loan", *LOANS], "婚姻 工作 贷款"),
        (["status,job,loan", "Married Unmarried,Employed Unemployed,a b", ",,class", *LOANS], "status job loan"),
        (["status,job,loan", *LOANS[1:], "Widowed,,maybe"], "status job loan"),
        (["kind,height,weight", "-,cm,kg", *SIZES], "kind height weight"),
        (["kind,height,weight", *SIZES, "", "Min,0.1,0.5", "Max,16.5,22.5"], "kind height weight"),
        (["# kind height weight", *(line.replace(",", " ") for line in SIZES)], "kind height weight"),
    ],
)
def test_fifteen_cases_under_their_names(lines, names):
    table = read_table({"table.csv": "\n".join(lines).encode()})
    assert (" ".join(table.names), len(table.cells)) == (names, 15)


def test_cases_that_equal_a_chosen_header_stay():
    text = "\n".join(["Married,Employed,a", *LOANS])
    assert len(read_table({"table.csv": text.encode()}, Layout(header=True)).cells) == 15


@pytest.mark.parametrize("labels", [["Median"], ["Min", "Max"], ["Mean", "Median", "Max"]])
def test_statistics_right_under_a_table_whose_class_comes_first(labels, load):
    lengths, widths = [51, 49, 70, 64, 69, 55, 65, 46, 50], [35, 30, 32, 33, 31, 23, 28, 34, 36]
    summaries = {"Min": "46,23", "Median": "55,32", "Max": "70,36", "Mean": "57.7,31.3"}
    rows = [
        f"{'ab'[row % 2]},{length},{width}" for row, (length, width) in enumerate(zip(lengths, widths, strict=True))
    ]
    text = "\n".join(["kind,length,width", *rows, *(f"{label},{summaries[label]}" for label in labels)])
    assert load(text, target="kind").dataset.classes == ("a", "b")
