"""Edge labels for the groups of values of a subset test."""

import re
from typing import NamedTuple

from explorer.engine.tree import Tree, format_subset
from explorer.language import to_display_text, tr
from explorer.render.cache import cache_per_object
from explorer.render.html.text_width import measure_text, shorten_distinctly

_MAX_LINES, _LINE_EMS, _VALUE_EMS = 3, 8.5, 11
_MAX_VALUES = 15


class GroupLabel(NamedTuple):
    lines: tuple[str, ...]
    values: tuple[str, ...]
    is_shortened: bool  # whether `lines` and the labels of the sibling edges are not enough to identify `values`


def wrap_list(text: str, max_ems: float) -> tuple[str, ...]:
    """Break `text` after its commas, into lines of at most `max_ems` unless a single item is wider."""
    first_item, *items = re.split(r"(?<=,) ", text)
    lines = [first_item]
    for item in items:
        if measure_text(longer_line := f"{lines[-1]} {item}") <= max_ems:
            lines[-1] = longer_line
        else:
            lines.append(item)
    return tuple(lines)


def _build_group_label(values: tuple[str, ...]) -> GroupLabel:
    """List as many of `values` as fit in `_MAX_LINES`, and at least one."""
    names = [*shorten_distinctly(list(values[:_MAX_VALUES]), _VALUE_EMS), *values[_MAX_VALUES:]]
    for count in range(min(len(values), _MAX_VALUES), 1, -1):
        text = format_subset(names, count)
        if len(lines := wrap_list(text, _LINE_EMS)) <= _MAX_LINES:
            return GroupLabel(lines, values, is_shortened=text != format_subset(values))
    return GroupLabel((format_subset(names, 2),), values, is_shortened=True)  # the first value has many commas


@cache_per_object
def build_group_labels(tree: Tree, node: int) -> dict[int, GroupLabel]:
    """Return a label for each child of `node` whose branch has several values."""
    if not tree.get_test(node).value_map:
        return {}
    conditions = {child: branch.condition for child, branch in tree.get_child_branches(node).items()}
    labels = {
        child: _build_group_label(tuple(map(to_display_text, condition.value)))
        for child, condition in conditions.items()
        if isinstance(condition.value, tuple)
    }
    # One long group needs no list: preferably that of the values without cases, and otherwise the longest.
    if children := [child for child, label in labels.items() if label.is_shortened and len(label.values) > _MAX_LINES]:
        remainder = max(children, key=lambda child: (tree.is_empty[child], len(labels[child].values)))
        labels[remainder] = GroupLabel((tr("all others"),), labels[remainder].values, is_shortened=False)
    return labels
