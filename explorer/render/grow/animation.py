"""Case markers for a step of growing: the node that each case is in, and which cases have just moved."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from explorer.engine.inspect.node_cases import iterate_node_cases
from explorer.engine.inspect.split import Split
from explorer.engine.tree import Tree
from explorer.engine.value_types import Cases
from explorer.explain.formatting import format_case_name, format_fraction
from explorer.language import tr, trn
from explorer.render.grow.cases_panel import format_missing_fraction
from explorer.render.html.case_table import list_row_weights
from explorer.render.html.palette import UNKNOWN, get_class_colour
from explorer.render.tree.boxes import Box
from explorer.render.tree.case_markers import (
    MAX_MARKED_CASES,
    CaseMarker,
    CaseMarkers,
    EdgeFraction,
    compute_marker_scale,
)

_MAX_NODES = 3_000
_case_cache: WeakKeyDictionary[Tree, dict[int, Cases]] = WeakKeyDictionary()


def has_markers(tree: Tree) -> bool:
    return len(tree.data) <= MAX_MARKED_CASES and len(tree) <= _MAX_NODES


def _get_cases_by_node(tree: Tree) -> dict[int, Cases]:
    """Return each node's cases in tray order: by class, with fractional cases last."""
    if tree not in _case_cache:
        labels, weights = tree.data.y, tree.data.weights
        _case_cache[tree] = {
            node: cases.take(np.lexsort((cases.rows, labels[cases.rows], cases.weights < weights[cases.rows])))
            for node, cases in iterate_node_cases(tree)
        }
    return _case_cache[tree]


def _make_marker_factory(tree: Tree) -> Callable[[int, float], CaseMarker]:
    data = tree.data
    colours = [get_class_colour(data.classes, label) for label in range(len(data.classes))]
    counts = data.case_counts
    max_count, is_weighted = float(counts.max()), bool((counts != 1).any())

    def build_marker(row: int, weight: float) -> CaseMarker:
        label, full_weight = int(data.y[row]), float(data.weights[row])
        fraction, scale = weight / full_weight, compute_marker_scale(counts[row], max_count)
        name, class_name = format_case_name(data, row), data.classes[label]
        if is_weighted:
            name = trn("{row} ({count} case)", "{row} ({count} cases)", counts[row], row=name)
        if fraction > 0.999:
            return CaseMarker(row, colours[label], 1.0, tr("{case}: {label}", case=name, label=class_name), scale=scale)
        tooltip = tr("{share} of {case}: {label}", share=format_fraction(fraction), case=name, label=class_name)
        return CaseMarker(row, colours[label], fraction, tooltip, scale=scale)

    return build_marker


def compute_edge_fractions(tree: Tree, node: int, split: Split | None) -> dict[int, EdgeFraction]:
    """Return the fraction for each child of `node`, if any case is missing the value that `split` tests."""
    if split is None or not split.missing_weights.any():
        return {}
    labels = np.flatnonzero(split.missing_weights)
    colour = get_class_colour(tree.data.classes, int(labels[0])) if len(labels) == 1 else UNKNOWN
    start_turns = (split.missing_fractions.cumsum() - split.missing_fractions).tolist()
    edges = {}
    for branch, child in enumerate(tree.get_children(node)):
        if fraction := float(split.missing_fractions[branch]):
            marker = CaseMarker(-1, colour, fraction, "", start_turns[branch])
            edges[child] = EdgeFraction(format_missing_fraction(split, branch), marker)
    return edges


def build_markers(tree: Tree, boxes: list[Box], node: int = 0, split: Split | None = None) -> CaseMarkers:
    """Put each case in the deepest drawn node that it reaches. The cases of `node` are animated along `split`."""
    cases, build_marker = _get_cases_by_node(tree), _make_marker_factory(tree)
    visible = [box for box in boxes if not box.states & {"not-grown", "hidden"}]
    frontier = {box.node for box in visible if box.node >= 0} - {box.parent for box in visible}
    by_node = {leaf: [build_marker(*case) for case in list_row_weights(cases[leaf])] for leaf in frontier}
    fractions = compute_edge_fractions(tree, node, split)
    if split:
        parent_cases = {row: (index, weight) for index, (row, weight) in enumerate(list_row_weights(cases[node]))}
        for child in frontier.intersection(tree.get_children(node)):
            for index, marker in enumerate(by_node[child]):
                source_index, weight = parent_cases[marker.row]
                parent_fraction = weight / float(tree.data.weights[marker.row])
                is_split = child in fractions and marker.fraction < parent_fraction - 1e-9
                start_turn = parent_fraction * fractions[child].marker.start_turn if is_split else 0.0
                by_node[child][index] = marker._replace(
                    source_index=source_index, is_split=is_split, start_turn=start_turn
                )
    capacities = {box.node: len(cases[box.node]) for box in boxes if box.node >= 0}
    return CaseMarkers(len(tree.data), capacities, by_node, fractions)
