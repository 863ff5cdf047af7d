"""The nodes that cases reach. Nodes are identified by depth-first position, which saving a tree preserves."""

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Floats, Ints
from explorer.engine.kernel.compiled import compiled
from explorer.engine.kernel.training_arrays import to_read_only
from explorer.engine.predict import Router, create_router, find_terminals
from explorer.engine.tree import Tree

Offsets = NDArray[np.int64]


def find_main_terminals(tree: Tree, x: Floats) -> NDArray[np.intp]:
    """Return the terminal that receives the largest share of each case. A tie goes to the first."""
    nodes = np.empty(x.shape[1], np.int32)
    _fill_main_terminals(create_router(tree, len(nodes)), to_read_only(x.T), nodes)
    return tree.position[nodes].astype(np.intp)


def find_decision_paths(tree: Tree, x: Floats) -> tuple[Ints, Offsets]:
    """Return the nodes that any fraction of each case reaches, in CSR form: positions and per-case offsets."""
    cases = to_read_only(x.T)
    router, offsets = create_router(tree, len(cases)), np.zeros(len(cases) + 1, np.int64)
    positions = np.empty(len(cases) * min(tree.height + 1, 32), np.int32)
    while True:
        last_case = np.full(tree.capacity, -1, np.int32)
        _fill_decision_paths(router, cases, tree.parent, tree.position, last_case, positions, offsets)
        if offsets[-1] <= len(positions):
            return positions[: offsets[-1]], offsets
        positions = np.empty(offsets[-1], np.int32)


@compiled
def _fill_main_terminals(router: Router, cases: Floats, nodes: Ints) -> None:
    for i in range(len(cases)):
        max_share = -1.0
        for terminal in range(find_terminals(router, cases[i])):
            if router.terminals[terminal].share > max_share * (1 + router.tolerance):
                nodes[i], max_share = router.terminals[terminal].node, router.terminals[terminal].share


@compiled
def _fill_decision_paths(
    router: Router, cases: Floats, parent: Ints, position: Ints, last_case: Ints, positions: Ints, offsets: Offsets
) -> None:
    """Entries that do not fit in `positions` are counted in `offsets` but not written."""
    count = 0
    for i in range(len(cases)):
        for terminal in range(find_terminals(router, cases[i])):
            node, new_count = router.terminals[terminal].node, 0
            while last_case[node] != i:  # the root is its own parent
                last_case[node] = i
                node, new_count = parent[node], new_count + 1
            count += new_count
            node = router.terminals[terminal].node
            for step in range(new_count if count <= len(positions) else 0):
                positions[count - 1 - step] = position[node]
                node = parent[node]
        offsets[i + 1] = count
