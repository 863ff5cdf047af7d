"""A tree as a list of boxes, independent of the engine and of the output format."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.tree import Tree, format_subset
from explorer.engine.value_types import StopReason
from explorer.explain.class_rates import find_rate_label, format_class_rate
from explorer.explain.formatting import format_percent
from explorer.language import format_number, format_weight, tr, trn
from explorer.render.cache import cache_per_object
from explorer.render.html.markup import format_class_counts, format_more_count
from explorer.render.html.text_width import measure_shortened, shorten_text
from explorer.render.tree import box_labels
from explorer.render.tree.group_labels import GroupLabel, build_group_labels

MAX_UNFOLDED_NODES = 150
_MAX_UNFOLDED_BRANCHES, _MAX_LEVEL_NODES = 60, 150
_PANEL_EMS, _MAX_NUMBER_LEVELS = 42, 6
_MAX_LISTED_GROUPS, _MAX_LISTED_VALUES = 30, 300
_PATH_LEVELS, _MAX_SIBLINGS, _MAX_CHILDREN, _LEVELS_BELOW = 3, 5, 8, 3


@dataclass
class Box:
    node: int  # `~parent` for a summary box, which stands for the omitted children of `parent`
    parent: int | None  # the node that it is drawn under
    edge: str
    title: str
    detail: str
    class_weights: Floats  # without class factors
    label: int | None = None  # a leaf's class
    states: set[str] = field(default_factory=set)  # CSS classes
    action: str | None = None
    reserved_titles: tuple[str, ...] = ()  # titles at other steps, so that the box never changes size
    reserved_edge_lines: tuple[str, ...] = ()
    reserved_detail: str = ""
    source: int | None = None  # where its edge starts, if not at the parent
    badge: str = ""
    identity: int | None = None  # stable identifier, for animating a box that moves
    counts: str | None = None  # formatted class weights, if already computed
    number: str = ""  # the dotted node number, if numbers are displayed
    group: GroupLabel | None = None  # drawn instead of `edge`, for a branch with several values

    @property
    def edge_lines(self) -> tuple[str, ...]:
        return self.group.lines if self.group else (shorten_text(self.edge),)


_find_rate_label = cache_per_object(find_rate_label)


def format_count_detail(tree: Tree, counts: Floats) -> str:
    """Return the total of `counts` or, with a class of interest, `late 13% of 8,539`."""
    total = float(counts.sum())
    if (label := _find_rate_label(tree)) is None or not total:
        return format_weight(total)
    name, share = box_labels.format_rate_name(tree.data, label), format_class_rate(counts[label] / total)
    return tr("{label} {share} of {weight}", label=name, share=share, weight=format_weight(total))


def _format_leaf_detail(tree: Tree, node: int) -> str:
    """Without a class of interest, return `95% of 170`: the share of the node's cases that have its class."""
    if tree.is_empty[node]:
        return tr("no cases")
    if _find_rate_label(tree) is not None:
        return format_count_detail(tree, tree.case_counts[node])
    total = float(tree.case_totals[node])
    share = format_percent(1 - float(tree.case_errors[node]) / total)
    return tr("{share} of {weight}", share=share, weight=format_weight(total))


def format_folded_badge(tree: Tree, node: int) -> str:
    return f"+{format_number(tree.size[node] - 1)}"


@cache_per_object
def _build_box(tree: Tree, node: int) -> Box:
    is_leaf, detail = tree.is_leaf[node], _format_leaf_detail(tree, node)
    is_removed = tree.get_stop_reason(node) in (StopReason.PRUNED, StopReason.COLLAPSED)
    is_forced = bool(tree.is_forced[node]) and not is_removed
    return Box(
        node,
        int(tree.parent[node]) if node else None,
        box_labels.format_edge_label(tree, node) if node else "",
        box_labels.format_node_title(tree, node),
        detail if is_leaf else format_count_detail(tree, tree.case_counts[node]),
        tree.case_counts[node],
        label=int(tree.label[node]) if is_leaf else None,
        states={name for name, applies in (("empty", tree.is_empty[node]), ("forced", is_forced)) if applies},
        action=f"node:{node}",
        reserved_detail=detail,
        badge=tr("forced") if is_forced else "",
        identity=int(tree.origin[node]),
        counts=format_class_counts(tree.data.classes, tree.case_counts[node]),
        group=build_group_labels(tree, int(tree.parent[node])).get(node) if node else None,
    )


def get_box(tree: Tree, node: int) -> Box:
    """Return a copy of the cached box for `node`, which the caller may modify."""
    box = Box(**vars(_build_box(tree, node)))
    box.states = set(box.states)
    return box


def add_node_numbers(boxes: list[Box], tree: Tree) -> None:
    """`tree` is the tree that `boxes` are laid out from."""
    for box in boxes:
        if box.node >= 0:
            box.number = box_labels.shorten_node_number(tree, box.node, _MAX_NUMBER_LEVELS)


@dataclass
class NodeSelection:
    nodes: set[int]  # those to draw
    skipped_to: int | None = None  # a node drawn directly under the root, omitting the levels between


def select_all_nodes(tree: Tree) -> NodeSelection:
    return NodeSelection(set(tree.order.tolist()))


