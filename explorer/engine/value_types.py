"""Typed tests, cases and scores. They hide the engine's record layouts from other packages."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Dataset, Floats, Ints
from explorer.engine.enums import SplitKind, StepKind, StopReason, Verdict
from explorer.engine.kernel.nodes import NodeArrays
from explorer.engine.kernel.training_arrays import CASE, Records, create_root_cases
from explorer.engine.route import find_branches
from explorer.engine.value_map import ValueMap

__all__ = ["AttributeScore", "Cases", "Cut", "Cuts", "SplitKind", "SplitTest", "StepKind", "StopReason", "Verdict"]

Selection = slice | NDArray[np.integer] | NDArray[np.bool_]


class SplitTest(NamedTuple):
    """The test at a node. At a leaf, `branch_count` is 0."""

    attribute: int
    kind: SplitKind
    threshold: float  # NaN for a nominal test, as is the midpoint
    midpoint: float  # the threshold before it was moved to a training value
    branch_count: int
    has_missing_branch: bool  # the last branch is "= ?"
    value_map: ValueMap | None = None  # set for a nominal test only

    @classmethod
    def from_cut(cls, data: Dataset, attribute: int, cut: float = math.nan, has_missing_branch: bool = False) -> Self:
        """Build a threshold test, a one-against-the-rest test or, if `cut` is NaN, a test with one branch per value."""
        if (values := data.attributes[attribute].values) is None:
            return cls(attribute, SplitKind.NUMERIC, cut, cut, 2 + has_missing_branch, has_missing_branch)
        return cls.from_value_map(attribute, ValueMap.from_cut(len(values), cut), has_missing_branch)

    @classmethod
    def from_value_map(cls, attribute: int, value_map: ValueMap, has_missing_branch: bool = False) -> Self:
        branch_count = value_map.branch_count + has_missing_branch
        return cls(attribute, SplitKind.NOMINAL, math.nan, math.nan, branch_count, has_missing_branch, value_map)

    @property
    def cut(self) -> float:
        """Identifies this test among the search's candidates, like `AttributeScore.cut`."""
        return self.value_map.cut if self.value_map else self.midpoint

    @property
    def is_boolean(self) -> bool:
        """Whether the second branch's condition is the negation of the first's."""
        return self.value_map is None or self.value_map.has_catch_all

    def route_values(self, values: Floats) -> Ints:
        """Return the branch index for each of `values`, or -1 for a missing value."""
        branch_by_value = self.value_map.branch_by_value if self.value_map else np.empty(0, np.int32)
        return find_branches(self.kind, self.threshold, branch_by_value, values)


def read_test(nodes: NodeArrays, node: int, data: Dataset) -> SplitTest:
    threshold, midpoint, attribute, _, branch_count, _, kind, _, has_missing_branch, *_ = nodes.tests[node].item()
    if kind != SplitKind.NOMINAL:
        return SplitTest(attribute, SplitKind(kind), threshold, midpoint, branch_count, has_missing_branch)
    map_code = midpoint  # the same field; see `TEST`
    if math.isnan(map_code) or map_code >= 0:
        return SplitTest.from_cut(data, attribute, map_code, has_missing_branch)
    stored_map, value_count = nodes.branch_maps[int(-1 - map_code) :], len(data.attributes[attribute].values or ())
    has_catch_all = bool(stored_map[value_count])
    value_map = ValueMap.from_array(stored_map[:value_count], branch_count - has_missing_branch, has_catch_all)
    return SplitTest.from_value_map(attribute, value_map, has_missing_branch)


