"""The submitted tree with its names resolved, independent of the format that it was printed in."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.value_map import ValueMap
from explorer.engine.value_types import SplitKind
from explorer.language import lazy

MISSING_BRANCH = -1  # key in `ParsedNode.children` of the branch for missing values
NEGATED_OPERATORS = {"<=": ">", ">": "<=", "<": ">=", ">=": "<", "=": "!=", "!=": "="}
EXACT_DECIMALS = 17
ROOT_LOCATION = lazy("the root")
MAX_NODES = 200_000
TOO_MANY_NODES = lazy("This tree is too large to check; the limit is {max_count} nodes.", max_count=MAX_NODES)

CLASS_AND_BRANCHES = lazy(
    "Your tree has both a class and further branches at {location}; "
    "check that all of it was pasted, with its indentation."
)
NO_CLASS_OR_BRANCHES = lazy(
    "Your tree has neither a class nor further branches at {location}; "
    "check that all of it was pasted, with its indentation."
)
INCONSISTENT_BRANCH = lazy(
    "The branch at {location} does not match its node's test on {name}; "
    "a node needs one attribute, at most one threshold, and each branch once."
)


def get_distinct_values(data: Dataset, attribute: int) -> Floats:
    """Return the sorted distinct known values of a numeric attribute."""
    column = data.x[attribute]
    return np.unique(column[~np.isnan(column)])


@dataclass
class ParsedNode:
    parent: int | None
    label: int | None = None  # None at a test, and at a leaf that is marked as empty
    attribute: int | None = None
    kind: SplitKind = SplitKind.LEAF
    cut: float = math.nan  # the threshold as printed
    value_map: ValueMap | None = None  # set for a nominal test only
    rounding_error: float = 0.0  # half a unit in the last place of `cut`; 0 if it has under two significant digits
    is_strict: bool = False  # the first branch is <, not ≤
    is_numeric_as_nominal: bool = False  # one branch per value, by index into `get_distinct_values`
    named_attribute: int | None = None  # set if the printed name is not `attribute`, whose values the branches have
    print_order: int = 0  # orders siblings as they were printed
    children: dict[int, int] = field(default_factory=dict)  # by the engine's branch index, or MISSING_BRANCH

    @property
    def inclusive_cut(self) -> float:
        """The threshold of the equivalent ≤ test."""
        return math.nextafter(self.cut, -math.inf) if self.is_strict else self.cut

    @property
    def has_groups(self) -> bool:
        """Whether a branch lists several values."""
        groups = self.value_map.groups if self.value_map else ()
        return any(len(group) > 1 and branch in self.children for branch, group in enumerate(groups))

    def compute_branches(self, data: Dataset, rows: NDArray[np.integer]) -> Ints:
        """Return the branch index for each of `rows`, whether or not `children` has that branch."""
        assert self.attribute is not None
        column = data.x[self.attribute, rows]
        is_known, branches = ~np.isnan(column), np.full(len(column), MISSING_BRANCH, np.int32)
        values = column[is_known]
        if self.is_numeric_as_nominal:
            values = get_distinct_values(data, self.attribute).searchsorted(values).astype(float)
        branches[is_known] = (
            self.value_map.branch_by_value[values.astype(int)] if self.value_map else values > self.inclusive_cut
        )
        return branches


@dataclass(frozen=True, eq=False)
class ParsedTree:
    nodes: list[ParsedNode]  # depth first, with branches in the engine's order
    rounding_error: float  # the most that printing can have changed a threshold
    rounded_attributes: frozenset[int]  # their values have more decimals than the printed thresholds
    height: int

    @cached_property
    def has_groups(self) -> bool:
        return any(node.has_groups for node in self.nodes)

    def get_max_rounding_error(self, node: ParsedNode) -> float:
        return min(self.rounding_error, node.rounding_error)

    def may_be_rounded(self, node: ParsedNode, threshold: float) -> bool:
        """Return whether `node.cut` could be `threshold`, printed with too few digits to separate the cases."""
        is_within_error = abs(node.cut - threshold) <= self.get_max_rounding_error(node)
        return node.attribute in self.rounded_attributes and is_within_error

    def route_rows(self, data: Dataset) -> Iterator[tuple[int, NDArray[np.intp]]]:
        """Yield each node's index and the labelled rows that reach it. A row stops at a node that lacks its branch."""
        pending = [(0, np.flatnonzero(data.y >= 0))]
        while pending:
            index, rows = pending.pop()
            yield index, rows
            if (node := self.nodes[index]).attribute is not None:
                row_branches = node.compute_branches(data, rows)
                pending += [(child, rows[row_branches == branch]) for branch, child in node.children.items()]

    def has_branch_for_every_row(self, data: Dataset) -> bool:
        """Return whether every row with a known value has a branch at every test that it reaches."""
        tests = ((self.nodes[index], rows) for index, rows in self.route_rows(data) if self.nodes[index].children)
        return all(
            set(node.compute_branches(data, rows).tolist()) <= {MISSING_BRANCH, *node.children} for node, rows in tests
        )
