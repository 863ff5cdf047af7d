"""The symbols are the books'. test_printed_growing.py checks what they are said to equal."""

import re
from html import unescape

import pytest

from explorer.data.catalogue import CATALOGUE
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.explain.arithmetic import build_split_formulas
from explorer.explain.notation import NOTATIONS
from explorer.export.handout import render_handout
from explorer.render.grow.notation import get_notation_key
from explorer.render.grow.screen import render_grow_screen
from explorer.render.html.formulas import render_mathml
from explorer.state.query_parameters import build_all_parameters, build_link_parameters, parse_link_parameters
from explorer.state.view import View
from tests.support.tables import CART, TEXTBOOK, load_dataset


def strip_tags(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


@pytest.mark.parametrize(
    ("notation", "table", "settings", "symbols"),
    [
        ("zhou", "loan", TEXTBOOK, "Ent(D) Ent(D1) Gain(D,a) IV(a) Gain_ratio(D,a)"),
        ("zhou", "weather", TEXTBOOK, "Ent(D~) Ent(D~3) ρ Gain(D,a) r~v"),
        ("zhou", "loan", CART, "Gini(D) Gini(D2) Gini_index(D,a)"),
        ("li-hang", "loan", TEXTBOOK, "H(D) H(D1) H(D|A) g(D,A) HA(D) gR(D,A)"),
        ("li-hang", "loan", CART, "Gini(D) Gini(D,A)"),
        ("quinlan", "loan", TEXTBOOK, "Info(D) Info(D1) InfoA(D) Gain(A) SplitInfoA(D) GainRatio(A)"),
        ("plain", "loan", TEXTBOOK, "H H1 Hafter gain split ratio"),
    ],
)
def test_the_symbols_as_they_are_typeset(notation, table, settings, symbols):
    statistics = compute_node_statistics(learn_model(load_dataset(table), settings).grow_result.grown, 0)
    lines = build_split_formulas(statistics, statistics.compute_split(0), NOTATIONS[notation])
    typeset_symbols = iter(strip_tags(render_mathml(line.latex)).partition("=")[0] for line in lines)
    assert all(symbol in typeset_symbols for symbol in symbols.split())  # and in that order


def test_a_table_and_its_copies_open_with_their_books():
    tables = ("watermelon-3.0", "watermelon-3.0-en+copy1", "loan", "buys-computer", "golf", "iris", "yours1")
    expected = ["zhou", "zhou", "li-hang", "quinlan", "quinlan", "plain", "plain"]
    assert [get_notation_key(View(table)) for table in tables] == expected
    assert {entry.notation for entry in CATALOGUE.values()} == set(NOTATIONS)


def test_links_and_snapshots_keep_the_notation():
    view = View(notation="plain")
    for parameters in (
        build_link_parameters(view, "grow"),
        build_link_parameters(view, "prune"),
        build_all_parameters(view),
    ):
        assert parse_link_parameters(parameters) == (view, [])
    assert "notation" not in build_link_parameters(View(), "grow")
    assert parse_link_parameters({"notation": "mine"}) == (View(), ["notation=mine"])


def test_the_tab_and_the_handout_use_the_notation():
    model = learn_model(load_dataset("loan"), TEXTBOOK)
    assert "g(D,A)" in strip_tags(render_grow_screen(model.grow_result, View("loan", panel="arithmetic")))
    assert "IV(a)" in strip_tags(
        render_grow_screen(model.grow_result, View("loan", panel="arithmetic", notation="zhou"))
    )
    assert "IV(a)" in strip_tags(render_handout(model, "Loan", notation="zhou"))
