"""Parser for indented text: outlines, questions and code.

Each line is parsed in the context that its parent line left: a node, and possibly a pending question.
"""

import re
from dataclasses import dataclass

from explorer.check.parse.keywords import EMPTY_MARKERS, MISSING_MARKERS
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.normalization import normalize_name, parse_number
from explorer.check.parse.outline import phrases
from explorer.check.parse.outline.lines import OutlineLine
from explorer.check.parse.parsed_tree import (
    CLASS_AND_BRANCHES,
    INCONSISTENT_BRANCH,
    NEGATED_OPERATORS,
    NO_CLASS_OR_BRANCHES,
)
from explorer.check.parse.raw_tree import OTHERS, RawCondition, RawTree, TreeSyntaxError, build_else_condition
from explorer.check.parse.tokenizer import Tokens
from explorer.language import lazy, quote_text

_RETURN = re.compile(r"\breturn\b")
_SECOND_CLASS = lazy("There is a second class for one leaf at {location}; check the indentation.")


@dataclass
class _Context:
    """The parser's state after a line, in which that line's children are parsed."""

    line: OutlineLine
    node: int
    question: RawCondition | None = None  # has no operand if it is only an attribute; may turn out to be a branch
    is_explicit_question: bool = False  # the question has a question mark or no operator
    child_count: int = 0
    has_unindented_children: bool = False  # its branches follow at its own depth


