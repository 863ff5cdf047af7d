"""The boxes, and their states, that each page draws for a tree."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from explorer.engine.prune.result import PruningAction, PruningResult
from explorer.engine.tree import Tree
from explorer.explain.class_rates import find_rate_label
from explorer.explain.formatting import format_percent
from explorer.explain.grow_steps import GrowSteps
from explorer.explain.node_narration import find_collapsed_nodes
from explorer.explain.prediction import DecisionPath
from explorer.explain.prune_narration import PruneStep
from explorer.language import ENGLISH, tr, use_language
from explorer.render.cache import cache_per_object
from explorer.render.html.text_width import measure_text
from explorer.render.tree.box_labels import format_leaf_title
from explorer.render.tree.boxes import (
    MAX_UNFOLDED_NODES,
    Box,
    NodeSelection,
    add_node_numbers,
    build_boxes,
    format_count_detail,
    format_folded_badge,
    get_box,
    select_all_nodes,
    select_focused_nodes,
    select_top_nodes,
)
from explorer.render.tree.layout import TITLE_SIZE, TreeLayout, compute_layout

# In layout units, where a line of text is about 16 high.
_READABLE_WIDTH, _READABLE_HEIGHT, _READABLE_SIBLING_SPAN = 1000, 680, 640
_OVERVIEW_WIDTH, _OVERVIEW_LEVELS, _OVERVIEW_CHILDREN, _OVERVIEW_TRIES = 710, 3, 8, 14
_MAX_DRAWN_NODES, _MAX_TRACED_LEAVES = 400, 8


@cache_per_object
def _compute_full_layout(tree: Tree) -> TreeLayout:
    with use_language(ENGLISH):  # a link must open the same view in any language
        return compute_layout(build_boxes(tree, select_all_nodes(tree)))


def is_too_large(tree: Tree, follow: bool = False) -> bool:
    """Whether `tree` is too large to read unfocused. With `follow`, only one node's children must fit at a time."""
    if len(tree) > MAX_UNFOLDED_NODES:
        return True
    layout = _compute_full_layout(tree)
    if not follow:
        return layout.width > _READABLE_WIDTH or layout.height > _READABLE_HEIGHT
    anchors, sibling_groups = layout.anchors, map(tree.get_children, tree.inner_nodes)
    return any(anchors[nodes[-1]][0] - anchors[nodes[0]][0] > _READABLE_SIBLING_SPAN for nodes in sibling_groups)


