"""Tree printers that imitate the output formats of students' programs."""
# ruff: noqa: E501

import json
import pprint
from collections import OrderedDict, defaultdict, namedtuple
from dataclasses import dataclass, field

import numpy as np


@dataclass
class PrintableNode:
    """A branch is (operator, value, node), with `?` as the missing value."""

    label: str
    counts: dict
    name: str | None = None
    index: int | None = None
    branches: list = field(default_factory=list)

    @property
    def case_count(self):
        return sum(self.counts.values())

    @property
    def is_binary(self):
        return [op for op, _, _ in self.branches] in (["<=", ">"], ["=", "!="])

    @property
    def question(self):
        op, value, _ = self.branches[0]
        return f"{self.name} {'==' if op == '=' else op} {value}"

    @property
    def cut(self):
        op, value, _ = self.branches[0]
        return value if op == "=" else float(value)

    @property
    def keyed_children(self):
        return [(value if op == "=" else f"{op}{value}", child) for op, value, child in self.branches]

    @property
    def children(self):
        return [child for _, _, child in self.branches]

    def iterate_nodes(self):
        yield self
        for child in self.children:
            yield from child.iterate_nodes()


def build_printable_tree(tree, node=0):
    label = tree.get_class_name(node)
    counts = {
        name: int(name == label) + int(w) for name, w in zip(tree.data.classes, tree.class_weights[node], strict=True)
    }
    counts[label] = max(counts.values()) + 1
    if tree.is_leaf[node]:
        return PrintableNode(label, counts)
    branches = [
        (
            tree.get_branch(child).condition.operator,
            tree.get_branch(child).value_text,
            build_printable_tree(tree, child),
        )
        for child in tree.get_children(node)
    ]
    return PrintableNode(label, counts, tree.get_attribute_name(node), int(tree.attribute[node]), branches)


def build_fold_printer(leaf, test, format_value=str):
    """Return a printer that builds a value bottom-up. `test` receives the node and its children's values."""

    def build(t):
        return test(t, [build(child) for child in t.children]) if t.branches else leaf(t)

    return lambda t: format_value(build(t))


def map_children_by_key(t, child_values):
    return {key: value for (key, _), value in zip(t.keyed_children, child_values, strict=True)}


def build_dict_printer(leaf, kind=dict, format_value=repr):
    return build_fold_printer(
        leaf, lambda t, child_values: kind({t.name: kind(map_children_by_key(t, child_values))}), format_value
    )


def join_branches(t, child_values, template, separator=", "):
    return separator.join(template.format(key, value) for key, value in map_children_by_key(t, child_values).items())


def build_outline_printer(head, branch, leaf, *, inline=True, step="  ", child_depth=2):
    """Return a printer with the attribute on one line, and each value on a deeper line."""

    def format_lines(t, depth):
        if not t.branches:
            return [step * depth + leaf.format(t=t)]
        output_lines = [step * depth + head.format(t=t)]
        for key, child in t.keyed_children:
            output_lines.append(step * (depth + (child_depth > 1)) + branch.format(key=key, t=t))
            if inline and not child.branches:
                output_lines[-1] += " " + leaf.format(t=child)
            else:
                output_lines += format_lines(child, depth + max(child_depth, 1) if child_depth != 3 else depth + 1)
        return output_lines

    return lambda t: "\n".join(format_lines(t, 0))


def build_condition_printer(branch, leaf, *, inline=True, step="|   ", equals="="):
    def format_lines(t, depth):
        if not t.branches:
            return [step * depth + leaf.format(t=t, depth=depth)]
        output_lines = []
        for op, value, child in t.branches:
            op = equals if op == "=" else op
            output_lines.append(step * depth + branch.format(t=t, op=op, value=value, child=child, depth=depth))
            if inline and not child.branches:
                output_lines[-1] += leaf.format(t=child)
            else:
                output_lines += format_lines(child, depth + 1)
        return output_lines

    return lambda t: "\n".join(format_lines(t, 0))


def build_box_printer(tee="├── ", last="└── ", bar="│   ", inline=True):
    def format_lines(t, margin):
        for index, (key, child) in enumerate(t.keyed_children, 1):
            connector, child_margin = (
                (last, margin + " " * len(bar)) if index == len(t.keyed_children) else (tee, margin + bar)
            )
            title = child.name or child.label
            if inline:
                yield f"{margin}{connector}{key}: {title}"
                yield from format_lines(child, child_margin)
            else:
                yield f"{margin}{connector}{key}"
                yield f"{child_margin}{last}{title}"
                yield from format_lines(child, child_margin + " " * len(bar))

    return lambda t: "\n".join([t.name or t.label, *format_lines(t, "")])


