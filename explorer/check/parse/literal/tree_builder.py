"""Conversion of nested literals to a `RawTree`: dicts of dicts, records with any key names, and tuples."""

from collections.abc import Callable

from explorer.check.parse import keywords
from explorer.check.parse.keywords import OPERATORS
from explorer.check.parse.literal.entries import (
    SCORE_KEYS,
    contains_nodes,
    extract_pairs,
    has_branch_fields,
    has_keyword,
    is_flat,
    is_null,
    parse_side_key,
    unwrap_value,
)
from explorer.check.parse.literal.inspector import BRANCH_KEYS, LiteralInspector, ScalarEntry
from explorer.check.parse.literal.parser import Atom, BracketGroup, Entry, LiteralValue
from explorer.check.parse.normalization import parse_number
from explorer.check.parse.outline import phrases
from explorer.check.parse.parsed_tree import NEGATED_OPERATORS
from explorer.check.parse.raw_tree import (
    RawCondition,
    RawTree,
    TreeSyntaxError,
    build_else_condition,
    build_unexpected_text_error,
)
from explorer.check.parse.tokenizer import Lexer
from explorer.language import Message, lazy

_NO_NODE = lazy("There is neither a class nor a test at {location}.")
_ELIDED_SUBTREE = lazy(
    "Your program printed a placeholder for a part of the tree at {location}; print all of it, for instance as JSON."
)
_NESTED_TEST = {"question", "test", "split", "condition", "rule", "criterion"}


