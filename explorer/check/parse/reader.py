"""Entry point of the parser: finds and parses a tree in any supported format, ignoring other output."""

import re
from contextlib import suppress

from explorer.check.parse.dot import find_graphs
from explorer.check.parse.examples import append_example
from explorer.check.parse.literal.search import LiteralFinder
from explorer.check.parse.names.interpretation import Interpretation, interpret_tree
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.outline.indentation import IndentedLine, iterate_indentations
from explorer.check.parse.outline.lines import build_outline_lines
from explorer.check.parse.outline.numbered import convert_node_table, convert_numbered_nodes
from explorer.check.parse.outline.search import OutlineFinder
from explorer.check.parse.parsed_tree import ParsedTree
from explorer.check.parse.raw_tree import RawTree, build_unexpected_text_error, format_line_location
from explorer.check.parse.selection import select_tree
from explorer.check.parse.tokenizer import Lexer
from explorer.check.parse.tree_json import parse_exported_json
from explorer.data.dataset import Dataset
from explorer.data.derivations import Bins
from explorer.engine.tree import Tree
from explorer.errors import InputError
from explorer.language import lazy, to_display_text

MAX_CHARACTERS = 3_000_000  # excluding spaces and vertical bars
MAX_LINES = 100_000

_MAX_SKIPPING_CHARACTERS = 500_000
_J48_DECIMALS = 6
_EXPORT_TEXT_LEAF = re.compile(r"[|│]-+ (?:class:|weights: \[)")
_WEKA_TITLE = re.compile(r"\s*J48 (un)?pruned tree")
_WEKA_COUNTS = re.compile(r"\s*(Number of Leaves|Size of the tree)\s*:")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]|[\0\ufeff\u200b]")
_TRUNCATED = lazy("The tree is truncated at {location}; call export_text with a larger max_depth.")
_TOO_LONG = lazy(
    "This text is too long to check; the limit is {lines} lines and {characters} characters, not counting indentation.",
    lines=MAX_LINES,
    characters=MAX_CHARACTERS,
)


def is_export_text(text: str) -> bool:
    """Return whether `text` has leaves in the format of scikit-learn's `export_text`."""
    return bool(_EXPORT_TEXT_LEAF.search(text))


def parse_tree(text: str, names: NameMatcher, reference: Tree | None = None) -> ParsedTree:
    """Parse the tree in `text`, and record the assumptions and warnings in `names`.

    `reference` only decides the order of tests where a list of rules leaves it ambiguous.
    """
    text = _INVISIBLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    if not text.strip():
        raise InputError(lazy("There is no tree to check; paste what your program prints."))
    text = _delocalize_bin_labels(text, names.data)
    raw_tree = parse_exported_json(text)
    result = interpret_tree(raw_tree, names) if raw_tree else _parse_text(text, names, reference)
    names.assumptions, names.warnings, names.uses_numbering = result.assumptions, result.warnings, result.uses_numbering
    return result.tree


def _delocalize_bin_labels(text: str, data: Dataset) -> str:
    """Replace each label as the active language displays it, such as `(1,5; 3]`, with the label in `data`."""
    for bins in data.derivations.values():
        for label in bins.labels if isinstance(bins, Bins) else ():
            text = text.replace(to_display_text(label), label)
    return text


def _parse_text(text: str, names: NameMatcher, reference: Tree | None) -> Interpretation:
    """Treat unknown words as names first; if that yields no tree, skip them."""
    if len(text) - text.count(" ") - text.count("|") > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        raise InputError(_TOO_LONG)
    if (offset := text.find("- truncated branch of depth")) >= 0:
        raise InputError(_TRUNCATED.fill(location=format_line_location(text.count("\n", 0, offset) + 1)))
    try:
        result = _interpret_with_any_numbering(_find_tree(text, Lexer(names), reference), names)
    except InputError:
        if fallback := _parse_skipping_words(text, names, reference):
            return fallback
        raise
    # A statistic such as `reach=4` can parse as a one-branch test of an unknown attribute.
    is_doubtful = result.assumptions and any(len(node.children) == 1 for node in result.tree.nodes)
    return (_parse_skipping_words(text, names, reference) if is_doubtful else None) or result


