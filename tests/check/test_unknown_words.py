"""Trees with unknown words or numbered nodes are either parsed correctly or rejected."""
# ruff: noqa: E501

import random

import pytest

from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.outline.numbered import convert_node_table, convert_numbered_nodes
from explorer.check.parse.reader import parse_tree
from explorer.errors import InputError
from tests.check.shapes import learn_bundled_model
from tests.check.test_printed import build_expected_structure, list_sample_trees, mutate_tree, parse_structure


def build_outline_printer(branch, leaf, heading=None, indent="  ", signs=None):
    def format_lines(t, depth):
        if not t.branches:
            yield indent * depth + leaf.format(t=t)
            return
        if heading:
            yield indent * depth + heading.format(t=t)
        for op, value, child in t.branches:
            yield indent * depth + branch.format(t=t, op=(signs or {}).get(op, op), value=value)
            yield from format_lines(child, depth + 1)

    return lambda t: "\n".join(format_lines(t, 0))


def build_rule_printer(rule, condition, separator, signs):
    def format_lines(t, path):
        if not t.branches:
            yield rule.format(t=t, path=separator.join(path))
        for op, value, child in t.branches:
            yield from format_lines(child, [*path, condition.format(t=t, op=signs.get(op, op), value=value)])

    return lambda t: "\n".join(format_lines(t, []))


def build_question_printer(question, yes, no, leaf):
    def format_lines(t, depth, side):
        yield "   " * depth + side + (question if t.branches else leaf).format(t=t)
        for word, child in zip((yes, no), t.children, strict=False):
            yield from format_lines(child, depth + 1, word)

    return lambda t: "\n".join(format_lines(t, 0, ""))


def format_sections(t, number="1", condition="Anfang"):
    ending = f"weiter mit {t.name}, Gewinn 0.250" if t.branches else f"Ergebnis lautet {t.label}"
    child_sections = (
        format_sections(c, f"{number}.{n}", f"Falls {op} {value}") for n, (op, value, c) in enumerate(t.branches, 1)
    )
    return "\n".join([f"{number} {condition}, {ending}", *child_sections])


def format_dutch_code(t, pad=""):
    if not t.branches:
        return f"{pad}geef terug {t.label}"
    yes, no = (format_dutch_code(child, pad + "    ") for child in t.children)
    return f"{pad}als {t.question} dan\n{yes}\n{pad}anders\n{no}"


def format_node_table(t):
    node_numbers = {id(node): number for number, node in enumerate(t.iterate_nodes(), 1)}
    rows = [
        [node_numbers[id(n)], node_numbers[id(n.children[1])], node_numbers[id(n.children[0])], n.question, n.label]
        if n.branches
        else [node_numbers[id(n)], -1, -1, "Blatt", n.label]
        for n in t.iterate_nodes()
    ]
    return "\n".join("\t".join(map(str, row)) for row in [["Nr", "nein", "ja", "Frage", "Mehrheit"], *rows])


GENERAL_PRINTERS = {
    "french": build_outline_printer("lorsque {t.name} {op} {value} alors", "on prédit {t.label}", signs={"=": "vaut"}),
    "prose": build_outline_printer(
        "* should it be {op} {value},", "we settle on {t.label}.", "Now consider {t.name} (score=0.31).", "\t",
        {"=": "exactly", "!=": "not", "<=": "at most", ">": "beyond"},
    ),
    "japanese": build_outline_printer("もし{t.name}が{op}{value}ならば", "答えは{t.label}", indent="　　", signs={"=": ""}),
    "annotated": build_outline_printer("{t.name} {op} {value} reach={t.case_count} loss=0.5", "verdict {t.label} {t.counts}", indent="| "),
    "russian": build_rule_printer("Если {path}, то ответ {t.label}", "{t.name} {op} {value}", " и ", {"=": "равно"}),
    "spanish": build_rule_printer("Se elige {t.label} cuando {path}", "el campo {t.name} {op} {value}", " y ", {"=": "vale"}),
    "sections": format_sections,
}  # fmt: skip
BINARY_PRINTERS = {
    "portuguese": build_question_printer(
        "Será que {t.question}? pureza=0.4", "caso sim: ", "caso não: ", "folha com {t.label}"
    ),
    "dutch": format_dutch_code,
    "table": format_node_table,
}
PRINTERS = GENERAL_PRINTERS | BINARY_PRINTERS


def list_printable_trees(name):
    """Exclude the random tables, whose names are deliberately hard to parse."""
    pairs = [(tree.data, root) for tree, root in list_sample_trees()[:32]]
    return [
        pair
        for pair in pairs
        if name in GENERAL_PRINTERS or all(n.is_binary for n in pair[1].iterate_nodes() if n.branches)
    ]


