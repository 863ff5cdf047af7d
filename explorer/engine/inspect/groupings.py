"""The steps of a search for value subsets. A step's groups are rebuilt from the search's log on first use."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.engine.enums import StepKind
from explorer.engine.inspect.node_batch import NodeBatch
from explorer.engine.splits.merging import MAX_RARE_WEIGHT
from explorer.engine.splits.two_groups import assign_two_groups
from explorer.engine.value_map import ValueMap
from explorer.engine.value_types import Cuts

type Group = tuple[int, ...]  # value indices, ascending


@dataclass(frozen=True, eq=False)
class Grouping:
    """One step of the search. Pass `index` as the `cut` of `build_test` or `compute_split`."""

    index: int
    kind: StepKind
    gain: float
    split_info: float
    ratio: float
    is_admissible: bool  # two groups reach the minimum cases
    is_chosen: bool
    _source: Groupings = field(repr=False)

    def get_score(self, by_ratio: bool) -> float:
        return self.ratio if by_ratio else self.gain

    @cached_property
    def value_map(self) -> ValueMap:
        return self._source.build_value_map(self.index)

    @property
    def groups(self) -> tuple[Group, ...]:
        """One group per branch. After merging, the last is `Groupings.rare_values`, if there are any."""
        return self.value_map.groups

    @cached_property
    def merged(self) -> tuple[Group, Group] | None:
        """The two groups of the previous step that this one merges. None unless it is a merge."""
        return self._source.find_merged_groups(self.index)


class Groupings:
    """The steps in order, accessible by index. `cuts` has their scores as column arrays."""

    def __init__(self, batch: NodeBatch, attribute: int, value_count: int, is_merging: bool, tolerance: float) -> None:
        """`batch` must have scored one node, with `attribute` as its `only_attribute`."""
        score = batch.scores[0, attribute]
        self.is_merging, self._tolerance, self._chosen_index = is_merging, tolerance, float(score.cut)
        self.cuts = Cuts(batch.cut_log[: score.cut_count].copy())
        self._steps: list[tuple[int, int, int]] = batch.step_log[: score.cut_count].tolist()
        self._value_orders = batch.value_orders
        # As scored, so with imputed cases.
        self.value_weights = batch.value_weights[:value_count] if self._steps else np.zeros(value_count)
        self._is_rare = self.value_weights <= (MAX_RARE_WEIGHT + tolerance if is_merging else 0)

    def __len__(self) -> int:
        return len(self._steps)

    def __getitem__(self, index: int) -> Grouping:
        index = range(len(self))[index]
        cut, kind = self.cuts[index], StepKind(self._steps[index][0])
        is_chosen = index == self._chosen_index
        return Grouping(index, kind, cut.gain, cut.split_info, cut.ratio, cut.is_admissible, is_chosen, self)

    def __iter__(self) -> Iterator[Grouping]:
        return map(self.__getitem__, range(len(self)))

    @property
    def chosen(self) -> Grouping | None:
        """The step that gives the attribute's score. None if the attribute has no score."""
        return None if np.isnan(self._chosen_index) else self[int(self._chosen_index)]

    @property
    def rare_values(self) -> Group:
        """The values that the search leaves out: up to MAX_RARE_WEIGHT when merging, and absent ones otherwise."""
        return tuple(np.flatnonzero(self._is_rare).tolist())

    def build_value_map(self, index: int) -> ValueMap:
        value_count = len(self.value_weights)
        if self.is_merging:
            groups = [tuple(sorted(group)) for group in self._replay_merges(index)]
            return ValueMap(value_count, tuple(filter(None, [*groups, self.rare_values])))
        kind, row, selection = self._steps[index]
        values, branches = self._value_orders[row, : np.count_nonzero(~self._is_rare)], np.empty(value_count, np.int32)
        assign_two_groups(StepKind(kind), selection, values, self.value_weights, self._tolerance, branches)
        return ValueMap.from_array(branches, 2, has_catch_all=False)

    def find_merged_groups(self, index: int) -> tuple[Group, Group] | None:
        if not (self.is_merging and index):
            return None
        groups, (_, first, second) = self._replay_merges(index - 1), self._steps[index]
        return tuple(sorted(groups[first])), tuple(sorted(groups[second]))

    def find_step(self, value_map: ValueMap) -> Grouping | None:
        """Return the step with the groups of `value_map`, preferring the chosen one. None if the search had none."""
        if self.is_merging:  # each step has one group fewer
            indices = [np.count_nonzero(~self._is_rare) + self._is_rare.any() - value_map.branch_count]
        else:
            weight = self.value_weights[list(value_map.groups[0])].sum()
            has_weight = np.isclose(self.cuts.left_weight, weight) | np.isclose(self.cuts.right_weight, weight)
            indices = sorted(np.flatnonzero(has_weight), key=lambda index: index != self._chosen_index)
        steps = (self[int(index)] for index in indices if 0 <= index < len(self))
        return next((step for step in steps if set(step.groups) == set(value_map.groups)), None)

    def _replay_merges(self, index: int) -> list[list[int]]:
        """Return the groups after step `index`, without the rare values."""
        groups = [[value] for value in np.flatnonzero(~self._is_rare).tolist()]
        for _, first, second in self._steps[1 : index + 1]:
            groups[first] += groups[second]
            groups[second] = groups[-1]
            groups.pop()
        return groups