def format_c50(t):
    def format_lines(t, margin):
        for index, (op, value, child) in enumerate(t.branches):
            start = margin[:-4] + ":..." if margin and not index else margin
            yield f"{start}{t.name} {op} {value}:" + (
                "" if child.branches else f" {child.label} ({child.case_count}/1)"
            )
            is_last = index == len(t.branches) - 1
            child_margin = margin[:-4] + "    " if margin and is_last else margin
            yield from format_lines(child, child_margin + ":   ")

    return "Decision tree:\n\n" + ("\n".join(format_lines(t, "")) or f" {t.label} ({t.case_count})")


def build_code_printer(first, other, last, leaf, *, end=None, step="    ", header="def predict(row):", default=None):
    def format_lines(t, depth):
        pad = step * depth
        if not t.branches:
            return [pad + leaf.format(t=t)]
        output_lines = []
        for index, (op, value, child) in enumerate(t.branches):
            literal = value if op in ("<=", ">") else f'"{value}"'
            template = last if last and t.is_binary and index else other if index else first
            output_lines += [
                pad + template.format(t=t, op="==" if op == "=" else op, value=literal),
                *format_lines(child, depth + 1),
            ]
        if default and not t.is_binary and sum(value != "?" for _, value, _ in t.branches) > 1:
            output_lines.append(pad + default.format(t=t))
        return output_lines + ([pad + end] if end else [])

    return lambda t: "\n".join([header, *format_lines(t, 1), *([end] if end else [])])


def iterate_paths(t, path_prefix=()):
    if not t.branches:
        yield path_prefix, t
    for op, value, child in t.branches:
        yield from iterate_paths(child, (*path_prefix, (t.name, op, value)))


def build_rule_printer(template, separator, condition="{} {} {}", empty_condition="true"):
    def format_rules(t):
        return "\n".join(
            template.format(
                n=n, t=leaf, path=separator.join(condition.format(*step) for step in path) or empty_condition
            )
            for n, (path, leaf) in enumerate(iterate_paths(t), 1)
        )

    return format_rules


def build_question_printer(question, yes, no, leaf, *, inline=False, step="  ", side_step=""):
    def format_lines(t, pad):
        if not t.branches:
            return [pad + leaf.format(t=t)]
        output_lines = [pad + question.format(t=t)]
        for word, child in zip((yes, no), t.children, strict=True):
            child_lines = format_lines(child, pad + side_step + step)
            if inline:
                child_lines[0] = f"{pad}{side_step}{word} {child_lines[0].lstrip()}"
            elif word:
                output_lines.append(pad + side_step + word.format(t=t))
            output_lines += child_lines
        return output_lines

    return lambda t: "\n".join(format_lines(t, ""))


def format_dot(t):
    number = {id(node): index for index, node in enumerate(t.iterate_nodes())}
    lines = [f'  n{number[id(node)]} [label="{node.name or node.label}", shape=box];' for node in t.iterate_nodes()]
    for node in t.iterate_nodes():
        lines += [
            f'  n{number[id(node)]} -> n{number[id(child)]} [label="{key}"];' for key, child in node.keyed_children
        ]
    return "\n".join(["digraph G {", *lines, "}"])


Leaf, Split = namedtuple("Leaf", "label n"), namedtuple("Split", "attribute branches")
Binary = namedtuple("Node", "feature threshold left right value")


def get_label(t):
    return t.label