def _parse_skipping_words(text: str, names: NameMatcher, reference: Tree | None) -> Interpretation | None:
    with suppress(InputError):
        if len(text) <= _MAX_SKIPPING_CHARACTERS:
            result = interpret_tree(_find_tree(text, Lexer(names, skips_unknown_words=True), reference), names)
            # A skipped word might mean "not". Two branches then merge, which leaves some rows without a branch.
            return result if result.tree.has_branch_for_every_row(names.data) else None
    return None


def _interpret_with_any_numbering(raw_tree: RawTree, names: NameMatcher) -> Interpretation:
    """Try other numberings only if the default numbering yields no tree."""
    try:
        return interpret_tree(raw_tree, names)
    except InputError:
        with suppress(InputError):
            result = interpret_tree(raw_tree, names.copy_without_numbering())
            if result.assumptions:
                return result
        raise


def _find_tree(text: str, lexer: Lexer, reference: Tree | None) -> RawTree:
    lines = text.split("\n")
    tree = select_tree(find_graphs(text, lexer), lexer.names) or _parse_numbered_nodes(lines, lexer)
    tree = tree or _find_tree_in_lines(lines, lexer, reference)
    tree.is_export_text = is_export_text(text)
    return tree


def _parse_numbered_nodes(lines: list[str], lexer: Lexer) -> RawTree | None:
    """Suppress errors: their line numbers refer to the generated outline, so the other parsers report them."""
    with suppress(InputError):
        if outline := convert_numbered_nodes(lines) or convert_node_table(lines, lexer.names.data.classes):
            return _find_tree_in_lines(outline, lexer, None)
    return None


def _find_tree_in_lines(lines: list[str], lexer: Lexer, reference: Tree | None) -> RawTree:
    start = next((index for index, line in enumerate(lines) if _WEKA_TITLE.match(line)), None)
    end = next((index for index in range(start or 0, len(lines)) if _WEKA_COUNTS.match(lines[index])), None)
    if start is not None:
        lines = [""] * (start + 1) + lines[start + 1 : end]
    literal_finder = LiteralFinder(lines, lexer)
    matches = literal_finder.find_trees()
    remaining_lines = ["" if number in literal_finder.consumed_lines else line for number, line in enumerate(lines, 1)]
    errors: list[InputError] = []
    leaf_lines = {match.line_number for match in matches if match.shape == "leaf"}
    min_leaf_count = 0
    best_tree: RawTree | None = None
    tried_indentations: list[list[IndentedLine]] = []
    for indented_lines in iterate_indentations(remaining_lines):
        if indented_lines in tried_indentations:
            continue
        tried_indentations.append(indented_lines)
        outlines = OutlineFinder(build_outline_lines(indented_lines, lexer), lines, lexer, reference).find_trees()
        blocks = [block for block in outlines if block.line_number not in leaf_lines]
        try:
            tree = select_tree(matches + blocks, lexer.names)
        except InputError as error:
            if not errors and not best_tree:
                min_leaf_count = max((each.class_mention_count for each in blocks if each.shape != "leaf"), default=0)
            errors.append(error)
            continue
        # Another indentation measure may yield the tree, but is rejected if it yields only a part of it.
        if tree and (not (errors or best_tree) or (tree.branches[0] and len(tree.labels) >= min_leaf_count)):
            best_tree, min_leaf_count = tree, len(tree.labels) + 1
            if all(len(branches) != 1 for branches in tree.branches):
                break
    if best_tree is None:
        raise errors[0] if errors else _build_no_tree_error(lines, lexer.names)
    best_tree.decimals = 0 if start is None and end is None else _J48_DECIMALS
    return best_tree


def _build_no_tree_error(lines: list[str], names: NameMatcher) -> InputError:
    """Report the first line that contains a dataset name, or else the first non-blank line."""
    nonblank_lines = [(number, line) for number, line in enumerate(lines, 1) if line.strip()] or [(1, "")]
    lines_with_names = (
        pair for pair in nonblank_lines[:1000] if any(map(names.has_name, re.findall(r"\w+", pair[1][:200])))
    )
    number, line = next(lines_with_names, nonblank_lines[0])
    error = build_unexpected_text_error(line[:200], format_line_location(number))
    return append_example(error, "dict" if "{" in line else "conditions")
