"""Round trips of correct and mutated trees through every printer and the parser."""

import copy
import random
from functools import cache

import pytest

from explorer.check.compare.match import TreeEquivalence, compute_equivalence
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.parsed_tree import MISSING_BRANCH
from explorer.check.parse.reader import parse_tree
from explorer.engine.learn import learn_model
from explorer.engine.value_types import SplitKind
from explorer.errors import InputError
from explorer.export.formats import export_tree
from explorer.export.rules import format_tree_rules
from tests.check.printers import BINARY_PRINTERS, GENERAL_PRINTERS, NOISE, add_noise, build_printable_tree
from tests.check.shapes import learn_bundled_model
from tests.support.tables import (
    CART,
    DISTINCT_TABLES,
    ID3,
    TEXTBOOK,
    build_dataset,
    generate_dataset,
    generate_settings,
)

PRINTERS = GENERAL_PRINTERS | BINARY_PRINTERS


def build_small_dataset(seed):
    rng = random.Random(seed)
    row_count = rng.choice([2, 3, 5, 9, 16, 30])
    pools = {
        "colour": ["red", "green", "blue"],
        "size": ["small", "large"],
        "shape": ["round", "square", "flat"],
        "mass": range(1, 10),
        "width": [-1.5, 0.5, 2.25, 4],
    }
    missing_rate = rng.choice([0, 0, 0.15])
    columns = {
        name: [None if row and rng.random() < missing_rate else rng.choice(pools[name]) for row in range(row_count)]
        for name in rng.sample(list(pools), rng.randint(1, 4))
    }
    grades = rng.choices(["good", "bad", "fair"][: rng.choice([1, 2, 2, 3, 3])], k=row_count)
    return build_dataset(grades, class_name="grade", **columns)


@cache
def list_sample_trees():
    models = [learn_bundled_model(key) for key in ("play-tennis", "weather", "watermelon-3.0", "buys-computer", "iris")]
    models += [learn_bundled_model(key, "cart") for key in ("play-tennis", "loan-default", "contact-lenses")]
    for seed in range(24):
        settings = [ID3, TEXTBOOK, CART, TEXTBOOK.replace(missing_split="branch")][seed % 4]
        models.append(learn_model(build_small_dataset(seed), settings))
    models += [learn_model(generate_dataset(seed), generate_settings(seed, max_depth=3)) for seed in range(4)]
    return [(model.tree, build_printable_tree(model.tree)) for model in models]


def list_printable_trees(name):
    return [
        (tree, root)
        for tree, root in list_sample_trees()
        if name in GENERAL_PRINTERS or all(node.is_binary for node in root.iterate_nodes() if node.branches)
    ]


def build_expected_structure(node):
    if not node.branches:
        return node.label
    return {
        (node.name, op, value if op in "!=" else float(value)): build_expected_structure(child)
        for op, value, child in node.branches
    }


def build_parsed_structure(parsed_tree, data, index=0):
    node = parsed_tree.nodes[index]
    if node.attribute is None:
        return None if node.label is None else data.classes[node.label]
    attribute, structure = data.attributes[node.attribute], {}
    for branch, child in node.children.items():
        if branch == MISSING_BRANCH:
            key = "=", "?"
        elif node.kind == SplitKind.NUMERIC:
            key = (("<", ">=") if node.is_strict else ("<=", ">"))[branch], node.cut
        else:
            groups = node.value_map.groups
            operator, (value,) = ("=", groups[branch]) if branch < len(groups) else ("!=", groups[0])
            key = operator, attribute.values[value]
        structure[(attribute.name, *key)] = build_parsed_structure(parsed_tree, data, child)
    return structure


def parse_structure(text, data):
    return build_parsed_structure(parse_tree(text, NameMatcher(data)), data)


def mutate_tree(root, data, rng):
    """Return a copy with one leaf's class changed, one test replaced by a leaf, or one test's branches reversed."""
    root = copy.deepcopy(root)
    node = rng.choice(list(root.iterate_nodes()))
    if node.branches and rng.random() < 0.6:
        node.branches = [
            (op, value, child) for (op, value, _), child in zip(node.branches, node.children[::-1], strict=True)
        ]
    else:
        node.label, node.name, node.branches = (
            rng.choice([c for c in data.classes if c != node.label] or data.classes),
            None,
            [],
        )
        node.counts = {node.label: 3}
    return root


