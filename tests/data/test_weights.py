"""A column of counts as row weights."""

import os
import random

import numpy as np
import pytest

from explorer.data.cases import encode_cases, read_cases
from explorer.data.catalogue import DATASETS_DIRECTORY
from explorer.data.edit import replace_cells, set_cell, to_trimmed_frame
from explorer.data.prepare import find_class_candidates, prepare_table, suggest_class_column
from explorer.data.read import read_table
from explorer.data.table import Roles
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.export.predictions import classify_table
from tests.support import tables
from tests.support.trees import compute_scores, format_tree_lines

EMPLOYEES = (DATASETS_DIRECTORY / "employees.csv").read_text()
WEIGHTED_ROLES = Roles("status", weight="count")
SEEDS = range(int(os.environ.get("C45_SEEDS", 25)))


def read_csv_text(text):
    return read_table({"table.csv": text.encode()})


def build_count_csv(*cells, name="n"):
    rows = zip(["a,yes", "b,no", "a,no", "b,yes"], cells, strict=True)
    return f"x,y,{name}\n" + "".join(f"{row},{cell}\n" for row, cell in rows)


def join_notes(notes):
    return " ".join(map(str, notes))


def test_han_and_kambers_exercise():
    data = tables.load_dataset("employees")
    assert (data.class_name, len(data), data.weights.sum()) == ("status", 11, 165)
    assert compute_node_statistics(learn_model(data, tables.ID3).tree, 0).impurity == pytest.approx(0.8990, abs=5e-5)
    gains = {"salary": 0.5375, "age": 0.4247, "department": 0.0486}
    assert compute_scores(data, tables.ID3, "gain") == pytest.approx(gains, abs=5e-5)


def test_tan_steinbach_and_kumars_borrowers():
    gains = {"home owner": 0.42 - 0.3429, "marital status": 0.42 - 0.3, "annual income": 0.42 - 0.3}
    assert compute_scores(tables.load_dataset("loan-default"), tables.CART, "gain") == pytest.approx(gains, abs=5e-5)


def test_an_uploaded_count_column_is_only_suggested(load, assert_same_dataset):
    assert load(EMPLOYEES).suggested_weight_column == "count"
    assert not load(EMPLOYEES).dataset.is_weighted
    assert_same_dataset(
        prepare_table(read_csv_text(EMPLOYEES), WEIGHTED_ROLES).dataset, tables.load_dataset("employees")
    )


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("seed", SEEDS)
def test_counts_give_the_tree_of_the_rows_repeated(seed, preset, load):
    rng = random.Random(seed)
    missing_rate = rng.choice([0, 0.1, 0.25])
    rows = []
    for _ in range(rng.choice([4, 8, 15, 40])):
        cells = [rng.choice("abc"), rng.choice("uv"), str(rng.randrange(8) / 2), str(rng.randrange(30))]
        label = "p" if cells[0] == "a" and rng.random() < 0.7 else rng.choice("pqr")
        rows.append(
            (",".join("?" if rng.random() < missing_rate else cell for cell in cells) + f",{label}", rng.randint(1, 9))
        )
    kinds = {"nominal": ("k", "l"), "numeric": ("s", "t")}
    counted = load("k,l,s,t,y,n\n" + "".join(f"{row},{n}\n" for row, n in rows), weight="n", **kinds)
    repeated = load("k,l,s,t,y\n" + "".join(f"{row}\n" * n for row, n in rows), **kinds)
    actual, expected = (learn_model(prepared.dataset, PRESETS[preset]).tree for prepared in (counted, repeated))
    assert [line.partition(" (")[0] for line in format_tree_lines(actual)] == [
        line.partition(" (")[0] for line in format_tree_lines(expected)
    ]
    np.testing.assert_allclose(actual.class_weights, expected.class_weights, atol=1e-9)


@pytest.mark.parametrize("name", ["count", "Freq", "Frequency", "N", "No. of cases", "caseWeight", "人数", "Jumlah"])
def test_counts_are_suggested_by_name(name, load):
    assert load(build_count_csv(3, 0, 12, 3, name=name)).suggested_weight_column == name


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        (build_count_csv(3, 5, 12, 3, name="county"), {}),
        (build_count_csv(3, 5, 12, 3, name="platelet count"), {}),
        (build_count_csv(60.5, 70, 80, 60, name="weight"), {"target": "y"}),
        (build_count_csv(3, -5, 12, 3), {}),
        (build_count_csv(3, "few", 12, 3), {}),
        (build_count_csv(0, 1, 1, 0), {}),
        (build_count_csv(3, 5, 12, 3), {"keep": ("n",)}),
        (build_count_csv(3, 5, 12, 3), {"target": "n"}),
    ],
)
def test_other_columns_are_not_suggested(text, roles, load):
    assert load(text, **roles).suggested_weight_column is None


