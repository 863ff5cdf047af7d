"""Subset tests: reading groups of values, and comparing them as partitions of the cases."""

import re
from pathlib import Path

import numpy as np
import pytest

from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.reader import parse_tree
from explorer.check.report import check_tree, format_report
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.export.rules import format_tree_rules
from explorer.export.text import format_tree_text
from explorer.export.tree_json import format_tree_dict, format_tree_json
from explorer.homework.assignment import create_assignment
from explorer.homework.grading import grade_submissions
from explorer.homework.storage import SubmittedFile
from explorer.homework.students import create_numbered_students
from explorer.homework.tables import ExerciseSpec
from explorer.render.tree.dot import render_tree_image
from tests.check.shapes import learn_bundled_model, load_dataset
from tests.support.tables import build_dataset

INPUTS = Path(__file__).parent / "inputs"
COLOURS = ["red", "blue", "light green", "grey"]
SUBSETS = PRESETS["textbook"].replace(subsets=True)


def build_colour_dataset(colours=COLOURS):
    """The first two of `colours` sell, and the others do not."""
    classes = ["sell" if index < 2 else "keep" for index in range(len(colours))]
    return build_dataset(classes * 2, class_name="action", colour=colours * 2)


def parse_groups(text, data, renames=()):
    """Return the class of each branch of the root by its set of values, and the assumptions."""
    names = NameMatcher(data, renames=renames)
    nodes = parse_tree(text, names).nodes
    values, groups = data.attributes[nodes[0].attribute].values, nodes[0].value_map.groups
    labels = {
        frozenset(values[value] for value in groups[branch]): data.classes[nodes[child].label]
        for branch, child in nodes[0].children.items()
    }
    return labels, names.assumptions


@pytest.mark.parametrize(
    "text",
    [
        "colour in {red, blue}: sell (4.0)\ncolour in {light green, grey}: keep (4.0)",
        "colour ∈ {Blue,RED} -> sell\ncolour ∉ {red, blue} -> keep",
        "colour in ['red', 'blue']: sell\ncolour not in ['red', 'blue']: keep",
        'if (row["colour"] in ("red", "blue")):\n    return "sell"\nelse:\n    return "keep"',
        "colour = {red, blue}: sell\ncolour != {red, blue}: keep",
        "Decision Tree:\n\ncolour in {red,\n           blue}: sell (4.0)\ncolour in {light green,grey}: keep (4.0)",
        "colour\n├── {red, blue} -> sell\n└── {light green, grey} -> keep",
        "Is colour in {'red', 'blue'}?\n--> True:\n  Predict {'sell': 4}\n--> False:\n  Predict {'keep': 4}",
        "{'colour': {('red', 'blue'): 'sell', frozenset({'light green', 'grey'}): 'keep'}}",
        "{'colour': {'{red, blue}': 'sell', 'not in {red, blue}': 'keep'}}",
        "{'colour in {red, blue}': {'True': 'sell', 'False': 'keep'}}",
    ],
)
def test_groups_are_read_without_assumptions(text):
    expected = {frozenset(COLOURS[:2]): "sell", frozenset(COLOURS[2:]): "keep"}
    assert parse_groups(text, build_colour_dataset()) == (expected, [])


def test_misspelt_value_in_group_is_an_assumption():
    _, assumptions = parse_groups("colour in {red, bleu}: sell\nelse: keep", build_colour_dataset())
    assert [assumption[:2] for assumption in assumptions] == [("bleu", "blue")]


def test_commas_and_brackets_in_values_are_resolved_against_the_table():
    colours = ["red, dark", "{blue}", "red", "(1, 2]"]
    text = "colour in {red, dark, {blue}}: sell\ncolour in {red, (1, 2]}: keep"
    expected = {frozenset(colours[:2]): "sell", frozenset(colours[2:]): "keep"}
    assert parse_groups(text, build_colour_dataset(colours)) == (expected, [])


def test_ambiguous_comma_is_an_assumption():
    data, text = (
        build_colour_dataset(["red, blue", "grey", "red", "blue"]),
        "colour in {red, blue, grey}: sell\nelse: keep",
    )
    labels, (assumption,) = parse_groups(text, data)
    assert labels[frozenset(["red", "blue", "grey"])] == "sell" and assumption[:2] == ("commas", "between-values")
    labels, assumptions = parse_groups(text, data, [("commas", "in-values")])
    assert labels[frozenset(["red, blue", "grey"])] == "sell" and not assumptions


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("outlook in {sunny, rain}: Play\noutlook in {rain, overcast}: Don't Play", "each branch once"),
        ("humidity in (70, 80): Play\nhumidity not in (70, 80): Don't Play", "is not a threshold"),
    ],
)
def test_overlapping_groups_and_intervals_are_rejected(text, message):
    with pytest.raises(InputError, match=message):
        parse_tree(text, NameMatcher(load_dataset("golf")))