class LiteralTreeBuilder:
    """Each `_parse_` method fills in the node at `_node_index`, and pushes its children onto `_pending`."""

    def __init__(self, lexer: Lexer, format_location: Callable[[int], Message]) -> None:
        self.lexer, self.names, self._format_location = lexer, lexer.names, format_location
        self._inspector = LiteralInspector(lexer)
        self.test_count = 0  # nonzero distinguishes a malformed tree from other data
        self._tree, self._node_index = RawTree(), 0
        self._pending: list[tuple[int, LiteralValue]] = []
        self._wrapper_depth = 0  # wrappers around the current node

    def build_tree(self, value: LiteralValue) -> RawTree:
        self._pending = [(0, value)]
        while self._pending:
            self._node_index, value = self._pending.pop()
            self._wrapper_depth = 0
            self._parse_node(unwrap_value(value))
        return self._tree

    def _add_branch(self, condition: RawCondition, key: LiteralValue, subtree: LiteralValue) -> None:
        condition = condition._replace(operator=condition.operator or "=")
        child = self._tree.add_branch(self._node_index, condition, self._format_location(key.start))
        self._pending.append((child, subtree))

    def _add_keyed_branch(self, question: RawCondition, key: Atom, subtree: LiteralValue) -> None:
        tokens, siblings = self._inspector.tokenize_branch_key(key), self._tree.branches[self._node_index]
        if phrases.starts_with(tokens, "else") and siblings and not question.operand:
            return self._add_branch(build_else_condition([condition for condition, _ in siblings]), key, subtree)
        match = phrases.parse_branch(tokens, question, self.names)
        if not match or not phrases.has_only_counts(match[1]):
            raise build_unexpected_text_error(key.text, self._format_location(key.start))
        return self._add_branch(match[0], key, subtree)

    def _build_no_node_error(self, value: LiteralValue) -> TreeSyntaxError:
        return TreeSyntaxError(_NO_NODE.fill(location=self._format_location(value.start)))

    def _parse_leaf(self, value: Atom) -> None:
        text = value.text
        if text in ("Object", "Array", "...", "Circular") or " object at 0x" in text:
            raise TreeSyntaxError(_ELIDED_SUBTREE.fill(location=self._format_location(value.start)))
        tokens = () if text in self.names.spellings else self.lexer.tokenize(text)
        label = phrases.parse_label(tokens, self.names)
        if not label and phrases.parse_condition(tokens, self.names):
            raise self._build_no_node_error(value)
        self._tree.set_label(self._node_index, *label or (text, False))

    def _parse_node(self, value: LiteralValue) -> None:
        if isinstance(value, Atom):
            return self._parse_leaf(value)
        if not value.entries:
            return self._parse_leaf(Atom("", value.start))
        entries = [(key, unwrap_value(inner)) for key, inner in value.entries]
        if (majority_class := self._inspector.find_majority_class(value)) is not None:
            return self._tree.set_label(self._node_index, majority_class, is_from_counts=True)
        if all(key is None for key, _ in entries):
            pairs = extract_pairs(value) if value.tag.endswith("Dict") else None
            return self._parse_node(BracketGroup(value.start, "", pairs)) if pairs else self._parse_tuple(value)
        return None if self._try_parse_keyed(entries) else self._parse_record(value, entries)

    def _try_parse_keyed(self, entries: list[Entry]) -> bool:
        """Parse `{'outlook': {...}}`, `{'humidity <= 75': {'yes': ...}}`, or one condition per key. False if none."""
        keys = [key for key, _ in entries if key is not None]
        if len(keys) < len(entries):
            return False
        if len(keys) > 1 and (first := self._inspector.parse_condition(keys[0].text)):
            self.test_count += 1
            for key, (_, subtree) in zip(keys, entries, strict=True):
                self._add_keyed_branch(RawCondition(first.name, "", ""), key, subtree)
            return True
        tests = [(key, value) for key, value in entries if key and isinstance(value, BracketGroup) and value.entries]
        key, subtree = tests[0] if len(tests) == 1 else (keys[0], entries[0][1])
        if not all(has_keyword(other, keywords.FALLBACK | SCORE_KEYS) for other in keys if other is not key):
            return False
        if question := self._inspector.parse_condition(key.text):
            self._parse_question(question, key, subtree)
            return True
        if not isinstance(subtree, BracketGroup) or not subtree.entries:
            return False
        name: str | None = key.text
        if not self.names.is_attribute(key.text):
            name = phrases.parse_attribute(self.lexer.tokenize(key.text), self.names, requires_known=False)
        if name is None or (
            self._inspector.find_majority_class(subtree) is not None and not self.names.is_attribute(name)
        ):
            return False
        fields = [(field, unwrap_value(value)) for field, value in subtree.entries]
        threshold_keys = [field.text for field, _ in fields if field and has_keyword(field, keywords.THRESHOLD)]
        if not all(map(self.names.has_name, threshold_keys)):
            self._parse_record(subtree, [(Atom("attribute", key.start), Atom(name, key.start)), *fields])
        else:
            self._parse_test(RawCondition(name, "", ""), subtree)
        return True

    def _parse_question(self, question: RawCondition, key: Atom, subtree: LiteralValue) -> None:
        """Parse the value under a condition key: named answers, two unnamed sides, or one subtree."""
        self.test_count += 1
        if not isinstance(subtree, BracketGroup):
            return self._add_branch(question, key, subtree)
        if self._inspector.has_answer_keys(subtree):
            return self._parse_test(question, subtree)
        if len(sides := [side for name, side in subtree.entries if not name]) == 2:
            ends_with_class = isinstance(sides[1], Atom) and self.names.is_class(sides[1].text)
            if ends_with_class or not self._inspector.is_leaf_tuple(subtree):
                return self._add_unnamed_sides(question, sides)
        return self._add_branch(question, key, subtree)

    def _parse_test(self, question: RawCondition, branches: BracketGroup) -> None:
        """Add `branches` to the current node. `question` has no operand if it is only an attribute."""
        inner = unwrap_value(branches)
        if not isinstance(inner, BracketGroup) or not inner.entries:
            raise self._build_no_node_error(branches)
        entries = [(key, unwrap_value(value)) for key, value in inner.entries]
        if any(key is None for key, _ in entries) or self._inspector.is_record_with_branch(inner):
            items = [inner] if entries[0][0] else [value for _, value in entries]
            records = [
                item for item in items if isinstance(item, BracketGroup) and self._inspector.is_record_with_branch(item)
            ]
            if len(records) == len(items):
                entries = [self._extract_branch(record, question.name) for record in records]
            elif (pairs := extract_pairs(inner)) is not None:
                entries = pairs
            else:
                raise self._build_no_node_error(branches)
        for key, subtree in entries:
            assert key is not None
            self.test_count += self.names.has_name(question.name) or self.names.is_value(key.text)
            self._add_keyed_branch(question, key, subtree)

    def _extract_branch(self, record: BracketGroup, name: str) -> Entry:
        """Split a list item such as `{'value': 'sunny', 'child': ...}` into its branch key and its subtree."""

        def rank_entry(entry: Entry) -> tuple[bool, bool, bool]:
            key, value = entry[0], unwrap_value(entry[1])
            text = value.text if isinstance(value, Atom) else ""
            is_branch = self.names.is_value_of(name, text) or text.startswith(("<", ">", "!=")) or text == "?"
            is_branch = is_branch or bool(self._inspector.parse_condition(text))
            is_named = has_keyword(key, BRANCH_KEYS) and isinstance(value, Atom)
            return is_branch and is_named, is_branch, is_named

        branch_entry = max(record.entries, key=rank_entry)
        if not any(rank_entry(branch_entry)) or not isinstance(branch := unwrap_value(branch_entry[1]), Atom):
            raise self._build_no_node_error(record)
        other_entries = [entry for entry in record.entries if entry is not branch_entry]
        signs = [entry for entry in other_entries if isinstance(entry[1], Atom) and entry[1].text in OPERATORS]
        has_children = any(has_keyword(key, {"children"}) for key, _ in other_entries)
        if signs and isinstance(sign := signs[0][1], Atom) and not has_children:
            branch = Atom(f"{sign.text} {branch.text}", branch.start)
            other_entries = [entry for entry in other_entries if entry is not signs[0]]
        return branch, BracketGroup(record.start, "", other_entries)

    def _add_unnamed_sides(self, question: RawCondition, sides: list[LiteralValue]) -> None:
        self.test_count += 1
        for side in sides:
            self._add_branch(phrases.guess_side(question, is_first=side is sides[0]), side, side)

    def _parse_tuple(self, group: BracketGroup) -> None:
        """Parse `('outlook', {...})`, `(outlook (sunny no) ...)` or `('humidity', 75, left, right)`."""
        names, values = self.names, [unwrap_value(value) for _, value in group.entries]
        while len(values) > 1 and isinstance(values[0], Atom) and phrases.is_blank(self.lexer.tokenize(values[0].text)):
            del values[0]
        if len(values) == 1:
            return self._parse_wrapped_node(values[0])
        if isinstance(head := values[0], BracketGroup):
            if len(values) == 3 and is_flat(head) and len(head.entries) > 1 and not head.entries[0][0]:
                values[:1] = [unwrap_value(value) for _, value in head.entries]
            elif pairs := extract_pairs(_build_list(group.start, values)):
                if not self._try_parse_keyed([(key, unwrap_value(value)) for key, value in pairs]):
                    raise self._build_no_node_error(group)
                return None
        if isinstance(head := values[0], Atom) and head.text in OPERATORS and len(values) == 5:
            values[:2] = values[1], head
        if not isinstance(head := values[0], Atom):
            raise self._build_no_node_error(group)
        rest, is_index = values[1:], head.text.isdigit()
        if question := self._inspector.parse_condition(head.text):
            if len(rest) > 2:
                raise self._build_no_node_error(group)
            if len(rest) == 2:
                return self._add_unnamed_sides(question, rest)
            return self._parse_question(question, head, rest[0])
        is_test = names.is_attribute(head.text) or (is_index and len(rest) > 2)
        if not is_test and self._inspector.is_leaf_tuple(_build_list(group.start, values)):
            return self._parse_leaf(head)
        match rest:
            case [Atom(sign), Atom(operand), *sides] if is_test and len(sides) == 2 and sign in OPERATORS:
                return self._add_unnamed_sides(RawCondition(head.text, OPERATORS[sign], operand), sides)
            case [Atom(operand), *sides] if is_test and len(sides) == 2:
                return self._add_unnamed_sides(RawCondition(head.text, "", operand), sides)
        if len(rest) > 1 and isinstance(default := rest[-1], Atom) and names.is_class(default.text):
            del rest[-1]
        if any(isinstance(value, Atom) for value in rest):
            raise self._build_no_node_error(group)
        return self._parse_test(RawCondition(head.text, "", ""), _build_list(group.start, rest))

    def _parse_wrapped_node(self, value: LiteralValue) -> None:
        self._wrapper_depth += 1
        if self._wrapper_depth > 20:
            raise self._build_no_node_error(value)
        return self._parse_node(unwrap_value(value))

    def _parse_record(self, group: BracketGroup, entries: list[Entry]) -> None:
        names, fields = self.names, list[Entry]()
        for key, value in entries:
            is_test = has_keyword(key, _NESTED_TEST) and not has_keyword(key, keywords.CHILDREN)
            is_flat_test = is_test and parse_side_key(key) is None and is_flat(value)
            if is_flat_test and isinstance(value, BracketGroup) and self._inspector.find_majority_class(value) is None:
                for index, (name, item) in enumerate(value.entries):
                    fields.append((name or Atom("value" if index else "attribute", value.start), unwrap_value(item)))
            elif not is_null(value) or (isinstance(value, Atom) and value.text in names.spellings):
                fields.append((key, value))
        scalars = [(key, value) for key, value in fields if isinstance(value, Atom)]
        if any(key and names.is_attribute(key.text) and names.is_value_of(key.text, v.text) for key, v in scalars):
            raise self._build_no_node_error(group)  # a data row, not a node
        flags = [
            v.text.lower()
            for k, v in scalars
            if has_keyword(k, {"leaf", "terminal"}) and self._inspector.is_flag(k, v, scalars)
        ]
        scalars = [(key, value) for key, value in scalars if not self._inspector.is_flag(key, value, scalars)]
        test_field = None if "true" in flags else self._inspector.find_test_field(scalars)
        if test_field:
            self._parse_record_test(test_field, [entry for entry in fields if entry[1] is not test_field])
        if self._tree.branches[self._node_index]:
            return None
        subtrees = [value for key, value in fields if isinstance(value, BracketGroup) and contains_nodes(key, value)]
        if subtrees and "true" not in flags:
            if len(subtrees) > 1 or test_field:
                raise self._build_no_node_error(group)
            return self._parse_wrapped_node(subtrees[0])
        if test_field and "false" in flags:  # marked as a test, but without branches
            raise self._build_no_node_error(group)
        return self._parse_record_leaf(group, scalars, fields)

    def _parse_record_test(self, test_field: Atom, fields: list[Entry]) -> None:
        """Add the record's branches. Adds none if the record is a leaf that also names an attribute."""
        explicit_condition = self._inspector.parse_condition(test_field.text)
        non_side_fields = [(key, value) for key, value in fields if not parse_side_key(key)]
        question = explicit_condition or self._inspector.extract_comparison(test_field, non_side_fields)
        attribute = RawCondition(question.name if question else test_field.text, "", "")
        value_branches = [
            (key, value) for key, value in fields if key and self._inspector.is_branch(test_field.text, key.text)
        ]
        sides = [(side, value) for key, value in fields if (side := parse_side_key(key))]
        groups = [(key, value) for key, value in fields if isinstance(value, BracketGroup)]
        containers = [value for key, value in groups if not parse_side_key(key) and contains_nodes(key, value)]
        if value_branches and not (question and sides) and not explicit_condition:
            branches: list[Entry] = [*value_branches, *(entry for entry in fields if entry[0] and entry[0].text == "?")]
            if all(any(container is value for _, value in branches) for container in containers):
                return self._parse_test(attribute, BracketGroup(test_field.start, "", branches))
        if sides and question:
            missing_branches = [(key, value) for key, value in fields if key and key.text in ("?", "missing")]
            if not all(any(container is value for _, value in missing_branches) for container in containers):
                raise self._build_no_node_error(containers[0])
            branches = [(Atom(side, value.start), value) for side, value in sides]
            return self._parse_test(question, BracketGroup(test_field.start, "", branches + missing_branches))
        if sides and any(isinstance(value, BracketGroup) for _, value in sides):
            raise self._build_no_node_error(test_field)
        if len(containers) != 1:
            return None
        [container] = containers
        list_items = [value for key, value in container.entries if key is None]
        for key, values in groups:
            if values is not container and is_flat(values) and has_keyword(key, {"values", "keys", "labels"}):
                pairs = zip(values.entries, list_items, strict=False)
                branches = [(name, node) for (_, name), node in pairs if isinstance(name, Atom)]
                if len(list_items) == len(values.entries):
                    return self._parse_test(attribute, BracketGroup(container.start, "", branches))
        if question:
            if self._inspector.has_answer_keys(container):
                return self._parse_test(question, container)
            is_binary = explicit_condition or parse_number(question.operand) or question.operator in NEGATED_OPERATORS
            if len(list_items) == 2 and is_binary and not has_branch_fields(list_items):
                return self._add_unnamed_sides(question, list_items)
        return self._parse_test(attribute, container)

    def _parse_record_leaf(self, group: BracketGroup, scalars: list[ScalarEntry], fields: list[Entry]) -> None:
        names, score_keys = self.names, SCORE_KEYS | keywords.THRESHOLD | keywords.ATTRIBUTE
        scalars = [
            (key, value) for key, value in scalars if not (parse_number(value.text) and has_keyword(key, score_keys))
        ]
        class_fields = [
            value
            for key, value in scalars
            if (has_keyword(key, keywords.LEAF) or (key and names.is_class_column(key.text)))
            and not has_keyword(key, keywords.FALLBACK)
        ]
        general_fields = [
            value for key, value in scalars if not has_keyword(key, keywords.FALLBACK | {"branch", "edge", "parent"})
        ]
        for values in (class_fields, general_fields, [] if class_fields else [value for _, value in scalars]):
            classes = {names.find_class(value.text): value for value in values if names.is_class(value.text)}
            if len(classes) > 1:
                raise self._build_no_node_error(group)
            if classes:
                return self._parse_leaf(*classes.values())
            if class_fields and (unknown_labels := [value for value in class_fields if not names.has_name(value.text)]):
                return self._parse_leaf(unknown_labels[0])
        for _, value in fields:
            if (majority_class := self._inspector.find_majority_class(value)) is not None:
                return self._tree.set_label(self._node_index, majority_class, is_from_counts=True)
        value_keys = keywords.CHILDREN | {"value", "val", "name", "node"}
        value_fields = [value for key, value in scalars if has_keyword(key, value_keys)]
        if len(value_fields) == 1 and not names.is_attribute(value_fields[0].text):
            return self._parse_leaf(value_fields[0])
        has_label_key = any(has_keyword(key, keywords.LEAF | {"value"}) for key, _ in group.entries)
        if has_label_key and not self._inspector.find_test_field(scalars):
            return self._parse_leaf(Atom("", group.start))
        raise self._build_no_node_error(group)


def _build_list(start: int, values: list[LiteralValue]) -> BracketGroup:
    return BracketGroup(start, "", [(None, value) for value in values])
