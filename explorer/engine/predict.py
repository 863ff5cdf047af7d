"""Prediction. A terminal is a node where a case, or a fraction of it, stops: a leaf, or a test on a missing value."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import NO_CLASS, Dataset, Floats, Ints
from explorer.engine.kernel.compiled import add_work, compiled, compiled_helper
from explorer.engine.kernel.nodes import NodeArrays
from explorer.engine.kernel.records import define_record
from explorer.engine.kernel.training_arrays import MISSING_STRATEGIES, Records, find_argmax, to_read_only
from explorer.engine.route import MISSING, find_branch, get_missing_fraction
from explorer.engine.tree import Tree
from explorer.threads import map_in_parallel

# A node that a case reaches, and the fraction of the case that reaches it.
NODE_SHARE = define_record([("node", np.int32), ("share", np.float64)], align=True)
_CHUNK_SIZE = 16_384


class Router(NamedTuple):
    """A tree in the form that compiled prediction reads, with buffers for one case."""

    nodes: NodeArrays
    strategy: int
    tolerance: float
    stack: Records
    terminals: Records


def create_router(tree: Tree, case_count: int) -> Router:
    add_work(case_count)
    stack, terminals = np.empty((2, len(tree)), NODE_SHARE)
    strategy = MISSING_STRATEGIES[tree.settings.missing_predict]
    return Router(tree.nodes, strategy, tree.settings.tolerance, stack, terminals)


class Predictions(NamedTuple):
    labels: Ints
    probabilities: Floats  # [case, class]


@compiled_helper
def find_terminals(router: Router, case: Floats) -> int:
    """Write the terminals of `case` to `router.terminals`, and return their count."""
    nodes, stack, terminals = router.nodes, router.stack, router.terminals
    node, share, stack_size, count = 0, 1.0, 0, 0
    while True:
        test = nodes.tests[node]
        is_terminal = True
        if test.branch_count:
            branch = find_branch(test, nodes.branch_maps, case[test.attribute])
            if branch != MISSING:
                node = test.first_child + branch
                continue
            for reverse_index in range(test.branch_count):
                branch = test.branch_count - 1 - reverse_index
                fraction = get_missing_fraction(nodes, node, branch, router.strategy)
                if fraction > 0:
                    stack[stack_size].node, stack[stack_size].share = test.first_child + branch, share * fraction
                    stack_size += 1
                    is_terminal = False
        if is_terminal:
            terminals[count].node, terminals[count].share = node, share
            count += 1
        if not stack_size:
            return count
        stack_size -= 1
        node, share = stack[stack_size].node, stack[stack_size].share


@compiled
def _blend_outputs(router: Router, cases: Floats, node_outputs: Floats, out: Predictions) -> None:
    """Set each case's probabilities to the sum of `node_outputs` at its terminals, weighted by their shares."""
    for i in range(len(cases)):
        probabilities = out.probabilities[i]
        for terminal in range(find_terminals(router, cases[i])):
            node, share = router.terminals[terminal].node, router.terminals[terminal].share
            for label in range(len(probabilities)):
                probabilities[label] += share * node_outputs[node, label]
        out.labels[i] = find_argmax(probabilities, router.tolerance)


@compiled
def _accumulate_weights(router: Router, cases: Floats, y: Ints, weights: Floats, terminal_weights: Floats) -> None:
    for i in range(len(cases)):
        for terminal in range(find_terminals(router, cases[i])):
            terminal_weights[router.terminals[terminal].node, y[i]] += router.terminals[terminal].share * weights[i]


def _predict_outputs(tree: Tree, x: Floats, node_outputs: Floats) -> Predictions:
    case_count = x.shape[1]
    labels, probabilities = np.empty(case_count, np.int32), np.zeros((case_count, node_outputs.shape[1]))

    def predict_chunk(start: int) -> None:
        chunk = slice(start, start + _CHUNK_SIZE)
        out = Predictions(labels[chunk], probabilities[chunk])
        _blend_outputs(create_router(tree, len(out.labels)), to_read_only(x[:, chunk].T), node_outputs, out)

    map_in_parallel(predict_chunk, range(0, case_count, _CHUNK_SIZE), case_count=case_count)
    return Predictions(labels, probabilities)


def predict_cases(tree: Tree, x: Floats) -> Predictions:
    """Classify the cases in `x`, indexed [attribute, case] like `Dataset.x`."""
    return _predict_outputs(tree, x, tree.compute_probabilities())


def _compute_terminal_weights(tree: Tree, x: Floats, y: Ints, weights: Floats, class_count: int) -> Floats:
    router, terminal_weights = create_router(tree, len(y)), np.zeros((tree.capacity, class_count))
    _accumulate_weights(router, to_read_only(x.T), to_read_only(y), to_read_only(weights), terminal_weights)
    return terminal_weights


def compute_terminal_weights(tree: Tree, cases: Dataset) -> Floats:
    """Return the weight of `cases` that stops at each node, indexed [node, class]."""
    labelled = cases.take(np.flatnonzero(cases.y != NO_CLASS))
    return _compute_terminal_weights(tree, labelled.x, labelled.y, labelled.weights, len(cases.classes))


def trace_case(tree: Tree, case: Floats) -> Floats:
    """Return the share of `case` that stops at each node. `Tree.sum_subtrees` gives the share that passes through."""
    return _compute_terminal_weights(tree, case[:, None], np.zeros(1, np.int32), np.ones(1), 1)[:, 0]


def compute_node_shares(tree: Tree, node: int, x: Floats) -> Floats:
    """Return the fraction of each case in `x` that reaches `node`."""
    is_in_subtree: NDArray[np.float64] = np.zeros((tree.capacity, 1))
    is_in_subtree[tree.get_subtree(node)] = 1
    return _predict_outputs(tree, x, is_in_subtree).probabilities[:, 0]


def count_correct(tree: Tree, cases: Dataset) -> tuple[float, float]:
    """Return the number of correctly classified cases, and of the cases that have a class. Ignores class factors."""
    is_correct = predict_cases(tree, cases.x).labels == cases.y
    return float(cases.case_counts[is_correct].sum()), float(cases.case_counts[cases.y != NO_CLASS].sum())