@pytest.mark.parametrize("key", ["play-tennis", "golf", "credit-g"])
def test_rpart_output_routes_the_printed_number_of_cases(key):
    """The inputs are from rpart 4.1.27, with minsplit=2, minbucket=1 and cp=-1, and maxdepth=3 for credit-g."""
    text, data = (INPUTS / f"rpart-{key}.txt").read_text(), load_dataset(key)
    names = NameMatcher(data)
    tree = parse_tree(text, names)
    counts = {tree.nodes[index].print_order: len(rows) for index, rows in tree.route_rows(data)}
    expected = [int(count) for count in re.findall(r" (\d+) +\d+ \D+\(", text)]
    assert [counts[index] for index in sorted(counts)] == expected and not names.assumptions


@pytest.mark.parametrize("preset", ["c45", "cart"])
@pytest.mark.parametrize("key", ["play-tennis", "restaurant", "watermelon-2.0a"])
def test_exports_of_subset_trees_are_the_same_tree(key, preset):
    model = learn_bundled_model(key, preset, subsets=True, prune="none")
    texts = [format_tree(model.tree) for format_tree in (format_tree_text, format_tree_rules, format_tree_dict)]
    for text in (*texts, format_tree_json(model.tree, {}), render_tree_image(model.tree, "dot").decode()):
        report = check_tree(text, model)
        assert report.is_same and not report.assumptions, text


def test_dot_export_with_shortened_labels_is_the_same_tree():
    classes = [f"class{index % 3}" for index in range(60)]
    model = learn_model(build_dataset(classes, city=[f"city{index}" for index in range(60)]), SUBSETS)
    report = check_tree(render_tree_image(model.tree, "dot").decode(), model)
    assert report.is_same and not report.assumptions


def test_group_order_and_absent_values_make_no_difference():
    data = build_colour_dataset()
    model = learn_model(data.take(np.flatnonzero(data.x[0] != data.attributes[0].values.index("grey"))), SUBSETS)
    assert check_tree("colour = light green: keep\ncolour in {grey, blue, red}: sell", model).is_same


def learn_symmetric_stump():
    """Separating red or grey gains 1/2 − 8/12 × 3/8 = 1/4 by Gini, and separating blue gains nothing."""
    data = build_dataset(["yes"] * 6 + ["no"] * 6, colour=["red"] * 4 + ["blue"] * 4 + ["grey"] * 4)
    return learn_model(data, PRESETS["cart"].replace(subsets=True, max_depth=1))


def test_equally_scoring_grouping_is_a_tie():
    model, text = learn_symmetric_stump(), "colour = red: yes\ncolour in {blue, grey}: no"
    tie = check_tree(text, model, is_thorough=False).explanations[0]
    assert tie.kind == "tie"
    assert check_tree(text, learn_model(model.tree.data, model.settings, None, tie.forced)).is_same


def test_worse_grouping_gets_both_scores_and_can_be_forced():
    model, text = learn_symmetric_stump(), "colour = blue: yes\ncolour in {red, grey}: yes"
    report = check_tree(text, model, is_thorough=False)
    assert not report.is_correct and "a gain of 0.000, against 0.250 for colour (" in format_report(report)
    forced_model = learn_model(
        model.tree.data, model.settings.replace(collapse=False), None, report.explanations[0].forced
    )
    assert check_tree(text, forced_model).is_same


@pytest.mark.parametrize("subsets", [True, False])
def test_subsets_is_named_as_the_change(subsets):
    data = build_colour_dataset()
    text = format_tree_text(learn_model(data, SUBSETS.replace(subsets=subsets)).tree)
    report = check_tree(text, learn_model(data, SUBSETS.replace(subsets=not subsets)))
    assert report.explanations[0].changes == {"subsets": subsets}


def test_rpart_tree_is_cart_with_subsets():
    model = learn_bundled_model("play-tennis", "cart", subsets=True)
    assert check_tree((INPUTS / "rpart-play-tennis.txt").read_text(), model).is_correct


@pytest.mark.parametrize("preset", ["textbook", "cart"])
def test_homework_with_subsets_has_groups_and_is_marked(preset):
    spec = ExerciseSpec.from_settings(PRESETS[preset].replace(subsets=True))
    assignment = create_assignment(create_numbered_students(2), spec, "secret")
    first, second = assignment.sheets
    correct_text = format_tree_text(first.exercise.learn_solution(spec.settings).tree)
    multiway_text = format_tree_text(second.exercise.learn_solution(PRESETS["textbook"]).tree)
    files = [
        SubmittedFile(f"{sheet.stem}.txt", text.encode())
        for sheet, text in [(first, correct_text), (second, multiway_text)]
    ]
    assert " in {" in correct_text
    assert [grade.status for grade in grade_submissions(assignment, files)] == ["right", "wrong"]
