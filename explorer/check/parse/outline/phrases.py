"""Parsers for the phrase at the start of a line: a condition, an attribute, a branch, an answer or a class."""

from typing import NamedTuple

from explorer.check.parse.keywords import LEFT_WORDS, MISSING_MARKERS, OPERATORS, RIGHT_WORDS
from explorer.check.parse.names.matcher import NameMatcher, parse_column_number
from explorer.check.parse.normalization import normalize_name, parse_number
from explorer.check.parse.parsed_tree import NEGATED_OPERATORS
from explorer.check.parse.raw_tree import LEFT, LEFT_STRICT, TRUE, RawCondition
from explorer.check.parse.tokenizer import END, EQUALS, Token, Tokens, parse_side

_NOT = Token("op", "!=")
_PUNCTUATION = ("then", "and", "question_mark")
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class RuleCondition(NamedTuple):
    condition: RawCondition
    is_interval_start: bool  # the `70 <` of `70 < humidity <= 80`


def skip_tokens(tokens: Tokens, *kinds: str) -> Tokens:
    start = 0
    while start < len(tokens) and tokens[start].kind in kinds:
        start += 1
    return tokens[start:]


def peek_token(tokens: Tokens, index: int) -> Token:
    return tokens[index] if index < len(tokens) else END


def is_blank(tokens: Tokens) -> bool:
    return all(token == EQUALS or token.kind in (*_PUNCTUATION, "leaf", "test", "if") for token in tokens)


def has_only_counts(tokens: Tokens) -> bool:
    return not skip_tokens(tokens, *_PUNCTUATION, "leaf", "test", "if", "counts")


def has_question_mark(tokens: Tokens) -> bool:
    return any(token.kind == "question_mark" for token in tokens)


def starts_with(tokens: Tokens, *kinds: str) -> bool:
    return peek_token(skip_tokens(tokens, "then"), 0).kind in kinds


def _parse_subject(tokens: Tokens, names: NameMatcher) -> tuple[str, bool, Tokens] | None:
    """Return the first name, whether it is certainly an attribute, and the remaining tokens."""
    rest = skip_tokens(tokens, "then", "and", "if", "elif", "test", "leaf")
    prefix_kinds = [token.kind for token in tokens[: len(tokens) - len(rest)]]
    if peek_token(rest, 0) == EQUALS:  # `Is outlook ...`
        rest = skip_tokens(rest[1:], "test")
        if not names.is_attribute(peek_token(rest, 0).text) and peek_token(rest, 1).kind != "op":
            return None
    # A line's or a column's number, as in `1:load=2`.
    if peek_token(rest, 0).text.isdigit() and not names.has_name(rest[0].text):
        after_number = skip_tokens(rest[1:], "then", "if", "test")
        rest = after_number if names.is_attribute(peek_token(after_number, 0).text) else rest
    if peek_token(rest, 0).kind != "name":
        return None
    name = rest[0].text
    is_column_number = parse_column_number(name) is not None and not name.isdigit()
    is_attribute = names.is_attribute(name) or "test" in prefix_kinds or is_column_number
    return None if "leaf" in prefix_kinds and not is_attribute else (name, is_attribute, rest[1:])


def _get_operand(token: Token) -> str | None:
    return token.text if token.kind in ("name", "question_mark", "other", "else") and token.text else None


