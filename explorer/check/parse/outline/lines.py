"""The lines of an outline, tokenized and nested by depth."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from explorer.check.parse.keywords import MISSING_MARKERS
from explorer.check.parse.names.matcher import NameMatcher, parse_column_number
from explorer.check.parse.normalization import normalize_name, parse_number
from explorer.check.parse.outline import phrases
from explorer.check.parse.outline.indentation import IndentedLine
from explorer.check.parse.raw_tree import TreeSyntaxError, build_unexpected_text_error, format_line_location
from explorer.check.parse.tokenizer import END, EQUALS, MAX_LINE_LENGTH, Lexer, Token, Tokens, parse_side
from explorer.language import Message

_OPEN_GROUP = re.compile(r"(?:\bin|[∈∉]) ?\{[^{}]*$")


@dataclass(eq=False)
class OutlineLine:
    number: int
    indent: int
    text: str
    tokens: Tokens
    has_class: bool
    parent: OutlineLine | None = None
    children: list[OutlineLine] = field(default_factory=list)
    skipped_words: list[str] = field(default_factory=list)
    words_before_numbers: dict[str, str] = field(default_factory=dict)  # skipped words that may stand for operators

    @property
    def is_blank(self) -> bool:
        return not self.children and phrases.is_blank(self.tokens)

    @property
    def location(self) -> Message:
        return format_line_location(self.number)

    def build_error(self) -> TreeSyntaxError:
        return build_unexpected_text_error(self.text, self.location)


def build_outline_lines(indented_lines: list[IndentedLine], lexer: Lexer) -> list[OutlineLine]:
    """Return the lines with content. Unknown words count as names unless `lexer.skips_unknown_words`."""
    names, lines, ancestors = lexer.names, list[OutlineLine](), list[OutlineLine]()
    for number, indent, text in _join_wrapped_lines(indented_lines):
        tokens = lexer.tokenize(text)
        if phrases.is_blank(tokens) and not phrases.has_question_mark(tokens):
            continue
        if lexer.skips_unknown_words and _is_other_output(tokens, names):
            continue
        has_class = any(token.kind in ("name", "counts") and names.is_class(token.text) for token in tokens)
        while ancestors and ancestors[-1].indent >= indent:
            ancestors.pop()
        line = OutlineLine(number, indent, text, tokens, has_class, ancestors[-1] if ancestors else None)
        if line.parent:
            line.parent.children.append(line)
        lines.append(line)
        ancestors.append(line)
    if not lexer.skips_unknown_words:
        return lines
    _skip_unknown_words(lines, names)
    for line in reversed(lines):
        line.children = [child for child in line.children if not child.is_blank]
    return [line for line in lines if not line.is_blank]


def _join_wrapped_lines(indented_lines: list[IndentedLine]) -> list[IndentedLine]:
    """Join each rule or group of values that spans several lines into one line."""
    joined_lines: list[IndentedLine] = []
    for line in indented_lines:
        previous_text = joined_lines[-1].text if joined_lines and len(joined_lines[-1].text) < MAX_LINE_LENGTH else ""
        is_conclusion = line.text[:5].upper() == "THEN " and not re.search(r"(?i)\bthen\b", previous_text)
        is_open = previous_text.endswith(" AND") or (previous_text.endswith(",") and _OPEN_GROUP.search(previous_text))
        if previous_text and (is_conclusion or is_open or line.text[:4].upper() == "AND "):
            joined_lines[-1] = joined_lines[-1]._replace(text=f"{previous_text} {line.text}")
        else:
            joined_lines.append(line)
    return joined_lines


def _skip_unknown_words(lines: list[OutlineLine], names: NameMatcher) -> None:
    """Keep only dataset names, numbers, operators and keywords in the tokens of each line."""
    first_sides = {line: _find_first_side(line.tokens, names) for line in lines}
    sides_by_parent: dict[tuple[OutlineLine | None, int], set[bool | None]] = {}
    for line in lines:
        sides_by_parent.setdefault((line.parent, line.indent), set()).add(first_sides[line])
    for line in lines:
        # A word such as the Spanish "si" (also "if") is an answer only if a sibling line has its opposite.
        keeps_side = first_sides[line] is not None and {True, False} <= sides_by_parent[line.parent, line.indent]
        result: list[Token] = []
        for token, next_token in pairwise([*_drop_unknown_statistics(line.tokens, names), END]):
            if token.kind == "cut" and names.is_attribute(next_token.text):  # `look at outlook`
                continue
            is_answer = keeps_side and parse_side(token.text) is not None and phrases.is_blank(tuple(result))
            may_be_marker = token.kind == "question_mark" and (next_token is not END or line.has_class)
            if may_be_marker and line.skipped_words and _needs_operand(result, names):
                result.append(Token("name", token.text))  # the missing-value marker, after a skipped operator
            elif is_answer or not _is_unknown(token, names):
                result.append(token)
            else:
                line.skipped_words += token.text.split()
                if parse_number(next_token.text):
                    line.words_before_numbers[next_token.text] = line.skipped_words[-1]
        line.tokens = tuple(result)


def _needs_operand(tokens: list[Token], names: NameMatcher) -> bool:
    return phrases.is_blank(tuple(tokens)) or tokens[-1].kind == "op" or names.is_attribute(tokens[-1].text)


def _is_other_output(tokens: Tokens, names: NameMatcher) -> bool:
    """Return whether `tokens` are just two or more unknown words. A single one may mean `else`."""
    unknown_tokens = [token for token in tokens if _is_unknown(token, names) and parse_side(token.text) is None]
    word_count = sum(len(token.text.split()) for token in unknown_tokens)
    known_tokens = tuple(token for token in tokens if token not in unknown_tokens)
    return word_count > 1 and phrases.is_blank(known_tokens) and not phrases.has_question_mark(known_tokens)


def _is_unknown(token: Token, names: NameMatcher) -> bool:
    if token.kind != "name":
        return token.kind == "other" and token.text.lower() != "or"
    text = token.text
    is_column = parse_column_number(text) is not None or names.parse_one_hot(text)
    return not (names.has_name(text) or parse_number(text) or is_column or normalize_name(text) in MISSING_MARKERS)


def _find_first_side(tokens: Tokens, names: NameMatcher) -> bool | None:
    for token in phrases.skip_tokens(tokens, "then", "if"):
        if (side := parse_side(token.text)) is not None or not _is_unknown(token, names):
            return side
    return None


def _drop_unknown_statistics(tokens: Tokens, names: NameMatcher) -> list[Token]:
    """Remove statistics with an unknown caption: `reach=14` after a condition, or `, Gewinn 0.25` after a name."""
    result: list[Token] = []
    for token in tokens:
        caption_index = len(result) - 1 - (result[-1:] == [EQUALS])
        if parse_number(token.text) and caption_index > 0 and _is_unknown(result[caption_index], names):
            previous = result[caption_index - 1]
            if previous.kind == "and" or (result[-1] == EQUALS and not names.is_attribute(previous.text)):
                del result[caption_index:]
                continue
        result.append(token)
    return result
