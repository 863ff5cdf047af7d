"""No verdict depends on a guess: a mutated tree is never the same, and an unchanged tree never differs."""

import copy
import random
from functools import cache

import numpy as np
import pytest

from explorer.check.diagnose.diagnosis import compare_trees
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.reader import parse_tree
from explorer.engine.learn import learn_model
from explorer.engine.progress import Progress
from explorer.errors import InputError
from tests.check import test_printed, test_unknown_words
from tests.check.printers import BINARY_PRINTERS, build_printable_tree
from tests.check.shapes import learn_bundled_model
from tests.support.tables import CART, ID3, TEXTBOOK, build_dataset

PRINTERS = test_printed.PRINTERS | test_unknown_words.PRINTERS
ALL_BINARY_PRINTERS = BINARY_PRINTERS | test_unknown_words.BINARY_PRINTERS
TREES_PER_PRINTER = 3
UNKNOWN_WORDS = [first + second for first in ("zor", "qui", "blam", "vex", "jub") for second in ("ta", "rok", "min")]


def build_random_model(seed):
    rng = random.Random(seed)
    pools = {"colour": ["red", "green", "blue"], "windy": ["yes", "no"], "shape": ["round", "flat"], "mass": range(9)}
    columns = {name: rng.choices(pools[name], k=14) for name in rng.sample(list(pools), 3)}
    classes = rng.choice([["yes", "no"], ["sell", "keep", "mend"]])
    return learn_model(
        build_dataset(rng.choices(classes, k=14), class_name="action", **columns), [ID3, TEXTBOOK, CART][seed % 3]
    )


@cache
def list_trees(is_binary):
    models = [
        learn_bundled_model("play-tennis"),
        learn_bundled_model("weather"),
        learn_bundled_model("play-tennis", "cart"),
    ]
    pairs = [(model, build_printable_tree(model.tree)) for model in [*models, *map(build_random_model, range(30))]]
    pairs = [(model, root) for model, root in pairs if root.branches]
    return [
        pair
        for pair in pairs
        if not is_binary or all(node.is_binary for node in pair[1].iterate_nodes() if node.branches)
    ]


def predict_rows(root, data):
    """Evaluate `root` independently of the checker, on the rows without missing values. None if no branch matches."""

    def evaluate_condition(cell, operator, value):
        if operator in ("=", "!="):
            return (str(cell) == value) == (operator == "=")
        return not isinstance(cell, str) and (cell <= float(value)) == (operator == "<=")

    def predict(node, row):
        if not node.branches:
            return node.label
        children = [
            child for operator, value, child in node.branches if evaluate_condition(row[node.name], operator, value)
        ]
        return predict(children[0], row) if children else None

    x = data.x[:, ~np.isnan(data.x).any(axis=0)]
    columns = [
        column if attribute.is_numeric else np.array(attribute.values)[column.astype(int)]
        for attribute, column in zip(data.attributes, x, strict=True)
    ]
    names = [attribute.name for attribute in data.attributes]
    return [predict(root, dict(zip(names, cells, strict=True))) for cells in zip(*columns, strict=True)]


def map_labels(root, function):
    for node in root.iterate_nodes():
        node.label, node.counts = function(node.label), {function(name): n for name, n in node.counts.items()}


def choose_test(root, rng):
    return rng.choice([node for node in root.iterate_nodes() if node.branches])


def reverse_labels(root, data, rng):
    map_labels(root, dict(zip(data.classes, [*data.classes[1:], data.classes[0]], strict=True)).get)


def negate_labels(root, data, rng):
    map_labels(root, "not {}".format)


def swap_branches(root, data, rng):
    node = choose_test(root, rng)
    node.branches = [(*branch[:2], child) for branch, child in zip(node.branches, node.children[::-1], strict=True)]


def replace_attribute(root, data, rng):
    node = choose_test(root, rng)
    node.index = rng.choice([index for index in range(len(data.attributes)) if index != node.index])
    node.name = data.attributes[node.index].name


def move_threshold(root, data, rng):
    for node in [node for node in root.iterate_nodes() if node.branches and node.branches[0][0] == "<="][:1]:
        threshold = f"{node.cut + rng.choice([-1, 1]) * (10 if node.cut > 20 else 2):g}"
        node.branches = [(operator, threshold, child) for operator, _, child in node.branches]


def map_names(root, function):
    map_labels(root, function)
    for node in root.iterate_nodes():
        node.name = node.name and function(node.name)
        node.branches = [(op, function(value) if op in "!=" else value, child) for op, value, child in node.branches]


def keep_names(root, data, rng):
    pass


def rename_to_unknown_words(root, data, rng):
    names = [*data.classes, *(name for a in data.attributes for name in (a.name, *(a.values or ())))]
    renamed = rng.choice([data.classes, rng.sample(names, 2), [rng.choice(data.attributes).name]])
    words = dict(zip(renamed, rng.sample(UNKNOWN_WORDS, len(renamed)), strict=True))
    map_names(root, lambda name: words.get(name, name))


def rename_to_upper_case(root, data, rng):
    map_names(root, str.upper)


def rename_classes_to_synonyms(root, data, rng):
    yes, no = rng.choice([("True", "False"), ("good", "bad"), ("是", "否")])
    map_labels(root, lambda label: {"yes": yes, "no": no}.get(label.lower(), label))


def rename_classes_to_numbers(root, data, rng):
    numbers = {name: str(number) for number, name in enumerate(sorted(data.classes))}
    map_labels(root, lambda label: numbers.get(label, label))


MUTATIONS = [reverse_labels, negate_labels, swap_branches, replace_attribute, move_threshold]
RENAMINGS = [
    keep_names,
    rename_to_unknown_words,
    rename_to_upper_case,
    rename_classes_to_synonyms,
    rename_classes_to_numbers,
]


def get_verdict(text, model):
    """Return the verdict of `check_tree`, without the slow diagnosis."""
    names = NameMatcher(model.tree.data)
    try:
        tree = parse_tree(text, names, model.tree)
    except InputError:
        return "unread"
    if names.assumptions:
        return "unconfirmed"
    return "differs" if compare_trees(tree, model, Progress()).differences else "same"


def sample_trees(printer_name, rng):
    return rng.sample(list_trees(printer_name in ALL_BINARY_PRINTERS), TREES_PER_PRINTER)


@pytest.mark.parametrize("printer_name", PRINTERS)
def test_a_tree_that_predicts_otherwise_is_never_the_same(printer_name):
    rng, checked_count = random.Random(printer_name), 0
    for model, root in sample_trees(printer_name, rng):
        data = model.tree.data
        for mutate in MUTATIONS:
            mutate(mutant := copy.deepcopy(root), data, rng)
            if predict_rows(mutant, data) == predict_rows(root, data):
                continue
            for rename in rng.sample(RENAMINGS, 2):
                rename(renamed := copy.deepcopy(mutant), data, rng)
                assert get_verdict(text := PRINTERS[printer_name](renamed), model) != "same", text
                checked_count += 1
    assert checked_count >= 12


@pytest.mark.parametrize("printer_name", PRINTERS)
def test_an_unchanged_tree_never_differs(printer_name):
    rng = random.Random(printer_name)
    for model, root in sample_trees(printer_name, rng):
        for rename in RENAMINGS:
            rename(renamed := copy.deepcopy(root), model.tree.data, rng)
            verdict = get_verdict(text := PRINTERS[printer_name](renamed), model)
            assert verdict != "differs", text
            assert verdict != "unread" or rename is not keep_names, text