def parse_condition(tokens: Tokens, names: NameMatcher) -> tuple[RawCondition, Tokens] | None:
    """Parse `humidity <= 75`, `Is outlook sunny?` or `outlook: sunny`. Also return the remaining tokens."""
    if peek_token(negation := skip_tokens(tokens, "then", "and", "if", "elif"), 0) == _NOT:
        match = None if peek_token(negation, 1).kind == "op" else parse_condition(negation[1:], names)
        return (match[0]._replace(operator=match[0].operator or "=").negate(), match[1]) if match else None
    if not (subject := _parse_subject(tokens, names)):
        return None
    name, is_attribute, rest = subject
    predicate = skip_tokens(rest, "then", "and") if is_attribute else rest
    first, operand = peek_token(predicate, 0), _get_operand(peek_token(predicate, 1))
    if is_attribute and first.kind == "question_mark" and peek_token(predicate, 1).kind == "op":
        return None
    # A negated comparison, such as `not <= 75`.
    if first == _NOT and peek_token(predicate, 1).kind == "op" and (operand := _get_operand(peek_token(predicate, 2))):
        return RawCondition(name, predicate[1].text, operand).negate(), predicate[3:]
    if first.kind == "op" and operand is not None:
        if not is_attribute and names.is_attribute(operand):  # `75 < humidity`, which may go on `<= 80`
            if not parse_number(name) and not names.is_value(name):
                return None
            is_interval = peek_token(predicate, 2).kind == "op"
            return RawCondition(operand, _MIRRORED[first.text], name), predicate[1 if is_interval else 2 :]
        if not is_attribute and (names.has_name(name) or (parse_side(name) is not None and not name.isdigit())):
            return None
        return RawCondition(name, first.text, operand), predicate[2:]
    if first.kind == "cut" and operand is not None:
        return RawCondition(name, "", operand), predicate[2:]
    if name.isdigit() and first.kind == "then" and peek_token(predicate, 2).kind == "question_mark":  # `0:sunny?`
        return RawCondition(name, "", peek_token(predicate, 1).text), predicate[2:]
    if is_attribute and first.kind == "name":
        is_missing = normalize_name(first.text) in MISSING_MARKERS
        if is_missing or names.is_value_of(name, first.text) or parse_number(first.text):
            return RawCondition(name, "", first.text), predicate[1:]
        if comparison := _parse_joined_comparison(name, first.text):
            return comparison, predicate[1:]
    if is_attribute and first.kind == "question_mark" and rest[0].kind == "then":
        return RawCondition(name, "=", "?"), predicate[1:]
    return None


def _parse_joined_comparison(name: str, text: str) -> RawCondition | None:
    """Split a comparison such as `<=30`, which is a single token if another attribute has it as a value."""
    sign = next((sign for sign in OPERATORS if text.startswith(sign)), None)
    return RawCondition(name, OPERATORS[sign], text[len(sign) :].strip()) if sign else None


def parse_attribute(tokens: Tokens, names: NameMatcher, *, requires_known: bool = True) -> str | None:
    """Return the name if `tokens` are only an attribute. Unless `requires_known`, it need not be in the dataset."""
    if not (subject := _parse_subject(tokens, names)):
        return None
    name, is_attribute, rest = subject
    if not has_only_counts(rest[1:] if peek_token(rest, 0) == EQUALS else rest):
        return None
    return name if is_attribute or not (requires_known or names.has_name(name)) else None


def parse_attribute_branch(tokens: Tokens, name: str, names: NameMatcher) -> tuple[RawCondition, Tokens] | None:
    """Parse a branch of the attribute `name`: a value, a comparison such as `<= 75`, or a full condition."""
    tokens = skip_tokens(tokens, "then", "if", "elif", "and")
    is_line_number = peek_token(tokens, 0).text.isdigit() and not names.is_value_of(name, tokens[0].text)
    if is_line_number and (peek_token(tokens, 1).kind == "op" or names.is_value_of(name, peek_token(tokens, 1).text)):
        tokens = tokens[1:]
    first = peek_token(tokens, 0)
    is_value = first.kind == "name" and names.is_value_of(name, first.text)
    if not is_value:
        if (match := parse_condition(tokens, names)) and names.is_same_attribute(match[0].name, name):
            return match
        next_tokens = skip_tokens(tokens[1:], "then")
        if parse_side(first.text) is not None and peek_token(next_tokens, 0).kind in ("op", "name"):
            is_restated = next_tokens[0].kind == "op" or names.is_same_attribute(next_tokens[0].text, name)
            if is_restated and not first.text.isdigit():
                return parse_attribute_branch(next_tokens, name, names)
    if first.kind == "op" and (operand := _get_operand(peek_token(tokens, 1))) is not None:
        return RawCondition(name, first.text, operand), tokens[2:]
    if first.kind in ("name", "question_mark") and (is_value or not names.is_attribute(first.text)):
        comparison = None if is_value else _parse_joined_comparison(name, first.text)
        return comparison or RawCondition(name, "=", first.text), tokens[1:]
    return None


def parse_answer(tokens: Tokens) -> tuple[str, Tokens] | None:
    """Parse `True:`, `no ->`, `left` or `else`. Return the side in lower case, and the remaining tokens."""
    tokens = skip_tokens(tokens, "then", "if")
    if peek_token(tokens, 0).kind == "else":
        return "no", tokens[1:]
    if peek_token(tokens, 0).kind == "name" and parse_side(tokens[0].text) is not None:
        return tokens[0].text.lower(), tokens[1:]
    return None