def write_tests(nodes: NodeArrays, tests: Mapping[int, SplitTest]) -> NodeArrays:
    """Write `tests`, keyed by node, into `nodes.tests`. The result has their maps appended to `branch_maps`."""
    branch_maps, rows = nodes.branch_maps.tolist(), []
    for attribute, kind, threshold, midpoint, branch_count, has_missing_branch, value_map in tests.values():
        map_code = value_map.cut if value_map else midpoint  # the same field; see `TEST`
        if value_map and value_map != ValueMap.from_cut(value_map.value_count, map_code):
            map_code = -1 - len(branch_maps)
            branch_maps += [*value_map.branch_by_value.tolist(), value_map.has_catch_all]
        rows.append((attribute, kind, threshold, map_code, branch_count, has_missing_branch))
    fields = "attribute", "kind", "threshold", "map_code", "branch_count", "has_missing_branch"
    for name, column in zip(fields, zip(*rows, strict=True), strict=False):
        nodes.tests[name][list(tests)] = column
    return nodes._replace(branch_maps=np.array(branch_maps, np.int32))


class Cases:
    """The cases at a node: row indices, each with the weight that reaches the node."""

    def __init__(self, records: Records) -> None:
        self._records = records

    @classmethod
    def from_rows(cls, rows: NDArray[np.integer], weights: Floats) -> Self:
        records = np.empty(len(rows), CASE)
        records["row"], records["weight"] = rows, weights
        return cls(records)

    @classmethod
    def from_dataset(cls, data: Dataset) -> Self:
        """The cases at the root: every row that has a class."""
        return cls(create_root_cases(data))

    @property
    def rows(self) -> NDArray[np.uint32]:
        return self._records["row"]

    @property
    def weights(self) -> Floats:
        return self._records["weight"]

    def take(self, selection: Selection) -> Cases:
        return Cases(np.ascontiguousarray(self._records[selection]))

    def sort_by_row(self) -> Cases:
        return self.take(np.argsort(self.rows, kind="stable"))

    def __len__(self) -> int:
        return len(self._records)


def get_case_records(cases: Cases) -> Records:
    """Return the CASE records that compiled code reads."""
    return cases._records


class AttributeScore(NamedTuple):
    """The score of an attribute's best test at a node. `gain`, `split_info` and `ratio` are NaN if it has no test.

    `gain` is the decrease in the selected impurity. `split_info` and `ratio` are defined only for entropy.
    """

    gain: float  # after the penalty
    split_info: float
    ratio: float
    penalty: float
    impurity_before: float  # of the scored cases
    missing_weight: float  # before imputation
    rare_weight: float  # of the values that merging puts on one last branch
    imputed_value: float  # NaN unless scoring imputes
    cut: float  # a numeric test's midpoint, a binary test's value, or the index of a grouping's step
    min_weight: float  # required on each side
    admissible_count: int
    cut_count: int
    verdict: Verdict

    def get_score(self, by_ratio: bool) -> float:
        return self.ratio if by_ratio else self.gain


class Cut(NamedTuple):
    """One of a numeric attribute's cuts, or one of a nominal attribute's binary tests."""

    cut: float
    left_weight: float
    right_weight: float
    gain: float  # before the penalty
    split_info: float
    ratio: float
    is_admissible: bool

    def get_score(self, by_ratio: bool) -> float:
        return self.ratio if by_ratio else self.gain


class Cuts:
    """All of an attribute's cuts in order, accessible by index or as column arrays."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self.cut: Floats = records["cut"]
        self.left_weight: Floats = records["left_weight"]
        self.right_weight: Floats = records["right_weight"]
        self.gain: Floats = records["gain"]
        self.split_info: Floats = records["split_info"]
        self.ratio: Floats = records["ratio"]
        self.is_admissible: NDArray[np.bool_] = records["is_admissible"]

    def get_scores(self, by_ratio: bool) -> Floats:
        return self.ratio if by_ratio else self.gain

    def take(self, selection: Selection) -> Cuts:
        return Cuts(self._records[selection])

    def __len__(self) -> int:
        return len(self._records)

    def __getitem__(self, index: int) -> Cut:
        return Cut(*self._records[index].item())

    def __iter__(self) -> Iterator[Cut]:
        return map(Cut._make, self._records.tolist())