def test_counts_that_come_last_leave_the_class_to_the_column_before(load):
    table = read_csv_text(build_count_csv(3, 5, 5, 3))
    assert suggest_class_column(table, find_class_candidates(table)) == "y"
    assert [column.role for column in load(build_count_csv(3, 5, 5, 3), weight="n").columns] == [
        "nominal",
        "class",
        "weight",
    ]


ARFF = "@relation r\n@attribute x {a}\n@attribute n numeric\n@attribute y {b}\n@data\na,2,b,{3}\n"


@pytest.mark.parametrize(
    ("text", "roles", "cause"),
    [
        (build_count_csv(3, -5, 1, 3), {}, 'Row 2 has "-5" under "n", but a weight must be 0 or more'),
        (build_count_csv(3, 5, "few", 3), {}, 'Row 3 has "few" under "n", but a weight must be a number'),
        (build_count_csv(3, 5, "inf", 3), {}, "Row 3 .* must be a number"),
        (build_count_csv(3, "1e300", 1, 3), {}, "Row 2 .* must be at most"),
        (build_count_csv(0, 0, 0, 0), {}, 'has weight 0 in column "n"'),
        (build_count_csv(3, 5, 1, 3), {"target": "n"}, "both the class and the weight"),
        (build_count_csv(3, 5, 1, 3), {"ignore": ("n",)}, "both the weight and ignored"),
        (build_count_csv(3, 5, 1, 3), {"numeric": ("n",)}, "both the weight and an attribute"),
        (build_count_csv(3, 5, 1, 3, name="m"), {}, 'no column "n"'),
        ("y,n\na,1\nb,2\n", {}, "Besides the weight"),
        (ARFF, {}, "already gives each row one"),
        ("x,w#m,n,y\na,1,2,b\nc,3,4,d\n", {}, '"m" already is'),
    ],
)
def test_errors_name_the_cause(text, roles, cause, load):
    with pytest.raises(InputError, match=cause):
        load(text, weight="n", **roles)


def test_a_row_without_a_count_counts_once(load):
    prepared = load(build_count_csv(3, "?", 2.5, 0), weight="n")
    assert prepared.dataset.weights.tolist() == [3, 1, 2.5, 0]
    assert 'Row 2 has no "n", so it counts once.' in join_notes(prepared.notes)


def test_a_declared_weight_can_be_given_another_role(load):
    data = load("x,w#m,y\na,1,b\nc,3,d\n", keep=("m",)).dataset
    assert (data.is_weighted, data.x[1].tolist()) == (False, [1, 3])


def test_edits_change_the_weights():
    table = set_cell(read_csv_text(EMPLOYEES), 0, "count", "35")
    cells = to_trimmed_frame(table).drop(index=1)
    cells.loc[11] = ["sales", "", "", "", ""]  # a row that is still being typed
    assert prepare_table(replace_cells(table, cells), WEIGHTED_ROLES).dataset.weights.sum() == 165 + 5 - 40 + 1


def test_other_files_use_the_column_if_they_have_it():
    training, training_data = read_csv_text(EMPLOYEES), tables.load_dataset("employees")

    def encode_text(text):
        return encode_cases(read_cases({"cases.csv": text.encode()}, training), training_data, ())

    assert encode_text("Count,salary,status\n7,46K...50K,senior\n2,26K...30K,junior\n").dataset.weights.tolist() == [
        7,
        2,
    ]
    unweighted = encode_text("salary,status\n46K...50K,senior\n")
    assert unweighted.dataset.weights.tolist() == [1]
    assert "each row counts once" in join_notes(unweighted.notes)
    assert "count" not in join_notes(encode_text("salary,count\n46K...50K,many\n").notes)


def test_the_accuracy_of_a_file_of_cases_is_of_its_counts():
    tree = learn_model(tables.load_dataset("employees"), tables.ID3).tree
    table = read_csv_text(EMPLOYEES + "sales,retired,31...35,46K...50K,35\n")
    assert "165 of 200 cases" in join_notes(classify_table(tree, table, Roles()).notes)
