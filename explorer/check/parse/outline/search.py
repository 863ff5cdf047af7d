"""Search for outlines and rule lists in a program's output."""

import re
from itertools import takewhile

from explorer.check.parse.headings import find_heading
from explorer.check.parse.names.matcher import parse_column_number
from explorer.check.parse.outline import phrases
from explorer.check.parse.outline.lines import OutlineLine
from explorer.check.parse.outline.parser import OutlineParser
from explorer.check.parse.outline.rules import RawRule, build_tree_from_rules
from explorer.check.parse.raw_tree import RawTree, TreeMatch, TreeSyntaxError
from explorer.check.parse.tokenizer import Lexer
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.language import lazy, quote_text

_MAX_DISTANCE = 30  # lines of other output that may interrupt a tree
_UNPARSED_BRANCH = lazy("{text} at {location} looks like a part of the tree, but cannot be read as one.")
_NOT_A_LEAF = re.compile(r"(?i)predicted|prediction|major")


class OutlineFinder:
    """Every line within a tree must parse, and no nearby line may resemble one of its branches."""

    def __init__(self, lines: list[OutlineLine], source_lines: list[str], lexer: Lexer, reference: Tree | None) -> None:
        self.lines, self.source_lines, self.reference = lines, source_lines, reference
        self.lexer, self.names = lexer, lexer.names
        self.parser = OutlineParser(lines, self.names)
        self._has_code_branches = any(phrases.starts_with(line.tokens, "else", "elif") for line in lines)
        self._errors: dict[OutlineLine, InputError] = {}  # for each line outside a tree, why it cannot start one

    def find_trees(self) -> list[TreeMatch]:
        matches, spans, start = list[TreeMatch](), list[tuple[TreeMatch, int, int]](), 0
        while start < len(self.lines):
            line = self.lines[start]
            shape, result, end = self._parse_rules(start) or self._parse_outline(start)
            class_count = sum(other.has_class for other in self.lines[start:end])
            # Other output, such as `time = 2: done`, can parse as a single leaf under unknown names.
            is_tree = isinstance(result, RawTree) and result.branches[0] and (class_count or len(result.labels) > 1)
            is_malformed = isinstance(result, InputError) and class_count and end > start + 1
            if is_tree or (is_malformed and self._is_test_start(line)):
                heading = find_heading(self.source_lines, line.number)
                matches.append(TreeMatch(shape, line.number, result, class_count, heading))
                if is_tree:
                    spans.append((matches[-1], start, end))
            else:
                self._errors[line] = result if isinstance(result, InputError) else line.build_error()
                matches += self._parse_single_leaf(line)
                end = start + 1
            start = end
        for match, start, end in spans:
            if error := self._find_unparsed_branch(match, start, end):
                match.result, match.class_mention_count = error, max(1, match.class_mention_count)
        return matches

    def _parse_rules(self, start: int) -> tuple[str, RawTree | InputError, int] | None:
        """Parse consecutive lines that each have conditions and a class. None if they are just one test's branches."""
        rules: list[RawRule] = []
        for index in range(start, len(self.lines)):
            line = self.lines[index]
            rule = None if line.children else phrases.parse_rule(line.tokens, self.names)
            if not rule or line.indent != self.lines[start].indent or (rules and self._has_heading(index)):
                break
            if not (line.has_class or rule[1].isdigit() or self.names.is_attribute(rule[0][0].condition.name)):
                break
            rules.append(RawRule(*rule, line.location))
        is_class_first = bool(rules) and not phrases.parse_condition(self.lines[start].tokens, self.names)
        # Merged conditions make nested subset tests on one attribute look like one test's branches.
        may_be_merged = self.reference is not None and self.reference.settings.subsets and len(rules) > 2
        may_be_merged = may_be_merged and " THEN " in self.lines[start].text
        if not (is_class_first or may_be_merged or any(len(rule.conditions) > 1 for rule in rules)):
            return None
        end = start + len(rules)
        try:
            tree = build_tree_from_rules(rules, self.names, self.reference)
        except InputError as error:
            return "rules", error, end
        tree.guessed_words = {word: "" for line in self.lines[start:end] for word in line.skipped_words}
        return "rules", tree, end

    def _parse_outline(self, start: int) -> tuple[str, RawTree | InputError, int]:
        """Return the shape, the tree or error, and the index after the outline's last line."""
        parser, lines, first, index = self.parser, self.lines, self.lines[start], start
        has_condition = phrases.parse_condition(first.tokens, self.names)
        shape = "code" if parser.is_code else "conditions" if has_condition else "outline"
        parser.reset()
        try:
            while index < len(lines) and (index == start or self._continues_tree(first, index)):
                index += 1
                parser.add_line(lines[index - 1], lines[index] if index < len(lines) else None)
            return shape, parser.finish_tree(), index
        except TreeSyntaxError as error:
            if not parser.tree.labels and lines[index - 1].indent == first.indent:
                return shape, error, self._skip_deeper_lines(start + 1, first)
            return shape, error, self._skip_deeper_lines(index, first)

    def _skip_deeper_lines(self, index: int, root: OutlineLine) -> int:
        while index < len(self.lines) and self.lines[index].indent > root.indent and not self._has_heading(index):
            index += 1
        return index

    def _continues_tree(self, first: OutlineLine, index: int) -> bool:
        line = self.lines[index]
        if line.indent < first.indent or self._has_heading(index):
            return False
        return line.indent > first.indent or self.parser.can_continue_root(line)

    def _has_heading(self, index: int) -> bool:
        number = self.lines[index].number
        return number > self.lines[index - 1].number + 1 and bool(find_heading(self.source_lines, number))

    def _is_test_start(self, line: OutlineLine) -> bool:
        names, condition_match = self.names, phrases.parse_condition(line.tokens, self.names)
        if not condition_match:
            return phrases.parse_attribute(line.tokens, names) is not None
        name, operator, operand = condition_match[0][:3]
        is_known = names.is_attribute(name) or parse_column_number(name) is not None or names.is_value(operand)
        return is_known or operator[:1] in ("<", ">")

    def _mentions_branch(self, line: OutlineLine) -> bool:
        names = [token.text for token in line.tokens if token.kind == "name" and not self.names.is_class(token.text)]
        has_inequality = any(token.kind == "op" and token.text[0] in "<>" for token in line.tokens)
        return any(map(self.names.is_value, names)) or (has_inequality and any(map(self.names.is_attribute, names)))

    def _is_under_branch(self, line: OutlineLine) -> bool:
        parent = line.parent
        return parent is not None and bool(self._mentions_branch(parent) or phrases.parse_answer(parent.tokens))

    def _parse_single_leaf(self, line: OutlineLine) -> list[TreeMatch]:
        """Match a single-leaf tree, or an error if `line` may be part of a tree in an unsupported format."""
        names, tokens = self.names, line.tokens
        prefix, _, suffix = line.text.rpartition(":")
        heading = find_heading(self.source_lines, line.number, prefix or line.text.partition("=")[0])
        if prefix and heading == prefix[-200:] and not line.skipped_words:
            tokens = self.lexer.tokenize(suffix)
        if phrases.starts_with(tokens, "if") and (answer := phrases.parse_answer(tokens)):  # IF true THEN
            tokens = answer[1]
        # Skip a line number, as in `1. => yes`.
        if heading and phrases.peek_token(tokens, 0).text.isdigit() and phrases.parse_label(tokens[1:], names):
            tokens = tokens[1:] if phrases.starts_with(tokens[1:], "leaf") or tokens[1].kind == "then" else tokens
        label = phrases.parse_label(tokens, names)
        is_numbered = label and label[0].isdigit() and (heading or phrases.starts_with(tokens, "leaf"))
        ends_with_unknown_word = line.skipped_words and line.text.rstrip(" .!").endswith(line.skipped_words[-1])
        if label and (names.is_class(label[0]) or is_numbered or len(self.lines) == 1) and not ends_with_unknown_word:
            if line.parent and self._is_under_branch(line) and not heading:
                return [TreeMatch("leaf", line.number, self._errors.get(line.parent) or line.parent.build_error(), 1)]
            tree = RawTree(guessed_words=dict.fromkeys(line.skipped_words, ""))
            tree.set_label(0, *label)
            is_function_body = line.text.startswith("return") and not self._has_code_branches
            return [TreeMatch("leaf", line.number, tree, 1, heading or (line.text if is_function_body else ""))]
        if line.has_class and self._mentions_branch(line) and not re.search(r"\{['\"]", line.text):
            return [TreeMatch("leaf", line.number, self._errors[line], 1)]
        return []

    def _find_unparsed_branch(self, match: TreeMatch, start: int, end: int) -> InputError | None:
        """Return an error for a line that is near the tree in `lines[start:end]` and may belong to it."""
        first = self.lines[start]
        if first.parent and not match.heading and self._is_under_branch(first):
            return self._errors.get(first.parent) or first.parent.build_error()
        if end < len(self.lines) and self._interrupts_test(self.lines[end], self.lines[end - 1]):
            return self.lines[end].build_error()
        next_lines = self.lines[end : end + _MAX_DISTANCE]
        nearby_lines = list(takewhile(lambda line: not find_heading(self.source_lines, line.number), next_lines))
        nearby_lines += [] if match.heading else self.lines[max(0, start - _MAX_DISTANCE) : start][::-1]
        for line in nearby_lines:
            if line in self._errors and (self._is_detached_sibling(line, match) or self._is_branch_like(line, first)):
                if self._is_test_start(line):
                    return self._errors[line]
                return TreeSyntaxError(_UNPARSED_BRANCH.fill(text=quote_text(line.text), location=line.location))
        return None

    def _interrupts_test(self, line: OutlineLine, previous: OutlineLine) -> bool:
        """Return whether `line` is other output between the branch `previous` and another branch of its test."""
        if line not in self._errors or not line.children or line.children[0].indent != previous.indent:
            return False
        if find_heading(self.source_lines, line.children[0].number) or line.number > previous.number + 1:
            return False
        first, second = (phrases.parse_condition(each.tokens, self.names) for each in (previous, line.children[0]))
        return bool(first and second and first[0].name == second[0].name and first[0] != second[0])

    def _is_detached_sibling(self, line: OutlineLine, match: TreeMatch) -> bool:
        """Return whether `line` is a root branch of `match` that other output separated from the rest."""
        condition_match = phrases.parse_condition(line.tokens, self.names)
        if not condition_match or not condition_match[0].operator or not isinstance(match.result, RawTree):
            return False
        conditions = [condition for condition, _ in match.result.branches[0]]
        if phrases.starts_with(line.tokens, "if") and match.shape == "rules" and not line.has_class:
            return True
        condition, rest = condition_match
        return phrases.has_only_counts(rest) and condition.name == conditions[0].name and condition not in conditions

    def _is_branch_like(self, line: OutlineLine, root: OutlineLine) -> bool:
        names, tokens = self.names, phrases.skip_tokens(line.tokens, "then", "if", "elif")
        match, is_adjacent = phrases.parse_condition(line.tokens, names), line.number + 1 == root.number
        if is_adjacent and match and self._mentions_branch(line) and all(token.kind != "name" for token in match[1]):
            return not re.search(r"\d", line.text.rpartition(match[0].operand)[2])  # its subtree lost its indentation
        if not (line.has_class or any(child.has_class or child.children for child in line.children)):
            return False
        if (label := phrases.parse_label(tokens, names)) and names.is_class(label[0]):
            return line.indent > 0 and line.number > root.number and not _NOT_A_LEAF.search(line.text)
        first = phrases.peek_token(tokens, 0)
        value_count = sum(token.kind == "name" and names.is_value(token.text) for token in tokens[:-1])
        if first.kind in ("op", "else", "question_mark") or (phrases.parse_answer(tokens) and not first.text.isdigit()):
            return True
        if names.is_value(first.text) and not first.text.isdigit():
            return value_count <= 1  # more values indicate a data row
        return self._mentions_branch(line) and any(names.is_attribute(token.text) for token in tokens[:3])
