"""Conversion of trees with numbered nodes to outlines: R's rpart, and node lists and tables with child numbers."""

import re
from collections.abc import Sequence
from itertools import combinations

from explorer.check.parse.tokenizer import MAX_LINE_LENGTH, parse_side

_RPART = re.compile(r"( *)(\d+)\) +(\S.*) +[\d.]+ +[\d.]+ +([^\s*][^*]{0,100}?) *(\*?)")
_RPART_NOMINAL = re.compile(r"([^<=>]+)(?<!!)=(?!=)(.*)")  # not `!=` or `==`, which programs print in this layout
_PROBABILITIES = re.compile(r"\([\d. ]*\)")
_NODE = r"(?:node|[结节]点) ?[#=]? {0,4}(\d+)"
_NODE_HEADER = re.compile(rf"\W{{0,40}}{_NODE}", re.IGNORECASE)
_GO_TO = r"(?:go ?to|then|to|-+>|=+>|→|:|(?<=else))"
_BRANCH = re.compile(rf"(?:if )?([^:,;]{{1,300}}?),? ?{_GO_TO}(?: go ?to)? ?{_NODE}", re.IGNORECASE)
_IF_ELSE_BRANCH = re.compile(rf"go ?to {_NODE} if (.{{1,300}}?),? else (?:go ?)?(?:to )?{_NODE}", re.IGNORECASE)
_CELL_BORDER = re.compile(r"[|│\t,;]| {2,}")
_NO_CHILD = re.compile(r"(?i)-[12]?|none|null|nan")
_LEAF = re.compile(r".*(?:leaf|class|label|predicts?|叶子?|类别)\W{1,9}(\w.*)", re.IGNORECASE)


def convert_numbered_nodes(lines: list[str]) -> list[str] | None:
    """Return the outline for rpart output or a node list, or None unless the nodes form one complete tree."""
    lines = [line.rstrip() for line in lines if len(line) < MAX_LINE_LENGTH]
    return _convert_rpart(lines) or _convert_node_list([line for line in lines if len(line) < 1000])


def _convert_rpart(lines: list[str]) -> list[str] | None:
    """In rpart's format the children of node n are 2n and 2n + 1, and `*` marks a leaf."""
    numbered_lines = (_PROBABILITIES.sub("", line) for line in lines if re.match(r" *\d+\) ", line))
    nodes = [_RPART.fullmatch(" ".join(line.split())) for line in numbered_lines]
    if not nodes or not nodes[0] or nodes[0][3].strip() != "root":
        return None
    if len(nodes) == 1:
        return [nodes[0][4]]
    outline = []
    for node in nodes[1:]:
        if node is None:
            return None
        depth = int(node[2]).bit_length() - 2
        condition = node[3].strip()
        if nominal := _RPART_NOMINAL.fullmatch(condition):
            condition = nominal.expand(r"\1 in {\2}" if "," in nominal[2] else r"\1 = \2")
        outline.append("|   " * depth + condition + (f": {node[4]}" if node[5] else ""))
    return outline


def _group_lines_by_node(lines: list[str]) -> dict[str, list[str]]:
    """Return the lines that describe each node, without their headers, by node number."""
    blocks: dict[str, list[str]] = {}
    block: list[str] = []
    for line in lines:
        if header := _NODE_HEADER.match(line):
            block, line = blocks.setdefault(header[1], []), line[header.end() :]
        elif not line.strip():
            block = []
        block.append(line.strip())
    return blocks


def _parse_branches(block: list[str]) -> list[tuple[str, str]]:
    """Return the (condition, child number) candidates in `block`."""
    if match := next(filter(None, map(_IF_ELSE_BRANCH.search, block)), None):
        return [(f"if {match[2]}", match[1]), ("else", match[3])]
    return [(condition.strip(), node) for line in block for condition, node in _BRANCH.findall(line)]


def _convert_node_list(lines: list[str]) -> list[str] | None:
    unused_blocks, outline = _group_lines_by_node(lines), []
    pending = [(-1, "", node) for node in list(unused_blocks)[:1]]
    while pending:
        depth, condition, node = pending.pop()
        if (block := unused_blocks.pop(node, None)) is None:
            return None
        branches, label = _parse_branches(block), ""
        if not branches:
            if not (leaves := list(filter(None, map(_LEAF.match, block)))):
                return None
            label = leaves[0][1]
        outline.append("|   " * depth + ": ".join(filter(None, (condition, label))))
        pending += [(depth + 1, *branch) for branch in reversed(branches)]
    return None if unused_blocks or not outline else outline


def convert_node_table(lines: list[str], classes: Sequence[str]) -> list[str] | None:
    """Return the outline for a table with a row per node: its number first, and its children's in two columns."""
    table = [[cell for cell in map(str.strip, _CELL_BORDER.split(line[:1000])) if cell] for line in lines]
    rows = [row for row in table if len(row) > 1 and row[0].isdigit()]
    nodes = {row[0]: row for row in rows}
    if not 2 < len(rows) == len(nodes):
        return None
    root, *descendants = nodes
    candidates = []  # pairs of columns that could hold the child numbers
    for left, right in combinations(range(1, min(12, max(map(len, rows)))), 2):
        children = {row[0]: [row[left], row[right]] for row in rows if len(row) > right and row[left] in nodes}
        children = {node: pair for node, pair in children.items() if root not in pair}
        child_numbers = {child for pair in children.values() for child in pair}
        if len(children) * 2 == len(descendants) and child_numbers == set(descendants):
            candidates.append((left, right, children))
    if len(candidates) != 1:
        return None
    left, right, children = candidates[0]
    header = next((row for row in reversed(table[: table.index(rows[0])]) if len(row) > right), [])
    sides = ["left", "right"]
    for word in re.findall(r"[^\W_]+", header[left].lower()) if header else ():
        if (is_true := parse_side(word)) is not None:
            sides = (sides if word in ("left", "right") else ["true", "false"])[:: 1 if is_true else -1]
    leaves = [row for node, row in nodes.items() if node not in children]
    class_columns = [index for index in range(1, min(map(len, leaves))) if all(row[index] in classes for row in leaves)]
    outline, pending = [], [(0, "", root)]
    while pending:
        depth, side, node = pending.pop()
        # Keep only the condition of a test. For a leaf keep its class, or else all cells but the child numbers.
        cells = [cell for cell in nodes[node][1:] if cell in classes or not _NO_CHILD.fullmatch(cell)]
        if node in children:
            cells = [cell for index, cell in enumerate(nodes[node]) if index not in (0, left, right)]
            cells = [cell for cell in cells if re.search("[<=>≤≥]", cell)] or cells
        elif len(class_columns) == 1:
            cells = [nodes[node][class_columns[0]]]
        outline.append(" " * depth + f"{side}: " * bool(side) + " ".join(cells))
        pending += [(depth + 1, *branch) for branch in zip(sides, children.get(node, ()), strict=False)][::-1]
    return outline if len(outline) == len(nodes) else None
