"""The map from value to branch that defines a nominal test."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from explorer.data.dataset import Ints


@dataclass(frozen=True)
class ValueMap:
    """Branch `i` takes the value indices in `groups[i]`. An optional catch-all branch, the last, takes all others."""

    value_count: int
    groups: tuple[tuple[int, ...], ...]
    has_catch_all: bool = False

    @classmethod
    def from_cut(cls, value_count: int, cut: float) -> ValueMap:
        """The value with index `cut` against the rest or, if `cut` is NaN, one branch per value."""
        return _create_multiway_map(value_count) if math.isnan(cut) else cls(value_count, ((int(cut),),), True)

    @classmethod
    def from_array(cls, branch_by_value: Ints, branch_count: int, has_catch_all: bool) -> ValueMap:
        groups: list[list[int]] = [[] for _ in range(branch_count - has_catch_all)]
        for value in np.flatnonzero(branch_by_value < len(groups)).tolist():
            groups[branch_by_value[value]].append(value)
        return cls(len(branch_by_value), tuple(map(tuple, groups)), has_catch_all)

    @cached_property
    def branch_by_value(self) -> Ints:
        branches = np.full(self.value_count, len(self.groups), np.int32)
        for branch, group in enumerate(self.groups):
            for value in group:
                branches[value] = branch
        return branches

    @property
    def branch_count(self) -> int:
        return len(self.groups) + self.has_catch_all

    @property
    def cut(self) -> float:
        """The inverse of `from_cut`."""
        return float(self.groups[0][0]) if self.has_catch_all else math.nan


@lru_cache(maxsize=64)
def _create_multiway_map(value_count: int) -> ValueMap:
    return ValueMap(value_count, tuple((value,) for value in range(value_count)))
