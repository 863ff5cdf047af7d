"""The immutable Tree, and the conditions on its branches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.class_weights import remove_class_factors
from explorer.engine.enums import SplitKind, StopReason
from explorer.engine.kernel.compiled import add_work
from explorer.engine.kernel.nodes import NodeArrays, concatenate_records, traverse_depth_first
from explorer.engine.kernel.training_arrays import TrainingArrays
from explorer.engine.settings import Settings
from explorer.engine.splits.thresholds import FULL_DIGITS, format_threshold
from explorer.engine.value_types import SplitTest, read_test
from explorer.language import NumericText, to_display_text

_OPERATOR_SYMBOLS = {"<=": "≤", "!=": "≠"}
_MAX_SHORT_SUBSET_VALUES = 6


class Condition(NamedTuple):
    """The condition on one branch. `value` is a threshold, one or several nominal values, or None for missing."""

    attribute: str
    operator: str  # =, !=, in, <= or >
    value: str | tuple[str, ...] | float | None


@dataclass(frozen=True)
class Branch:
    """A condition with its formatted value. A threshold has no more digits than the data needs.

    `ascii_text` and the fields are the same in every language. The other texts follow the active language.
    """

    condition: Condition
    value_text: str
    short_value_text: str

    @property
    def ascii_text(self) -> str:
        """As J48 prints it: `humidity <= 75`."""
        return f"{self.condition.attribute} {self.condition.operator} {self.value_text}"

    @property
    def full_text(self) -> str:
        """`ascii_text` for display."""
        return f"{self.condition.attribute} {self.condition.operator} {to_display_text(self.value_text)}"

    @property
    def symbol(self) -> str:
        return _OPERATOR_SYMBOLS.get(self.condition.operator, self.condition.operator)

    @property
    def display_text(self) -> str:
        """`humidity ≤ 75`."""
        return f"{self.condition.attribute} {self.symbol} {to_display_text(self.short_value_text)}"

    @property
    def edge_label(self) -> str:
        """For an edge, whose node already names the attribute: `≤ 75`, `sunny`, `{red, blue}`."""
        text = to_display_text(self.short_value_text)
        return text if self.symbol in ("=", "in") else f"{self.symbol} {text}"


class FromRows(NamedTuple):
    """Values derived from the training rows, stored for a tree that is saved without them."""

    threshold_texts: Mapping[tuple[int, float], tuple[str, str]]  # (attribute, threshold) to (full, short) text
    has_default_branches: bool  # if False, the branch with the largest weight is used instead


def _get_threshold_texts(data: Dataset, attribute: int, threshold: float, summary: FromRows | None) -> tuple[str, str]:
    if summary:
        return summary.threshold_texts[attribute, threshold]
    return format_threshold(data, attribute, threshold, FULL_DIGITS), format_threshold(data, attribute, threshold)


def build_condition(data: Dataset, test: SplitTest, branch: int) -> Condition:
    """The condition that a case must satisfy to take `branch` of `test`."""
    attribute = data.attributes[test.attribute]
    if test.has_missing_branch and branch == test.branch_count - 1:
        return Condition(attribute.name, "=", None)
    if test.value_map is None or attribute.values is None:
        return Condition(attribute.name, ">" if branch else "<=", test.threshold)
    is_catch_all = branch == len(test.value_map.groups)
    values = tuple(attribute.values[value] for value in test.value_map.groups[0 if is_catch_all else branch])
    if len(values) > 1:
        return Condition(attribute.name, "in", values)
    return Condition(attribute.name, "!=" if is_catch_all else "=", values[0])


def format_subset(values: Sequence[str], max_count: int | None = None) -> str:
    """Format `values` as `{red, blue}` or, if there are more than `max_count`, as `{red, blue, … +7}`."""
    if max_count and len(values) > max_count:
        values = [*values[: max_count - 1], f"… +{len(values) - max_count + 1}"]
    text = "{" + ", ".join(map(_quote_subset_value, values)) + "}"
    return NumericText(text) if values and isinstance(values[0], NumericText) else text


def _quote_subset_value(value: str) -> str:
    """Quote `value`, with backslash escapes, if it contains a character that delimits a subset's values."""
    if set(value).isdisjoint(',{}"'):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'


def build_branch(data: Dataset, test: SplitTest, branch: int, row_summary: FromRows | None = None) -> Branch:
    condition = build_condition(data, test, branch)
    if condition.value is None:
        return Branch(condition, "?", "?")
    if isinstance(condition.value, str):
        return Branch(condition, condition.value, condition.value)
    if isinstance(condition.value, tuple):
        values = condition.value
        return Branch(condition, format_subset(values), format_subset(values, _MAX_SHORT_SUBSET_VALUES))
    return Branch(
        condition, *map(NumericText, _get_threshold_texts(data, test.attribute, condition.value, row_summary))
    )


