"""Classification of a literal's keys and values by the table's attribute, value and class names."""

from explorer.check.parse import keywords
from explorer.check.parse.keywords import OPERATORS
from explorer.check.parse.literal.entries import (
    SCORE_KEYS,
    has_keyword,
    is_all_numeric,
    unwrap_value,
)
from explorer.check.parse.literal.parser import Atom, BracketGroup, Entry, LiteralValue
from explorer.check.parse.normalization import normalize_name, parse_number
from explorer.check.parse.outline import phrases
from explorer.check.parse.raw_tree import (
    LEFT_STRICT,
    RawCondition,
)
from explorer.check.parse.tokenizer import THEN, Lexer, Token, Tokens, parse_side

BRANCH_KEYS = {"value", "val", "branch", "edge", "when", "condition", "key", "answer"}
_THRESHOLD_KEYS = keywords.THRESHOLD | {"value", "val", "split", "point", "t", "category", "equals"}

ScalarEntry = tuple[Atom | None, Atom]


class LiteralInspector:
    def __init__(self, lexer: Lexer) -> None:
        self.lexer, self.names = lexer, lexer.names

    def parse_condition(self, text: str) -> RawCondition | None:
        if self.names.is_attribute(text):
            return None
        match = phrases.parse_condition(self.lexer.tokenize(text), self.names)
        return match[0] if match and phrases.is_blank(match[1]) else None

    def tokenize_branch_key(self, key: Atom) -> Tokens:
        text, names = key.text, self.names
        if text in names.spellings or normalize_name(text) in keywords.MISSING_MARKERS or names.is_value(text):
            return Token("name", text), THEN
        tokens = self.lexer.tokenize(text)
        kinds = [token.kind for token in tokens]
        is_phrase = "op" in kinds or "else" in kinds or kinds == ["name"]
        return (*tokens, THEN) if is_phrase else (Token("name", text), THEN)

    def find_majority_class(self, value: LiteralValue) -> str | None:
        if not isinstance(value, BracketGroup) or not value.entries:
            return None
        counts = []
        for key, count in value.entries:
            count = unwrap_value(count)
            number = parse_number(count.text.rstrip("%")) if isinstance(count, Atom) else None
            if key is None or not number or not self.names.is_class(key.text):
                return None
            counts.append((key.text, number[0]))
        return self.names.find_majority_class(counts)

    def has_answer_keys(self, group: BracketGroup) -> bool:
        keys = [key.text for key, _ in group.entries if key]
        is_class_counts = self.find_majority_class(group) is not None
        if not keys or (is_class_counts and not any(map(parse_number, self.names.data.classes))):
            return False
        return all(parse_side(key) is not None or key == "?" or key.startswith(tuple(OPERATORS)) for key in keys[:2])

    def is_leaf_tuple(self, group: BracketGroup) -> bool:
        """Return whether `group` is a class followed by numbers, such as `('yes', 3.0)`."""
        first, *others = [unwrap_value(value) for _, value in group.entries]
        return isinstance(first, Atom) and not self.names.is_attribute(first.text) and all(map(is_all_numeric, others))

    def is_record_with_branch(self, group: BracketGroup) -> bool:
        keys = [key for key, _ in group.entries if key and not self.names.is_value(key.text)]
        record_keys = BRANCH_KEYS | keywords.CHILDREN | keywords.LEAF
        return len(keys) == len(group.entries) > 1 and any(has_keyword(key, record_keys) for key in keys)

    def is_flag(self, key: Atom | None, value: Atom, scalars: list[ScalarEntry]) -> bool:
        """Return whether `value` is a flag. `leaf: true` is a label only if "true" is the one class in `scalars`."""
        if value.text.lower() not in ("true", "false") or not has_keyword(key, {"leaf", "terminal", "is"}):
            return False
        has_other_class = any(other is not value and self.names.is_class(other.text) for _, other in scalars)
        return not self.names.is_class(value.text) or has_keyword(key, {"is"}) or has_other_class

    def find_test_field(self, scalars: list[ScalarEntry]) -> Atom | None:
        """Return the field that holds the attribute name or the condition."""
        scalars = [(key, value) for key, value in scalars if not has_keyword(key, {"parent"})]
        for _, value in scalars:
            if self.parse_condition(value.text):
                return value
        for _, value in scalars:
            if self.names.is_attribute(value.text):
                return value
        attribute_fields = [
            value for key, value in scalars if has_keyword(key, keywords.ATTRIBUTE) and not has_keyword(key, {"value"})
        ]
        return next((value for value in attribute_fields if value.text not in ("-1", "-2")), None)

    def is_branch(self, name: str, key: str) -> bool:
        return self.names.is_value_of(name, key) or (key.startswith(("<", ">", "!=")) and key not in OPERATORS)

    def extract_comparison(self, test_field: Atom, fields: list[Entry]) -> RawCondition | None:
        """Return the record's threshold or single value as a condition, with its operator if it has one."""
        scalars = [(key, value.text) for key, value in fields if isinstance(value, Atom)]
        sign = next((OPERATORS[text] for _, text in scalars if text in OPERATORS), "")
        ignored_keys, name, names = SCORE_KEYS | keywords.FALLBACK | {"index", "idx"}, test_field.text, self.names
        scalars = [
            (key, text)
            for key, text in scalars
            if not has_keyword(key, ignored_keys)
            and (parse_number(text) or not names.is_class(text) or names.is_value_of(name, text))
        ]
        for keys in (keywords.THRESHOLD, _THRESHOLD_KEYS):
            for key, text in scalars:
                is_operand = text not in OPERATORS and (parse_number(text) or not has_keyword(key, {"type", "kind"}))
                if is_operand and has_keyword(key, keys):
                    # A widely copied tutorial names its fields `index` and `value`, and compares with <.
                    if not sign and name.isdigit() and key and key.text == "value":
                        sign = LEFT_STRICT
                    return RawCondition(name, sign, text)
        non_leaf_texts = [text for key, text in scalars if not has_keyword(key, keywords.LEAF)]
        operands = [text for text in non_leaf_texts if parse_number(text) or names.is_value_of(name, text)]
        return RawCondition(name, sign, operands[0]) if len(operands) == 1 else None
