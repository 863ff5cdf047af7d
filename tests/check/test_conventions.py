"""The search recovers the settings that a tree was grown with."""

import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, export_graphviz, export_text

from explorer.check.report import check_tree, format_report
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.prune.methods import METHODS
from explorer.engine.settings import OPTIONS, PRESETS
from explorer.export.text import format_tree_text
from tests.check.shapes import TREE_FORMATTERS, format_as_export_text, learn_bundled_model, load_dataset, parse_dataset
from tests.check.student_program import Student
from tests.check.variant_programs import format_csv, generate_rows
from tests.support.tables import DISTINCT_TABLES

INPUTS = Path(__file__).parent / "inputs"
LARGE_TABLES = ("vote", "soybean", "diabetes", "credit-g", "glass", "penguins")
NUMERIC_VALUES = {
    "confidence": [0.01, 0.05, 0.1, 0.15, 0.4, 0.5],
    "min_cases": [0, 1, 2, 3, 4, 5, 10],
    "max_depth": [0, 1, 2, 3, 4],
    "min_split": [5, 7, 10, 20],
    "significance": [0.01, 0.1],
    "validation_share": [0.2, 0.5],
    "min_gain": [0.01, 0.07, 0.1, 0.25],
    "alpha": [0.003, 0.02, 0.06],
    "seed": [1, 42],
    "class_weight": ["balanced"],
}


def draw_changes(generator, settings):
    changes = {}
    for name in generator.sample(sorted(OPTIONS), generator.choice([1, 2])):
        values = NUMERIC_VALUES.get(name) or list(OPTIONS[name].choices) or [True, False]
        changes[name] = generator.choice([value for value in values if value != getattr(settings, name)])
    return changes


def list_node_titles(tree):
    nonempty_nodes = [node for node in tree.order if not tree.is_empty[node]]
    return sorted(
        tree.get_class_name(node) if tree.is_leaf[node] else tree.get_attribute_name(node) for node in nonempty_nodes
    )


def generate_different_trees(key, seed, count):
    """Yield trees grown with one or two changed settings, except those that equal the reference tree."""
    generator, reference = random.Random(f"{key} {seed}"), learn_bundled_model(key)
    while count:
        changes = draw_changes(generator, reference.settings)
        if "class_weight" in changes:  # Check never guesses class weights
            continue
        model = learn_bundled_model(key, **changes)
        submitted = model.tree
        may_be_coincidental = model.grow_result.holdout_count and len(submitted.inner_nodes) <= 4
        # The search varies the sample only if the reference settings draw one.
        is_other_sample = len(changes) > 1 and changes.keys() & {"seed", "validation_share"}
        is_different = list_node_titles(submitted) != list_node_titles(reference.tree)
        if is_different and not may_be_coincidental and not is_other_sample:
            count -= 1
            yield changes, submitted


@pytest.mark.usefixtures("skip_mistake_search")
@pytest.mark.slow
@pytest.mark.parametrize("key", DISTINCT_TABLES)
def test_one_or_two_changed_settings_are_named(key):
    reference = learn_bundled_model(key)
    trees = generate_different_trees(key, 0, 2 if key in LARGE_TABLES else 4)
    for index, (changes, submitted) in enumerate(trees, list(DISTINCT_TABLES).index(key)):
        text = TREE_FORMATTERS[index % (len(TREE_FORMATTERS) - 1)](submitted)  # scikit-learn's shape is taken for CART
        report = check_tree(text, reference)
        named_changes = [
            candidate.changes for candidate in report.explanations if candidate.changes and not candidate.forced
        ]
        reproducing_changes = [
            candidate
            for candidate in named_changes
            if check_tree(text, learn_bundled_model(key, **candidate), is_thorough=False).is_same
        ]
        assert reproducing_changes and min(map(len, reproducing_changes)) <= len(changes), changes


@pytest.mark.parametrize(
    ("key", "changes"),
    [
        ("weather", {"cut_by": "ratio"}),
        ("weather", {"prune": "mep"}),
        ("golf", {"max_depth": 1}),
        ("glass", {"min_cases": 5, "confidence": 0.1}),
        ("labor", {"missing_split": "branch"}),
    ],
)
def test_the_best_explanation_reproduces_the_tree(key, changes):
    submitted = format_tree_text(learn_bundled_model(key, **changes).tree)
    explanation = check_tree(submitted, learn_bundled_model(key)).explanations[0]
    assert explanation.kind == "convention" and len(explanation.changes) <= len(changes)
    assert format_tree_text(learn_bundled_model(key, **explanation.changes).tree) == submitted