def format_test(data: Dataset, test: SplitTest) -> str:
    """Format `test` as `outlook`, `humidity ≤ 75` or `outlook = sunny`."""
    return build_branch(data, test, 0).display_text if test.is_boolean else data.attributes[test.attribute].name


class Tree:
    """An immutable decision tree, stored as arrays indexed by node id. The root is 0.

    Collapsing and pruning preserve ids, so an id identifies the same node across those trees. `order` lists the nodes
    that are reachable in this tree, depth first.

    `data.weights`, `class_weights`, `weight` and `errors` include the class factors. `data.case_counts`, `case_counts`,
    `case_totals` and `case_errors` do not: use those for whatever is called a number of cases.
    """

    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        arrays: TrainingArrays,
        nodes: NodeArrays,
        row_summary: FromRows | None = None,
    ) -> None:
        """`arrays` and `nodes` are for compiled code. Outside the engine, use the attributes below and `get_test`."""
        self.data, self.settings, self.arrays, self.nodes = data, settings, arrays, nodes
        self.row_summary = row_summary  # only for a saved tree, whose `data` has no rows
        tests, counts, self.class_weights, _ = nodes
        self.capacity = len(tests)  # the length of every per-node array, including pruned nodes
        add_work(self.capacity)
        order, self.parent, self.depth, self.size, stack = np.zeros((5, self.capacity), np.int32)
        self.order = order[: traverse_depth_first(tests, order, self.parent, self.depth, self.size, stack)]
        self.position = np.full(self.capacity, -1, np.int32)  # each node's index in `order`; -1 if unreachable
        self.position[self.order] = np.arange(len(self.order))

        self.attribute: Ints = tests["attribute"]
        self.kind: NDArray[np.int8] = tests["kind"]
        self.threshold: Floats = tests["threshold"]
        self.origin: Ints = tests["origin"]  # the node where the test was grown; differs after subtree raising
        self.stop_reasons: NDArray[np.int8] = tests["stop_reason"]
        self.is_forced: NDArray[np.bool_] = tests["is_forced"]
        self.is_tied: NDArray[np.bool_] = tests["is_tied"]
        self.is_leaf: NDArray[np.bool_] = tests["branch_count"] == 0
        self.weight: Floats = counts["weight"]
        self.errors: Floats = counts["errors"]  # as a leaf
        self.share: Floats = counts["share"]  # of the parent's known weight
        self.missing_weight: Floats = counts["missing_weight"]
        self.dropped_weight: Floats = counts["dropped_weight"]  # not routed to any child
        self.dropped_errors: Floats = counts["dropped_errors"]
        self.is_empty = self.weight < settings.tolerance
        # An empty node predicts with its nearest non-empty ancestor.
        self.prediction_node = np.where(self.is_empty, self.parent, np.arange(self.capacity))
        while (is_unresolved := self.is_empty[self.prediction_node] & (self.prediction_node > 0)).any():
            self.prediction_node[is_unresolved] = self.prediction_node[self.prediction_node[is_unresolved]]
        self.label = counts["label"][self.prediction_node]

    def __copy__(self) -> Tree:
        return self

    def __deepcopy__(self, _: object) -> Tree:
        return self

    def __len__(self) -> int:
        return len(self.order)

    def __contains__(self, node: int) -> bool:
        return 0 <= node < self.capacity and bool(self.position[node] >= 0)

    @property
    def has_rows(self) -> bool:
        return self.row_summary is None

    @property
    def has_class_factors(self) -> bool:
        return self.data.class_factors is not None

    @property
    def class_factors(self) -> Floats:
        """The factor that multiplied the training weights of each class. All ones without class weights."""
        return np.ones(len(self.data.classes)) if self.data.class_factors is None else self.data.class_factors

    @cached_property
    def case_counts(self) -> Floats:
        """`class_weights` without the class factors, indexed [node, class]."""
        if not self.has_class_factors:
            return self.class_weights
        return remove_class_factors(self.class_weights, self.class_factors)

    @cached_property
    def case_totals(self) -> Floats:
        """`weight` without the class factors."""
        return self.case_counts.sum(axis=1) if self.has_class_factors else self.weight

    @cached_property
    def case_errors(self) -> Floats:
        """`errors` without the class factors. They can exceed half of `case_totals`."""
        if not self.has_class_factors:
            return self.errors
        return np.asarray(self.case_totals - self.case_counts[np.arange(self.capacity), self.label])

    @property
    def has_default_branches(self) -> bool:
        return self.row_summary is None or self.row_summary.has_default_branches

    @property
    def leaves(self) -> NDArray[np.int32]:
        return self.order[self.is_leaf[self.order]]

    @property
    def inner_nodes(self) -> NDArray[np.int32]:
        return self.order[~self.is_leaf[self.order]]

    @property
    def height(self) -> int:
        return int(self.depth[self.order].max())

    @property
    def tested_attributes(self) -> list[int]:
        return [int(attribute) for attribute in np.unique(self.attribute[self.inner_nodes])]

    def get_test(self, node: int) -> SplitTest:
        return read_test(self.nodes, node, self.data)

    def get_children(self, node: int) -> range:
        first_child = int(self.nodes.tests["first_child"][node])
        return range(first_child, first_child + int(self.nodes.tests["branch_count"][node]))

    def get_subtree(self, node: int) -> NDArray[np.int32]:
        return self.order[self.position[node] : self.position[node] + self.size[node]]

    def get_path_nodes(self, node: int) -> list[int]:
        """Return the node ids from the root to `node`, inclusive."""
        nodes = [int(node)]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def get_stop_reason(self, node: int) -> StopReason:
        return StopReason.EMPTY if self.is_leaf[node] and self.is_empty[node] else StopReason(self.stop_reasons[node])

    def get_attribute_name(self, node: int) -> str:
        return self.data.attributes[int(self.attribute[node])].name

    def get_class_name(self, node: int) -> str:
        return self.data.classes[int(self.label[node])]

    def get_branch(self, node: int) -> Branch:
        """Return the branch from the parent to `node`."""
        parent = int(self.parent[node])
        branch = int(node) - self.get_children(parent).start
        return build_branch(self.data, self.get_test(parent), branch, self.row_summary)

    def get_child_branches(self, node: int) -> dict[int, Branch]:
        """Return the branch from `node` to each of its children."""
        test, children = self.get_test(node), enumerate(self.get_children(node))
        return {child: build_branch(self.data, test, branch, self.row_summary) for branch, child in children}

    def format_threshold(self, node: int) -> tuple[str, str]:
        """Format the threshold at `node` as (full text, short text)."""
        return _get_threshold_texts(self.data, int(self.attribute[node]), float(self.threshold[node]), self.row_summary)

    def get_path_branches(self, node: int) -> list[Branch]:
        return [self.get_branch(path_node) for path_node in self.get_path_nodes(node)[1:]]

    def get_conditions(self, node: int) -> tuple[Condition, ...]:
        return tuple(branch.condition for branch in self.get_path_branches(node))

    def find_child(self, node: int, condition: Condition) -> int | None:
        return next((child for child in self.get_children(node) if self.get_branch(child).condition == condition), None)

    def find_node(self, path: Iterable[Condition]) -> int | None:
        """Return the node at the end of `path`, or None if this tree has no such path."""
        node: int | None = 0
        for condition in path:
            node = None if node is None else self.find_child(node, condition)
        return node

    def sum_subtrees(self, values: NDArray[np.number]) -> Floats:
        """Return, for each node, the sum of `values` over its subtree, including the node itself."""
        prefix_sums = np.concatenate([np.zeros((1, *values.shape[1:])), np.cumsum(values[self.order], axis=0)])
        sums = np.zeros(values.shape)
        starts = np.arange(len(self.order))
        sums[self.order] = prefix_sums[starts + self.size[self.order]] - prefix_sums[starts]
        return sums

    def count_subtree_errors(self) -> Floats:
        """Return the training errors of each subtree. Dropped cases count as a leaf with their node's class."""
        return self.sum_subtrees(np.where(self.is_leaf, self.errors, self.dropped_errors))

    def count_subtree_leaves(self) -> Floats:
        """Return the number of non-empty leaves in each subtree. A node's dropped cases count as one more."""
        return self.sum_subtrees(np.where(self.is_leaf, ~self.is_empty, self.dropped_weight > 0))

    def compute_probabilities(self) -> Floats:
        """Return the class probabilities that each node would predict as a leaf."""
        weights = self.class_weights[self.prediction_node]
        return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), np.finfo(float).tiny))

    def replace_nodes(self, nodes: NodeArrays) -> Tree:
        return Tree(self.data, self.settings, self.arrays, nodes, self.row_summary)

    def replace_thresholds(self, thresholds: Floats) -> Tree:
        """Return a copy with `thresholds`, one per node. The weights are not recomputed."""
        tests = concatenate_records([self.nodes.tests])  # a fast copy
        tests["threshold"] = thresholds
        return self.replace_nodes(self.nodes._replace(tests=tests))

    def prune_nodes(self, nodes: NDArray[np.integer], stop_reason: StopReason) -> Tree:
        """Return a copy in which each of `nodes` is a leaf."""
        if not len(nodes):
            return self
        tests = concatenate_records([self.nodes.tests])  # a fast copy
        tests["kind"][nodes], tests["branch_count"][nodes], tests["stop_reason"][nodes] = SplitKind.LEAF, 0, stop_reason
        return self.replace_nodes(self.nodes._replace(tests=tests))
