"""The submitted tree as printed, before its names are resolved. Every parser produces this form."""

from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.check.parse.groups import format_group
from explorer.check.parse.parsed_tree import MAX_NODES, NEGATED_OPERATORS, ROOT_LOCATION, TOO_MANY_NODES
from explorer.engine.tree import Condition
from explorer.errors import InputError
from explorer.language import Message, lazy, quote_text

OTHERS = "others"  # the operator of an `else` after several values
# Placeholder operators for a comparison printed without a sign, by how its sides are named.
LEFT, LEFT_STRICT, TRUE = "left", "left, strict", "true"
# The signs that each placeholder can stand for, most likely first.
IMPLICIT_OPERATORS = {LEFT: ("<=", "<"), LEFT_STRICT: ("<", "<="), TRUE: (">=", "<=", "<", ">")}


class RawCondition(NamedTuple):
    name: str
    operator: str  # a key of NEGATED_OPERATORS or IMPLICIT_OPERATORS, or OTHERS; empty if none was printed
    operand: str  # after = or !=, it may be a group of values in brackets
    is_true_side: bool = True  # False on the negated side of an implicit operator
    is_side_guessed: bool = False  # the first of two unnamed sides was taken as the question's yes

    @classmethod
    def from_condition(cls, condition: Condition) -> RawCondition:
        name, operator, value = condition
        if isinstance(value, tuple):
            return cls(name, "=", format_group(value))
        return cls(name, operator, "" if value is None else str(value))

    def negate(self) -> RawCondition:
        if self.operator in NEGATED_OPERATORS:
            return self._replace(operator=NEGATED_OPERATORS[self.operator])
        return self._replace(is_true_side=not self.is_true_side)


@dataclass
class RawTree:
    """Node 0 is the root. Two branches may lead to one node, where code falls through."""

    branches: list[list[tuple[RawCondition, int]]] = field(default_factory=lambda: [[]])
    locations: list[Message] = field(default_factory=lambda: [ROOT_LOCATION])
    labels: dict[int, str] = field(default_factory=dict)
    counts_only_leaves: set[int] = field(default_factory=set)  # they print class counts but no class
    warnings: list[Message] = field(default_factory=list)
    guessed_words: dict[str, str] = field(default_factory=dict)  # the meaning of each unknown word; "" if skipped
    decimals: int = 0  # the known precision of the printed thresholds
    is_export_text: bool = False

    def add_branch(self, parent: int, condition: RawCondition, location: Message) -> int:
        """Add a child, and return its index."""
        if len(self.branches) >= MAX_NODES:
            raise InputError(TOO_MANY_NODES)
        self.branches[parent].append((condition, len(self.branches)))
        self.branches.append([])
        self.locations.append(location)
        return len(self.branches) - 1

    def set_label(self, node: int, label: str, is_from_counts: bool = False) -> None:
        self.labels[node] = label
        if is_from_counts:
            self.counts_only_leaves.add(node)

    def add_warning(self, warning: Message) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)


class TreeSyntaxError(InputError):
    """An error in the tree's structure, not in a name. `append_example` adds an example of the format to it."""


@dataclass
class TreeMatch:
    """A span of the input that parses as a tree or a leaf, or that resembles a tree but fails to parse."""

    shape: str  # a key of EXAMPLES, or "leaf"
    line_number: int  # of the first line
    result: RawTree | InputError
    class_mention_count: int = 0  # stands in for the leaf count if `result` is an error
    heading: str = ""  # from `find_heading`

    @property
    def is_literal(self) -> bool:
        return self.shape in ("dict", "records")

    @property
    def is_rules(self) -> bool:
        return self.shape == "rules"


def format_line_location(line_number: int) -> Message:
    return lazy("line {number}", number=str(line_number))


def build_unexpected_text_error(text: str, location: Message) -> TreeSyntaxError:
    message = lazy("{text} at {location} is not a condition, a branch or a class that fits there.")
    return TreeSyntaxError(message.fill(text=quote_text(text), location=location))


def build_else_condition(siblings: list[RawCondition]) -> RawCondition:
    """Return the condition for the cases that match none of `siblings`."""
    return siblings[0].negate() if len(siblings) == 1 else RawCondition(siblings[0].name, OTHERS, "")
