"""ARFF and .names files, which declare their columns."""

import pytest

from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.data.table import DEFAULT_MISSING
from explorer.errors import InputError

HEADER = "@relation r\n@attribute x numeric\n@attribute k {u,v}\n@attribute class {b,a}\n@data\n"
NAMES = """| Golf
Play, Don't Play.

outlook: sunny, overcast,
         rain, hail\\, sleet.
day: ignore.
humidity: continuous. | percent
windy: discrete 2.
"""
DATA = "rain, 1, 70.5, true, Play.\n| a comment\nhail\\, sleet, 2, ?, false, Don't Play\n"


def test_quotes_escapes_comments_and_letter_case(load, decode_columns):
    dataset = load(
        r"""% a comment
        @RELATION 'my data'
        @Attribute 'the sky' {'a, b', "it's", 'x\'y\\', 'z%', NA, '?', unused} % another
        @ATTRIBUTE	size	REAL
        @attribute class{yes,Yes}
        @DATA
        'a, b', 1, Yes
        "it's",?,yes % trailing
        'x\'y\\' 2.5 yes
        'z%','3',yes
        NA,4,?
        '?',5,yes
        ?,6,yes
        """
    ).dataset
    assert dataset.attributes[0].values == ("a, b", "it's", "x'y\\", "z%", "NA", "?", "unused")
    assert decode_columns(dataset) == {
        "the sky": ["a, b", "it's", "x'y\\", "z%", "NA", "?", None],
        "size": [1, None, 2.5, 3, 4, 5, 6],
        "class": ["Yes", "yes", "yes", "yes", None, "yes", "yes"],
    }


def test_sparse_rows_and_weights(load, decode_columns):
    dataset = load(HEADER + "{0 5, 2 a}\n{}\n{1 'v', 0 ?}, {2.5}\n7,u,a,{3}\n").dataset
    assert decode_columns(dataset) == {"x": [5, 0, None, 7], "k": ["u", "u", "v", "u"], "class": ["a", "b", "b", "a"]}
    assert dataset.weights.tolist() == [1, 1, 2.5, 3]


def test_dates_and_strings_are_excluded_but_row_numbers_are_not(load):
    text = (
        "@relation r\n@attribute id numeric\n@attribute who string\n@attribute day date 'yyyy-MM-dd'\n"
        "@attribute class {a,b}\n@data\n" + "".join(f"{n},'A n',2024-03-0{n},a\n" for n in range(1, 6))
    )
    assert [column.role for column in load(text).columns] == ["numeric", "excluded", "excluded", "class"]
    assert load(text, keep=("who",)).dataset.attributes[1].values == ("A n",)


def test_a_custom_marker_applies_to_declared_values(load):
    dataset = load(HEADER + "1,u,a\n2,v,b\n", missing=(*DEFAULT_MISSING, "u")).dataset
    assert dataset.attributes[1].values == ("v",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,u,a\n\n2,w,a\n", 'Line 8 has "w" for "k"'),
        (HEADER + "7O,u,a\n", 'Line 6 has "7O" for "x", which is not a number'),
        (HEADER + "1,u\n", "Line 6 has 2 values for 3 attributes"),
        (HEADER + "{3 a}\n", "Line 6 is not a sparse row"),
        (HEADER + "1,u,a,{-1}\n", "Line 6 has the weight"),
        (HEADER, "has no rows"),
        (HEADER.replace("@data\n", ""), "no @data line"),
        (HEADER.replace("numeric", "relational"), 'Line 2 declares the type "relational"'),
    ],
)
def test_invalid_arff_is_rejected(text, message, load):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize("source", ["golf", "golf.names", "golf.data"])
def test_names_with_data(source, tmp_path, decode_columns):
    (tmp_path / "golf.names").write_text(NAMES)
    (tmp_path / "golf.data").write_text(DATA)
    dataset = prepare_table(read_table(read_source_files(str(tmp_path / source)))).dataset
    assert dataset.attributes[0].values == ("sunny", "overcast", "rain", "hail, sleet")
    assert decode_columns(dataset) == {
        "outlook": ["rain", "hail, sleet"],
        "humidity": [70.5, None],
        "windy": ["true", "false"],
        "class": ["Play", "Don't Play"],
    }


def test_names_may_name_the_class():
    files = {"a.names": b"ill.\nill: no, yes.\nage: continuous.\n", "a.data": b"yes,50\nno,20\n"}
    dataset = prepare_table(read_table(files)).dataset
    assert (dataset.class_name, dataset.y.tolist()) == ("ill", [1, 0])


def test_a_names_file_of_prose_is_ignored():
    table = read_table({"a.names": b"1. Title: Plants\n\nThey grow.\n", "a.data": b"1,a\n5,b\n2,a\n"})
    assert table.cells.shape == (3, 2)
    assert "not a list of C4.5 declarations" in str(table.notes[0])


def test_names_alone_asks_for_the_data():
    with pytest.raises(InputError, match=r"add the \.data file"):
        read_table({"golf.names": NAMES.encode()})
