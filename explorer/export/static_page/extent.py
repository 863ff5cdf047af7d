"""Selection of what a static page includes: the top nodes first, then as many cuts as the limit allows."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass

import numpy as np

from explorer.engine.inspect.node_statistics import NodeStatistics, compute_node_statistics
from explorer.engine.tree import Tree
from explorer.explain.groupings import find_default_grouping
from explorer.explain.grow_steps import GrowSteps
from explorer.render.grow.score_table import MAX_ROWS

MAX_STEPS, MAX_DECISIONS = 60, 40
MAX_TESTS = 600  # selectable in one page: an attribute at a node, or one of its cuts
_MAX_TESTED_CUTS = 24
_MAX_RULE_LEAVES, _MAX_RULE_DEPTH, _MAX_RULE_ROWS = 25, 20, 100_000


def can_include_rules(tree: Tree) -> bool:
    """Rules has all its steps or none, since the later stages depend on every path."""
    return len(tree.leaves) <= _MAX_RULE_LEAVES and tree.height <= _MAX_RULE_DEPTH and len(tree.data) <= _MAX_RULE_ROWS


def sort_indices_top_down(tree: Tree, nodes: list[int]) -> list[int]:
    """Return indices into `nodes`, sorted by depth and then by descending weight."""
    return list(np.lexsort((-tree.weight[nodes], tree.depth[nodes])).tolist())


@dataclass
class PageExtent:
    statistics: dict[int, NodeStatistics]  # by step, counted from 1
    attributes: dict[int, list[int]]  # selectable attributes, by step
    cuts: dict[tuple[int, int], list[float]]  # by step and attribute
    default_cuts: dict[tuple[int, int], float]  # displayed until the user selects another cut
    has_all_cuts: bool

    def list_other_cuts(self, step: int, attribute: int) -> list[float]:
        return [cut for cut in self.cuts.get((step, attribute), ()) if cut != self.default_cuts[step, attribute]]

    def find_nearest_cut(self, step: int, attribute: int, cut: float, direction: int = 0) -> float | None:
        """Return the included cut nearest to `cut`, or None for the default. `direction` ±1 searches one side."""
        if not (cuts := self.cuts.get((step, attribute))):
            return None
        index = int(np.abs(np.subtract(cuts, cut)).argmin())
        if direction:
            index = bisect_left(cuts, cut) if direction > 0 else bisect_right(cuts, cut) - 1
        nearest_cut = cuts[index % len(cuts)]
        return None if nearest_cut == self.default_cuts[step, attribute] else nearest_cut


def _sample_cuts(statistics: NodeStatistics, attribute: int, count: int, default_cut: float) -> list[float]:
    """Return up to `count` evenly spaced cuts, plus `default_cut`."""
    cuts = statistics.get_cuts(attribute).cut
    sample = cuts[np.linspace(0, len(cuts) - 1, min(count, len(cuts))).round().astype(int)]
    return sorted({*sample.tolist(), default_cut})


def _find_default_cut(tree: Tree, node: int, statistics: NodeStatistics, attribute: int) -> float:
    if statistics.is_grouped(attribute):
        return grouping.index if (grouping := find_default_grouping(tree, node, statistics, attribute)) else 0
    is_tested = not tree.is_leaf[node] and tree.attribute[node] == attribute
    return tree.get_test(node).cut if is_tested else statistics.find_best_cut(attribute)


def _compute_quota(requested_counts: list[int], capacity: int) -> int:
    """Return the largest cap on each of `requested_counts` that keeps their sum within `capacity`."""
    quotas = range(min(max(requested_counts, default=0), capacity), 0, -1)
    return next((quota for quota in quotas if np.minimum(requested_counts, quota).sum() <= capacity), 0)


def compute_extent(steps: GrowSteps, has_cuts: bool, max_tests: int = MAX_TESTS) -> PageExtent:
    tree, nodes, extent = steps.tree, steps.nodes.tolist(), PageExtent({}, {}, {}, {}, True)
    remaining = max_tests
    for index in sort_indices_top_down(tree, nodes)[:MAX_STEPS]:
        statistics = compute_node_statistics(tree, nodes[index])
        attributes = statistics.ranking[:MAX_ROWS] if statistics.errors > 1e-9 else []
        if extent.statistics and len(attributes) > remaining:
            break
        extent.statistics[index + 1], extent.attributes[index + 1] = statistics, attributes
        remaining -= len(attributes)

    cut_counts = {
        (step, attribute): statistics.scores[attribute].cut_count
        for step, statistics in extent.statistics.items()
        for attribute in extent.attributes[step]
        if has_cuts and statistics.scores[attribute].cut_count
    }
    included_nodes = {step: nodes[step - 1] for step in extent.statistics}
    tested = {(step, int(tree.attribute[node])) for step, node in included_nodes.items() if not tree.is_leaf[node]}
    tested_counts = [min(cut_counts[pair], _MAX_TESTED_CUTS) for pair in tested & cut_counts.keys()]
    quota = _compute_quota(list(cut_counts.values()), remaining)
    tested_quota = max(quota, _compute_quota(tested_counts, remaining * 2 // 3))
    if tested_quota > quota:  # the attributes that the tree tests have priority
        untested_counts = [count for pair, count in cut_counts.items() if pair not in tested]
        quota = _compute_quota(untested_counts, remaining - int(np.minimum(tested_counts, tested_quota).sum()))
    for (step, attribute), count in cut_counts.items():
        statistics, is_tested = extent.statistics[step], (step, attribute) in tested
        default_cut = _find_default_cut(tree, included_nodes[step], statistics, attribute)
        extent.default_cuts[step, attribute] = default_cut = statistics.find_nearest_cut(attribute, default_cut).cut
        sample_size = tested_quota if is_tested else quota
        extent.cuts[step, attribute] = _sample_cuts(statistics, attribute, sample_size, default_cut)
        extent.has_all_cuts &= len(extent.cuts[step, attribute]) == count
    return extent