def test_the_trees_are_of_every_kind():
    roots = [root for _, root in list_sample_trees()]
    branches = [
        (op, value, child) for root in roots for node in root.iterate_nodes() for op, value, child in node.branches
    ]
    assert {op for op, _, _ in branches} == {"=", "!=", "<=", ">"} and any(value == "?" for _, value, _ in branches)
    assert any(not root.branches for root in roots) and any(
        tree.is_empty[tree.leaves].any() for tree, _ in list_sample_trees()
    )


@pytest.mark.parametrize("name", PRINTERS)
def test_a_tree_round_trips_alone_and_among_other_output(name):
    for index, (tree, root) in enumerate(list_printable_trees(name)):
        text = PRINTERS[name](root)
        assert parse_structure(text, tree.data) == build_expected_structure(root), text
        for noise in NOISE if not root.branches else [NOISE[index % len(NOISE)]]:
            noisy = add_noise(noise, text, tree.data)
            assert parse_structure(noisy, tree.data) == build_expected_structure(root), noisy


@pytest.mark.parametrize("name", PRINTERS)
def test_a_mutated_tree_round_trips_unchanged(name):
    rng = random.Random(name)
    for tree, root in rng.sample(list_printable_trees(name), 12):
        mutant = mutate_tree(root, tree.data, rng)
        text = PRINTERS[name](mutant)
        assert parse_structure(text, tree.data) == build_expected_structure(mutant), text


@pytest.mark.parametrize("name", [name for name in GENERAL_PRINTERS if name != "chefboost"])
def test_a_test_with_one_branch(name):
    for tree, root in list_sample_trees()[:3]:
        root = copy.deepcopy(root)
        for node in root.iterate_nodes():
            del node.branches[:-1]
        assert parse_structure(text := PRINTERS[name](root), tree.data) == build_expected_structure(root), text


@pytest.mark.parametrize("name", PRINTERS)
def test_no_part_of_a_tree_is_dropped_as_noise(name):
    """Insert a line of other output into the tree, or corrupt one of its lines."""
    rng = random.Random(name)
    for tree, root in rng.sample([pair for pair in list_printable_trees(name) if pair[1].branches], 6):
        lines = PRINTERS[name](root).split("\n")
        index = rng.randrange(len(lines))
        for corrupted_lines in ([lines[index], "warning: something odd"], [lines[index] + " @ odd"]):
            text = "\n".join([*lines[:index], *corrupted_lines, *lines[index + 1 :]])
            try:
                structure = parse_structure(text, tree.data)
            except InputError:
                continue
            assert structure == build_expected_structure(root), text


def test_exported_rules_parse_to_the_same_tree():
    models = [
        learn_bundled_model(key, preset) for key in DISTINCT_TABLES if key != "credit-g" for preset in (None, "cart")
    ]
    models += [learn_model(generate_dataset(seed), generate_settings(seed)) for seed in range(60)]
    for tree in (model.tree for model in models):
        parsed_tree = parse_tree(format_tree_rules(tree), NameMatcher(tree.data), tree)
        assert compute_equivalence(parsed_tree, tree) == TreeEquivalence.SAME, format_tree_rules(tree)


@pytest.mark.parametrize("key", ["play-tennis", "weather", "iris"])
def test_exported_dot_parses_to_the_same_tree(key):
    model = learn_bundled_model(key)
    assert (
        compute_equivalence(parse_tree(export_tree(model, "dot").decode(), NameMatcher(model.tree.data)), model.tree)
        == TreeEquivalence.SAME
    )


@pytest.mark.parametrize("name", PRINTERS)
@pytest.mark.parametrize(
    ("columns", "values", "classes"),
    [(["t", "f", "y"], ["a", "b", "c"], ["hi", "lo"]), (["left", "right", "n"], ["true", "false"], ["true", "false"])],
    ids=["t", "left"],
)
def test_names_that_are_also_words_for_a_side_are_never_misread(name, columns, values, classes):
    rng = random.Random(5)
    cells = [rng.choices(pool, k=16) for pool in (range(9), values, values)]
    data = build_dataset(rng.choices(classes, k=16), class_name="grade", **dict(zip(columns, cells, strict=True)))
    root = build_printable_tree(learn_model(data, CART).tree)
    try:
        assert parse_structure(PRINTERS[name](root), data) == build_expected_structure(root)
    except InputError:
        assert name not in ("C4.5", "dict", "tight")