def parse_or_none(text, data):
    try:
        return parse_structure(text, data)
    except InputError:
        return None


def is_certain(text, data):
    try:
        parse_tree(text, names := NameMatcher(data))
    except InputError:
        return False
    return not names.assumptions


@pytest.mark.parametrize("name", PRINTERS)
def test_a_tree_with_unknown_words_round_trips(name):
    for data, root in list_printable_trees(name):
        if root.branches:
            text = f"Moin!\n{PRINTERS[name](root)}\nKlaar in 0.2 s"
            assert parse_or_none(text, data) == build_expected_structure(root), text


@pytest.mark.parametrize("name", PRINTERS)
def test_a_mutated_or_corrupted_tree_is_never_misparsed(name):
    rng = random.Random(name)
    for data, root in list_printable_trees(name):
        mutant = mutate_tree(root, data, rng)
        lines = PRINTERS[name](mutant).split("\n")
        assert parse_or_none("\n".join(lines), data) in (None, build_expected_structure(mutant)), "\n".join(lines)
        lines.insert(rng.randrange(len(lines)), "Achtung, etwas stimmt hier kaum")
        assert parse_or_none("\n".join(lines), data) in (None, build_expected_structure(mutant)), "\n".join(lines)


@pytest.mark.parametrize(
    "signs",
    [{"=": "ist", "!=": "ungleich"}, {"<=": "nicht >"}, {"<=": "bis", ">": "über"}, {"<=": "nicht >", ">": "über"}],
)
def test_an_unknown_word_that_matters_is_never_certain(signs):
    printers = [
        build_outline_printer("wenn {t.name} {op} {value} gilt", "dann gilt {t.label}", signs=signs),
        build_rule_printer("wenn {path} dann gilt {t.label}", "{t.name} {op} {value}", " und ", signs),
    ]
    for data, root in list_printable_trees("dutch"):
        if any(op in signs for node in root.iterate_nodes() for op, _, _ in node.branches):
            for printer in printers:
                assert not is_certain(printer(root), data), printer(root)


@pytest.mark.parametrize(
    "text",
    [
        "Frage: outlook ungleich sunny\n  ja: dann yes\n  nein: dann no",
        "wenn outlook ist sunny dann no\nwenn outlook ist rain dann yes",
        "wenn windy ist true dann no\nwenn windy ist false dann yes\nwenn windy ist unbekannt dann yes",
        "there was no file",
    ],
)
def test_a_possibly_incomplete_tree_is_never_certain(text):
    assert not is_certain(text, learn_bundled_model("weather").tree.data)


@pytest.mark.parametrize(
    ("text", "word"),
    [("wenn windy ist true dann no\nwenn windy ist false dann yes", "ist"), ("Hi\nWe settle on yes.", "settle")],
)
def test_skipped_words_are_assumptions(text, word):
    parse_tree(text, names := NameMatcher(learn_bundled_model("weather").tree.data))
    assert (word, "") in [assumption[:2] for assumption in names.assumptions]


@pytest.mark.parametrize(
    "text",
    [
        "n= 14\n\nnode), split, n, loss, yval, (yprob)\n\n1) root 14 5 yes (0.36 0.64)\n"
        "  2) humidity<=75 5 1 yes (0.2 0.8) *\n  3) humidity>75 9 4 no (0.6 0.4) *",
        "Node 0\n  if humidity <= 75 go to node 1\n  if humidity > 75 go to node 2\n"
        "Node 1: leaf, class = yes\nNode 2: leaf, class = no",
        "node=0 test: go to node 2 if humidity <= 75 else to node 1\nnode=1 leaf: no\nnode=2 leaf: yes",
        "id | test | left | right | class\n0 | humidity <= 75 | 2 | 1 | -\n1 | - | - | - | no\n2 | - | - | - | yes",
        "id,test,if_false,if_true,class\n0,humidity <= 75,1,2,\n1,,,,no\n2,,,,yes",
    ],
)
def test_numbered_nodes(text):
    assert parse_structure(text, learn_bundled_model("weather").tree.data) == {
        ("humidity", "<=", 75): "yes",
        ("humidity", ">", 75): "no",
    }


@pytest.mark.parametrize("children", [(1, 1), (1, 3), (0, 1)])
def test_node_numbers_that_form_no_tree_are_rejected(children):
    node_list = "Node 0\nif a go to node {}\nif b go to node {}\nNode 1: leaf, x\nNode 2: leaf, y".format(*children)
    assert convert_numbered_nodes(node_list.split("\n")) is None
    assert (
        convert_node_table(["0 | a | {} | {}".format(*children), "1 | x | - | -", "2 | y | - | -"], ["x", "y"]) is None
    )
