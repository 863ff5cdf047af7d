"""Conversion of a `RawTree` to a `ParsedTree`, given a binding for each name that is not in the dataset."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from explorer.check.parse.assumptions import FIRST_SIDE, NUMBERED_ATTRIBUTES, VALUE_ORDER
from explorer.check.parse.keywords import MISSING_MARKERS
from explorer.check.parse.names.errors import build_unknown_value_error
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.normalization import count_significant_digits, normalize_name, parse_number
from explorer.check.parse.parsed_tree import (
    EXACT_DECIMALS,
    INCONSISTENT_BRANCH,
    MAX_NODES,
    MISSING_BRANCH,
    NEGATED_OPERATORS,
    NO_CLASS_OR_BRANCHES,
    TOO_MANY_NODES,
    ParsedNode,
    ParsedTree,
    get_distinct_values,
)
from explorer.check.parse.raw_tree import IMPLICIT_OPERATORS, OTHERS, TRUE, RawCondition, RawTree
from explorer.engine.value_map import ValueMap
from explorer.engine.value_types import SplitKind
from explorer.errors import InputError
from explorer.language import Message, lazy, quote_text

_NOT_A_THRESHOLD = lazy("{text} at {location} is not a threshold for {name}; write the branches like <=75 and >75.")
_NUMERIC_AS_NOMINAL = lazy(
    "Your tree treats {name} as categories at {location}, but it is numeric here; "
    "make that column nominal, or write the branches like <=75 and >75."
)
_NOMINAL_AS_NUMERIC = lazy(
    "Your tree compares {name} with a threshold at {location}, but it is nominal here; "
    "give each of its values a column of its own (one-hot), or a branch of its own."
)


@dataclass
class NameBindings:
    """One assignment of meanings to the unknown names, and to the signs and orders that were not printed."""

    attributes: dict[str, int]
    values: dict[int, dict[str, int]]
    comparisons: dict[str, str]  # the sign for each key of IMPLICIT_OPERATORS
    value_order: str  # of a nominal attribute's codes: alphabetical, or appearance
    used_keys: set[str] = field(default_factory=set)  # the comparisons and special keys that building the tree used


class _Edge(NamedTuple):
    """The resolved condition of one branch."""

    attribute: int
    operator: str  # a key of NEGATED_OPERATORS
    value: float | None  # a threshold or a nominal value's index; None for a missing value
    text: str = ""  # a threshold as printed
    named_attribute: int | None = None  # the printed attribute, if the value belongs to another
    group: frozenset[int] = frozenset()  # the value indices, if there are several; `value` is one of them

    @property
    def values(self) -> frozenset[int]:
        """The value indices that a nominal condition names."""
        return self.group or frozenset(() if self.value is None else [int(self.value)])


def is_equality(condition: RawCondition) -> bool:
    return condition.operator in ("=", "!=") or (
        condition.operator in IMPLICIT_OPERATORS and not parse_number(condition.operand)
    )


def list_operands(conditions: Sequence[RawCondition], names: NameMatcher) -> list[str]:
    """Return the values that the equality `conditions` name, except for missing-value markers."""
    values = (value for c in conditions if is_equality(c) for value in names.list_values(c.name, c.operand))
    return [value for value in values if normalize_name(value) not in MISSING_MARKERS]


def find_owner_attribute(attribute: int, values: list[str], names: NameMatcher) -> int | None:
    """Return the only other attribute that has all of `values`, if `attribute` does not have them."""
    if all(names.is_possible_value(attribute, value) for value in values):
        return None
    attributes = range(len(names.data.attributes))
    owners = [index for index in attributes if all(names.find_value(index, value) is not None for value in values)]
    return owners[0] if len(owners) == 1 else None


class ParsedTreeBuilder:
    def __init__(self, raw_tree: RawTree, names: NameMatcher, bindings: NameBindings) -> None:
        self.raw_tree, self.names, self.data, self.bindings = raw_tree, names, names.data, bindings
        self._decimals = raw_tree.decimals

    def build_tree(self) -> tuple[ParsedTree, dict[int, str]]:
        """Return the tree with its classes unset, and the printed label of each leaf by node index."""
        raw_tree, nodes, labels, height = self.raw_tree, list[ParsedNode](), dict[int, str](), 0
        pending: list[tuple[int, int | None, int, int]] = [(0, None, 0, 0)]
        while pending:
            raw_index, parent, branch, depth = pending.pop()
            index, height = len(nodes), max(height, depth)
            if index == MAX_NODES:
                raise InputError(TOO_MANY_NODES)
            nodes.append(node := ParsedNode(parent, print_order=raw_index))
            if parent is not None:
                nodes[parent].children[branch] = index
            if raw_index in raw_tree.labels:
                labels[index] = raw_tree.labels[raw_index]
            elif not raw_tree.branches[raw_index]:
                raise InputError(NO_CLASS_OR_BRANCHES.fill(location=raw_tree.locations[raw_index]))
            else:
                children = self._set_test(node, self._list_edges(raw_index))
                sorted_branches = sorted(children, key=lambda branch: (branch == MISSING_BRANCH, branch))
                pending += ((children[branch], index, branch, depth + 1) for branch in reversed(sorted_branches))
        numeric_attributes = {node.attribute for node in nodes if node.kind == SplitKind.NUMERIC}
        rounded_attributes = frozenset(
            index for index in numeric_attributes if index is not None and self._exceeds_printed_precision(index)
        )
        return ParsedTree(nodes, _compute_half_unit(self._decimals), rounded_attributes, height), labels

    def _exceeds_printed_precision(self, attribute: int) -> bool:
        if not 0 < self._decimals < EXACT_DECIMALS:
            return False
        # export_text prints midpoints, which have one more decimal than the values.
        values, decimals = self.data.x[attribute], self._decimals - self.raw_tree.is_export_text
        with np.errstate(over="ignore", invalid="ignore"):
            return bool(np.any(abs(values.round(decimals) - values) > 1e-12 * abs(values)))

    def _set_test(self, node: ParsedNode, edges: list[tuple[_Edge, int]]) -> dict[int, int]:
        """Set the test of `node` from `edges`. Return the raw tree's child index for each branch."""
        node.attribute = edges[0][0].attribute
        attribute = self.data.attributes[node.attribute]
        known_edges = [edge for edge, _ in edges if edge.value is not None]
        if len(attribute.values or ()) == 2 and [edge.operator for edge in known_edges] == ["!=", "!="]:
            edges = [(e if e.value is None else e._replace(operator="=", value=1 - e.value), c) for e, c in edges]
            return self._set_test(node, edges)
        operators = {edge.operator for edge in known_edges}
        node.is_numeric_as_nominal = attribute.is_numeric and bool(operators) and operators <= {"=", "!="}
        node.named_attribute = next(
            (edge.named_attribute for edge in known_edges if edge.named_attribute is not None), None
        )
        if any(edge.group for edge in known_edges):
            return self._set_groups(node, edges)
        cut = next((edge.value for edge in known_edges if edge.value is not None), math.inf)
        if attribute.is_numeric and not node.is_numeric_as_nominal:
            node.kind, node.cut, node.is_strict = SplitKind.NUMERIC, cut, bool(operators) and operators <= {"<", ">="}
        else:
            cut = cut if "!=" in operators else math.nan
            node.kind, node.value_map = SplitKind.NOMINAL, ValueMap.from_cut(self._count_values(node.attribute), cut)
        if known_edges and (number := parse_number(known_edges[0].text)):
            self._decimals = max(self._decimals, number[1])
            if count_significant_digits(known_edges[0].text) > 1:
                node.rounding_error = _compute_half_unit(max(number[1], self.raw_tree.decimals))

        children: dict[int, int] = {}
        for edge, child in edges:
            if edge.value is None:
                branch = MISSING_BRANCH
            else:
                branch = int(edge.value if math.isnan(cut) else edge.operator in (">", ">=", "!="))
            has_other_cut = not math.isnan(cut) and edge.value not in (None, cut)
            if edge.attribute != node.attribute or has_other_cut or branch in children:
                raise self._build_inconsistent_branch_error(node.attribute, child)
            children[branch] = child
        return children

    def _set_groups(self, node: ParsedNode, edges: list[tuple[_Edge, int]]) -> dict[int, int]:
        """Like `_set_test`, for a subset test. The values that no edge takes form a last group, without a child."""
        attribute = edges[0][0].attribute
        all_values = frozenset(range(self._count_values(attribute)))
        unused_values, groups, children = set(all_values), list[tuple[int, ...]](), dict[int, int]()
        for edge, child in edges:
            values = all_values - edge.values if edge.operator == "!=" else edge.values
            branch = MISSING_BRANCH if edge.value is None else len(groups)
            is_valid = edge.attribute == attribute and edge.operator in ("=", "!=") and values <= unused_values
            if not is_valid or branch in children:
                raise self._build_inconsistent_branch_error(attribute, child)
            if values or branch == MISSING_BRANCH:
                children[branch] = child
                groups += [tuple(sorted(values))] if values else []
                unused_values -= values
        groups += [tuple(sorted(unused_values))] if unused_values else []
        node.kind, node.value_map = SplitKind.NOMINAL, ValueMap(len(all_values), tuple(groups))
        return children

    def _build_inconsistent_branch_error(self, attribute: int, raw_index: int) -> InputError:
        name = quote_text(self.data.attributes[attribute].name)
        return InputError(INCONSISTENT_BRANCH.fill(location=self.raw_tree.locations[raw_index], name=name))

    def _list_edges(self, raw_index: int) -> list[tuple[_Edge, int]]:
        edges: list[tuple[_Edge, int]] = []
        branches, owners = self.raw_tree.branches[raw_index], dict[int, int | None]()
        values = list_operands([condition for condition, _ in branches], self.names)
        for condition, child in sorted(branches, key=lambda branch: branch[0].operator == OTHERS):
            location = self.raw_tree.locations[child]
            if condition.operator == OTHERS:
                other_edges = self._list_other_values([edge for edge, _ in edges])
                if not other_edges and child not in self.raw_tree.labels:  # only a missing value can get there
                    other_edges = [edges[0][0]._replace(value=None)]
                edges += [(edge, child) for edge in other_edges]
                continue
            named_attribute = self.names.find_attribute(condition.name)
            attribute = self.bindings.attributes.get(condition.name) if named_attribute is None else named_attribute
            if attribute is None:
                edges.append((self._resolve_one_hot_edge(condition, location), child))
                continue
            if attribute not in owners:
                owners[attribute] = find_owner_attribute(attribute, values, self.names)
            if (owner := owners[attribute]) is None:
                edges.append((self._resolve_group(attribute, condition, location), child))
                continue
            if named_attribute is None:
                self.bindings.used_keys.add(NUMBERED_ATTRIBUTES)
            edge = self._resolve_group(owner, condition, location)
            edges.append((edge._replace(named_attribute=named_attribute), child))
        return edges

    def _count_values(self, attribute: int) -> int:
        values = self.data.attributes[attribute].values
        return len(get_distinct_values(self.data, attribute) if values is None else values)

    def _list_other_values(self, edges: list[_Edge]) -> list[_Edge]:
        if any(edge.operator != "=" for edge in edges):
            return []
        values = frozenset(range(self._count_values(edges[0].attribute))).difference(*(edge.values for edge in edges))
        if values and any(edge.group for edge in edges):
            return [edges[0]._replace(value=min(values), group=values)]
        return [edges[0]._replace(value=value) for value in sorted(values)]

    def _choose_operator(self, condition: RawCondition, is_value: bool) -> str:
        operator, is_true_side, is_side_guessed = condition.operator, condition.is_true_side, condition.is_side_guessed
        if operator in IMPLICIT_OPERATORS and is_value:
            operator, is_side_guessed = "=", operator != TRUE
        elif operator in IMPLICIT_OPERATORS:
            self.bindings.used_keys.add(operator)
            operator = self.bindings.comparisons.get(operator, "<=")
        if is_side_guessed:
            self.bindings.used_keys.add(FIRST_SIDE)
            is_true_side ^= self.names.special_renames.get(FIRST_SIDE) == "no"
        return operator if is_true_side else NEGATED_OPERATORS[operator]

    def _resolve_group(self, attribute: int, condition: RawCondition, location: Message) -> _Edge:
        """Resolve `condition`, whose operand may be a group of values."""
        column, texts = self.data.attributes[attribute], self.names.list_values(condition.name, condition.operand)
        if len(texts) > 1 and column.is_numeric and condition.operand[0] != "{":  # it may be an interval
            texts = [condition.operand]
        edges = [self._resolve_edge(attribute, condition._replace(operand=text), location) for text in texts]
        if len(edges) == 1:
            return edges[0]
        for text, edge in zip(texts, edges, strict=True):
            if edge.value is None:
                raise build_unknown_value_error(text, column, location)
        return edges[0]._replace(group=frozenset[int]().union(*(edge.values for edge in edges)))

    def _resolve_edge(self, attribute: int, condition: RawCondition, location: Message) -> _Edge:
        column, operand = self.data.attributes[attribute], condition.operand
        value = None if column.is_numeric else self.names.find_value(attribute, operand)
        value = self.bindings.values.get(attribute, {}).get(operand) if value is None else value
        operator = self._choose_operator(condition, value is not None)
        is_inequality = operator not in ("=", "!=")
        if value is not None and not is_inequality:
            return _Edge(attribute, operator, value)
        if operator == "=" and normalize_name(operand) in MISSING_MARKERS:
            return _Edge(attribute, "=", None)
        number = parse_number(operand)
        if column.values is not None:
            if is_inequality and (value := self.names.find_value(attribute, operator + operand)) is not None:
                return _Edge(attribute, "=", value)
            if is_inequality and number:
                return self._resolve_coded_edge(attribute, operator, number[0], location)
            raise build_unknown_value_error(operand, column, location)
        if is_inequality and number:
            return _Edge(attribute, operator, number[0], operand)
        if number and len(matches := np.flatnonzero(get_distinct_values(self.data, attribute) == number[0])):
            return _Edge(attribute, operator, int(matches[0]))
        if number:
            raise InputError(_NUMERIC_AS_NOMINAL.fill(name=quote_text(column.name), location=location))
        message = _NOT_A_THRESHOLD.fill(text=quote_text(operand), name=quote_text(column.name))
        raise InputError(message.fill(location=location))

    def _resolve_one_hot_edge(self, condition: RawCondition, location: Message) -> _Edge:
        """Resolve `outlook_sunny <= 0.5` to `outlook != sunny`."""
        column, number = self.names.parse_one_hot(condition.name), parse_number(condition.operand)
        operator = self._choose_operator(condition, is_value=False)
        if column and number and operator[0] in "<>" and 0 < number[0] < 1:
            return _Edge(column[0], "=" if operator[0] == ">" else "!=", column[1])
        if column and number and operator in ("=", "!=") and number[0] in (0, 1):
            return _Edge(column[0], operator if number[0] else NEGATED_OPERATORS[operator], column[1])
        message = _NOT_A_THRESHOLD.fill(text=quote_text(condition.operand), name=quote_text(condition.name))
        raise InputError(message.fill(location=location))

    def _resolve_coded_edge(self, attribute: int, operator: str, threshold: float, location: Message) -> _Edge:
        """Resolve a threshold on a nominal attribute's codes. It must separate one value from the others."""
        column = self.data.attributes[attribute]
        values = column.values or ()
        codes = [number[0] for value in values if (number := parse_number(value))]
        if len(codes) < len(values):
            codes = self.names.list_codes(attribute, self.bindings.value_order)
            self.bindings.used_keys.add(VALUE_ORDER)
        is_low = [code < threshold or (code == threshold and operator in ("<=", ">")) for code in codes]
        for side in (True, False):
            if is_low.count(side) == 1:
                return _Edge(attribute, "=" if side == (operator[0] == "<") else "!=", is_low.index(side))
        raise InputError(_NOMINAL_AS_NUMERIC.fill(name=quote_text(column.name), location=location))


def _compute_half_unit(decimals: int) -> float:
    """Return the largest error from rounding to `decimals` places."""
    return 0.5 * 10.0**-decimals * (1 + 1e-9)
