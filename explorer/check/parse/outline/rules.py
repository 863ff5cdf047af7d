"""Reconstruction of a tree from rules, or from root-to-leaf paths."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from explorer.check.parse.groups import EMPTY_GROUP, format_group
from explorer.check.parse.keywords import MISSING_MARKERS
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.normalization import normalize_name, parse_number
from explorer.check.parse.outline.phrases import RuleCondition
from explorer.check.parse.parsed_tree import NEGATED_OPERATORS
from explorer.check.parse.raw_tree import RawCondition, RawTree, TreeSyntaxError
from explorer.engine.tree import Branch, Tree
from explorer.errors import InputError
from explorer.language import Message, lazy

_MAX_STEPS = 3_000_000
_NO_TREE = lazy(
    "The rules at {location} and {other_location} do not belong to one tree: "
    "no test separates them and the rules beside them."
)
_TOO_MANY = lazy("There are too many rules to merge into a tree; paste the tree as indented text, as J48 prints it.")
_AMBIGUOUS_ORDER = lazy("The rules do not say in which order some tests come, so one order that gives them is shown.")


type _Operand = float | str | frozenset[str] | None  # a threshold, a value's key, several keys, or None for missing


class RawRule(NamedTuple):
    conditions: list[RuleCondition]
    label: str
    location: Message


class _Term(NamedTuple):
    attribute: int | str
    operator: str
    operand: _Operand
    condition: RawCondition
    is_movable: bool  # the lower bound of an interval, which may have been moved within the path


class _Test(NamedTuple):
    attribute: int | str
    operator: str  # <= or < for a cut, != for one value against the rest, = for a branch per value or group
    operand: _Operand


_Path = tuple[list[_Term], RawRule]
_ReferenceBranches = dict[tuple[int | str, str, _Operand], int]  # child by (attribute, operator, operand)
_Partition = dict[tuple[str, _Operand], list[_Path]]


def build_tree_from_rules(rules: list[RawRule], names: NameMatcher, reference: Tree | None) -> RawTree:
    """Where merged conditions leave the order of two tests ambiguous, and only there, follow `reference`."""
    raw_tree, step_count = RawTree(), 0
    rules = [rule for rule in rules if all(each.condition.operand != EMPTY_GROUP for each in rule.conditions)] or rules
    paths = [([_build_term(each, names, is_movable) for each, is_movable in rule.conditions], rule) for rule in rules]
    pending = [(0, paths, 0 if reference else None)]
    while pending:
        node, paths, reference_node = pending.pop()
        if len(paths) == 1 and not paths[0][0]:
            raw_tree.labels[node] = paths[0][1].label
            continue
        reference_branches = _get_reference_branches(reference, reference_node, names)
        retested_groups = _list_retested_groups(reference, reference_branches) if reference else []
        tests = _list_candidate_tests(paths)
        preferred = [test for test in tests if _is_reference_test(test, reference_branches)]
        for keeps_order, test in product((True, False), preferred + tests):
            if (step_count := step_count + len(paths)) > _MAX_STEPS:
                raise InputError(_TOO_MANY)
            if partition := _partition_paths(paths, test, keeps_order, retested_groups if test in preferred else []):
                break
        else:
            raise TreeSyntaxError(_NO_TREE.fill(location=paths[0][1].location, other_location=paths[-1][1].location))
        if not preferred and any(
            _partition_paths(paths, other, keeps_order, []) for other in tests[:9] if other != test
        ):
            raw_tree.add_warning(_AMBIGUOUS_ORDER)
        terms = [term for terms, _ in paths for term in terms if term.attribute == test.attribute]
        conditions = {term.operand: term.condition for term in terms}
        for (operator, operand), branch_paths in partition.items():
            condition = conditions.get(operand) or _build_group_condition(terms, operand, names)
            condition = condition._replace(operator=operator)
            child = raw_tree.add_branch(node, condition, branch_paths[0][1].location)
            reference_children = (
                reference_child
                for term, reference_child in reference_branches.items()
                if term[1] == operator and (_is_close(term[2], operand) or _is_subset(operand, term[2]))
            )
            pending.append((child, branch_paths, next(reference_children, None) if test in preferred else None))
    return raw_tree


def _build_term(condition: RawCondition, names: NameMatcher, is_movable: bool = False) -> _Term:
    name, operator, text, *_ = condition
    operand = _build_operand(_get_value_key(name, value, names) for value in names.list_values(name, text))
    if operator not in ("=", "!=") and (number := parse_number(text)):
        operand = number[0]
    elif operand in MISSING_MARKERS and not names.is_value_of(name, text):
        operand = None
    return _Term(names.get_attribute_key(name), operator, operand, condition, is_movable)


def _get_value_key(name: str, text: str, names: NameMatcher) -> str:
    """Return a key that is equal for all spellings of one value of the attribute `name`."""
    attribute = names.find_attribute(name)
    index = None if attribute is None else names.find_value(attribute, text)
    return normalize_name(text) if index is None else str(index)


def _build_operand(keys: Iterable[str]) -> _Operand:
    group = frozenset(keys)
    return group if len(group) > 1 else min(group)


def _get_keys(operand: _Operand) -> frozenset[str]:
    """The inverse of `_build_operand`. Empty for a threshold or a missing value."""
    return operand if isinstance(operand, frozenset) else frozenset([operand] if isinstance(operand, str) else [])


def _is_subset(operand: _Operand, group: _Operand) -> bool:
    return frozenset() < _get_keys(operand) <= _get_keys(group)


def _build_group_condition(terms: list[_Term], group: _Operand, names: NameMatcher) -> RawCondition:
    """Return the condition for a `group` that no rule prints, because each has narrowed it."""
    name = terms[0].condition.name
    texts = (text for term in terms for text in names.list_values(name, term.condition.operand))
    text_by_key = {_get_value_key(name, text, names): text for text in texts}
    return RawCondition(name, "=", format_group(text_by_key[key] for key in sorted(_get_keys(group))))


def _list_retested_groups(tree: Tree, branches: _ReferenceBranches) -> list[frozenset[str]]:
    """Return the groups of `branches` whose subtree tests the attribute again, so that merged rules may omit them."""
    groups = []
    for (attribute, _, operand), child in branches.items():
        if isinstance(operand, frozenset):
            subtree = [child]
            for node in subtree:
                subtree += tree.get_children(node)
            if any(not tree.is_leaf[node] and tree.attribute[node] == attribute for node in subtree):
                groups.append(operand)
    return groups


def _merge_groups(operands: set[_Operand], reference_groups: list[frozenset[str]]) -> dict[_Operand, _Operand]:
    """Map each of `operands` to the union of those that overlap it, or that share one of `reference_groups` with it."""
    groups = [operand for operand in operands if isinstance(operand, frozenset)]
    for group in reference_groups:
        members = [_get_keys(operand) for operand in operands if _is_subset(operand, group)]
        groups += [frozenset[str]().union(*members)] if 1 < len(members) < len(operands) else []
    union_by_key: dict[str, frozenset[str]] = {}
    for group in groups:
        union = group.union(*{union_by_key[key] for key in group if key in union_by_key})
        union_by_key |= dict.fromkeys(union, union)
    return {
        operand: next((union_by_key[key] for key in _get_keys(operand) if key in union_by_key), operand)
        for operand in operands
    }


def _get_reference_branches(tree: Tree | None, node: int | None, names: NameMatcher) -> _ReferenceBranches:
    if not tree or node is None:
        return {}
    branches = {child: tree.get_branch(child) for child in tree.get_children(node)}
    return {_build_term(_to_printed_condition(branch), names)[:3]: child for child, branch in branches.items()}


def _to_printed_condition(branch: Branch) -> RawCondition:
    condition = RawCondition.from_condition(branch.condition)
    return condition if branch.condition.operator == "in" else condition._replace(operand=branch.value_text)


def _is_close(operand: _Operand, other_operand: _Operand) -> bool:
    if isinstance(operand, float) and isinstance(other_operand, float):
        return abs(operand - other_operand) <= 1e-9 * abs(operand)
    return operand == other_operand


def _is_reference_test(test: _Test, branches: _ReferenceBranches) -> bool:
    return any(
        (attribute, operator) == test[:2] and (operator == "=" or _is_close(operand, test.operand))
        for attribute, operator, operand in branches
    )


def _build_test(term: _Term) -> _Test:
    if term.operator == "=":
        return _Test(term.attribute, "=", None)
    operator = NEGATED_OPERATORS[term.operator] if term.operator[0] == ">" else term.operator
    return _Test(term.attribute, operator, term.operand)


def _list_candidate_tests(paths: list[_Path]) -> list[_Test]:
    """Return the tests that could come first, ordered by their earliest index in a rule."""
    max_length = max(len(terms) for terms, _ in paths)
    terms = (terms[index] for index in range(max_length) for terms, _ in paths if index < len(terms))
    return list(dict.fromkeys(map(_build_test, terms)))


def _partition_paths(
    paths: list[_Path], test: _Test, keeps_order: bool, reference_groups: list[frozenset[str]]
) -> _Partition | None:
    """Group `paths` by their branch of `test`, removing the term for it. None if a path determines no branch."""
    partition: _Partition = {}
    explicit_terms = [next((term for term in terms if _is_branch_of_test(term, test)), None) for terms, _ in paths]
    groups = _merge_groups({term.operand for term in explicit_terms if term}, reference_groups)
    for (terms, rule), explicit_term in zip(paths, explicit_terms, strict=True):
        attribute_terms = [term for term in terms if term.attribute == test.attribute]
        if explicit_term is None or (explicit_term.operand is None and explicit_term is not attribute_terms[0]):
            branch = next((side for term in attribute_terms if (side := _infer_branch(term, test))), None)
            if branch is None:
                return None
            partition.setdefault(branch, []).append((terms, rule))
            continue
        if (group := groups[explicit_term.operand]) != explicit_term.operand:  # a later test has narrowed the group
            partition.setdefault(("=", group), []).append((terms, rule))
            continue
        index = next(index for index, term in enumerate(terms) if term is explicit_term)
        if keeps_order and not explicit_term.is_movable and not all(term.is_movable for term in terms[:index]):
            return None
        other_terms = terms[:index] + terms[index + 1 :]
        partition.setdefault((explicit_term.operator, explicit_term.operand), []).append((other_terms, rule))
    # With one branch and no term consumed, the same test would be selected forever.
    is_consumed = len(groups) == 1 and all(_is_branch_of_test(terms[0], test) for terms, _ in paths)
    return partition if len(partition) > 1 or is_consumed else None


def _is_branch_of_test(term: _Term, test: _Test) -> bool:
    if term.attribute != test.attribute:
        return False
    if term.operator == "=" and (term.operand is None or test.operator == "="):
        return True
    return term.operand == test.operand and term.operator in (test.operator, NEGATED_OPERATORS[test.operator])


def _infer_branch(term: _Term, test: _Test) -> tuple[str, _Operand] | None:
    """Return the branch of `test` that `term` implies, for a rule that omits the redundant condition."""
    if test.operator == "!=" and term.operator == "=" and term.operand is not None:
        return None if _get_keys(term.operand) & _get_keys(test.operand) else ("!=", test.operand)
    if isinstance(term.operand, float) and isinstance(test.operand, float):
        if term.operator[0] == "<" and term.operand < test.operand:
            return test.operator, test.operand
        if term.operator[0] == ">" and term.operand > test.operand:
            return NEGATED_OPERATORS[test.operator], test.operand
    return None
