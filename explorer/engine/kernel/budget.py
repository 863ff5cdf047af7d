"""Limits on the size of a tree and the cost of growing it, and progress accounting."""

import math
from enum import IntEnum

import numpy as np

from explorer.engine.kernel.compiled import compiled_helper, inlined
from explorer.engine.kernel.node_stack import PendingNode, create_stack, push_node
from explorer.engine.kernel.records import define_record
from explorer.engine.kernel.training_arrays import FRACTIONAL, Record
from explorer.engine.kernel.workspace import GrowBudget, Workspace
from explorer.engine.progress import Progress
from explorer.engine.settings import Settings
from explorer.engine.splits.criteria import Measure
from explorer.errors import InputError
from explorer.language import lazy

MAX_NODES = 200_000
MAX_MAP_SIZE = 50_000_000  # entries of `branch_maps`; a test by value subsets has one for each value
MAX_JOB_DEPTH = 30  # a job's cases are routed again from the root, which for a deeper job costs more than it saves
# Limits on the number of values read while growing. With `min_cases` 0, fractional cases can multiply at every level,
# so they have a separate limit.
_MAX_VISITS, _MAX_VISITS_PER_CELL, _MAX_FRACTIONAL_VISITS = 4e9, 150, 2e8
_MAX_COPIES = 5e7  # of cases with a missing value, over all branches of one test and all sorted lists


class Overrun(IntEnum):
    NONE = 0
    NODES = 1
    VISITS = 2
    COPIES = 3
    CAPACITY = 4  # the case buffer is full; growing is retried with a larger one
    UNCOMPILED = 5  # the tree is too much work for plain Python; growing is retried
    MAPS = 6


USAGE = define_record(
    [
        ("total_weight", np.float64),  # of the entire tree
        ("weight_fraction", np.float64),  # this subtree's fraction of `total_weight`
        ("min_job_weight", np.float64),  # a node between these two weights is deferred to another job
        ("max_job_weight", np.float64),
        ("max_uncompiled_visits", np.float64),
        ("visit_count", np.float64),
        ("fractional_visits", np.float64),
        ("node_count", np.int64),
        ("map_size", np.int64),
        ("overrun", np.int64),
    ]
)


def create_budget(
    weight: float, total_weight: float, progress: Progress, job_weight_range: tuple[float, float] = (0.0, 0.0)
) -> GrowBudget:
    """Create the budget for a subtree of `weight` that has only its root so far."""
    weight_fraction = weight / total_weight if total_weight else 1
    usage = np.array([(total_weight, weight_fraction, *job_weight_range, math.inf, 0, 0, 1, 0, Overrun.NONE)], USAGE)
    max_jobs = int(weight / job_weight_range[0]) if job_weight_range[0] else 0
    return GrowBudget(usage, progress.record, create_stack(max_jobs))


def create_overrun_error(overrun: int, settings: Settings) -> InputError:
    if overrun == Overrun.COPIES:
        message = lazy(
            "An attribute has so many distinct and missing values that its fractional cases would exceed the memory "
            "limit. Ignore the attribute, or use binary tests."
        )
    elif overrun == Overrun.NODES:
        message = lazy(
            "This tree exceeds {max_nodes} nodes. Raise the minimum cases, say to {cases}, or set a maximum depth."
        )
    elif overrun == Overrun.MAPS:
        message = lazy(
            "This tree's value subsets would exceed the memory limit. Raise the minimum cases, say to {cases}, "
            "or set a maximum depth."
        )
    elif settings.measure == Measure.ERROR and settings.zero_gain:
        message = lazy(
            "This tree takes too long to grow, as the error rate seldom falls. "
            "Switch zero-gain splits off, or set a maximum depth."
        )
    else:
        message = lazy(
            "This tree takes too long to grow. Raise the minimum cases, say to {cases}, or set a maximum depth."
        )
    return InputError(message.fill(max_nodes=MAX_NODES, cases=max(2, 5 * settings.min_cases)))


@inlined
def is_within_budget(budget: GrowBudget) -> bool:
    return not budget.usage[0].overrun and not budget.progress[0].is_cancelled


@inlined
def report_leaf(weight: float, budget: GrowBudget) -> None:
    budget.progress[0].fraction += weight / budget.usage[0].total_weight


@inlined
def defer_to_thread(node: PendingNode, workspace: Workspace) -> bool:
    usage, weight = workspace.budget.usage[0], workspace.builder.nodes.counts[node.id].weight
    is_job_sized = usage.min_job_weight < weight < usage.max_job_weight
    if is_job_sized and node.depth <= MAX_JOB_DEPTH:
        push_node(workspace.budget.deferred_nodes, node)
        return True
    return False


@compiled_helper
def reserve_children(node: PendingNode, workspace: Workspace) -> bool:
    """Assign ids to the children of `node` and record the cost. Returns False if the budget is exceeded."""
    nodes, arrays, settings = workspace.builder
    usage, test, case_count = workspace.budget.usage[0], nodes.tests[node.id], node.end - node.start
    test.first_child = usage.node_count
    usage.node_count += test.branch_count
    usage.visit_count += case_count * len(workspace.scores)
    if not settings.min_cases:
        usage.fractional_visits += (case_count - nodes.counts[node.id].weight) * len(workspace.scores)

    max_visits, list_count = _MAX_VISITS + _MAX_VISITS_PER_CELL * arrays.x.size, len(workspace.sorted_lists)
    if usage.node_count > len(nodes.tests):
        usage.overrun = Overrun.NODES
    elif usage.visit_count > max_visits or usage.fractional_visits > _MAX_FRACTIONAL_VISITS * usage.weight_fraction:
        usage.overrun = Overrun.VISITS
    elif test.branch_count > 10 and _count_copies(node, test, workspace) * (list_count + 1) > _MAX_COPIES:
        usage.overrun = Overrun.COPIES
    elif usage.visit_count > usage.max_uncompiled_visits:
        usage.overrun = Overrun.UNCOMPILED
    return not usage.overrun


@inlined
def _count_copies(node: PendingNode, test: Record, workspace: Workspace) -> int:
    """Return an upper bound on the number of fractional cases that `test` creates."""
    missing_count = 0
    for i in range(node.start, node.end):
        missing_count += math.isnan(workspace.builder.arrays.x[test.attribute, workspace.cases[i].row])
    known_count = (node.end - node.start) - missing_count
    branch_count: int = test.branch_count if test.branch_count < known_count else known_count
    is_fractional = workspace.builder.settings.missing_strategy == FRACTIONAL and not test.has_missing_branch
    return missing_count * branch_count if is_fractional else 0
