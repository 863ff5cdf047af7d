"""Machine-readable tree formats: versioned JSON, and the nested dict that tutorials print."""

from typing import Any

from explorer.data.conventions import Conventions
from explorer.engine.enums import SplitKind
from explorer.engine.inspect.default_branches import find_default_branches
from explorer.engine.serialization import serialize_condition
from explorer.engine.tree import Tree
from explorer.export.model_json import format_json_with_list, serialize_header

FORMAT, VERSION = "c45-explorer-tree", 3


def _serialize_node(tree: Tree, node: int, default_branch: int) -> dict[str, Any]:
    members: dict[str, Any] = {
        "parent": int(tree.position[tree.parent[node]]) if node else None,
        "condition": serialize_condition(tree.get_branch(node).condition) if node else None,
        "share": float(tree.share[node]) if node else 1.0,
        "test": None if tree.is_leaf[node] else tree.get_attribute_name(node),
        "class": tree.get_class_name(node),
        "weight": float(tree.weight[node]),
        "class_weights": dict(zip(tree.data.classes, tree.class_weights[node].tolist(), strict=True)),
    }
    if tree.has_class_factors:
        members["case_counts"] = dict(zip(tree.data.classes, tree.case_counts[node].tolist(), strict=True))
    if not tree.is_leaf[node]:
        members["usual_branch"] = default_branch if tree.has_default_branches else None
    if tree.kind[node] == SplitKind.NUMERIC.value:
        members["printed"] = tree.format_threshold(node)
    return members


def format_tree_json(tree: Tree, settings: dict[str, Any], conventions: Conventions | None = None) -> str:
    """The nodes are a flat depth-first list, so that a tree of any depth can be parsed."""
    header = {"format": FORMAT, "version": VERSION, **serialize_header(tree.data, settings, conventions)}
    default_branches = find_default_branches(tree).tolist()
    nodes = [_serialize_node(tree, node, default_branches[node]) for node in tree.order.tolist()]
    return format_json_with_list(header, "nodes", nodes)


def format_tree_dict(tree: Tree) -> str:
    """`{'outlook': {'sunny': {'humidity': {'<=75': 'yes', '>75': 'no'}}, ...}}`, as Python prints it."""
    parts, depth = [], 0
    for node in tree.order.tolist():
        if node:
            branch = tree.get_branch(node)
            prefix = {"=": "", "in": "in "}.get(branch.condition.operator, branch.condition.operator)
            parts.append("}}" * (depth - tree.depth[node]))
            parts.append("" if node == tree.get_children(tree.parent[node])[0] else ", ")
            parts.append(repr(prefix + branch.value_text) + ": ")
        depth = tree.depth[node]
        if tree.is_leaf[node]:
            parts.append(repr(tree.get_class_name(node)))
        else:
            parts.append(f"{{{tree.get_attribute_name(node)!r}: {{")
    return "".join(parts) + "}}" * depth + "\n"