def _select_nodes(tree: Tree, centre: int, focus: bool) -> NodeSelection:
    if focus:
        return select_focused_nodes(tree, centre)
    if len(tree) <= _MAX_DRAWN_NODES:
        return select_all_nodes(tree)
    selection = select_top_nodes(tree, _MAX_DRAWN_NODES)
    selection.nodes.update(tree.get_path_nodes(centre)[: _MAX_DRAWN_NODES // 4])
    return selection


def _highlight_path(boxes: list[Box], tree: Tree, node: int) -> list[Box]:
    _add_state(boxes, tree.get_path_nodes(node), "highlighted")
    _add_state(boxes, [node], "current")
    return boxes


def _set_undecided(box: Box, tree: Tree, title: str) -> None:
    box.reserved_titles, box.title, box.label, box.badge = (box.title, *box.reserved_titles), title, None, ""
    box.detail, box.states = format_count_detail(tree, box.class_weights), {"pending"}


def build_grow_scene(
    steps: GrowSteps, step: int, focus: bool, quiz: bool = False, is_quiz_pending: bool = False
) -> list[Box]:
    """Build the tree as grown at `step`. In a `quiz`, later nodes take no space, since their shape is a hint."""
    tree, node = steps.tree, steps.get_node(step) or 0
    end_position = int(tree.position[node]) if is_quiz_pending else steps.count_drawn_nodes(step)

    def is_decided(other: int) -> bool:
        return int(tree.position[other]) < end_position

    selection = select_focused_nodes(tree, node, is_decided) if focus else _select_nodes(tree, node, focus=False)
    if quiz:
        selection.nodes = {other for other in selection.nodes if not other or is_decided(int(tree.parent[other]))}
    boxes = build_boxes(tree, selection)
    for box in boxes:
        if box.node >= 0 and not is_decided(box.node):
            _set_undecided(box, tree, "?" if box.node == node else "…")
            if box.node and not is_decided(int(tree.parent[box.node])):
                box.states.add("not-grown")
            if quiz or focus:
                box.reserved_titles, box.reserved_detail = (), ""
    return _highlight_path(boxes, tree, node)


def build_boxes_with_pruned(before: Tree, after: Tree, selection: NodeSelection) -> list[Box]:
    """Build the boxes of `after` in the layout of `before`, keeping the removed nodes marked as pruned."""

    def find_original_node(node: int) -> int:
        """A raised test is drawn at its position in `before`."""
        origin = int(after.origin[node])
        if after.is_leaf[node] or origin == before.origin[node]:
            return node
        return int(next(n for n in before.get_subtree(node).tolist() if before.origin[n] == origin))

    def is_removed(node: int) -> bool:
        new_node = raised.get(node, node)
        return new_node not in after or find_original_node(new_node) != node

    moved = np.flatnonzero(after.origin != before.origin).tolist()
    raised = {find_original_node(node): node for node in moved if node in after}
    boxes = build_boxes(before, selection)
    for index, old in enumerate(boxes):
        node = raised.get(old.node, old.node)
        if old.node < 0:  # a summary box
            if is_removed(~old.node) or after.is_leaf[raised.get(~old.node, ~old.node)]:
                old.states.add("pruned")
            continue
        if is_removed(old.node):
            old.states.add("pruned")
            old.reserved_titles, old.identity = (format_leaf_title(before, old.node),), None
            if "folded" in old.states:
                old.badge = "…"  # a count would include nodes that were pruned
            continue
        # Unless a subtree was raised, only the new leaves differ from `before`, whose boxes are already cached.
        new = get_box(after if raised or after.is_leaf[node] != before.is_leaf[node] else before, node)
        new.node, new.parent, new.action, new.reserved_edge_lines = old.node, old.parent, old.action, old.edge_lines
        new.reserved_titles, new.reserved_detail = (old.title, format_leaf_title(before, old.node)), old.reserved_detail
        if raised and find_rate_label(after) is not None:  # raising can turn "no cases" into a much wider rate
            new.reserved_detail = max(new.reserved_detail, new.detail, key=measure_text)
        if not after.is_leaf[node]:
            new.states |= old.states
        elif not before.is_leaf[old.node]:
            new.states.add("cut")
        if "skipped" in old.states:
            new.edge, new.group = old.edge, None
        elif node != old.node:
            source = find_original_node(int(after.parent[node]))
            new.badge, new.source = tr("raised"), source if node and source in selection.nodes else None
            new.states.update([] if node else ["rootless"])
        if "folded" in new.states:
            new.badge = f"{new.badge} {format_folded_badge(after, node)}".strip()
        boxes[index] = new
    return boxes


def build_overview_scene(before: Tree, after: Tree, centre: int, focus: bool) -> list[Box]:
    """Build a finished tree. With `focus`, include only what is readable at once, preferring unpruned nodes."""
    if not focus:
        return build_boxes_with_pruned(before, after, _select_nodes(before, centre, focus=False))
    remaining_counts = before.sum_subtrees((after.position >= 0).astype(float)) - 1

    def build_scene(selection: NodeSelection) -> list[Box]:
        """Reserve no width for other steps, since the selection changes with them."""
        boxes = build_boxes_with_pruned(before, after, selection)
        return [replace(box, reserved_titles=(), reserved_detail="") for box in boxes]

    def build_if_fits(selection: NodeSelection) -> list[Box] | None:
        boxes = build_scene(selection)
        return boxes if compute_layout(boxes).width <= _OVERVIEW_WIDTH else None

    selection = select_focused_nodes(before, centre, has_priority=lambda node: remaining_counts[node] > 0)
    if boxes := build_if_fits(selection):
        return boxes
    # Long conditions and deep branches make the width estimate too low, so expand one node at a time.
    selection, pending = select_focused_nodes(before, centre, max_ems=0), list(before.get_children(centre))
    boxes = build_scene(selection)
    for _ in range(_OVERVIEW_TRIES):
        pending = [node for node in pending if node in selection.nodes and not before.is_leaf[node]]
        if not pending:
            break
        pending.remove(node := max(pending, key=lambda node: (remaining_counts[node] > 0, before.weight[node])))
        wider = replace(selection, nodes=selection.nodes.union(children := before.get_children(node)))
        if len(children) <= _OVERVIEW_CHILDREN and (wider_boxes := build_if_fits(wider)):
            selection, boxes = wider, wider_boxes
            pending += children if before.depth[node] - before.depth[centre] < _OVERVIEW_LEVELS else []
    return boxes


def build_static_scene(tree: Tree, highlighted: int | None = None, max_ems: float = 34) -> list[Box]:
    """Build a finished, non-interactive tree for a panel that is `max_ems` wide."""
    boxes = [] if is_too_large(tree) else build_boxes(tree, select_all_nodes(tree))
    if not boxes or compute_layout(boxes).width > 1.5 * max_ems * TITLE_SIZE:
        boxes = build_boxes(tree, select_focused_nodes(tree, highlighted or 0, max_ems=max_ems))
    for box in boxes:
        box.action = None
    return boxes if highlighted is None else _highlight_path(boxes, tree, highlighted)


def build_collapse_scene(grown: Tree, collapsed: Tree, focus: bool) -> list[Box]:
    nodes = find_collapsed_nodes(collapsed)
    boxes = build_boxes_with_pruned(grown, collapsed, _select_nodes(grown, nodes[0], focus))
    _add_state(boxes, nodes, "current")
    return boxes


def _add_state(boxes: list[Box], nodes: Iterable[int], state: str) -> None:
    targets = set(nodes)
    for box in boxes:
        if box.node in targets:
            box.states.add(state)


def _hide_ungrown_nodes(boxes: list[Box], pruning: PruningResult, decision_index: int) -> None:
    """Pre-pruning decides while the tree grows, so no node exists below the tests decided so far."""
    tree, decided_nodes = pruning.before, set(pruning.decisions.nodes[: decision_index + 1].tolist())
    for box in (box for box in boxes if box.node > 0):
        if tree.parent[box.node] not in decided_nodes:
            box.states = {"not-grown"}
        elif box.node not in decided_nodes and not tree.is_leaf[box.node]:
            pruned_state = box.states & {"pruned"}
            _set_undecided(box, tree, "…")
            box.states |= pruned_state


def build_prune_scene(
    pruning: PruningResult,
    step: PruneStep,
    focus: bool,
    show_pruned: bool,
    is_quiz_pending: bool = False,
    has_numbers: bool = False,
) -> list[Box]:
    """Build the tree just after a pruning decision. The layout changes only after subtree raising."""
    decision = pruning.decisions[step.decision_index]
    node, is_raise = int(decision.node), decision.action == PruningAction.RAISE
    count = step.count_applied_decisions(pruning, is_quiz_pending)
    current_tree = pruning.replay_decisions(count)
    base, _ = pruning.replay_to_last_raise(count)
    boxes = _highlight_path(build_boxes_with_pruned(base, current_tree, _select_nodes(base, node, focus)), base, node)
    if has_numbers:
        add_node_numbers(boxes, base)
    if not show_pruned:
        subtree = set(pruning.replay_decisions(step.decision_index).get_subtree(node).tolist())
        _add_state(boxes, (box.node for box in boxes if "pruned" in box.states and box.node not in subtree), "hidden")
    if pruning.method.stops_growth:
        _hide_ungrown_nodes(boxes, pruning, step.decision_index)
    if step.is_move:
        _add_state(boxes, current_tree.get_subtree(node)[1:].tolist(), "rerouted")
    elif is_raise and not is_quiz_pending:
        _add_state(boxes, current_tree.get_subtree(int(decision.largest_child)).tolist(), "raised")
    return boxes


def build_paths_scene(tree: Tree, leaves: Sequence[int], focus: bool) -> list[Box]:
    """Highlight the paths to `leaves`. A focused view is centred on the first."""
    boxes = build_boxes(tree, _select_nodes(tree, leaves[0], focus))
    _add_state(boxes, (node for leaf in leaves for node in tree.get_path_nodes(leaf)), "highlighted")
    _add_state(boxes, leaves, "current")
    return boxes


def build_predict_scene(tree: Tree, path: DecisionPath, focus: bool) -> list[Box]:
    """Highlight one case's decision `path`, with its fraction on each edge after a fork."""
    selection = _select_nodes(tree, path.end_nodes[0], focus)
    if focus and tree.depth[path.end_nodes].max() < 12:
        nodes = {node for leaf in path.end_nodes[:_MAX_TRACED_LEAVES] for node in tree.get_path_nodes(leaf)}
        sibling_groups = (children for children in map(tree.get_children, nodes) if len(children) < 4)
        selection = NodeSelection(nodes.union(*sibling_groups))
    boxes = build_boxes(tree, selection)
    for box in boxes:
        box.action = None
        fraction = path.node_shares[box.node] if box.node >= 0 else 0
        box.states.add("highlighted" if fraction > 1e-12 else "faded")
        if box.node and 1e-12 < fraction < 1 - 1e-12:
            box.edge += (suffix := f" · {format_percent(fraction)}")
            if box.group:
                box.group = box.group._replace(lines=(*box.group.lines[:-1], box.group.lines[-1] + suffix))
    _add_state(boxes, path.end_nodes, "current")
    return boxes
