"""Helpers for inspecting trees in tests."""

import re

import numpy as np

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.tree import Tree
from explorer.export.text import format_tree_text


def format_tree_lines(tree: Tree) -> list[str]:
    """Return the lines of the tree's text, without the summary."""
    return format_tree_text(tree).split("\n\n")[0].splitlines()


def find_node(tree: Tree, *path: str) -> int:
    """Return the node at the end of `path`, whose conditions are in J48's text format."""
    node = 0
    for condition in path:
        (node,) = (child for child in tree.get_children(node) if tree.get_branch(child).ascii_text == condition)
    return node


def get_score_column(statistics, field: str) -> np.ndarray:
    return np.array([getattr(score, field) for score in statistics.scores])


def get_weights_by_row(cases) -> dict[int, float]:
    return dict(zip(cases.rows.tolist(), cases.weights.tolist(), strict=True))


def compute_scores(data, settings, field: str, *path: str) -> dict[str, float]:
    """Return `field` of each attribute's score at the node at `path`, by attribute name."""
    tree = learn_model(data, settings).grow_result.grown
    values = get_score_column(compute_node_statistics(tree, find_node(tree, *path)), field)
    return {attribute.name: float(value) for attribute, value in zip(data.attributes, values, strict=True)}


_LEAF = re.compile(r"(.*): (.*) \(([\d.]+)(?:/([\d.E-]+))?\)")
_CUT = re.compile(r"(.* (?:<=|>)) (-?[\d.]+(?:[eE][+-]?\d+)?)")


def parse_tree_text(text: str) -> list[tuple[str, float, str | None, float, float]]:
    """Parse each line of J48's text format into (test, threshold, class, weight, errors)."""
    parsed = []
    for line in text.split("\n\n")[0].splitlines():
        leaf = _LEAF.fullmatch(line)
        test, label, weight, errors = leaf.groups("0") if leaf else (line, None, 0, 0)
        cut = _CUT.fullmatch(test)
        test, threshold = cut.groups() if cut else (test, 0)
        parsed.append((test, float(threshold), label, float(weight), float(errors)))
    return parsed


# The settings that correspond to each file of J48 output.
J48_OPTIONS = {
    "default": {},
    "unpruned": {"prune": "none"},
    "uncollapsed": {"prune": "none", "collapse": False},
    "no-raising": {"raising": False},
    "cf10-m5": {"confidence": 0.1, "min_cases": 5},
    "binary": {"binary": True},
    "no-mdl": {"mdl": False},
}
