"""A tree as a self-contained Python module, always in English.

The tree is a flat list, because Python rejects code nested more than 100 levels deep. User text is written only through
`repr`, and never into a comment or a docstring.
"""

import inspect
from collections.abc import Iterable, Iterator
from dataclasses import astuple
from pathlib import Path
from string import Template

from explorer.data.columns import date_parser
from explorer.data.columns.cells import parse_numeric_markers
from explorer.data.columns.spelling import group_spellings
from explorer.data.conventions import Conventions
from explorer.data.derivations import Bins, DatePart, Derivation
from explorer.engine.inspect.branch_fractions import compute_missing_fractions
from explorer.engine.splits.thresholds import format_exact
from explorer.engine.tree import Tree, build_condition

_TEMPLATE = Path(__file__).with_name("python.template")
_DERIVATIONS_TEMPLATE = _TEMPLATE.with_name("python_derivations.template")
_MAX_INDENT_LEVEL = 20


def _format_string(text: str) -> str:
    return repr(str(text))  # `np.str_` has a different repr


def _format_string_list(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(_format_string, texts))}]"


def _format_dict(entries: dict[str, str]) -> str:
    lines = "".join(f"    {_format_string(name)}: {entry},\n" for name, entry in entries.items())
    return f"{{\n{lines}}}" if lines else "{}"


def _find_case_sensitive_values(values: tuple[str, ...]) -> list[str]:
    """Return the `values` whose meaning depends on letter case, such as the genotype Aa."""
    groups = group_spellings([*values, *map(str.lower, values), *map(str.upper, values)])
    group_indices = {spelling: index for index, group in enumerate(groups) for spelling in group}
    return [value for value in values if group_indices[value.lower()] != group_indices[value.upper()]]


def _format_literal(value: str | tuple[str, ...] | float | None) -> str:
    """A threshold is written at full precision, not rounded as on screen."""
    if isinstance(value, tuple):
        return _format_string_list(value)
    return "None" if value is None else _format_string(value) if isinstance(value, str) else format_exact(value)


def _format_branch_conditions(tree: Tree, node: int) -> list[str]:
    test = tree.get_test(node)
    conditions = (build_condition(tree.data, test, branch) for branch in range(test.branch_count))
    return [f"{_format_string(name)}, '{operator}', {_format_literal(value)}" for name, operator, value in conditions]


def _format_float(number: float) -> str:
    return repr(number).removesuffix(".0")


def _format_class_weights(tree: Tree, node: int) -> str:
    weights = zip(tree.data.classes, tree.class_weights[tree.prediction_node[node]].tolist(), strict=True)
    nonzero_weights = sorted((pair for pair in weights if pair[1]), key=lambda pair: -pair[1])
    return "{" + ", ".join(f"{_format_string(name)}: {_format_float(weight)}" for name, weight in nonzero_weights) + "}"


def _format_node_lines(tree: Tree) -> Iterator[str]:
    fractions, depths = compute_missing_fractions(tree).tolist(), tree.depth.tolist()
    conditions = {0: "None, None, None"}
    fractions[0] = 1
    for node in tree.order.tolist():
        children = tree.get_children(node)
        if children:
            conditions.update(zip(children, _format_branch_conditions(tree, node), strict=True))
        is_terminal = not any(fractions[child] > 0 for child in children)
        class_weights = _format_class_weights(tree, node) if is_terminal else None
        comment = "  # no cases came here, so these are from above" if is_terminal and tree.is_empty[node] else ""
        indent = "    " * min(depths[node] + 1, _MAX_INDENT_LEVEL)
        condition, fraction = conditions.pop(node), _format_float(fractions[node])
        yield f"{indent}({depths[node]}, {condition}, {fraction}, {class_weights}),{comment}"


def _format_derivation_code(derivations: dict[str, Derivation]) -> str:
    """Return the code that computes the tested bins and date parts from a case's raw values."""
    edges = {name: repr(list(bins.edges)) for name, bins in derivations.items() if isinstance(bins, Bins)}
    dates = {name: repr(astuple(part)) for name, part in derivations.items() if isinstance(part, DatePart)}
    template = Template(_DERIVATIONS_TEMPLATE.read_text("utf-8"))
    code = template.substitute(bin_edges=_format_dict(edges), date_sources=_format_dict(dates))
    return f"{code}\n\n{inspect.getsource(date_parser).partition('\n\n')[2]}" if dates else code


def _describe_distribution(tree: Tree) -> str:
    if not tree.has_class_factors:
        return "its training cases by class"
    factors = dict(zip(tree.data.classes, tree.class_factors.tolist(), strict=True))
    return f"its weight by class: the training cases times the class factors\n#   {factors!r}"


def format_tree_python(tree: Tree, conventions: Conventions | None = None) -> str:
    conventions = conventions or Conventions()
    tested_attributes = [tree.data.attributes[attribute] for attribute in tree.tested_attributes]
    untested_names = (attribute.name for attribute in tree.data.attributes if attribute not in tested_attributes)
    domains, case_sensitive_values = {}, {}
    for attribute in tested_attributes:
        name, values = attribute.name, attribute.values
        domains[name] = "float" if values is None else _format_string_list(values)
        if exact_values := values and (values if name in conventions.exact else _find_case_sensitive_values(values)):
            case_sensitive_values[name] = _format_string_list(exact_values)
    numeric_markers = parse_numeric_markers(conventions.missing, conventions.decimal or conventions.table_decimal)
    markers = [_format_string(text.strip().lower()) for text in conventions.missing]
    markers += map(_format_float, numeric_markers.tolist())
    derivations = {name: derivation for name, derivation in tree.data.derivations.items() if name in domains}
    return Template(_TEMPLATE.read_text("utf-8")).substitute(
        case="_derive(case)" if derivations else "case",
        derivations=_format_derivation_code(derivations) if derivations else "",
        target=_format_string(tree.data.class_name),
        classes=_format_string_list(tree.data.classes),
        attributes=_format_dict(domains),
        untested=_format_string_list(untested_names),
        missing=f"[{', '.join(markers)}]",
        codes=_format_dict(case_sensitive_values),
        tolerance=repr(float(tree.settings.tolerance)),
        distribution=_describe_distribution(tree),
        tree="\n".join(_format_node_lines(tree)),
    )
