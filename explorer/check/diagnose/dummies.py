"""Encoding a table and a parsed tree as `pandas.get_dummies(drop_first=True)` does."""

from dataclasses import replace

import numpy as np

from explorer.check import costs
from explorer.check.budget import SearchBudget
from explorer.check.parse.parsed_tree import MISSING_BRANCH, ParsedNode, ParsedTree
from explorer.data.dataset import Attribute, Dataset
from explorer.engine.value_types import SplitKind

# An attribute and the index of one of its values. The index is None for a numeric attribute, which stays as it is.
ColumnKey = tuple[int, int | None]


def encode_drop_first(tree: ParsedTree, data: Dataset, budget: SearchBudget) -> tuple[ParsedTree, Dataset] | None:
    """Return None if no column is dropped, or if `tree` has a test that the remaining columns cannot express."""
    if all(attribute.is_numeric for attribute in data.attributes):
        return None
    keys = [key for attribute in range(len(data.attributes)) for key in _list_columns(data, attribute)]
    indices = {key: index for index, key in enumerate(keys)}
    nodes = [encoded for node in tree.nodes if (encoded := _encode_node(node, data, indices))]
    if not keys or len(nodes) < len(tree.nodes):
        return None
    budget.charge(costs.estimate_encoding(len(keys) * len(data)))
    x = np.array(
        [data.x[attribute] if value is None else data.x[attribute] == value for attribute, value in keys], float
    )
    attributes = tuple(Attribute(_format_column_name(data, key)) for key in keys)
    rounded_attributes = frozenset(indices[attribute, None] for attribute in tree.rounded_attributes)
    return replace(tree, nodes=nodes, rounded_attributes=rounded_attributes), replace(data, attributes=attributes, x=x)


def _list_columns(data: Dataset, attribute: int) -> list[ColumnKey]:
    if (names := data.attributes[attribute].values) is None:
        return [(attribute, None)]
    column = data.x[attribute]
    present_values = np.unique(column[~np.isnan(column)]).astype(int).tolist()
    try:  # pandas reads a column of numbers as numbers, and sorts it so
        present_values.sort(key=lambda value: float(names[value]))
    except ValueError:
        present_values.sort(key=lambda value: names[value])
    return [(attribute, value) for value in present_values[1:]]


def _format_column_name(data: Dataset, key: ColumnKey) -> str:
    attribute, value = data.attributes[key[0]], key[1]
    return attribute.name if value is None or not attribute.values else f"{attribute.name}_{attribute.values[value]}"


def _encode_node(node: ParsedNode, data: Dataset, indices: dict[ColumnKey, int]) -> ParsedNode | None:
    if node.attribute is None:
        return node
    if node.kind == SplitKind.NUMERIC:
        return replace(node, attribute=indices[node.attribute, None])
    value_map = node.value_map
    if not value_map or not value_map.has_catch_all or node.is_numeric_as_nominal or MISSING_BRANCH in node.children:
        return None
    value, children = int(value_map.cut), {1 - branch: child for branch, child in node.children.items()}
    if (node.attribute, value) not in indices and len(data.attributes[node.attribute].values or ()) == 2:
        value, children = 1 - value, node.children  # "not the other value" is the same test
    if (index := indices.get((node.attribute, value))) is None:
        return None
    return replace(node, attribute=index, kind=SplitKind.NUMERIC, cut=0.5, value_map=None, children=children)
