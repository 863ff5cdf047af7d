"""The registry of export formats for a tree and for a rule set."""

from typing import NamedTuple

from explorer.data.conventions import Conventions
from explorer.engine.learn import Model
from explorer.engine.rules.rule_set import RuleSet
from explorer.engine.serialization import serialize_settings
from explorer.engine.settings import Settings
from explorer.errors import InputError
from explorer.export.python import format_tree_python
from explorer.export.rule_set_json import format_rule_set_json
from explorer.export.rule_set_text import format_rule_set_text
from explorer.export.rules import format_tree_rules
from explorer.export.text import format_tree_text
from explorer.export.tree_json import format_tree_dict, format_tree_json
from explorer.language import Message, lazy


class ExportFormat(NamedTuple):
    title: Message
    suffix: str
    mime_type: str


FORMATS = {
    "text": ExportFormat(lazy("Text, as J48 prints it"), ".txt", "text/plain"),
    "rules": ExportFormat(lazy("If-then rules"), ".rules.txt", "text/plain"),
    "dict": ExportFormat(lazy("Nested dict"), ".dict.txt", "text/plain"),
    "json": ExportFormat(lazy("JSON"), ".json", "application/json"),
    "python": ExportFormat(lazy("Python code"), ".py", "text/x-python"),
    "dot": ExportFormat(lazy("Graphviz DOT"), ".dot", "text/vnd.graphviz"),
    "svg": ExportFormat(lazy("SVG picture"), ".svg", "image/svg+xml"),
    "png": ExportFormat(lazy("PNG picture"), ".png", "image/png"),
    "pdf": ExportFormat(lazy("PDF picture"), ".pdf", "application/pdf"),
}
RULE_SET_FORMATS = {
    "text": ExportFormat(lazy("Text, as C4.5 prints it"), ".rule-set.txt", "text/plain"),
    "json": ExportFormat(lazy("JSON"), ".rule-set.json", "application/json"),
}


def _validate_format(format: str, formats: dict[str, ExportFormat]) -> None:
    if format not in formats:
        message = lazy("There is no format {name}. Choose {formats}.", name=repr(format), formats=", ".join(formats))
        raise InputError(message)


def export_rule_set(
    rule_set: RuleSet, settings: Settings, format: str, conventions: Conventions | None = None
) -> bytes:
    """Serialize `rule_set` in `format`, as UTF-8. `conventions` says how the training table was parsed."""
    _validate_format(format, RULE_SET_FORMATS)
    if format == "json":
        return format_rule_set_json(rule_set, settings, conventions).encode()
    return format_rule_set_text(rule_set).encode()


def export_tree(model: Model, format: str, conventions: Conventions | None = None, node_numbers: bool = False) -> bytes:
    """Serialize `model.tree` in `format`; text is UTF-8. `conventions` says how the training table was parsed.

    `node_numbers` applies to SVG, PNG and PDF.
    """
    _validate_format(format, FORMATS)
    if format == "json":
        return format_tree_json(model.tree, serialize_settings(model.settings), conventions).encode()
    if format == "python":
        return format_tree_python(model.tree, conventions).encode()
    if writer := {"text": format_tree_text, "rules": format_tree_rules, "dict": format_tree_dict}.get(format):
        return writer(model.tree).encode()

    from explorer.render.tree.dot import render_tree_image  # Graphviz is slow to import

    return render_tree_image(model.tree, format, node_numbers)
