"""Search for literals that are trees in a program's output."""

import re
from bisect import bisect_right
from itertools import accumulate

from explorer.check.parse.headings import find_heading, is_heading
from explorer.check.parse.literal.parser import BracketGroup, UnbalancedBracketError, parse_literal
from explorer.check.parse.literal.tree_builder import LiteralTreeBuilder
from explorer.check.parse.raw_tree import RawTree, TreeMatch, TreeSyntaxError
from explorer.check.parse.tokenizer import Lexer, normalize_punctuation
from explorer.errors import InputError
from explorer.language import Message, lazy

# An opening bracket, except for a subscript or a bracket that holds only numbers.
_OPENING = re.compile(r"(?:\{|\(|(?<![\w\]])\[|(?<=map)\[|(?<=\w)\[(?=\w+=))(?![\d\s.,/%]{0,200}+[)\]])")
_CODE = re.compile(r"^[ \t}]*+(?:return\b|(?:else )?(?:if|switch|match)\b.*[{)]$)", re.MULTILINE)
_CLOSED_EARLY = re.compile(r"""\s*[}\]]|,\s*['"].*\}$""")
_NAME = re.compile(r"\w+(?:-\w+)*")
_MAX_LITERALS = 30_000
_TOO_MANY_LITERALS = lazy("This text has too much other output in brackets; paste the tree alone.")
_UNBALANCED = lazy("A bracket or quote is unbalanced at {location}. Check the quotes, commas and braces.")


class LiteralFinder:
    def __init__(self, lines: list[str], lexer: Lexer) -> None:
        self.lines, self.lexer, self.names = lines, lexer, lexer.names
        self.text = "\n".join(lines)
        self._line_offsets = [0, *accumulate(len(line) + 1 for line in lines)]
        self.consumed_lines: set[int] = set()  # numbers of the lines to exclude from the outline search

    def _get_line_number(self, offset: int) -> int:
        return bisect_right(self._line_offsets, offset)

    def _get_line_end(self, offset: int) -> int:
        return self._line_offsets[self._get_line_number(offset)] - 1

    def _format_location(self, offset: int) -> Message:
        line_number = self._get_line_number(offset)
        column = offset - self._line_offsets[line_number - 1] + 1
        return lazy("line {line}, position {position}", line=str(line_number), position=str(column))

    def find_trees(self) -> list[TreeMatch]:
        matches, offset, text = [], 0, normalize_punctuation(self.text)
        is_code = "{\n" in text and bool(_CODE.search(text))
        rescan_budget = 2 * len(text) + 100_000  # characters; bounds rescanning after unclosed brackets
        attempt_count = 0
        while opening := _OPENING.search(text, offset):
            start, offset = opening.span()
            line_number = self._get_line_number(start)
            prefix = text[max(self._line_offsets[line_number - 1], start - 200) : start]
            is_in_outline = self._mentions_test(prefix)
            is_dict = re.match(r"""\{\s*['"]""", text[start : start + 80])
            if not is_dict and (is_in_outline or (is_code and opening[0] == "{")):
                continue
            if (attempt_count := attempt_count + 1) > _MAX_LITERALS or rescan_budget < 0:
                raise InputError(_TOO_MANY_LITERALS)
            try:
                group, offset = parse_literal(self.text, text, start, self.names)
                trailing_match = _CLOSED_EARLY.match(text, offset, self._get_line_end(offset))
                if trailing_match and trailing_match[0].count("}") > trailing_match[0].count("{"):
                    raise UnbalancedBracketError(offset)
            except UnbalancedBracketError as error:
                rescan_budget -= error.offset - start
                if malformed_match := self._match_unbalanced(text, start, error.offset):
                    matches.append(malformed_match)
                    offset = max(offset, self._get_line_end(error.offset))
                continue
            if match := self._match_group(group, offset, prefix, is_in_outline):
                matches.append(match)
        return matches

    def _mentions_test(self, text: str) -> bool:
        if is_heading(text):
            return False
        words = _NAME.findall(text)
        is_side = bool(re.search(r"(?i)\b(if|else|true|false|left|right|yes|no|[tf](?=->))\b", text))
        return is_side or any(self.names.is_attribute(word) or self.names.is_value(word) for word in words)

    def _count_class_mentions(self, text: str) -> int:
        return sum(text.count(name) for name in self.names.data.classes)

    def _match_unbalanced(self, text: str, start: int, error_offset: int) -> TreeMatch | None:
        """Return an error match for an unbalanced literal that starts like a tree, and otherwise None."""
        fragment = text[start : max(error_offset, self._line_offsets[self._get_line_number(start)])]
        is_nested = re.match(r"""[{\[(]\s*['"]?[^\n{\[(]{1,200}\s*[^\n{\[(]{0,200}[{\[(]""", fragment)
        if not is_nested or not (fragment[0] == "{" or self._mentions_test(fragment[:200])):
            return None
        line_number = self._get_line_number(start)
        self.consumed_lines.update(range(line_number, self._get_line_number(error_offset) + 1))
        error = TreeSyntaxError(_UNBALANCED.fill(location=self._format_location(error_offset)))
        heading = find_heading(self.lines, line_number)
        return TreeMatch("dict", line_number, error, self._count_class_mentions(fragment), heading)

    def _match_group(self, group: BracketGroup, end: int, prefix: str, is_in_outline: bool) -> TreeMatch | None:
        first_line, last_line = self._get_line_number(group.start), self._get_line_number(end - 1)
        builder = LiteralTreeBuilder(self.lexer, self._format_location)
        heading = find_heading(self.lines, first_line, prefix)
        source = self.text[group.start : end]
        if last_line > first_line:
            self.consumed_lines.update(range(first_line, last_line + 1))
        try:
            result: RawTree | InputError = builder.build_tree(group)
        except InputError as error:
            result = error
        if isinstance(result, RawTree) and not result.branches[0]:
            is_at_line_end = not re.search(r"\w", self.text[end : self._get_line_end(end - 1)])
            has_simple_prefix = re.fullmatch(r"[^\w]*(\w+ ?=)?\s*[\w.]*\s?", prefix) or heading == prefix
            is_leaf = is_at_line_end and has_simple_prefix and self.names.is_class(result.labels[0])
            return TreeMatch("leaf", first_line, result, 1, heading) if is_leaf and not is_in_outline else None
        is_nested = len(re.findall(r"[{\[(]", source[:2000])) > 1
        if isinstance(result, RawTree) and len(result.labels) == 1 and not is_nested and source[0] != "{":
            return None  # one path of several
        if isinstance(result, InputError) and not (builder.test_count and is_nested):
            is_reportable = source.strip() == self.text.strip() or (is_nested and source[0] == "{")
            return TreeMatch("dict", first_line, result, 0) if is_reportable else None
        if not is_in_outline:
            self.consumed_lines.update(range(first_line, last_line + 1))
        shape = "records" if re.search(r"(?i)children|left|branch", source) else "dict"
        return TreeMatch(shape, first_line, result, self._count_class_mentions(source), heading)
