"""Editing a table and saving it."""

import numpy as np
import pandas as pd
import pytest

from explorer.data.catalogue import CATALOGUE
from explorer.data.edit import blank_cells_at_random, replace_cells, set_cell, to_frame, to_trimmed_frame
from explorer.data.prepare import prepare_table
from explorer.data.read import read_table
from explorer.data.write import to_csv
from explorer.errors import InputError
from tests.support.tables import DISTINCT_TABLES

ARFF = b"@attribute x real\n@attribute k {v,u}\n@attribute c {b,a}\n@data\n1,u,a\n2,v,b,{3}\n?,u,a\n"


def read_bundled_table(key):
    return read_table(CATALOGUE[key].read_files())


def test_blanking_a_cell_leaves_the_original_alone(decode_columns):
    table = read_bundled_table("golf")
    assert decode_columns(prepare_table(set_cell(table, 1, "humidity", "")).dataset)["humidity"][:3] == [85, None, 78]
    assert to_trimmed_frame(table, slice(1, 2)).to_numpy().tolist() == [["sunny", "80", "90", "true", "Don't Play"]]
    with pytest.raises(InputError, match="no row 15"):
        set_cell(table, 14, "humidity", "")


def test_an_editors_changes_keep_declared_order_and_weights(decode_columns):
    table = read_table({"a.arff": ARFF})
    edited = to_trimmed_frame(table).drop(index=0).astype(object)
    edited.loc[3] = [None, " new ", "A"]
    edited.loc[4] = ["2.5", "?", "b"]
    dataset = prepare_table(replace_cells(table, edited)).dataset
    assert (dataset.attributes[1].values, dataset.classes) == (("v", "u", "new"), ("b", "a"))
    assert decode_columns(dataset) == {"x": [2, None, None, 2.5], "k": ["v", "u", "new", None], "c": list("baab")}
    assert dataset.weights.tolist() == [3, 1, 1, 1]


def test_deleting_a_row_does_not_turn_a_row_number_into_an_attribute():
    table = read_table({"a.csv": b"n,x,class\n1,5,a\n2,5,b\n3,7,a\n4,7,b\n5,7,b\n"})
    edited = replace_cells(table, to_trimmed_frame(table).drop(index=2))
    assert prepare_table(edited).columns[0].role == "excluded"


def test_random_blanking_is_exact_seeded_and_nested():
    table = read_bundled_table("iris")

    def find_missing(percent, seed):
        return np.isnan(prepare_table(blank_cells_at_random(table, table.names[:2], percent, seed)).dataset.x)

    assert (find_missing(10, 1).sum(), find_missing(10, 1)[2:].sum()) == (30, 0)
    assert (find_missing(10, 1) == find_missing(10, 1)).all()
    assert (find_missing(10, 1) != find_missing(10, 2)).any()
    assert find_missing(20, 1)[find_missing(10, 1)].all()


def test_formulas_stay_text_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=a": ["=1+1", "@x", "-3.5", "-", "+a", None], "n": [-3.5, 1, 2, 3, 4, 5]})
    assert to_csv(frame) == b"'=a,n\n'=1+1,-3.5\n'@x,1.0\n-3.5,2.0\n'-,3.0\n'+a,4.0\n,5.0\n"


def test_awkward_text_is_read_back(load):
    labels = ("=1+1", "'=x", "+", "-", "@a", "a,b", 'say "hi"', "two\nlines", "晴")
    dataset = load(to_csv(pd.DataFrame({"-x": labels * 2, "class": ["p", "q"] * 9}))).dataset
    assert (dataset.attributes[0].name, dataset.attributes[0].values) == ("-x", labels)


@pytest.mark.parametrize("key", DISTINCT_TABLES)
def test_a_saved_table_is_read_back(key, load, decode_columns):
    table = read_bundled_table(key)
    assert decode_columns(load(to_csv(to_trimmed_frame(table))).dataset) == decode_columns(prepare_table(table).dataset)
    assert to_csv(to_frame(table)) == to_csv(to_trimmed_frame(table))


def test_a_row_of_missing_values_survives_saving(load):
    frame = pd.DataFrame({"x": ["5", "", "2"], "class": ["a", "", "b"]})
    assert load(to_csv(frame)).dataset.y.tolist() == [0, -1, 1]