GENERAL_PRINTERS = {
    "dict": build_dict_printer(get_label),
    "pprint": build_dict_printer(get_label, format_value=lambda value: pprint.pformat(value, width=40, sort_dicts=False)),
    "numpy leaves": build_dict_printer(lambda t: np.array([t.label], dtype=object)),
    "numpy texts": build_fold_printer(lambda t: np.str_(t.label), lambda t, b: {t.name: {np.str_(k): v for k, v in map_children_by_key(t, b).items()}}, repr),
    "counted leaves": build_dict_printer(lambda t: t.counts),
    "OrderedDict": build_dict_printer(get_label, OrderedDict),
    "defaultdict": build_dict_printer(get_label, lambda entries: defaultdict(dict, entries)),
    "records": build_fold_printer(
        lambda t: {"label": t.label, "feature": None, "children": {}},
        lambda t, b: {"label": None, "feature": t.index, "children": map_children_by_key(t, b)},
    ),
    "JSON records": build_fold_printer(
        lambda t: {"type": "leaf", "class": t.label, "samples": t.case_count},
        lambda t, b: {"type": "node", "attribute": t.name, "gain": 0.25, "majority": t.label, "branches": map_children_by_key(t, b)},
        lambda value: json.dumps(value, indent=2),
    ),
    "foreign keys": build_fold_printer(lambda t: {"klasse": t.label}, lambda t, b: {"merkmal": t.name, "zweige": map_children_by_key(t, b)}),
    "children with values": build_fold_printer(
        lambda t: {"name": t.label, "children": []},
        lambda t, b: {"name": t.name, "children": [{"value": k, **v} for k, v in map_children_by_key(t, b).items()]},
        json.dumps,
    ),
    "list of edges": build_fold_printer(
        lambda t: {"isLeaf": True, "prediction": t.label},
        lambda t, b: {"isLeaf": False, "attr": t.name, "edges": [{"value": k, "child": v} for k, v in map_children_by_key(t, b).items()]},
        json.dumps,
    ),
    "values as keys": build_fold_printer(get_label, lambda t, b: {"attribute": t.name, **map_children_by_key(t, b)}, repr),
    "namedtuples": build_fold_printer(lambda t: Leaf(t.label, t.case_count), lambda t, b: Split(t.name, map_children_by_key(t, b))),
    "tuple and dict": build_fold_printer(get_label, lambda t, b: (t.name, map_children_by_key(t, b)), repr),
    "lists": build_fold_printer(get_label, lambda t, b: [t.name, *map(list, map_children_by_key(t, b).items())], repr),
    "tagged tuples": build_fold_printer(lambda t: ("leaf", t.label), lambda t, b: ("node", t.name, list(map_children_by_key(t, b).items()))),
    "JavaScript": build_fold_printer(
        lambda t: f"{{ label: '{t.label}' }}",
        lambda t, b: f"Node {{\n attribute: '{t.name}',\n children: Map(2) {{ {join_branches(t, b, '{!r} => {}')} }}\n}}",
    ),
    "Java map": build_fold_printer(get_label, lambda t, b: f"{{{t.name}={{{join_branches(t, b, '{}={}')}}}}}"),
    "Java toString": build_fold_printer(
        lambda t: f"Node{{attribute='null', label='{t.label}', children={{}}}}",
        lambda t, b: f"Node{{attribute='{t.name}', label='null', children={{{join_branches(t, b, '{}={}')}}}}}",
    ),
    "Ruby": build_fold_printer(lambda t: f'"{t.label}"', lambda t, b: f'{{"{t.name}"=>{{{join_branches(t, b, "{!r}=>{}")}}}}}'),
    "Go": build_fold_printer(get_label, lambda t, b: f"map[{t.name}:map[{join_branches(t, b, '{}:{}', ' ')}]]"),
    "Lisp": build_fold_printer(get_label, lambda t, b: f"({t.name} {join_branches(t, b, '({} {})', ' ')})"),
    "arrows": build_outline_printer("{t.name}", "{key}", "-> {t.label}"),
    "three levels": build_outline_printer("{t.name}", "{key}", "{t.label}", inline=False, step="\t"),
    "asking": build_outline_printer("{t.name}?", "{key}", "({t.label})"),
    "bracketed": build_outline_printer("[{t.name}] (gain=0.25, n={t.case_count})", "{key} =>", "[{t.label}]", step="    "),
    "captions": build_outline_printer("Attribute: {t.name}", "Value: {key}", "Leaf: {t.label}", inline=False),
    "flush values": build_outline_printer("Split on {t.name}", "- {key}:", "Predict {t.label} ({t.case_count} samples)", child_depth=1, step="    "),
    "dashes": build_outline_printer("{t.name}", "{key}", "→ ['{t.label}']", step="--"),
    "YAML": build_outline_printer("{t.name}:", "'{key}':", "{t.label}"),
    "colours": build_outline_printer("\x1b[1;34m{t.name}\x1b[0m", "\x1b[33m{key}\x1b[0m", "-> \x1b[32m{t.label}\x1b[0m"),
    "subtree level with its value": build_outline_printer("{t.name}", "({key})", "-> {t.label}", child_depth=3),
    "drawn": build_box_printer(),
    "drawn apart": build_box_printer(inline=False),
    "drawn in ASCII": build_box_printer("|-- ", "`-- ", "|   "),
    "C4.5": build_condition_printer("{t.name} {op} {value}:", " {t.label} ({t.case_count}.0/1.3)"),
    "C5.0": format_c50,
    "RapidMiner": build_condition_printer("{t.name} {op} {value}", ": {t.label} {t.counts}"),
    "tight": build_condition_printer("{t.name}{op}{value}", " -> {t.label}", step="  ", equals="=="),
    "with sizes": build_condition_printer("[{t.name} {op} {value}] (n={child.case_count})", "class = {t.label}", inline=False, step="  "),
    "depth numbers": build_condition_printer("{depth}: {t.name} {op} {value}", " => {t.label}", step=""),
    "pseudocode": build_condition_printer("if {t.name} {op} {value} then", " {t.label}", step="  ", equals="is"),
    "Python": build_code_printer("if row['{t.name}'] {op} {value}:", "elif row['{t.name}'] {op} {value}:", "else:", "return '{t.label}'"),
    "chefboost": build_code_printer(
        "if obj[{t.index}]{op}{value}:", "elif obj[{t.index}]{op}{value}:", None, "return '{t.label}'",
        header="def findDecision(obj): #obj[0]: Outlook", default="else: return '{t.label}'",
    ),
    "Java": build_code_printer(
        'if (row.get("{t.name}") {op} {value}) {{', '}} else if (row.get("{t.name}") {op} {value}) {{', "}} else {{",
        'return "{t.label}";', end="}", header="static String classify(Map<String, String> row) {",
    ),
    "C without indentation": build_code_printer(
        "if (x[{t.index}] {op} {value}) {{", "}} else if (x[{t.index}] {op} {value}) {{", "}} else {{",
        'return "{t.label}";', end="}", step="", header="char *predict(Row x) {",
    ),
    "rules": build_rule_printer("IF {path} THEN class = {t.label}", " AND "),
    "numbered rules": build_rule_printer("Rule {n}: if {path} then {t.label} ({t.case_count} cases)", " and "),
    "rules in a list": build_rule_printer("{n}. {path} => {t.label}", " & ", "({} {} {})", ""),
    "paths": build_rule_printer("{path} -> {t.label}", " -> ", "{}{}{}", ""),
    "rules over lines": build_rule_printer("IF {path}\nTHEN {t.label}\n", "\n  AND "),
    "DOT": format_dot,
}  # fmt: skip

