"""Validation of the nodes in tree JSON. Compiled code does not check bounds, so every index is checked here."""

import math
from itertools import chain
from typing import Any

from explorer.data.dataset import Dataset
from explorer.data.limits import MAX_TOTAL_WEIGHT
from explorer.engine.saved import SavedNode, assemble_tree
from explorer.engine.settings import Settings
from explorer.engine.tree import FromRows, Tree
from explorer.engine.value_map import ValueMap
from explorer.engine.value_types import SplitTest
from explorer.export.json_values import (
    TOLERANCE,
    check_condition,
    index_values,
    locate_errors,
    parse_group,
    parse_number,
    parse_threshold_texts,
)
from explorer.language import lazy, quote_text


def _parse_index(value: Any, count: int) -> int:
    check_condition(parse_number(value, 0, count - 1).is_integer())  # some programs write 2 as 2.0
    return int(value)


def read_nodes(nodes: Any, data: Dataset, settings: Settings, is_strict: bool = True) -> Tree:
    """Build a tree from JSON `nodes`. `is_strict` requires majority classes, and thresholds that match `printed`."""
    with locate_errors("nodes"):
        check_condition(isinstance(nodes, list) and nodes[0]["parent"] is None)
    reader, saved_nodes = _NodeReader(nodes, data, is_strict), []
    for node_index in range(1, len(nodes)):
        with locate_errors(f"nodes[{node_index}]"):
            reader.children[_parse_index(nodes[node_index]["parent"], node_index)].append(node_index)
    for node_index in range(len(nodes)):
        with locate_errors(f"nodes[{node_index}]"):
            saved_nodes.append(reader.read_node(node_index))
    tree = assemble_tree(data, settings, saved_nodes, FromRows(reader.threshold_texts, reader.has_default_branches))
    with locate_errors("nodes[0]"):
        check_condition(tree.weight[0] > 0)
    return tree


class _NodeReader:
    def __init__(self, nodes: list[Any], data: Dataset, is_strict: bool) -> None:
        self.nodes, self.data, self.is_strict = nodes, data, is_strict
        self.children: list[list[int]] = [[] for _ in nodes]
        self.attribute_indices = {attribute.name: index for index, attribute in enumerate(data.attributes)}
        self.class_indices = {name: label for label, name in enumerate(data.classes)}
        self.value_indices = index_values(data)
        self.threshold_texts: dict[tuple[int, float], tuple[str, str]] = {}
        self.has_default_branches = True

    def read_node(self, node_index: int) -> SavedNode:
        node, children = self.nodes[node_index], self.children[node_index]
        weights = [parse_number(node["class_weights"][name], 0, MAX_TOTAL_WEIGHT) for name in self.data.classes]
        label, share = self.class_indices[node["class"]], parse_number(node["share"], 0, 1 + TOLERANCE)
        check_condition(math.isclose(sum(weights), node["weight"], rel_tol=TOLERANCE, abs_tol=TOLERANCE))
        check_condition(weights[label] >= max(weights) - TOLERANCE or not self.is_strict)
        if node["test"] is None:
            check_condition(not children)
            return SavedNode(None, (), 0, share, label, weights)
        test = self._read_test(node_index, [self.nodes[child]["condition"] for child in children])
        shares = [self.nodes[child]["share"] for child in children]
        check_condition(math.isclose(sum(shares), 1, abs_tol=TOLERANCE))
        if (default_branch := node.get("usual_branch")) is None:
            default_branch, self.has_default_branches = shares.index(max(shares)), False
        return SavedNode(test, children, _parse_index(default_branch, len(children)), share, label, weights)

    def _read_test(self, node_index: int, conditions: list[Any]) -> SplitTest:
        """`conditions` must give every value of the attribute exactly one branch."""
        node = self.nodes[node_index]
        attribute = self.attribute_indices[node["test"]]
        values = self.data.attributes[attribute].values
        check_condition(all(condition["attribute"] == node["test"] for condition in conditions))
        branches = [(condition["operator"], condition["value"]) for condition in conditions]
        has_missing_branch = branches[-1] == ("=", None)
        known_branches = branches[:-1] if has_missing_branch else branches
        first_value = known_branches[0][1]
        if values is None:
            threshold = parse_number(first_value, -math.inf, math.inf)
            check_condition(known_branches == [("<=", first_value), (">", first_value)])
            printed = node.get("printed") if self.is_strict else None
            self.threshold_texts[attribute, threshold] = parse_threshold_texts(threshold, printed)
            return SplitTest.from_cut(self.data, attribute, threshold, has_missing_branch)
        if known_branches == [("=", first_value), ("!=", first_value)]:
            return SplitTest.from_cut(self.data, attribute, values.index(first_value), has_missing_branch)
        rule = lazy("Its branches must list each value of {name} exactly once.", name=quote_text(node["test"]))
        with locate_errors(f"nodes[{node_index}]", rule):
            groups = tuple(parse_group(*branch, self.value_indices[attribute]) for branch in known_branches)
            check_condition(sorted(chain(*groups)) == list(range(len(values))))
        return SplitTest.from_value_map(attribute, ValueMap(len(values), groups), has_missing_branch)
