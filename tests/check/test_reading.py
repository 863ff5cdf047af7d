"""Submitted text is either parsed or rejected with a specific error."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier, export_text

from explorer.check.report import check_tree, format_report
from explorer.data.dataset import Attribute, Dataset
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.explain.formatting import use_digits
from explorer.export.text import format_tree_text
from explorer.export.tree_json import format_tree_dict
from tests.check.shapes import TREE_FORMATTERS, learn_bundled_model, load_dataset, parse_dataset
from tests.support.tables import DISTINCT_TABLES
from tests.support.trees import J48_OPTIONS

J48 = Path(__file__).parents[1] / "j48"
WEATHER = (
    "{'outlook': {'sunny': {'humidity': {'<=75': 'yes', '>75': 'no'}}, 'overcast': 'yes', "
    "'rain': {'windy': {'true': 'no', 'false': 'yes'}}}}"
)
HUMIDITY = "{'humidity': {'<=75': 'yes', '>75': 'no'}}"


@pytest.mark.parametrize("key", DISTINCT_TABLES)
def test_the_reference_tree_is_the_same_in_every_format(key):
    for model in (learn_bundled_model(key), learn_bundled_model(key, binary=True, missing_split="branch")):
        for format_tree in TREE_FORMATTERS:
            report = check_tree(format_tree(model.tree), model)
            assert report.is_same and not report.warnings and not report.explanations


@pytest.mark.parametrize("key", sorted(directory.name for directory in J48.iterdir() if directory.is_dir()))
def test_j48_output_is_the_same(key):
    for name, changes in J48_OPTIONS.items():
        report = check_tree((J48 / key / f"{name}.txt").read_text(), learn_bundled_model(key, "c45", **changes))
        assert report.is_same and not report.warnings, name


@pytest.mark.parametrize(
    "text",
    [
        f">>> print(tree)\ntree = {WEATHER};\n",
        f"```python\n{WEATHER}\n```",
        "\ufeff" + re.sub("'(.*?)'", r"‘\1’", WEATHER).replace(":", "："),
        WEATHER.replace("'true'", "True").replace("'false'", "np.False_"),
        WEATHER.replace("'yes'", "(np.str_('yes'), np.float64(2.0))").replace("'rain'", "np.str_('Rain')"),
        WEATHER.replace("'<=75'", "'≤ 75.00'").replace("'>75'", "'humidity > 7.5E1'"),
        WEATHER.replace(HUMIDITY, "{'humidity<77.5': {'Y': 'yes', 'N': 'no'}}"),
        WEATHER.replace(HUMIDITY, "{'humidity >= 77.5': {1: 'no', 0: 'yes'}}"),
        WEATHER.replace(HUMIDITY, "{'humidity=77.5': {'小于': 'yes', '大于': 'no'}}"),
        WEATHER.replace(HUMIDITY, "{'humidity <= 75': 'yes (2.0)', 'humidity > 75': {'label': 'no'}}"),
        WEATHER.replace("{'true': 'no', 'false': 'yes'}", "{'false': 'yes', '!=false': 'no'}"),
        "outlook = rain:\n  windy = true: no\n  windy = false: yes\noutlook = overcast: yes\n"
        "outlook == sunny\n  humidity ≤ 75: yes\n  humidity > 75: no",
    ],
)
def test_spellings_of_the_weather_tree(text):
    assert check_tree(text, learn_bundled_model("weather", "c45")).is_same


def test_full_weka_output_with_crlf_line_endings():
    text = (
        "=== Run information ===\n\nScheme: weka.classifiers.trees.J48 -C 0.25 -M 2\n\n"
        "=== Classifier model (full training set) ===\n\nJ48 pruned tree\n------------------\n\n"
        + (J48 / "iris" / "default.txt").read_text()
        + "\n  a  b  c   <-- classified as\n 49  1  0 |  a = Iris-setosa\n"
    )
    assert check_tree(text.replace("\n", "\r\n"), learn_bundled_model("iris")).is_same


@pytest.mark.parametrize("text", ["yes", "'yes'", ": yes (14.0/5.0)", "('yes', 9.0)", "{'final': 'yes'}"])
def test_a_single_leaf(text):
    assert check_tree(text, learn_bundled_model("weather", prune="pep")).is_same


def test_names_and_values_that_hold_operators():
    rows = ["<=3,p: q,a: 1", "<=3,!=r,b=2", "x=?,p: q,b=2", "x=?,!=r,b=2", ">5 (big),!=r,a: 1"]
    data = parse_dataset("\n".join(["a<b?,c = d: e,class", *rows * 2]))
    for binary in (False, True):
        model = learn_model(data, PRESETS["textbook"].replace(binary=binary))
        assert model.tree.tested_attributes == [0, 1]
        assert all(check_tree(format_tree(model.tree), model).is_same for format_tree in TREE_FORMATTERS)


@pytest.mark.parametrize("has_names", [False, True])
def test_scikit_learns_iris(has_names):
    iris = load_iris()
    fitted = DecisionTreeClassifier(criterion="entropy", max_depth=2, random_state=0).fit(iris.data, iris.target)
    names = {"feature_names": iris.feature_names, "class_names": iris.target_names} if has_names else {}
    report = check_tree(export_text(fitted, show_weights=has_names, **names), learn_bundled_model("iris"))
    leaves = [(node.title, node.case_counts.tolist()) for node in report.submitted_nodes if node.is_leaf]
    assert leaves == [
        ("Iris-setosa", [50, 0, 0]),
        ("Iris-versicolor", [0, 49, 5]),
        ("Iris-virginica", [0, 1, 45]),
    ]
    assert report.explanations[0].kind == "convention"


@pytest.mark.parametrize("key", ["iris", "glass"])
@pytest.mark.parametrize(
    ("options", "expected_text"),
    [
        ({}, "the preset CART"),
        ({"criterion": "entropy"}, "CART"),
        ({"max_depth": 3}, '"Maximum depth" set to 3'),
        ({"min_samples_leaf": 7}, '"Minimum cases" set to 7'),
        ({"ccp_alpha": 0.02}, "CART"),
    ],
)
def test_a_tree_from_scikit_learn_is_explained_outright(key, options, expected_text):
    data = load_dataset(key)
    fitted = DecisionTreeClassifier(random_state=0, **options).fit(data.x.T, np.array(data.classes)[data.y])
    text = export_text(fitted, max_depth=99)
    (explanation,) = check_tree(text, learn_bundled_model(key)).explanations
    assert str(explanation.text).startswith("This is scikit-learn's tree") and expected_text in str(explanation.text)
    tree = learn_model(data, PRESETS["c45"].replace(**explanation.changes), forced=explanation.forced).tree
    assert len(tree.leaves) == fitted.get_n_leaves()


@pytest.mark.usefixtures("skip_diagnosis")
@use_digits(4)
def test_the_submitted_cut_is_scored():
    data = load_dataset("iris")
    text = export_text(DecisionTreeClassifier(random_state=0).fit(data.x.T, data.y))
    verdict = str(check_tree(text, learn_bundled_model("iris")).differences[0].verdict)
    assert "≤ 1.65 has gain 0.0922, split information 0.1461 and gain ratio 0.6314" in verdict
    assert "0.1461 before the threshold penalty" in verdict


def test_a_tree_that_scikit_learn_grew_on_other_rows_gets_a_hint():
    data = load_dataset("glass")
    fitted = DecisionTreeClassifier(max_depth=4, random_state=0).fit(data.x.T[::2], np.array(data.classes)[data.y][::2])
    assert "other rows" in format_report(
        check_tree(export_text(fitted), learn_bundled_model("glass", "cart", max_depth=1))
    )


@pytest.mark.parametrize("one_hot", [False, True])
def test_scikit_learns_encodings_of_nominal_attributes(one_hot):
    data = load_dataset("play-tennis")
    frame = pd.DataFrame(
        {a.name: np.array(a.values)[x.astype(int)] for a, x in zip(data.attributes, data.x, strict=True)}
    )
    frame = pd.get_dummies(frame) if one_hot else frame.apply(lambda column: column.astype("category").cat.codes)
    fitted = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(frame, np.array(data.classes)[data.y])
    report = check_tree(export_text(fitted, feature_names=list(frame)), learn_bundled_model("play-tennis"))
    for node in (node for node in report.submitted_nodes if node.is_leaf):
        assert node.case_counts[data.classes.index(node.title)] == node.case_counts.sum() > 0
    assert report.explanations[0].changes == {"binary": True, "criterion": "gini"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "no tree"),
        ("outlook = sunny: no\noutlook = rain: maybe\noutlook = overcast: yes", '"maybe" at line 2 is not a class'),
        ("outlook = sunny\noutlook = rain: yes", "neither a class nor further branches at line 1"),
        ("outlook = sunny: no\nwindy = true: yes", "two trees, at line 1 and line 2"),
        ("humidity <= 70: no\nhumidity > 80: yes", "line 2 does not match"),
        ("|--- humidity <= 70\n|   |--- truncated branch of depth 2", "max_depth"),
        ("hello\nworld", "line 1 is not a condition"),
        ("\n" + WEATHER[:-1], "line 2, position"),
        ("{'outlook': {'sunny': print('run')}}", "line 1, position 14"),
        ("{'humidity': {71: 'yes', 90: 'no'}}", "as categories"),
        ("{'outlook': 'sunny', 'windy': 'true'}", "neither a class nor a test"),
        ("x" * 3_000_001, "too long"),
        ("(" * 30_000, "nested too deeply"),
        ("outlook\n  sunny -> no\n  rain ~ yes", "line 3 .* closest supported format .* sky ⏎"),
        ("IF windy = true AND humidity > 70 THEN no\nIF outlook = rain THEN yes", "line 1 and line 2 .* IF sky"),
        (f"{WEATHER}\n{HUMIDITY.replace('75', '80')}", "two trees, at line 1 and line 2"),
        ("{ outlook: { sunny: [Object], rain: 'yes' } }", "placeholder"),
        ('{"format": "c45-explorer-rules", "version": 1}', "is a rule set"),
        ('{"format": "c45-explorer-tree", "version": 99}', "version 1"),
        ('{"format": "c45-explorer-tree", "version": 1, "nodes": [{}]}', "invalid value at attributes"),
    ],
    ids=lambda value: value[:30],
)
def test_invalid_input_reports_the_reason(text, message):
    with pytest.raises(InputError, match=message):
        check_tree(text, learn_bundled_model("weather", "c45"))


@pytest.mark.parametrize(
    ("key", "text", "ending"),
    [
        ("watermelon-2.0", "{'脐部': {'凹陷': '甜瓜'}}", 'it has "是" and "否".'),
        ("weather", "{'outlook': {'sunny': 'no', 'rain': 'yes', 'overcast': 'no', 'suny': 'no'}}", 'mean "sunny"?'),
        ("weather", "{'天气': {'晴': '玩', '雨': '不玩'}}", '"humidity" and "windy". Is the right table chosen?'),
    ],
)
def test_a_name_is_suggested_only_if_it_is_close(key, text, ending):
    with pytest.raises(InputError) as error:
        check_tree(text, learn_bundled_model(key))
    assert str(error.value).endswith(ending)


def test_an_excluded_column_is_reported():
    with pytest.raises(InputError, match="is excluded"):
        check_tree("{'编号': {1: '是', 2: '是'}}", learn_bundled_model("watermelon-2.0"), excluded_columns=["编号"])


def test_a_tree_deeper_than_pythons_stack():
    rows = np.arange(1200)
    data = Dataset.from_arrays((Attribute("x"),), "class", ("even", "odd"), rows, rows % 2)
    model = learn_model(data, PRESETS["textbook"])
    assert model.tree.height > 1100
    assert check_tree(format_tree_text(model.tree), model).is_same
    assert check_tree(format_tree_dict(model.tree), model).is_same