def parse_restatement(tokens: Tokens, question: RawCondition, names: NameMatcher) -> tuple[RawCondition, Tokens] | None:
    """Parse a side that repeats the comparison of `question`: `<= 75`, `humidity > 75`, or just `>`."""
    tokens = skip_tokens(tokens, "then", "if")
    match = parse_condition(tokens, names)
    if peek_token(tokens, 0).kind == "op" and not match:
        if peek_token(tokens, 1).kind != "name":
            return RawCondition(question.name, tokens[0].text, question.operand), tokens[1:]
        match = RawCondition(question.name, tokens[0].text, tokens[1].text), tokens[2:]
    if not match or not match[0].operator or not names.is_same_attribute(match[0].name, question.name):
        return None
    return match if normalize_name(match[0].operand) == normalize_name(question.operand) else None


def guess_side(question: RawCondition, is_first: bool) -> RawCondition:
    """Return the condition of one of two unnamed sides. If `question` has no operator, that is guessed instead."""
    is_signed = question.operator in NEGATED_OPERATORS
    question = question._replace(operator=question.operator or LEFT, is_side_guessed=is_signed)
    return question if is_first else question.negate()


def parse_branch(tokens: Tokens, question: RawCondition, names: NameMatcher) -> tuple[RawCondition, Tokens] | None:
    """Parse a branch of `question`, which is either a bare attribute or a condition with an operand."""
    if not question.operand or not (answer := parse_answer(tokens)):
        restatement = parse_restatement(tokens, question, names) if question.operand else None
        return restatement or parse_attribute_branch(tokens, question.name, names)
    side_word, rest = answer
    restatement = parse_restatement(rest, question, names)
    if restatement and not has_question_mark(restatement[1]):
        return restatement
    if side_word in LEFT_WORDS | RIGHT_WORDS and question.operator not in ("<", "<="):
        return guess_side(question, is_first=side_word in LEFT_WORDS), rest
    if question.operator in ("", LEFT_STRICT):
        question = question._replace(operator=TRUE)
    return question if parse_side(side_word) else question.negate(), rest


def skip_scores(tokens: Tokens, names: NameMatcher) -> Tokens:
    """Skip the scores directly after a condition. A number after a colon or an arrow stays: it may be a class."""
    while (
        parse_number(peek_token(tokens, 0).text)
        and not names.has_name(tokens[0].text)
        and peek_token(tokens, 1).kind in ("name", "end")
    ):
        tokens = tokens[1:]
    return tokens


def parse_label(tokens: Tokens, names: NameMatcher) -> tuple[str, bool] | None:
    """If `tokens` are only a leaf, return its class and whether that was inferred from class counts."""
    rest = [token for token in tokens if token.kind not in ("then", "and", "leaf", "counts")]
    if rest and rest[0] == EQUALS:
        del rest[0]
    if not rest:
        counts = [token.text for token in tokens if token.kind == "counts"]
        return (counts[0], True) if counts else None
    if len(rest) > 1 and rest[0] == _NOT and names.is_class(rest[1].text):
        rest[:2] = [Token("name", f"not {rest[1].text}")]
    label, *trailing_tokens = rest
    is_only_attribute = names.is_attribute(label.text) and not names.is_class(label.text)
    if label.kind not in ("name", "question_mark") or is_only_attribute:
        return None
    next_kinds = [token.kind for token in skip_tokens(tokens, "then")[1:3]]
    if parse_side(label.text) is not None and next_kinds == ["then", "counts"]:
        return None
    if trailing_tokens and not (names.is_class(label.text) and not parse_number(label.text)):
        return None
    are_counts = all(token.kind == "name" and parse_number(token.text.partition("/")[0]) for token in trailing_tokens)
    return (label.text, False) if are_counts else None


def parse_rule(tokens: Tokens, names: NameMatcher) -> tuple[list[RuleCondition], str] | None:
    """Parse conditions followed by a class, or a class followed by `if` and conditions."""
    conditions, label = [], None
    starts = (token.kind == "if" or token.text == ":-" or names.is_attribute(token.text) for token in tokens)
    body_start = next((index for index, is_start in enumerate(starts) if is_start), 0)
    if body_start and (label := parse_label(tokens[:body_start], names)) and names.is_class(label[0]):
        tokens = tokens[body_start:]
    else:
        label = None
    all_tokens = tokens
    while match := parse_condition(tokens, names):
        condition, tokens = match
        is_interval_start = (
            peek_token(tokens, 0).text == condition.name
            and peek_token(tokens, 1).kind == "op"
            and all_tokens[-len(tokens) - 1].kind == "op"
        )
        conditions.append(RuleCondition(condition._replace(operator=condition.operator or "="), is_interval_start))
    if label and not has_only_counts(tokens):
        return None
    label = label or parse_label(tokens, names)
    return (conditions, label[0]) if conditions and label else None
