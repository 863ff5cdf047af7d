"""Runs the growing loop: allocates its buffers, enforces its budget, and grows large subtrees in parallel."""

from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.enums import StopReason
from explorer.engine.grow import grow_depth_first
from explorer.engine.inspect.node_cases import compute_case_records
from explorer.engine.kernel.budget import MAX_MAP_SIZE, MAX_NODES, Overrun, create_budget, create_overrun_error
from explorer.engine.kernel.compiled import add_work, get_total_work
from explorer.engine.kernel.node_stack import PendingNode, create_stack, list_nodes
from explorer.engine.kernel.nodes import NodeArrays, TreeBuilder, allocate_nodes, graft_subtrees
from explorer.engine.kernel.subset_buffers import check_value_counts
from explorer.engine.kernel.training_arrays import (
    Records,
    TrainingArrays,
    build_training_arrays,
    compile_settings,
    create_root_cases,
)
from explorer.engine.kernel.workspace import SortedCases, create_workspace, sort_cases
from explorer.engine.progress import Progress
from explorer.engine.route import route_cases
from explorer.engine.settings import Settings
from explorer.engine.splits.impurity import compute_entropy
from explorer.engine.splits.thresholds import set_thresholds
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.language import lazy
from explorer.threads import map_in_parallel, should_parallelize

# In a large tree, a subtree whose fraction of the total weight is in this range is grown and pruned as a separate job.
JOB_WEIGHT_RANGE = 0.02, 0.4
# Growing seldom reads a cell more often than this. A very deep tree, or fractional cases, make a small table much work.
_MAX_UNCOMPILED_VISITS_PER_CELL = 5


class _GrowContext(NamedTuple):
    arrays: TrainingArrays
    settings: Settings
    total_weight: float  # of all subtrees being grown
    progress: Progress


def grow_tree(data: Dataset, settings: Settings, progress: Progress | None = None) -> Tree:
    """Grow a tree on `data`, without collapsing or pruning."""
    check_value_counts(data, settings)
    cases, arrays, progress = create_root_cases(data), build_training_arrays(data, settings), progress or Progress()
    if not len(cases):
        raise InputError(
            lazy("No row has a value for {name}, so there is nothing to learn from.", name=data.class_name)
        )
    context = _GrowContext(arrays, settings, float(cases["weight"].sum()), progress)
    min_fraction, max_fraction = JOB_WEIGHT_RANGE if should_parallelize(len(cases)) else (0, 0)
    job_weight_range = min_fraction * context.total_weight, max_fraction * context.total_weight
    top_nodes, pending = _grow_subtree(context, cases, 0, job_weight_range)
    if arrays.has_missing:  # fractional cases extend past their range, overwriting the pending nodes' cases
        pending.clear()
    return grow_pending_leaves(Tree(data, settings, arrays, top_nodes), progress, pending)


def grow_pending_leaves(tree: Tree, progress: Progress, presorted: dict[int, SortedCases] | None = None) -> Tree:
    """Grow a subtree at each leaf that has no stop reason, then set all thresholds. Clears `presorted`."""
    pending = tree.leaves[tree.stop_reasons[tree.leaves] == StopReason.NONE].tolist()
    # A heavy, impure node grows the largest subtree. Those start first, to balance the threads.
    pending.sort(key=lambda node: -tree.weight[node] * compute_entropy(tree.nodes.class_weights[node]))
    context = _GrowContext(tree.arrays, tree.settings, float(tree.weight[pending].sum()), progress)
    sorted_by_node = presorted or {}
    cases = {node: item.cases[item.start : item.end] for node, item in sorted_by_node.items()}
    cases = cases or compute_case_records(tree, pending)

    def grow_leaf(node: int) -> NodeArrays:
        return _grow_subtree(context, cases[node], int(tree.depth[node]), presorted=sorted_by_node.get(node))[0]

    subtrees = map_in_parallel(grow_leaf, pending, sum(map(len, cases.values())))
    sorted_by_node.clear()  # frees the sorted lists before `set_thresholds` sorts a copy of the data
    nodes = graft_subtrees(tree.nodes, dict(zip(pending, subtrees, strict=True)))
    set_thresholds(tree.data, tree.settings, nodes.tests)
    if len(result := tree.replace_nodes(nodes)) > MAX_NODES:
        raise create_overrun_error(Overrun.NODES, tree.settings)
    return result


def _grow_subtree(
    context: _GrowContext,
    cases: Records,
    depth: int,
    job_weight_range: tuple[float, float] = (0.0, 0.0),
    presorted: SortedCases | None = None,
) -> tuple[NodeArrays, dict[int, SortedCases]]:
    """Return the subtree's nodes, with root 0, and the cases of the nodes deferred by `job_weight_range`."""
    arrays, settings, total_weight, progress = context
    node_capacity = min(1000 + 3 * len(cases), MAX_NODES)  # nearly always enough
    case_capacity = len(cases) * (4 if arrays.has_missing else 1)
    max_map_size = int((arrays.columns["value_count"] + 1).max(initial=0, where=arrays.columns["is_grouped"]))
    while True:
        nodes = allocate_nodes(node_capacity, arrays.class_count, min(node_capacity * max_map_size, MAX_MAP_SIZE))
        builder = TreeBuilder(nodes, arrays, compile_settings(settings))
        route_cases(cases, 0, builder)
        budget = create_budget(float(nodes.counts["weight"][0]), total_weight, progress, job_weight_range)
        # Growing overwrites `presorted`, so a retry sorts again.
        sorted_cases, presorted = presorted or sort_cases(arrays, cases, case_capacity), None
        root = PendingNode(0, depth, sorted_cases.start, sorted_cases.end, 0, 0)
        workspace = create_workspace(builder, budget, sorted_cases)
        if grow_depth_first.may_switch_mode:
            budget.usage["max_uncompiled_visits"] = _MAX_UNCOMPILED_VISITS_PER_CELL * get_total_work()
        grow_depth_first(root, create_stack(node_capacity), workspace)
        node_count, map_size, overrun = budget.usage[["node_count", "map_size", "overrun"]][0].item()
        if overrun == Overrun.CAPACITY:
            case_capacity *= 4
        elif overrun == Overrun.NODES and node_capacity < MAX_NODES:
            node_capacity = MAX_NODES
        elif overrun == Overrun.UNCOMPILED:
            add_work(float(budget.usage["visit_count"][0]))
        else:
            break
    progress.raise_if_cancelled()
    if overrun:
        raise create_overrun_error(overrun, settings)
    nodes.tests["origin"][:node_count] = np.arange(node_count)
    deferred_nodes = list_nodes(budget.deferred_nodes)
    pending = {node.id: sorted_cases._replace(start=node.start, end=node.end) for node in deferred_nodes}
    return nodes.select(slice(node_count))._replace(branch_maps=nodes.branch_maps[:map_size].copy()), pending
