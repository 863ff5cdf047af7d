"""Forcing a user-chosen test or leaf at a node, and regrowing the subtree below it."""

import math
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from explorer.engine.enums import StopReason
from explorer.engine.inspect.node_statistics import NodeStatistics, compute_node_statistics
from explorer.engine.kernel.grow_scheduler import grow_pending_leaves
from explorer.engine.kernel.nodes import graft_subtrees
from explorer.engine.progress import Progress
from explorer.engine.tree import Condition, Tree
from explorer.engine.value_map import ValueMap
from explorer.engine.value_types import SplitTest

MAX_FORCED = 200  # each one regrows a subtree

type NamedGroups = tuple[tuple[str, ...], ...]  # the values of each branch


class ForcedChoice(NamedTuple):
    """Forces a test on `attribute` at the end of `path`, or a leaf if `attribute` is None."""

    path: tuple[Condition, ...]
    attribute: str | None = None
    cut: float | str | NamedGroups | None = None  # a midpoint, a binary test's value or a grouping; the best if None


def _find_equivalent_cut(statistics: NodeStatistics, attribute: int, requested: float | str) -> float | None:
    """Return the candidate cut that partitions the node's cases as `requested` does, or None."""
    values, cuts = statistics.data.attributes[attribute].values, statistics.get_cuts(attribute).cut
    if isinstance(requested, str) or values is not None:
        index = values.index(requested) if values and requested in values else -1
        return float(index) if index >= 0 and index in cuts else None
    column = statistics.data.x[attribute, statistics.cases.rows]
    lower, upper = column[column <= requested].max(initial=-np.inf), column[column > requested].min(initial=np.inf)
    equivalent_cuts = cuts[(lower <= cuts) & (cuts < upper)]
    return float(equivalent_cuts[np.abs(equivalent_cuts - requested).argmin()]) if len(equivalent_cuts) else None


def _build_grouped_test(statistics: NodeStatistics, attribute: int, named_groups: NamedGroups) -> SplitTest | None:
    """Return the test with `named_groups`. None unless they partition the values, and the settings allow the test."""
    values = statistics.data.attributes[attribute].values or ()
    is_partition = all(named_groups) and sorted(chain.from_iterable(named_groups)) == sorted(values)
    is_allowed = statistics.is_grouped(attribute) and (len(named_groups) == 2 or not statistics.settings.binary)
    if not (is_partition and is_allowed):
        return None
    indices = {value: index for index, value in enumerate(values)}
    groups = tuple(tuple(sorted(indices[value] for value in group)) for group in named_groups)
    return statistics.build_subset_test(attribute, ValueMap(len(values), groups))


def _build_forced_test(
    statistics: NodeStatistics, attribute: int, requested: float | str | NamedGroups | None
) -> SplitTest | None:
    if requested is None:
        return statistics.build_test(attribute)
    if isinstance(requested, tuple):
        return _build_grouped_test(statistics, attribute, requested)
    cut = None if statistics.is_grouped(attribute) else _find_equivalent_cut(statistics, attribute, requested)
    return None if cut is None else statistics.build_test(attribute, cut)


def create_forced_choice(
    statistics: NodeStatistics, path: tuple[Condition, ...], test: SplitTest | None
) -> ForcedChoice:
    """Return the choice that forces `test`, or a leaf if it is None, at the end of `path`."""
    if test is None:
        return ForcedChoice(path)
    attribute, cut = statistics.data.attributes[test.attribute], test.cut
    if attribute.values and test.value_map and statistics.is_grouped(test.attribute):
        groups = tuple(tuple(attribute.values[value] for value in group) for group in test.value_map.groups)
        return ForcedChoice(path, attribute.name, groups)
    value = None if math.isnan(cut) else attribute.values[int(cut)] if attribute.values else cut
    return ForcedChoice(path, attribute.name, value)


def _apply_forced_choice(tree: Tree, choice: ForcedChoice, progress: Progress) -> Tree | None:
    """Return `tree` with `choice` applied, or None if its path, attribute or cut does not exist."""
    node, names = tree.find_node(choice.path), [attribute.name for attribute in tree.data.attributes]
    if node is None or tree.is_empty[node] or choice.attribute not in [None, *names]:
        return None
    statistics, test = compute_node_statistics(tree, node), None
    if choice.attribute is not None:
        test = _build_forced_test(statistics, names.index(choice.attribute), choice.cut)
        if test is None:
            return None
    subtree, _ = statistics.training.build_stump(test, statistics.cases)
    subtree.tests["is_forced"][0] = True
    subtree.tests["stop_reason"][0] = StopReason.NONE if test else StopReason.FORCED
    subtree.tests["origin"] = np.arange(len(subtree.tests))
    return grow_pending_leaves(tree.replace_nodes(graft_subtrees(tree.nodes, {node: subtree})), progress)


def apply_forced_choices(
    tree: Tree, choices: Iterable[ForcedChoice], progress: Progress
) -> tuple[Tree, list[ForcedChoice]]:
    """Apply `choices` top-down. Returns the tree and the choices that could not be applied."""
    inapplicable = []
    for choice in sorted(choices, key=lambda choice: len(choice.path)):
        progress.raise_if_cancelled()
        if (forced_tree := _apply_forced_choice(tree, choice, progress)) is None:
            inapplicable.append(choice)
        else:
            tree = forced_tree
    return tree, inapplicable