def select_top_nodes(tree: Tree, max_count: int, limit_width: bool = False) -> NodeSelection:
    """Select up to `max_count` nodes, breadth first. `limit_width` also folds very wide splits and levels."""
    nodes, queue, level_sizes = {0}, deque([0]), Counter[int]()
    while queue and len(nodes) < max_count:
        depth = int(tree.depth[node := queue.popleft()])
        children: Sequence[int] = tree.get_children(node)
        if limit_width and len(children) > _MAX_UNFOLDED_BRANCHES:
            children = _select_heaviest(tree, children, _MAX_CHILDREN)
        if limit_width and level_sizes[depth] + len(children) > _MAX_LEVEL_NODES:
            continue
        level_sizes[depth] += len(children)
        if len(nodes) + len(children) <= max_count or len(nodes) == 1:
            nodes.update(children[: max_count - 1])
            queue.extend(children[: max_count - 1])
    return NodeSelection(nodes)


def _select_heaviest(tree: Tree, children: Iterable[int], max_count: int) -> list[int]:
    return sorted(children, key=lambda child: -tree.weight[child])[:max_count]


def _estimate_width(tree: Tree, nodes: Iterable[int]) -> float:
    """Estimate the total width in ems of `nodes` side by side."""
    return sum(max(measure_shortened(box_labels.format_node_title(tree, node)), 3.6) + 1.8 for node in nodes)


def select_focused_nodes(
    tree: Tree,
    centre: int,
    can_expand: Callable[[int], bool] = lambda node: True,
    max_ems: float = _PANEL_EMS,
    has_priority: Callable[[int], bool] = lambda node: True,
) -> NodeSelection:
    """Select the last levels of the path to `centre`, their siblings, and the descendants that fit in `max_ems`."""
    lineage = tree.get_path_nodes(centre)
    path = lineage if len(lineage) <= _PATH_LEVELS + 2 else lineage[-_PATH_LEVELS:]
    levels = defaultdict(list, {int(tree.depth[path[0]]): path[:1]})
    for ancestor, child in pairwise(path):
        siblings = tree.get_children(ancestor)
        max_count = _MAX_SIBLINGS if child == centre else 3
        max_count += len(siblings) == max_count + 1  # a "1 more" box would be as wide as the node itself
        first = max(siblings.start, min(child - max_count // 2, siblings.stop - max_count))
        levels[int(tree.depth[child])] += range(first, min(first + max_count, siblings.stop))

    queue = [centre]
    while queue:
        queue.remove(node := next(filter(has_priority, queue), queue[0]))
        children = _select_heaviest(tree, tree.get_children(node), _MAX_CHILDREN)
        level = levels[int(tree.depth[node]) + 1]
        is_near = tree.depth[node] - tree.depth[centre] < (_LEVELS_BELOW if centre else _LEVELS_BELOW + 1)
        if can_expand(node) and (node == centre or (is_near and _estimate_width(tree, level + children) <= max_ems)):
            level += children
            queue.extend(children)
    return NodeSelection({0, *chain(*levels.values())}, skipped_to=path[0] or None)


def build_boxes(tree: Tree, selection: NodeSelection) -> list[Box]:
    """Return boxes for the selected nodes, depth first, with badges or summary boxes for the omitted nodes."""
    boxes, summary_boxes = [], []
    for node in sorted(selection.nodes, key=tree.position.item):
        box = get_box(tree, node)
        boxes.append(box)
        children = range(0) if box.label is not None else tree.get_children(node)
        hidden = [child for child in children if child not in selection.nodes]
        if node == selection.skipped_to:
            box.parent, box.edge = 0, trn("{count} level down", "{count} levels down", tree.depth[node])
            box.group = None
            box.states.add("skipped")
        if not hidden or (selection.skipped_to and not node):
            continue
        if len(hidden) == len(children):
            box.states.add("folded")
            box.badge = f"{box.badge} {format_folded_badge(tree, node)}".strip()
        else:
            weights = np.sum(tree.case_counts[hidden], axis=0)
            title, action = format_more_count(len(hidden)), f"node:{_select_heaviest(tree, hidden, 1)[0]}"
            detail = format_count_detail(tree, weights)
            summary_boxes.append(Box(~node, node, "…", title, detail, weights, states={"more"}, action=action))
    return boxes + summary_boxes


def describe_shortened_groups(boxes: list[Box]) -> list[str]:
    """List the groups whose edge labels omit values, for a picture, which has no tooltips."""
    titles = {box.node: box.title for box in boxes}
    sentences = [
        trn(
            "To the node with {count} case: {attribute} in {values}",
            "To the node with {count} cases: {attribute} in {values}",
            box.class_weights.sum(),
            attribute=titles[box.source if box.source is not None else box.parent or 0],
            values=format_subset(box.group.values, _MAX_LISTED_VALUES),
        )
        for box in boxes
        if box.group and box.group.is_shortened and not box.states & {"not-grown", "hidden", "pruned"}
    ]
    if len(sentences) > _MAX_LISTED_GROUPS:
        sentences[_MAX_LISTED_GROUPS:] = [tr("The text export lists the other groups.")]
    return sentences
