"""Files of new cases."""

import pytest

from explorer.data.cases import encode_cases, read_cases
from explorer.data.catalogue import CATALOGUE
from explorer.data.prepare import prepare_table
from explorer.data.read import read_table
from explorer.data.table import Roles
from explorer.errors import InputError
from tests.support.tables import DISTINCT_TABLES

WEATHER = CATALOGUE["weather"].read_files()["weather-missing.csv"].decode()


def encode_file(cases, training=WEATHER, required_indices=(), keep_all_rows=True, **roles):
    cases, training = (text.encode() if isinstance(text, str) else text for text in (cases, training))
    table = read_table({"training.csv": training})
    training_data = prepare_table(table, Roles(**roles)).dataset
    return encode_cases(read_cases({"cases.csv": cases}, table, keep_all_rows), training_data, required_indices)


def test_columns_match_by_name_and_cells_are_cleaned(decode_columns):
    cases = encode_file("Windy;who;humidity;outlook\nTRUE;Ann;70,5;Sunny\nfalse;Bob;n/a; rain\n")
    assert decode_columns(cases.dataset) == {
        "outlook": ["sunny", "rain"],
        "humidity": [70.5, None],
        "windy": ["true", "false"],
        "play": [None, None],
    }
    assert not cases.has_class


def test_an_absent_column_is_an_error_only_if_required(decode_columns):
    assert decode_columns(encode_file("outlook\nrain\n", required_indices=[0]).dataset)["windy"] == [None]
    with pytest.raises(InputError, match=r'needs "windy".*; add it,'):
        encode_file("outlook\nrain\n", required_indices=[0, 2])
    with pytest.raises(InputError, match=r'needs "humidity" and "windy".*; add them,'):
        encode_file("outlook\nrain\n", required_indices=[0, 1, 2])


def test_unseen_values_and_classes_are_reported(decode_columns):
    cases = encode_file("outlook,humidity,play\nfog,7O,maybe\nrain,80,No\nrain,80,\n")
    assert decode_columns(cases.dataset)["outlook"] == [None, "rain", "rain"]
    assert (cases.dataset.y.tolist(), cases.has_class, cases.unseen_class_row_count) == ([-1, 1, -1], True, 1)
    assert all(any(text in note for note in map(str, cases.notes)) for text in ('"fog"', '"7O"', '"maybe"'))


def test_codes_match_however_a_spreadsheet_wrote_them(decode_columns):
    cases = encode_file(
        "k,agent,sign,class\n2.0,7,-,1.0\n", "k,agent,sign,class\n1,007,+,0\n2,010,-,1\n", nominal=("k",)
    )
    assert decode_columns(cases.dataset) == {"k": ["2"], "agent": ["007"], "sign": ["-"], "class": ["1"]}


def test_a_header_of_numbers_is_known_by_the_training_names():
    cases = encode_file("2020,2019\n3,4\n", "2019,2020,kind\n5,6,a\n7,8,b\n5,9,a\n1,2,b\n", [0, 1])
    assert cases.dataset.x.tolist() == [[4], [3]]


def test_cases_need_no_header_if_the_training_file_had_none(decode_columns):
    training = "sun,hot,no\nsun,mild,yes\nrain,hot,yes\nrain,mild,no\nsun,hot,no\n"
    assert decode_columns(encode_file("sun,hot\nrain,mild\n", training, [0]).dataset)["column 1"] == ["sun", "rain"]


@pytest.mark.parametrize(
    ("text", "outlooks"),
    [
        ("outlook,windy\n,\nrain,true\n,\n", [None, "rain", None]),
        ("New cases\n\noutlook,windy\nrain,true\n\nsunny,\n\n", ["rain", "sunny"]),
        ("outlook\nrain\n\nlight snow\nsunny\n", ["rain", None, None, "sunny"]),
        ("outlook,humidity\nrain,70\noutlook,humidity\nsunny,80\nTotal,\n", ["rain", None, "sunny", None]),
        ("outlook,windy\n" + "rain,true\n,\n" * 9_000, ["rain", None] * 9_000),
    ],
    ids=["empty rows", "blank lines", "one column", "irregular rows", "long"],
)
def test_every_row_is_a_case(text, outlooks, decode_columns):
    assert decode_columns(encode_file(text).dataset)["outlook"] == outlooks


def test_an_empty_row_of_a_sheet_is_a_case(build_workbook, decode_columns):
    book = build_workbook(Data=[["outlook", "windy"], ["rain", True], [], ["sunny", False]])
    assert decode_columns(encode_file(book).dataset)["outlook"] == ["rain", None, "sunny"]


def test_test_cases_lose_their_totals_as_a_training_table_does():
    assert len(encode_file(WEATHER + "Total,1114,,\n", keep_all_rows=False).dataset) == 14


@pytest.mark.parametrize(
    ("value", "encoding"), [("Tailandęs", "cp1250"), ("晴", "gbk"), ("雨", "big5"), ("Ąą", "cp1257")]
)
@pytest.mark.parametrize("training_encoding", ["utf-8", None])
def test_one_shared_value_settles_the_encoding(value, encoding, training_encoding, decode_columns):
    training = f"kind,y\n{value},a\nother,b\n{value},a\nother,b\n".encode(training_encoding or encoding)
    assert encode_file(f"kind,n\n{value},1\n".encode(encoding), training).dataset.x.tolist() == [[0]]


@pytest.mark.parametrize(
    ("cells", "direction"), [("0.95 0.7 1", "smaller"), ("9500 7000", "larger"), ("95 0.7", None), ("20", None)]
)
def test_cases_a_hundred_times_off_get_a_message(cells, direction):
    notes = " ".join(map(str, encode_file("\n".join(["humidity", *cells.split()])).notes))
    assert f"a hundred times {direction}" in notes if direction else "hundred" not in notes


def test_the_bundled_validation_file():
    entry = CATALOGUE["watermelon-2.0-train"]
    training_data = prepare_table(read_table(entry.read_files())).dataset
    cases = encode_cases(read_table(entry.read_validation_files()), training_data, range(6))
    assert (cases.dataset.y.tolist(), cases.notes) == ([0, 0, 0, 1, 1, 1, 1], ())


@pytest.mark.parametrize("key", DISTINCT_TABLES)
def test_training_data_encodes_as_itself(key, assert_same_dataset):
    table = CATALOGUE[key].apply_roles(read_table(CATALOGUE[key].read_files()))
    training_data = prepare_table(table).dataset
    assert_same_dataset(encode_cases(table, training_data, range(len(training_data.attributes))).dataset, training_data)


def test_cases_write_numbers_as_their_training_file_does():
    training = "pay,y\n1.640.000,a\n900.000,b\n2.500.000,a\n"
    assert encode_file("pay,note\n950.000,x\n", training).dataset.x.tolist() == [[950_000]]
