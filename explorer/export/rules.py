"""A tree as if-then rules, one for each leaf."""

from collections.abc import Iterator
from typing import cast

from explorer.engine.tree import Branch, Condition, Tree, format_subset
from explorer.explain import formatting
from explorer.explain.settings_text import format_class_factors
from explorer.language import ENGLISH, format_weight, use_language


def _get_allowed_values(condition: Condition) -> tuple[str, ...] | None:
    """Return the nominal values that `condition` lists with `=` or `in`, or None for any other condition."""
    if isinstance(condition.value, tuple):
        return condition.value
    return (condition.value,) if condition.operator == "=" and isinstance(condition.value, str) else None


def _intersect_subsets(branches: tuple[Branch, ...], new_branch: Branch) -> tuple[tuple[Branch, ...], Branch]:
    """Remove the subset on `new_branch`'s attribute from `branches`, and narrow `new_branch` to the intersection."""
    attribute, values = new_branch.condition.attribute, _get_allowed_values(new_branch.condition)
    for old_branch in branches:
        old_values = _get_allowed_values(old_branch.condition) if old_branch.condition.attribute == attribute else None
        has_subset = "in" in (old_branch.condition.operator, new_branch.condition.operator)
        if has_subset and values is not None and old_values is not None:
            values = tuple(filter(set(old_values).__contains__, values))
            other_branches = tuple(branch for branch in branches if branch is not old_branch)
            if len(values) == 1:
                return other_branches, Branch(Condition(attribute, "=", values[0]), values[0], values[0])
            text = format_subset(values)
            return other_branches, Branch(Condition(attribute, "in", values), text, text)
    return branches, new_branch


def _add_condition(branches: tuple[Branch, ...], new_branch: Branch) -> tuple[Branch, ...]:
    """Append `new_branch` to `branches`, and drop the earlier ones that it makes redundant."""
    branches, new_branch = _intersect_subsets(branches, new_branch)
    attribute, operator, value = new_branch.condition

    def is_redundant(old_branch: Branch) -> bool:
        if old_branch.condition.attribute != attribute or value is None or old_branch.condition.value is None:
            return False
        if operator == "=" and old_branch.condition.value == value:  # a contradictory rule must stay contradictory
            return False
        return old_branch.condition.operator == ("!=" if operator == "=" else operator) and operator != "!="

    if operator in ("<=", ">"):
        # Subtree raising or a forced cut can leave a test below a stricter one.
        bounds = [*filter(is_redundant, branches), new_branch]
        new_branch = (min if operator == "<=" else max)(bounds, key=lambda bound: cast(float, bound.condition.value))
    return (*(branch for branch in branches if not is_redundant(branch) and branch != new_branch), new_branch)


def _iter_rules(tree: Tree) -> Iterator[tuple[int, tuple[Branch, ...]]]:
    """Yield each leaf with the branches that lead to it, except those that another of them implies."""
    branches_by_depth: list[tuple[Branch, ...]] = []
    for node in tree.order.tolist():
        del branches_by_depth[tree.depth[node] :]
        branches_by_depth.append(_add_condition(branches_by_depth[-1], tree.get_branch(node)) if node else ())
        if tree.is_leaf[node]:
            yield node, branches_by_depth[-1]


def _format_premise(branches: tuple[Branch, ...]) -> str:
    lower_bounds = {b.condition.attribute: b for b in branches if b.condition.operator == ">"}
    upper_bounded = {b.condition.attribute for b in branches if b.condition.operator == "<="}
    parts = []
    for branch in branches:
        attribute, operator, _ = branch.condition
        if operator == "<=" and attribute in lower_bounds:
            parts.append(f"{lower_bounds[attribute].value_text} < {branch.ascii_text}")
        elif operator != ">" or attribute not in upper_bounded:
            parts.append(branch.ascii_text)
    return " AND ".join(parts) or "true"


def _format_coverage(tree: Tree, leaf: int) -> str:
    if tree.case_totals[leaf] < tree.settings.tolerance:
        return "covers no cases"
    weight = float(tree.case_totals[leaf])
    cases = format_weight(weight)
    coverage = formatting.format_rate(weight / tree.case_totals[0])
    accuracy = formatting.format_rate(1 - tree.case_errors[leaf] / weight)
    return f"covers {cases} {'case' if cases == '1' else 'cases'}, {coverage}; accuracy {accuracy}"


def format_tree_rules(tree: Tree) -> str:
    """Always in English, because programs parse this format."""
    lines = [
        "# Coverage and accuracy are on the training cases.",
        "# Rules cannot blend branches: for a case with a missing value, use the tree.",
    ]
    with use_language(ENGLISH):
        if tree.has_class_factors:
            factors = format_class_factors(tree)
            lines.append(f"# Counts are unweighted, but a rule's class is chosen with the class factors {factors}.")
        for leaf, branches in _iter_rules(tree):
            conclusion = f"{tree.data.class_name} = {tree.get_class_name(leaf)}"
            lines.append(f"IF {_format_premise(branches)} THEN {conclusion}  [{_format_coverage(tree, leaf)}]")
    return "\n".join(lines) + "\n"
