"""Text labels for the boxes and edges of a tree drawing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from os.path import commonprefix

from explorer.data.dataset import Dataset
from explorer.engine.tree import Tree
from explorer.explain.formatting import format_node_number
from explorer.language import to_display_text
from explorer.render.cache import cache_per_object
from explorer.render.html.text_width import measure_text, shorten_text

_GENERIC_LABEL = re.compile(
    r"\(?[-+−<>≤≥=\d\s.,;%]+]?|yes|no|true|false|ja|nein|oui|non|s[ií]|sim|não|да|нет|ya|tidak", re.I
)
_GENERIC_EMS, _COLUMN_EMS, _PREFIXED_EMS = 1.6, 7, 7
# Characters kept at the start and around the first difference: few enough to fit even if all are wide.
_HEAD_CHARS, _CHARS_BEFORE, _CHARS_AFTER = 3, 3, 5
_MAX_PREFIX_EMS = 4.5  # a longer class column name widens every leaf, so it is used only for numeric labels


def _shorten_by_differences(colliding: list[str]) -> dict[str, str]:
    """Shorten each text to its start and the part where it differs from its nearest neighbour. Number duplicates."""
    colliding, names = sorted(colliding), {}
    for index, text in enumerate(colliding):
        neighbours = colliding[max(0, index - 1) : index] + colliding[index + 1 : index + 2]
        prefix_length = max(len(commonprefix([text, other])) for other in neighbours)  # noqa: RUF071
        for extra in range(8, -1, -1):
            start, end = prefix_length - _CHARS_BEFORE - extra, prefix_length + _CHARS_AFTER + extra
            name = text[:end] if start <= _HEAD_CHARS + extra else f"{text[: _HEAD_CHARS + extra]}…{text[start:end]}"
            if measure_text(name := name + "…" * (end < len(text))) <= 13:
                break
        names[text] = name
    counts = Counter(names.values())
    return {text: name if counts[name] == 1 else f"{name} {n}" for n, (text, name) in enumerate(names.items(), 1)}


def shorten_colliding(texts: Iterable[str]) -> dict[str, str]:
    """Return distinct short forms for the `texts` that `shorten_text` would make identical."""
    groups = defaultdict(list)
    for text in set(texts):
        groups[shorten_text(text)].append(text)
    collisions = (group for group in groups.values() if len(group) > 1)
    return {text: name for group in collisions for text, name in _shorten_by_differences(group).items()}


def _is_generic(label: str) -> bool:
    return measure_text(label) <= _GENERIC_EMS or bool(_GENERIC_LABEL.fullmatch(label))


def _prefix_label(column: str, label: str) -> str:
    """Return `play = yes`, or for a bin `delay > 60` or `delay in (15, 60]`."""
    if label.startswith(("<", ">", "≤", "≥")):
        return f"{column} {label}"
    return f"{column} {'in' if label.startswith('(') else '='} {label}"


class _LabelCache:
    def __init__(self, data: Dataset) -> None:
        self.attributes = shorten_colliding(attribute.name for attribute in data.attributes)
        self.edges: dict[tuple[int, str], dict[str, str]] = {}  # by attribute and operator
        labels = list(map(to_display_text, data.classes))
        is_brief = 0 < measure_text(data.class_name) <= _MAX_PREFIX_EMS or not any(map(str.isalpha, "".join(labels)))
        are_generic = all(_is_generic(label) and measure_text(label) <= _PREFIXED_EMS for label in labels)
        if data.class_name and is_brief and are_generic:
            self.leaves = [_prefix_label(shorten_text(data.class_name, _COLUMN_EMS), label) for label in labels]
        else:
            short_names = shorten_colliding(labels)
            self.leaves = [short_names.get(label, label) for label in labels]


@cache_per_object
def _get_label_cache(data: Dataset) -> _LabelCache:
    return _LabelCache(data)


def format_leaf_title(tree: Tree, node: int) -> str:
    """Return `survived = 1` if the class labels are generic, and otherwise only the label, such as `setosa`."""
    return _get_label_cache(tree.data).leaves[int(tree.label[node])]


@cache_per_object
def format_rate_name(data: Dataset, label: int) -> str:
    """Return the class name that precedes a rate: `late`, or `> 60:` if it could be read as part of the rate."""
    name = shorten_text(data.classes[label], _PREFIXED_EMS)
    return name if name[-1:].isalpha() else f"{name}:"


def format_node_title(tree: Tree, node: int) -> str:
    if tree.is_leaf[node]:
        return format_leaf_title(tree, node)
    name = tree.get_attribute_name(node)
    return _get_label_cache(tree.data).attributes.get(name, name)


@cache_per_object
def shorten_node_number(tree: Tree, node: int, max_levels: int) -> str:
    """Return the dotted number of `node`, as `1.2…3.1.2` if it has more than `max_levels` parts."""
    parts = format_node_number(tree, node).split(".")
    if len(parts) <= max_levels:
        return ".".join(parts)
    return f"{'.'.join(parts[:2])}…{'.'.join(parts[3 - max_levels :])}"


def format_edge_label(tree: Tree, node: int) -> str:
    branch, attribute = tree.get_branch(node), int(tree.attribute[tree.parent[node]])
    if (values := tree.data.attributes[attribute].values) is None:
        return branch.edge_label
    if branch.condition.operator == "in":
        return to_display_text(branch.value_text)
    edges = _get_label_cache(tree.data).edges
    operator = branch.edge_label.removesuffix(to_display_text(branch.short_value_text))
    if (attribute, operator) not in edges:
        edges[attribute, operator] = shorten_colliding(operator + value for value in values)
    return edges[attribute, operator].get(branch.edge_label, branch.edge_label)
