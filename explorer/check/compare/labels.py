"""Short labels for a test or a leaf: `humidity ≤ 75`, `the leaf yes`."""

from functools import partial

from explorer.check.compare.traversal import NodeVisit, build_split_test, get_node_dataset
from explorer.check.parse.parsed_tree import MISSING_BRANCH, ParsedNode
from explorer.data.dataset import Dataset
from explorer.engine.splits.thresholds import format_exact
from explorer.engine.tree import build_branch, format_test
from explorer.engine.value_types import SplitKind, SplitTest
from explorer.language import DeferredMessage, Message, Text, lazy, localize_numbers

_MAX_GROUPS = 4
_WITH_MISSING_BRANCH = lazy("{test}, with a branch for missing values")


def _format_groups(labels: list[str]) -> str:
    return f" ({' | '.join(labels[:_MAX_GROUPS] + ['…'] * (len(labels) > _MAX_GROUPS))})"


def describe_leaf(data: Dataset, label: int | None) -> Message:
    return lazy("an empty leaf") if label is None else lazy("the leaf {label}", label=data.classes[label])


def describe_test(data: Dataset, test: SplitTest) -> Text:
    """Return a label such as `outlook`, `humidity ≤ 75`, `outlook = sunny` or `outlook ({sunny, rain} | overcast)`."""
    return DeferredMessage(partial(_format_test, data, test))


def _format_test(data: Dataset, test: SplitTest) -> Text:
    text = format_test(data, test)
    if test.value_map and any(len(group) > 1 for group in test.value_map.groups):
        text += _format_groups(
            [build_branch(data, test, branch).edge_label for branch in range(len(test.value_map.groups))]
        )
    return _WITH_MISSING_BRANCH.fill(test=text) if test.has_missing_branch else text


def describe_submitted_node(visit: NodeVisit) -> Text:
    return DeferredMessage(partial(_format_submitted_node, visit.node, visit.training.data))


def _format_submitted_node(node: ParsedNode, data: Dataset) -> Text:
    if node.attribute is None:
        return describe_leaf(data, node.label)
    text = data.attributes[node.attribute if node.named_attribute is None else node.named_attribute].name
    if build_split_test(node, data).is_boolean:
        text += (" " if node.kind == SplitKind.NUMERIC else " = ") + format_submitted_edge(node, 0, data)
    elif node.has_groups:
        text += _format_groups(
            [format_submitted_edge(node, branch, data) for branch in node.children if branch != MISSING_BRANCH]
        )
    return _WITH_MISSING_BRANCH.fill(test=text) if MISSING_BRANCH in node.children else text


def format_submitted_edge(node: ParsedNode, branch: int, data: Dataset) -> str:
    """Format `branch` like the engine's short branch label, but with the submitted threshold."""
    if branch == MISSING_BRANCH:
        return "?"
    if node.kind == SplitKind.NUMERIC:
        threshold = localize_numbers(format_exact(float(f"{node.cut:.12g}")))
        return f"{('<≥' if node.is_strict else '≤>')[branch]} {threshold}"
    return build_branch(get_node_dataset(node, data), build_split_test(node, data), branch).edge_label
