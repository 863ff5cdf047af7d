"""Loading a tree from its JSON, for use without its training data."""

from typing import Any, NamedTuple

from explorer.data.conventions import Conventions
from explorer.engine.learn import Model
from explorer.engine.saved import create_model
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.export.model_json_reader import (
    check_version,
    parse_document,
    parse_header,
    parse_schema,
    read_json_file,
    report_invalid_value,
)
from explorer.export.node_reader import read_nodes
from explorer.export.tree_json import FORMAT, VERSION
from explorer.language import Message, Text, lazy


class SavedTree(NamedTuple):
    model: Model
    conventions: Conventions


def open_tree(path: str, missing_predict: str | None = None) -> SavedTree:
    return read_tree(*read_json_file(path), missing_predict)


def read_tree(text: str, name: Text, missing_predict: str | None = None) -> SavedTree:
    """Parse JSON `text`. `name` is for error messages, and `missing_predict` overrides the saved setting."""
    document = parse_document(text, name)
    if document.get("format") != FORMAT:
        raise InputError(lazy("{file} is not a saved tree; export one in the format json.", file=name))
    check_version(document, name, VERSION)
    with report_invalid_value(name):
        data, settings, conventions = parse_header(document)
        settings = settings.replace(missing_predict=missing_predict or settings.missing_predict)
        tree = read_nodes(document.get("nodes"), data, settings)
    return SavedTree(create_model(tree, settings), conventions)


def read_tree_structure(document: dict[str, Any], name: Text) -> Tree:
    """Read the tests and classes of `document`, for Check. Its weights may be edited, so need not agree with them."""
    check_version(document, name, VERSION)
    with report_invalid_value(name):
        return read_nodes(document.get("nodes"), parse_schema(document), Settings(), is_strict=False)


def list_version_warnings(tree: Tree) -> list[Message]:
    """Warn if `tree` lacks the default branches that `missing_predict="fill"` needs."""
    if tree.has_default_branches or tree.settings.missing_predict != "fill":
        return []
    warning = lazy(
        "This tree comes from version 1 JSON, which has no default branches, so a case with a missing value takes the "
        "largest branch. To impute missing values, export the tree again from its data."
    )
    return [warning]
