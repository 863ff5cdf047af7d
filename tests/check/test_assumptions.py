"""Assumptions and proposals, and the renames that confirm or correct them."""

import json
from pathlib import Path

import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, export_text

from explorer.check.report import check_tree, format_report, serialize_report
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.state.renames import decode_renames, encode_renames
from tests.check.shapes import learn_bundled_model, load_dataset, parse_dataset

INPUTS = Path(__file__).parent / "inputs"


def check_input(name, preset="id3", renames=()):
    if (INPUTS / f"{name}.csv").exists():
        model, name = learn_model(parse_dataset((INPUTS / f"{name}.csv").read_text()), PRESETS[preset]), f"{name}-tree"
    else:
        model = learn_bundled_model("play-tennis", preset)
    return check_tree((INPUTS / f"{name}.txt").read_text(), model, renames=renames)


def list_pairs(assumptions):
    return [assumption[:2] for assumption in assumptions]


@pytest.mark.usefixtures("skip_diagnosis")
def test_reversed_numbers_differ_at_every_leaf_and_the_other_numbering_is_proposed():
    report = check_input("reversed-0-1")
    assert report.verdict == "differs" and len(report.differences) == 5
    assert sorted(list_pairs(report.proposals)) == [("PlayTennis:0", "Yes"), ("PlayTennis:1", "No")]
    assert check_input("reversed-0-1", renames=list_pairs(report.proposals)).is_same


@pytest.mark.usefixtures("skip_diagnosis")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("negated-classes", "differs"),
        ("skipped-negation", "unconfirmed"),
        ("other-attribute", "unconfirmed"),
        ("swapped-under-other-names", "unconfirmed"),
        ("health", "unconfirmed"),
        ("beds", "unconfirmed"),
        ("ropes", "differs"),
        ("vans", "differs"),
    ],
)
def test_verdict(name, expected):
    assert check_input(name).verdict == expected


@pytest.mark.usefixtures("skip_diagnosis")
def test_a_threshold_of_one_significant_digit_that_misroutes_rows_differs():
    assert check_input("small-numbers", "c45").verdict == "differs"


def test_an_unreadable_tree_names_the_line_at_fault():
    with pytest.raises(InputError, match=r"less4\.0.* at line 2"):
        check_input("pond")


@pytest.mark.usefixtures("skip_diagnosis")
@pytest.mark.parametrize(
    ("name", "renames"),
    [
        ("skipped-negation", [("ist", ""), ("nicht", "not")]),
        ("swapped-under-other-names", [("windy", "Wind"), ("rainy", "Rain"), ("True", "Strong"), ("False", "Weak")]),
    ],
)
def test_a_corrected_assumption_shows_the_difference(name, renames):
    assert check_input(name, renames=renames).verdict == "differs"


@pytest.mark.usefixtures("skip_diagnosis")
@pytest.mark.parametrize(
    "text",
    [
        "{'sky': {'sunny': 'no', 'overcast': 'yes', 'rain': 'yes'}}",
        "{'windy': {'gusty': 'no', 'calm': 'yes'}}",
        "{'windy': {'true': 'stay', 'false': 'leave'}}",
        "wenn windy ist true dann no\nwenn windy ist false dann yes",
        "wenn humidity <= 75 gilt\n  dann yes\nwenn humidity über 75 gilt\n  dann no",
        "als humidity <= 75 dan\n  geef terug yes\nanders\n  geef terug no",
        "{'feature': 'humidity', 'threshold': 75, 'left': 'yes', 'right': 'no'}",
        "{'feature': 'humidity', 'threshold': 75, 'true': 'no', 'false': 'yes'}",
        "[humidity >= 80]\n [no]\n [yes]",
        "Column 1: sunny -> no\nColumn 1: overcast -> yes\nColumn 1: rain -> yes",
        "もしwindyがtrueならば\n　答えはno\nもしwindyがfalseならば\n　答えはyes",
    ],
)
def test_confirming_every_assumption_gives_the_predicted_verdict(text):
    model = learn_bundled_model("weather")
    report = check_tree(text, model)
    assert report.verdict == "unconfirmed" and serialize_report(report)["same"] is None
    confirmed = check_tree(text, model, renames=list_pairs(report.assumptions))
    assert confirmed.verdict == "differs"
    assert serialize_report(confirmed)["differences"] == serialize_report(report)["differences"]


def test_scikit_learn_on_factorized_columns_is_drawn_as_it_was_grown():
    data = load_dataset("play-tennis")
    columns = {a.name: [a.values[int(code)] for code in x] for a, x in zip(data.attributes, data.x, strict=True)}
    codes = pd.DataFrame({name: pd.factorize(pd.Series(column))[0] for name, column in columns.items()})
    fitted = DecisionTreeClassifier(random_state=0).fit(codes, [data.classes[index] for index in data.y])
    report = check_tree(export_text(fitted, feature_names=list(codes)), learn_bundled_model("play-tennis"))
    assert report.explanations[0].kind == "convention" and "factorize" in str(report.explanations[0].text)
    assert all(node.case_counts.min() == 0 for node in report.submitted_nodes if node.is_leaf)


def test_stored_renames_apply_only_to_their_own_columns():
    version_1 = {
        "version": 1,
        "columns": ["Outlook", "Temperature", "Humidity", "Wind", "PlayTennis"],
        "renames": [["Sky", "Outlook"]],
    }
    assert json.loads(encode_renames([("Sky", "Outlook")], load_dataset("play-tennis"))) == version_1
    assert decode_renames(json.dumps(version_1), load_dataset("play-tennis")) == (("Sky", "Outlook"),)
    assert (
        decode_renames(json.dumps(version_1), load_dataset("iris")) == decode_renames("[", load_dataset("iris")) == ()
    )


def test_on_a_column_of_zeros_and_ones_a_branch_per_value_is_the_cut():
    report = check_input("bits")
    assert not report.differences[0].path and "categories" not in format_report(report)


def test_a_depth_limit_comes_before_other_conventions():
    assert check_input("cap").explanations[0].changes == {"max_depth": 2}
