"""Tables that are too large, and files that are not tables."""

import io
import random
import zipfile

import pytest

from explorer.data import limits
from explorer.data.cases import encode_cases
from explorer.data.catalogue import CATALOGUE
from explorer.data.edit import blank_cells_at_random, replace_cells, to_trimmed_frame
from explorer.data.prepare import prepare_table
from explorer.data.read import read_table
from explorer.data.table import Roles
from explorer.data.write import to_csv
from explorer.errors import InputError

FRAGMENTS = [
    *[
        "",
        " ",
        "?",
        "NA",
        "-",
        "+",
        "0",
        "1",
        "007",
        "1.5",
        "1,5",
        "1e999",
        "inf",
        "12%",
        "(5",
        "５",
        "a",
        "A",
    ],
    *["yes", "Yes", "晴", '"', "'", "\\", ",", ";", "\t", "|", "\n", "\r", "{", "}", "%", "#", "=", "id"],
    *["2024-01-02", "Total", "@data", "{0 1}", ".", ":", "---"],
]


def test_too_many_bytes(load):
    with pytest.raises(InputError, match="limit of 100 MB"):
        load(bytes(limits.MAX_BYTES + 1))


def test_too_many_rows(load):
    assert len(load(b"x,class\n" + b"1,a\n" * 1_000_000).dataset) == 1_000_000
    with pytest.raises(InputError, match="limit of 1,000,000 rows"):
        load(b"x,class\n" + b"1,a\n" * 1_000_001)


def test_a_malformed_file_with_too_many_rows_is_rejected_before_parsing(load, monkeypatch):
    monkeypatch.delattr("explorer.data.formats.delimited.build_grid")
    with pytest.raises(InputError, match="limit of 1,000,000 rows"):
        load(b"x,class\n" + b"1,a\n" * 1_100_000 + b"Source: a survey\n")


def test_too_many_columns(load):
    with pytest.raises(InputError, match="limit of 2,000 columns"):
        load(("1," * 2_000 + "a\n") * 3)


def test_too_many_classes(load):
    with pytest.raises(InputError, match="limit of 200 classes"):
        load("x,class\n" + "".join(f"1,c{n % 201}\n" for n in range(1_000)))


def test_too_many_cells_in_a_small_sparse_file(load):
    header = "".join(f"@attribute a{n} numeric\n" for n in range(2_000))
    with pytest.raises(InputError, match="limit of 50,000,000 cells"):
        load(header + "@data\n" + "{}\n" * 25_001)


def test_a_workbook_with_one_far_cell(load, build_workbook):
    with pytest.raises(InputError, match="limit of 2,000 columns"):
        load(build_workbook(Data=[["a", "b"], {"XFD": 1}]))


def test_an_ods_sheet_with_one_far_cell(load):
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    empty_rows = '<table:table-row table:number-rows-repeated="900000"><table:table-cell/></table:table-row>'
    far_row = f'<table:table-row><table:table-cell table:number-columns-repeated="40"/>{cell}</table:table-row>'
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", f"<table:table><table:table-row>{cell}</table:table-row>{empty_rows}{far_row}")
    with pytest.raises(InputError, match="isolated cell far from its table, as far as row 900,002"):
        load(stream.getvalue())


def test_a_workbook_that_unzips_too_large(load, build_workbook, monkeypatch):
    stream = io.BytesIO(build_workbook(Data=[["a", "b"], [1, "x"]]))
    with zipfile.ZipFile(stream, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(2**21))
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match=r"Unzipped.*over the limit"):
        load(stream.getvalue())


def generate_random_files(rng, book):
    def corrupt_bytes(data):
        data = bytearray(data)
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(data) + 1)
            data[start : start + rng.choice([0, 1, 20])] = rng.choice(FRAGMENTS).encode()
        return bytes(data)

    match rng.randrange(7):
        case 0:
            return {"a.csv": rng.randbytes(rng.randrange(60))}
        case 1:
            return {"a.csv": corrupt_bytes(*CATALOGUE[rng.choice(["weather", "loan"])].read_files().values())}
        case 2:
            header = b"@relation r\n@attribute x real\n@attribute 'k' {a,'A'}\n@attribute c {0,1}\n@data\n"
            return {"a.arff": corrupt_bytes(header + b"1,a,0\n{0 2, 2 1}\n?,'A',1,{2}\n")}
        case 3:
            names = b"0, 1.\nx: continuous.\nk: a, A.\n"
            return {"a.names": corrupt_bytes(names), "a.data": corrupt_bytes(b"1,a,0\n2,A,1.\n" * 3)}
        case 4:
            return {"a.xlsx": corrupt_bytes(book)}
    pools = [rng.sample(FRAGMENTS, rng.randint(1, 4)) for _ in range(rng.randint(1, 4))]
    separator = rng.choice(",;\t")
    rows = [separator.join(map(rng.choice, pools)) for _ in range(rng.randint(1, 9))]
    return {"a.csv": "\n".join(rows).encode()}


@pytest.mark.parametrize("seed", range(4))
def test_any_file_gives_a_data_set_or_an_input_error(seed, build_workbook):
    rng = random.Random(seed)
    book = build_workbook(Data=[["a", "b"], [1, "x"], [2, "y"]])
    accepted_count = 0
    for _ in range(100):
        files = generate_random_files(rng, book)
        try:
            table = read_table(files)
            role = rng.choice(["keep", "nominal", "numeric", "ignore", "exact"])
            roles = Roles(**{role: table.names[:1]})
            dataset = prepare_table(table, roles).dataset
            edited = blank_cells_at_random(replace_cells(table, to_trimmed_frame(table)), table.names[:1], 30, seed)
            cases = encode_cases(read_table({"b.csv": to_csv(to_trimmed_frame(edited))}), dataset, (), roles)
        except InputError:
            continue
        assert dataset.x.shape == (len(cases.dataset.attributes), len(table.cells)), files
        accepted_count += 1
    assert accepted_count > 5
