"""The bundled datasets and their models, and formatters that print a tree as other programs do."""

import json
from functools import cache

from explorer.data.catalogue import CATALOGUE
from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.export.text import format_tree_text
from explorer.export.tree_json import format_tree_dict, format_tree_json


@cache
def load_dataset(key):
    return prepare_table(read_table(read_source_files(key))).dataset


def parse_dataset(csv):
    return prepare_table(read_table({"table.csv": csv.encode()})).dataset


def learn_bundled_model(key, preset=None, **changes):
    return learn_model(load_dataset(key), PRESETS[preset or CATALOGUE[key].preset].replace(**changes))


def _build_nested_dict(tree, node, build_leaf, keep_empty, yes_no):
    if tree.is_leaf[node]:
        return build_leaf(node)
    children = [child for child in tree.get_children(node) if keep_empty or not tree.is_empty[child]]
    title, branches = tree.get_attribute_name(node), {}
    for child in reversed(children):
        name, operator, value = tree.get_branch(child).condition
        key = "?" if value is None else value if operator == "=" else f"{operator}{value}"
        if yes_no and isinstance(value, float):
            title, key = f"{name}<={value}", "Y" if operator == "<=" else "N"
        branches[key] = _build_nested_dict(tree, child, build_leaf, keep_empty, yes_no)
    return {title: branches}


def format_with_tuple_leaves(tree):
    def build_leaf(node):
        return tree.get_class_name(node), float(tree.class_weights[node].max())

    return repr(_build_nested_dict(tree, 0, build_leaf, keep_empty=False, yes_no=True))


def format_with_final_keys(tree):
    def build_leaf(node):
        return {"final": "undefind" if tree.is_empty[node] else tree.get_class_name(node)}

    return json.dumps(_build_nested_dict(tree, 0, build_leaf, keep_empty=True, yes_no=False), indent=1)


def format_as_export_text(tree):
    lines = []
    for node in tree.order.tolist():
        if node:
            lines.append("|   " * (tree.depth[node] - 1) + "|--- " + tree.get_branch(node).ascii_text)
        if tree.is_leaf[node]:
            lines.append("|   " * tree.depth[node] + "|--- class: " + tree.get_class_name(node))
    return "\n".join(lines)


TREE_FORMATTERS = [
    format_tree_text,
    format_tree_dict,
    lambda tree: format_tree_json(tree, {}),
    format_with_tuple_leaves,
    format_with_final_keys,
    format_as_export_text,
]
