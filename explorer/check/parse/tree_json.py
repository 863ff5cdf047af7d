"""Conversion of this app's exported tree JSON to a `RawTree`."""

import json

from explorer.check.parse.parsed_tree import EXACT_DECIMALS
from explorer.check.parse.raw_tree import RawCondition, RawTree
from explorer.errors import InputError
from explorer.export.rule_set_json import FORMAT as RULES_FORMAT
from explorer.export.tree_json import FORMAT
from explorer.export.tree_json_reader import read_tree_structure
from explorer.language import lazy


def parse_exported_json(text: str) -> RawTree | None:
    """Return None if `text`, which may include other output, contains no exported tree."""
    if f'"{RULES_FORMAT}"' in text:
        raise InputError(lazy("This JSON is a rule set, and only trees can be checked; export the tree instead."))
    if (marker_offset := text.find(f'"{FORMAT}"')) < 0:
        return None
    for start in (text.rfind("{", 0, marker_offset), text.find("{")):
        try:
            document, _ = json.JSONDecoder().raw_decode(text, max(start, 0))
        except ValueError, RecursionError:
            continue
        if isinstance(document, dict) and document.get("format") == FORMAT:
            break
    else:
        raise InputError(lazy("This JSON tree is malformed or truncated; export it again."))
    tree, raw_tree = read_tree_structure(document, lazy("This JSON tree")), RawTree(decimals=EXACT_DECIMALS)
    for position, node in enumerate(tree.order.tolist()):
        if position:
            condition = RawCondition.from_condition(tree.get_branch(node).condition)
            location = lazy("node {number}", number=str(position))
            raw_tree.add_branch(int(tree.position[tree.parent[node]]), condition, location)
        if tree.is_leaf[node]:
            raw_tree.set_label(position, tree.get_class_name(node))
    return raw_tree
