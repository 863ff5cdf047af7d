"""Parser for trees in Graphviz's DOT language."""

import html
import re

from explorer.check.parse.groups import is_group
from explorer.check.parse.outline import phrases
from explorer.check.parse.raw_tree import (
    RawCondition,
    RawTree,
    TreeMatch,
    TreeSyntaxError,
    build_unexpected_text_error,
    format_line_location,
)
from explorer.check.parse.tokenizer import THEN, Lexer, Token, Tokens
from explorer.errors import InputError
from explorer.language import Message, lazy

type _Labels = dict[str, tuple[list[str], Message]]  # each node's lines of text, and its location
type _Edges = dict[str, list[tuple[str, str, Message]]]  # each node's children, with their captions and locations

_GRAPH = re.compile(r"^[ \t]*(?:strict )?digraph\b[^{\n]{0,200}\s?\{", re.MULTILINE)
_STRING = r'"(?:[^"\\]|\\.)*+"'
_HTML = r"<(?:[^<>]|<[^<>]*+>)*+>"
_ID = rf"{_STRING}|[\w.]++"
_STATEMENT = re.compile(
    rf"[\s;]*+(?://.*|(?:{_ID}) ?= ?(?:{_ID}|{_HTML})|\{{ ?rank[^}}]*\}}|(?P<end>\}})|"
    rf"(?P<subgraph>subgraph\b *(?:{_ID})?\s*\{{)|"
    rf"(?P<node>{_ID})(?: *-> *(?P<child>{_ID}))? *(?:\[(?P<options>(?:{_STRING}|{_HTML}|[^]\"<])*+)\])?)"
)
_OPTION = re.compile(rf"(\w++) ?= ?({_STRING}|{_HTML}|[^\s,;]+)")
_INVALID_DOT = lazy("The DOT graph has a syntax error at {location}.")
_NOT_A_TREE = lazy("The graph at {location} is not a tree: it must have one root and no cycles.")


def find_graphs(text: str, lexer: Lexer) -> list[TreeMatch]:
    graphs = list(_GRAPH.finditer(text)) if "digraph" in text else []
    if not graphs:
        return []
    line = text.count("\n", 0, graphs[-1].start()) + 1
    try:
        result: RawTree | InputError = _parse_graph(text, graphs[-1].end(), line, lexer)
    except InputError as error:
        result = error
    return [TreeMatch("dot", line, result, 1)]


def _split_label(label: str) -> list[str]:
    if label.startswith("<"):
        label = html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"(?i)<br ?/?>|</tr>", "\n", label[1:-1])))
    elif label.startswith('"'):
        label = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] in "nlr" else escape[1], label[1:-1])
    return [line.strip() for line in label.split("\n") if line.strip()]


def _get_caption(label_lines: list[str], options: dict[str, str]) -> str:
    """Return an edge's first line. A group of values may wrap, or be shortened and given in full as the tooltip."""
    texts = (" ".join(lines) for lines in (_split_label(options.get("tooltip", "")), label_lines))
    groups = (text for text in texts if text.startswith("{") and is_group(text))
    return next(groups, label_lines[0] if label_lines else "")


def _parse_graph(text: str, offset: int, line: int, lexer: Lexer) -> RawTree:
    labels: _Labels = {}
    edges: _Edges = {}
    graph_location, subgraph_depth = format_line_location(line), 0
    while (statement := _STATEMENT.match(text, offset)) and (subgraph_depth or not statement["end"]):
        line, offset = line + statement[0].count("\n"), statement.end()
        subgraph_depth += bool(statement["subgraph"]) - bool(statement["end"])
        if statement["node"] in (None, "node", "edge", "graph"):
            continue
        node, options = statement["node"].strip('"'), dict(_OPTION.findall(statement["options"] or ""))
        label = _split_label(next((options[key] for key in ("label", "headlabel", "xlabel") if key in options), ""))
        if child := (statement["child"] or "").strip('"'):
            edges.setdefault(node, []).append((child, _get_caption(label, options), format_line_location(line)))
            labels.setdefault(child, ([child], format_line_location(line)))
        if node not in labels or (label and not child):
            labels[node] = label if label and not child else [node], format_line_location(line)
    if not statement:
        raise TreeSyntaxError(_INVALID_DOT.fill(location=format_line_location(line + 1)))

    children = [child for node_edges in edges.values() for child, _, _ in node_edges]
    roots, inner_children = labels.keys() - set(children), [child for child in children if child in edges]
    if len(roots) != 1 or len(inner_children) != len(set(inner_children)) or not _is_connected(min(roots), edges):
        raise TreeSyntaxError(_NOT_A_TREE.fill(location=graph_location))
    return _build_tree(min(roots), labels, edges, lexer)


def _build_tree(root: str, labels: _Labels, edges: _Edges, lexer: Lexer) -> RawTree:
    names, tree = lexer.names, RawTree()
    # scikit-learn captions only the root's edges, and uses the same order at every other node.
    is_true_first = [caption for _, caption, _ in edges.get(root, ())] == ["True", "False"]
    pending = [(root, 0)]
    for node, index in pending:
        lines, location = labels[node]
        tokens, node_edges = _tokenize_label(lines, node in edges, lexer), edges.get(node, [])
        error = build_unexpected_text_error(lines[0], location)
        if not node_edges:
            if not (label := phrases.parse_label(tokens, names)):
                raise error
            tree.set_label(index, *label)
            continue
        match = phrases.parse_condition(tokens, names)
        name = phrases.parse_attribute(tokens, names, requires_known=False)
        if not (match and phrases.has_only_counts(match[1])) and name is None:
            raise error
        question = match[0] if match else RawCondition(name or "", "", "")
        has_unnamed_sides = bool(match) and len(node_edges) == 2 and not any(caption for _, caption, _ in node_edges)
        for edge_index, (child, caption, location) in enumerate(node_edges):
            if has_unnamed_sides:
                condition = phrases.guess_side(question, is_first=not edge_index)
                condition = condition._replace(is_side_guessed=condition.is_side_guessed and not is_true_first)
            else:
                condition = _parse_edge(caption, question, location, lexer)
            pending.append((child, tree.add_branch(index, condition, location)))
    return tree


def _parse_edge(caption: str, question: RawCondition, location: Message, lexer: Lexer) -> RawCondition:
    tokens = (Token("name", caption),) if caption in ("?", "") else lexer.tokenize(caption)
    match = phrases.parse_branch((*tokens, THEN), question, lexer.names)
    if not match or not phrases.has_only_counts(match[1]):
        raise build_unexpected_text_error(caption, location)
    return match[0]._replace(operator=match[0].operator or "=")


def _is_connected(root: str, edges: _Edges) -> bool:
    reached = [root]
    for node in reached:
        reached += [child for child, _, _ in edges.get(node, ())]
    return edges.keys() <= set(reached)


def _tokenize_label(lines: list[str], is_test: bool, lexer: Lexer) -> Tokens:
    """Return the tokens of the one line in a node's label that holds its test or class."""
    names, tokenized_lines = lexer.names, [lexer.tokenize(line) for line in lines]
    for tokens in tokenized_lines:
        if is_test and (phrases.parse_condition(tokens, names) or phrases.parse_attribute(tokens, names)):
            return tokens
        if not is_test and (label := phrases.parse_label(tokens, names)) and names.is_class(label[0]):
            return tokens
    return next((tokens for tokens in tokenized_lines if not phrases.is_blank(tokens)), tokenized_lines[0])