@pytest.mark.parametrize(
    "text", ["{'Wind': {'Weak': 'Yes', 'Strong': 'No'}}", "{'Humidity': {'High': 'No', 'Normal': 'Yes'}}"]
)
def test_settings_that_match_by_coincidence_are_no_convention(text):
    kinds = [explanation.kind for explanation in check_tree(text, learn_bundled_model("play-tennis")).explanations]
    assert kinds[0] in ("unexplained", "mistake") and "convention" not in kinds


def test_every_matching_pruning_method_is_listed():
    submitted = format_tree_text(learn_bundled_model("weather", prune="pep").tree)
    text = str(check_tree(submitted, learn_bundled_model("weather")).explanations[0].text)
    for key, method in METHODS.items():
        if not method.needs_validation:
            assert (str(method.title) in text) == (
                format_tree_text(learn_bundled_model("weather", prune=key).tree) == submitted
            ), text


def test_an_unusual_alpha_is_estimated():
    submitted = format_tree_text(learn_bundled_model("diabetes", prune="ccp", alpha=0.0037).tree)
    explanation = check_tree(submitted, learn_bundled_model("diabetes", prune="ccp", alpha=0.1)).explanations[0]
    assert format_tree_text(learn_bundled_model("diabetes", prune="ccp", **explanation.changes).tree) == submitted


@pytest.mark.usefixtures("skip_mistake_search")
def test_a_whole_preset_is_named():
    report = check_tree(format_tree_text(learn_bundled_model("labor", "id3").tree), learn_bundled_model("labor"))
    [preset_explanation] = [
        explanation for explanation in report.explanations if "the preset ID3" in str(explanation.text)
    ]
    assert PRESETS["c45"].replace(**preset_explanation.changes) == PRESETS["id3"]


def test_another_preset_with_one_changed_setting():
    text = format_tree_text(learn_bundled_model("labor", "id3", binary=True).tree)
    explanation = check_tree(text, learn_bundled_model("labor")).explanations[0]
    assert check_tree(text, learn_bundled_model("labor", **explanation.changes)).is_same


def test_a_convention_together_with_a_tie():
    data, reference = load_dataset("watermelon-2.0"), learn_bundled_model("watermelon-2.0")
    clear_texture_path = reference.tree.get_conditions(reference.tree.get_children(0)[0])
    submitted = format_tree_text(
        learn_model(
            data, reference.settings.replace(max_depth=2), forced=(ForcedChoice(clear_texture_path, "脐部"),)
        ).tree
    )
    explanation = check_tree(submitted, reference).explanations[0]
    assert explanation.kind == "convention" and explanation.forced
    assert (
        format_tree_text(
            learn_model(data, reference.settings.replace(**explanation.changes), forced=explanation.forced).tree
        )
        == submitted
    )


def check_input(name):
    data = parse_dataset((INPUTS / f"{name}.csv").read_text())
    return check_tree((INPUTS / f"{name}-tree.txt").read_text(), learn_model(data, PRESETS["id3"]))


def test_a_depth_limit_comes_before_a_minimum_of_cases():
    assert check_input("cap").explanations[0].changes == {"max_depth": 2}


def test_a_branch_per_value_of_a_0_1_column_is_a_cut():
    report = check_input("bits")
    [difference] = report.differences
    assert (difference.path, str(difference.submitted_text), str(difference.reference_text)) == (
        [],
        "cold",
        "wet ≤ 0.5",
    )
    assert "as categories" not in format_report(report) and "a branch for each value" not in format_report(report)


def generate_frame(seed, row_count=60):
    generator = random.Random(seed)
    values = {"sky": ["sun", "cloud", "rain", "fog"], "wind": ["weak", "gale", "calm"], "road": ["wet", "dry"]}
    frame = pd.DataFrame({name: generator.choices(choices, k=row_count) for name, choices in values.items()})
    # The class depends on the values that sort first, whose columns drop_first removes.
    is_late = (frame.sky == "cloud") | (frame.wind == "calm")
    return frame.assign(arrival=["late" if late != (generator.random() < 0.1) else "early" for late in is_late])


def fit_dummies(frame, **options):
    x = pd.get_dummies(frame.drop(columns="arrival"), drop_first=True)
    return DecisionTreeClassifier(random_state=0, **options).fit(x, frame.arrival), list(x)