BINARY_PRINTERS = {
    "Google": build_question_printer("Is {t.question}?", "--> True:", "--> False:", "Predict {t.counts}"),
    "unnamed sides": build_question_printer("[{t.question}]", "", "", "[{t.label}]", step=" "),
    "T and F": build_question_printer("{t.question}?", "T->", "F->", "{t.counts}", inline=True),
    "left and right": build_question_printer("{t.question} (gini=0.5)", "Left:", "Right:", "Leaf: {t.label}", side_step="  "),
    "yes and no": build_question_printer("{t.question}", "yes:", "no:", "{t.label}", inline=True, side_step="  "),
    "threshold apart": build_question_printer("Split on {t.name} at {t.cut}", "left:", "right:", "class: {t.label}"),
    "if and else": build_question_printer("if {t.question}:", "", "else:", "predict {t.label}"),
    "question and list": build_fold_printer(get_label, lambda t, b: {t.question.replace("==", "="): b}, repr),
    "left and right records": build_fold_printer(
        lambda t: Binary(None, None, None, None, t.label), lambda t, b: Binary(t.name, t.cut, *b, None)
    ),
    "operator field": build_fold_printer(
        lambda t: {"leaf": True, "value": t.label},
        lambda t, b: {"feature": t.name, "op": t.branches[0][0], "value": t.cut, "false_branch": b[1], "true_branch": b[0]},
        json.dumps,
    ),
    "question field": build_fold_printer(get_label, lambda t, b: {"question": t.question, "yes": b[0], "no": b[1]}, repr),
    "four-tuples": build_fold_printer(get_label, lambda t, b: (t.name, t.cut, *b), repr),
    "Scheme": build_fold_printer(get_label, lambda t, b: f"(if ({t.branches[0][0].replace('=', '==').replace('<==', '<=')} {t.name!r} {t.cut!r}) {b[0]} {b[1]})"),
}  # fmt: skip

NOISE = [
    ("Loading data.csv\n14 rows, 4 attributes\n", "\nAccuracy: 0.93\nDone in 0.01 s"),
    (
        "Entropy = 0.940\nGain({a}) = 0.247\n{a}: 0.247\n{{'{a}': 0.247, '{b}': 0.029}}\nBest attribute: {b}\n",
        "\nTraining accuracy: 100.0% (14/14)",
    ),
    (
        "attributes: ['{a}', '{b}']\nCounter({{'{c}': 9, '{d}': 5}})\nSplitting on {a} (gain 0.25)\n\nDecision tree:\n",
        "\n\nTree depth: 2\nPredicted: {d}\nconfusion matrix\n[[9 0]\n [0 5]]",
    ),
    ("[INFO] depth 0: best = {a}, gain = 0.5\n  gain of {b} = 0.1\n=== Tree ===\n", "\n-----\n{{'{a}': 0.7, '{b}': 0.3}}"),
]  # fmt: skip


def add_noise(noise, text, data):
    attributes, classes = [attribute.name for attribute in data.attributes], data.classes
    placeholders = {"a": attributes[0], "b": attributes[-1], "c": classes[0], "d": classes[-1]}
    return noise[0].format(**placeholders) + text + noise[1].format(**placeholders)
