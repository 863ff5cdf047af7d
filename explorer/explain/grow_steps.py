"""The steps of growing a tree: one for each node visited, depth first, and one for collapsing."""

from collections.abc import Iterable

import numpy as np

from explorer.engine.learn import GrowResult
from explorer.engine.tree import Condition, Tree
from explorer.engine.value_types import SplitKind
from explorer.language import lazy

VISIT_MODES = {"nodes": lazy("Nodes with cases"), "decisions": lazy("Decisions only"), "all": lazy("Empty leaves too")}


class GrowSteps:
    def __init__(self, grow_result: GrowResult, visit_mode: str = "nodes") -> None:
        self.tree = tree = grow_result.grown
        is_skipped = {"nodes": tree.is_empty, "decisions": tree.is_leaf & ~tree.is_forced}.get(visit_mode)
        self.nodes = tree.order if is_skipped is None else tree.order[~is_skipped[tree.order] | (tree.order == 0)]
        self.has_collapse_step = grow_result.collapsed is not tree
        self._positions = tree.position[self.nodes]

    def __len__(self) -> int:
        return len(self.nodes) + self.has_collapse_step

    def get_node(self, step: int) -> int | None:
        """Return the node of `step`, or None for the collapse step."""
        return int(self.nodes[step]) if step < len(self.nodes) else None

    def find_node_step(self, node: int) -> int:
        """Return the step that shows `node` or, if it is skipped, its parent."""
        step = int(self._positions.searchsorted(self.tree.position[node]))
        return step if self.get_node(step) == node else self.find_node_step(int(self.tree.parent[node]))

    def find_step_after_subtree(self, step: int) -> int | None:
        if (node := self.get_node(step)) is None:
            return None
        next_step = int(self._positions.searchsorted(self.tree.position[node] + self.tree.size[node]))
        return next_step if next_step < len(self) else None

    def count_drawn_nodes(self, step: int) -> int:
        """Return the number of nodes that exist at `step`. Skipped leaves appear in depth-first order too."""
        return int(self._positions[step + 1]) if step + 1 < len(self.nodes) else len(self.tree)

    def find_next_matching_step(self, step: int, feature: str | int) -> int | None:
        """Return the next step whose test matches `feature`, wrapping around.

        `feature` is "tie", "missing", "numeric" or an attribute index.
        """
        tree = self.tree
        masks = {"tie": tree.is_tied, "missing": tree.missing_weight > 0, "numeric": tree.kind == SplitKind.NUMERIC}
        is_match = tree.attribute == feature if isinstance(feature, int) else masks[feature]
        matches = np.flatnonzero((is_match & ~tree.is_leaf)[self.nodes])
        return int(matches[matches.searchsorted(step, "right") % len(matches)]) if len(matches) else None


def find_corresponding_node(old_tree: Tree, node: int, new_tree: Tree) -> int:
    """Return the deepest node of `new_tree` on the path to `node` of `old_tree`."""
    return find_deepest_node_on_path(new_tree, old_tree.get_conditions(node))


def find_deepest_node_on_path(tree: Tree, path: Iterable[Condition]) -> int:
    node = 0
    for condition in path:
        if (child := tree.find_child(node, condition)) is None:
            break
        node = child
    return node