@pytest.mark.parametrize(("seed", "options"), [(0, {}), (1, {"criterion": "entropy"}), (2, {"max_depth": 3})])
def test_scikit_learn_without_the_first_dummies_is_named(seed, options):
    frame = generate_frame(seed)
    estimator, names = fit_dummies(frame, **options)
    model = learn_model(parse_dataset(frame.to_csv(index=False)), PRESETS["cart"])
    [explanation] = check_tree(export_text(estimator, feature_names=names), model).explanations
    assert "drop_first=True" in str(explanation.text) and not explanation.changes and not explanation.forced
    assert ('"Maximum depth" set to 3' in str(explanation.text)) == ("max_depth" in options)


def test_the_dropped_dummies_are_named_in_graphviz_output_too():
    frame = generate_frame(0)
    estimator, names = fit_dummies(frame)
    text = export_graphviz(estimator, feature_names=names, class_names=list(estimator.classes_))
    report = check_tree(text, learn_model(parse_dataset(frame.to_csv(index=False)), PRESETS["cart"]))
    assert "drop_first=True" in str(report.explanations[0].text)


@pytest.mark.parametrize("criterion", ["error", "ratio"])
def test_an_export_text_is_not_explained_by_a_criterion_that_scikit_learn_lacks(criterion):
    model, tree = learn_bundled_model("iris", "cart"), learn_bundled_model("iris", "cart", criterion=criterion).tree
    assert check_tree(format_tree_text(tree), model, is_thorough=False).explanations[0].changes == {
        "criterion": criterion
    }
    for explanation in check_tree(format_as_export_text(tree), model, is_thorough=False).explanations:
        assert "criterion" not in explanation.changes and "Attribute chosen by" not in str(explanation.text)


def parse_node_sizes(explanation):
    low, high = re.search(r'node size" set to (?:any value from )?(\d+)(?: to (\d+))?', str(explanation.text)).groups()
    return range(int(low), int(high or low) + 1)


def test_min_samples_split_is_named_with_exactly_the_sizes_that_give_the_tree():
    data = load_dataset("glass")

    def export_tree(size):
        estimator = DecisionTreeClassifier(min_samples_split=size, random_state=0)
        return export_text(estimator.fit(data.x.T, np.array(data.classes)[data.y]), max_depth=99, decimals=6)

    [explanation] = check_tree(export_tree(40), learn_bundled_model("glass", "cart")).explanations
    sizes = parse_node_sizes(explanation)
    assert list(sizes) == [size for size in range(25, 60) if export_tree(size) == export_tree(40)]


@pytest.mark.parametrize("preset", ["id3", "c45"])
def test_a_minimum_node_size_is_named_for_another_program_s_tree(preset):
    csv = format_csv(*generate_rows(3, row_count=40, has_numbers=True))
    text = repr(Student(csv, convention="5 cases").grow_tree())
    explanation = check_tree(text, learn_model(parse_dataset(csv), PRESETS[preset]), is_thorough=False).explanations[0]
    assert explanation.kind == "convention" and 5 in parse_node_sizes(explanation)
    assert explanation.changes["min_split"] == parse_node_sizes(explanation)[-1]


def test_min_split_is_named_under_pruning_with_the_range_that_gives_the_tree():
    def format_tree(size):
        return format_tree_text(learn_bundled_model("glass", "c45", min_split=size).tree)

    submitted = format_tree(20)
    explanation = check_tree(submitted, learn_bundled_model("glass", "c45"), is_thorough=False).explanations[0]
    assert list(parse_node_sizes(explanation)) == [size for size in range(12, 30) if format_tree(size) == submitted]


@pytest.mark.parametrize(
    ("reference", "changes", "expected"),
    [
        ({"min_split": 10}, {"min_split": 0}, '"Minimum node size" set to 0 instead of 10'),
        ({"prune": "rep"}, {"validation_share": 0.25}, '"Validation share" set to 0.25 instead of 1/3'),
    ],
)
def test_an_omitted_min_split_and_another_validation_share_are_named(reference, changes, expected):
    submitted = format_tree_text(learn_bundled_model("glass", "c45", **reference | changes).tree)
    report = check_tree(submitted, learn_bundled_model("glass", "c45", **reference), is_thorough=False)
    assert expected in str(report.explanations[0].text)