class OutlineParser:
    """Call `add_line` for each line of one tree, and then `finish_tree`. Both raise TreeSyntaxError."""

    def __init__(self, lines: list[OutlineLine], names: NameMatcher) -> None:
        """`lines` is the entire input, used to detect code and questions with unnamed sides."""
        self.names = names
        self.is_code = any(_RETURN.search(line.text) for line in lines)
        self._has_unnamed_sides = not self.is_code and any(map(self._has_two_bare_leaves, lines))
        self.reset()

    def reset(self) -> None:
        self.tree = RawTree()
        self._stack: list[_Context] = []
        self._fallthroughs: dict[int, int] = {}  # in code: the node that follows a test's last `if`

    def add_line(self, line: OutlineLine, next_line: OutlineLine | None) -> None:
        parent = self._find_parent(line)
        self.tree.guessed_words |= {word: "" for word in line.skipped_words if word not in self.tree.guessed_words}
        if parent.question:
            node, tokens = self._parse_answer(parent, parent.question, line)
        elif self.tree.branches[parent.node]:
            node, tokens = self._continue_test(parent, line)
        else:
            node, tokens = parent.node, line.tokens
        parent.child_count += 1
        self._stack.append(self._parse_tokens(node, tokens, line, next_line))

    def can_continue_root(self, line: OutlineLine) -> bool:
        """Return whether `line`, which is no deeper than the first line, continues the current tree."""
        context = self._stack[-1]
        if not context.child_count and context.node not in self.tree.labels:
            return True
        root = self._stack[1] if self._stack[1].has_unindented_children else self._stack[0]
        conditions = [condition for condition, _ in self.tree.branches[root.node]]
        if root.question:
            if root.question.operand and len(conditions) > 1 and not line.has_class and not line.children:
                return False
            match = phrases.parse_branch(line.tokens, root.question, self.names)
            is_complete = match and (line.children or line.has_class or not phrases.has_only_counts(match[1]))
            return bool(match and is_complete and match[0] not in conditions and self._is_certain_branch(match[0]))
        if not conditions:
            return False
        if phrases.starts_with(line.tokens, "else", "elif") or _RETURN.match(line.text) or self._is_unknown_else(line):
            return True
        if match := phrases.parse_condition(line.tokens, self.names):
            has_content = line.children or line.has_class or phrases.parse_label(match[1], self.names)
            is_sibling = self.names.is_same_attribute(match[0].name, conditions[0].name)
            is_code = self.is_code and phrases.starts_with(line.tokens, "if")
            return bool(has_content and (is_sibling or is_code)) and _fill_operator(match[0]) not in conditions
        name = phrases.parse_attribute(line.tokens, self.names)
        return bool(name and line.children and self.names.is_same_attribute(name, conditions[0].name))

    def finish_tree(self) -> RawTree:
        while len(self._stack) > 1:
            self._close_context(self._stack.pop())
        self._add_fallthroughs()
        for branches in self.tree.branches:
            self._infer_operators(branches)
        return self.tree

    def _find_parent(self, line: OutlineLine) -> _Context:
        stack = self._stack
        if not stack:
            stack.append(_Context(line, 0))
        elif (last := stack[-1]).line.indent == line.indent and self._accepts_unindented_child(last, line):
            return last
        # A context with unindented children counts as slightly shallower, so a line at its depth does not close it.
        while len(stack) > 1 and stack[-1].line.indent - 0.5 * stack[-1].has_unindented_children >= line.indent:
            self._close_context(stack.pop())
        return stack[-1]

    def _accepts_unindented_child(self, context: _Context, line: OutlineLine) -> bool:
        """A question's branches may have its own depth, and so may one leaf or attribute after a branch."""
        if context.child_count or context.node in self.tree.labels or len(self._stack) == 1:
            return False
        question = context.question
        if question and (not question.operand or self._is_answer(context, question, line)):
            context.has_unindented_children = True
            return True
        label = phrases.parse_label(line.tokens, self.names)
        return bool((label and self.names.is_class(label[0])) or phrases.parse_attribute(line.tokens, self.names))

    def _close_context(self, context: _Context) -> None:
        if not context.child_count and (context.question or context.node not in self.tree.labels):
            raise TreeSyntaxError(NO_CLASS_OR_BRANCHES.fill(location=context.line.location))

    def _is_answer(self, context: _Context, question: RawCondition, line: OutlineLine) -> bool:
        """Return whether `line` is one side of `question`. If not, `question` is a branch and `line` its subtree."""
        tokens = line.tokens
        condition = phrases.parse_condition(tokens, self.names)
        tested_name = condition[0].name.lower() if condition and self.names.is_attribute(condition[0].name) else None
        # An attribute may be named `t` or `left`.
        if (answer := phrases.parse_answer(tokens)) and answer[0] != tested_name:
            # `yes` is a class label unless it has content of its own.
            has_separator = phrases.peek_token(answer[1], 0).kind == "then"
            has_content = line.children or has_separator or not phrases.has_only_counts(answer[1])
            is_numbered_line = answer[0].isdigit() and condition
            is_unindented_else = phrases.starts_with(tokens, "else") and line.indent == context.line.indent
            return bool(has_content and not is_numbered_line and (context.child_count or not is_unindented_else))
        if phrases.peek_token(tokens, 0).text == "?" or phrases.starts_with(tokens, "op"):
            return not condition and bool(phrases.parse_branch(tokens, question, self.names))
        is_only_child = context.line.parent is None or len(context.line.parent.children) == 1
        is_under_root = is_only_child and line.indent > context.line.indent and not context.node
        may_restate = context.is_explicit_question or is_under_root
        return may_restate and bool(phrases.parse_restatement(tokens, question, self.names))

    def _parse_answer(self, context: _Context, question: RawCondition, line: OutlineLine) -> tuple[int, Tokens]:
        """Return the node that `line` describes, and its remaining tokens."""
        tokens, location = line.tokens, line.location
        if not question.operand and phrases.starts_with(tokens, "cut") and len(tokens) == 2:  # `threshold: 75`
            context.question = question._replace(operand=tokens[1].text)
            return context.node, tokens
        if not question.operand and self.tree.branches[context.node] and self._is_else(line):
            return self._add_else(context, line)
        if not question.operand or context.has_unindented_children or self._is_answer(context, question, line):
            if not (match := phrases.parse_branch(tokens, question, self.names)):
                raise line.build_error()
            return self.tree.add_branch(context.node, _fill_operator(match[0], line), location), match[1]
        if self._has_unnamed_sides and len(context.line.children) == 2:
            condition = phrases.guess_side(question, is_first=not context.child_count)
            return self.tree.add_branch(context.node, condition, location), tokens
        if context.child_count:
            raise line.build_error()
        context.node, context.question = self._add_branch(context.node, question, context.line), None
        return context.node, tokens

    def _continue_test(self, context: _Context, line: OutlineLine) -> tuple[int, Tokens]:
        """Parse a line at a node that already has branches: another branch, or the `else` for the remaining cases."""
        names, siblings = self.names, [condition for condition, _ in self.tree.branches[context.node]]
        if self._is_else(line) or self._is_unknown_else(line):
            return self._add_else(context, line)
        match = phrases.parse_condition(line.tokens, names)
        name = match[0].name if match else phrases.parse_attribute(line.tokens, names, requires_known=False)
        if name is None:
            is_leaf = phrases.parse_label(line.tokens, names)
            raise (TreeSyntaxError(CLASS_AND_BRANCHES.fill(location=line.location)) if is_leaf else line.build_error())
        is_sibling = names.is_same_attribute(name, siblings[0].name)
        if match and (self.is_code or phrases.starts_with(line.tokens, "elif")):
            if not (is_sibling and self._is_same_test(match[0], siblings)):
                context.node = self._add_else(context, line)[0]  # the lines after it belong to the new test
        elif not is_sibling:
            raise TreeSyntaxError(INCONSISTENT_BRANCH.fill(location=line.location, name=quote_text(siblings[0].name)))
        return context.node, line.tokens

    def _add_else(self, context: _Context, line: OutlineLine) -> tuple[int, Tokens]:
        node, tokens = context.node, phrases.skip_tokens(line.tokens, "then")
        siblings = [condition for condition, _ in self.tree.branches[node] if not self._is_missing_branch(condition)]
        if not siblings or any(condition.operator == OTHERS for condition in siblings):
            raise line.build_error()
        if self._is_unknown_else(line):
            self.tree.guessed_words[line.skipped_words[0]] = "else"
        is_explicit = phrases.starts_with(tokens, "else", "elif")
        if phrases.starts_with(tokens, "else"):
            restatement = phrases.parse_restatement(tokens[1:], siblings[-1], self.names)
            tokens = restatement[1] if restatement else tokens[1:]
        condition = build_else_condition([_fill_operator(sibling) for sibling in siblings])
        child = self.tree.add_branch(node, condition, line.location)
        label = phrases.parse_label(tokens, self.names)
        if label and normalize_name(label[0]) in EMPTY_MARKERS and not self.names.is_class(label[0]):
            self.tree.branches[node].pop()  # `return None`
        elif not is_explicit and self.is_code:
            self._fallthroughs[node] = child
        return child, tokens

    def _parse_tokens(self, node: int, tokens: Tokens, line: OutlineLine, next_line: OutlineLine | None) -> _Context:
        names = self.names
        if phrases.starts_with(tokens, "cut") and len(tokens) == 2 and self._stack[-1].question:
            self._stack[-1].has_unindented_children |= not line.children and line.indent == self._stack[-1].line.indent
            return _Context(line, node, self._stack[-1].question, True, child_count=not line.children)
        if node in self.tree.labels:
            message = _SECOND_CLASS if phrases.parse_label(tokens, names) else CLASS_AND_BRANCHES
            raise TreeSyntaxError(message.fill(location=line.location))
        while match := phrases.parse_condition(tokens, names):
            condition, tokens = match[0], phrases.skip_scores(match[1], names)
            may_be_leaf = not line.children and phrases.peek_token(tokens, 0).kind != "question_mark"
            if phrases.has_only_counts(tokens) and not (may_be_leaf and phrases.parse_label(tokens, names)):
                return _Context(line, node, condition, not condition.operator or phrases.has_question_mark(tokens))
            # With skipped words, a class on a line that has children is only the node's majority class.
            if line.children and line.skipped_words and phrases.parse_label(tokens, names):
                return _Context(line, node, condition)
            node = self._add_branch(node, condition, line)
        if phrases.is_blank(tokens) or (line.children and phrases.has_only_counts(tokens)):
            return _Context(line, node)
        label = None if line.children else phrases.parse_label(tokens, names)
        name = phrases.parse_attribute(tokens, names, requires_known=False)
        # An unknown word is an attribute if a branch follows it.
        may_be_root_test = tokens is line.tokens and not node and next_line and next_line.indent == line.indent
        if name is not None and (not label or (may_be_root_test and not parse_number(name))):
            return _Context(line, node, RawCondition(name, "", ""))
        if label:
            self.tree.set_label(node, *label)
            return _Context(line, node)
        if line.children and phrases.parse_label(tokens, names):
            raise TreeSyntaxError(CLASS_AND_BRANCHES.fill(location=line.location))
        raise line.build_error()

    def _add_branch(self, node: int, condition: RawCondition, line: OutlineLine) -> int:
        return self.tree.add_branch(node, _fill_operator(condition, line), line.location)

    def _is_else(self, line: OutlineLine) -> bool:
        return phrases.starts_with(line.tokens, "else") or (self.is_code and phrases.starts_with(line.tokens, "leaf"))

    def _is_unknown_else(self, line: OutlineLine) -> bool:
        return bool(line.skipped_words and line.children) and phrases.is_blank(line.tokens)

    def _is_missing_branch(self, condition: RawCondition) -> bool:
        is_marker = condition.operator in ("=", "") and normalize_name(condition.operand) in MISSING_MARKERS
        return is_marker and not self.names.is_value_of(condition.name, condition.operand)

    def _is_same_test(self, condition: RawCondition, siblings: list[RawCondition]) -> bool:
        last = next((other for other in reversed(siblings) if not self._is_missing_branch(other)), None)
        if last is None or self._is_missing_branch(condition) or condition.operator == last.operator == "=":
            return True
        return normalize_name(condition.operand) == normalize_name(last.operand)

    def _is_certain_branch(self, condition: RawCondition) -> bool:
        """Return whether `condition` is clearly a branch, and not other output that starts with an unknown word."""
        is_known = self.names.is_value(condition.operand) or condition.operand == "?"
        return is_known or condition.operator != "=" or not self.names.is_attribute(condition.name)

    def _has_two_bare_leaves(self, line: OutlineLine) -> bool:
        return len(line.children) == 2 and all(
            not child.children and phrases.parse_label(child.tokens, self.names) for child in line.children
        )

    def _add_fallthroughs(self) -> None:
        """In code, send the cases that match no `if` to the statement after the enclosing test."""
        inherited: dict[int, int] = {}
        for node, branches in enumerate(self.tree.branches if self._fallthroughs else ()):
            inner, outer = self._fallthroughs.get(node), inherited.get(node)
            for _, child in branches:
                if (target := outer if inner in (None, child) else inner) is not None:
                    inherited[child] = target
            siblings = [condition for condition, _ in branches if not self._is_missing_branch(condition)]
            if outer is not None and (len(siblings) == 1 or {sibling.operator for sibling in siblings} == {"="}):
                branches.append((build_else_condition(siblings), outer))

    def _infer_operators(self, branches: list[tuple[RawCondition, int]]) -> None:
        """Replace an unknown word before a threshold with the negation of its sibling's operator."""
        for index, (condition, child) in enumerate(branches):
            if condition.operator.startswith("?"):
                signs = [other.operator for other, _ in branches if other.operand == condition.operand]
                operator = next((NEGATED_OPERATORS[sign] for sign in signs if sign[0] in "<>"), "=")
                branches[index] = condition._replace(operator=operator), child
                if operator != "=":
                    self.tree.guessed_words[condition.operator[1:]] = operator


def _fill_operator(condition: RawCondition, line: OutlineLine | None = None) -> RawCondition:
    """Default the operator to `=`, but keep a skipped word before a number as `?word` for `_infer_operators`."""
    word = line and line.words_before_numbers.get(condition.operand)
    if word and condition.operator in ("", "="):
        return condition._replace(operator=f"?{word}")
    return condition._replace(operator=condition.operator or "=")
