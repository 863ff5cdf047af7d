"""Value subsets on Grow and Prune, in handouts and in static pages."""

import base64
import gzip
import re
from dataclasses import replace
from xml.dom import minidom

import pytest

from explorer.engine.learn import learn_model
from explorer.explain.grow_steps import GrowSteps
from explorer.export.handout import render_handout
from explorer.export.static_page.page import render_static_page
from explorer.render.grow.actions import compute_view_changes
from explorer.render.grow.screen import render_grow_screen
from explorer.render.grow.step import GrowStep
from explorer.render.prune.screen import render_prune_screen
from explorer.state.view import View
from tests.support.tables import CART, TEXTBOOK, build_dataset, generate_many_valued_dataset, generate_settings
from tests.support.worksheet_solver import extract_text

MERGING, TWO_GROUPS = TEXTBOOK.replace(subsets=True), CART.replace(subsets=True)
CUT_VIEW = View(panel="cut", layout="one")
# By hand: H = H(5, 7) = 0.980, and only `grey` is mixed, so the gain is 0.980 − 4/12 × H(1, 3) = 0.709.
COLOURS = build_dataset(
    list("yyyynnnnynnn"), colour=["red"] * 2 + ["pink"] * 2 + ["blue"] * 2 + ["teal"] * 2 + ["grey"] * 4
)


def render_text(grow_result, view):
    return extract_text(render_grow_screen(grow_result, view))


def select_next_cut(grow_result, view):
    return replace(view, **compute_view_changes(GrowStep(grow_result, view), "next-cut", "0:1"))


def test_each_merge_has_its_gain_ratio():
    grow_result = learn_model(COLOURS, MERGING).grow_result
    view = replace(CUT_VIEW, attribute="colour", cut=0)
    for expected in (
        "Each value starts as a group: gain 0.709, ratio 0.315.",  # 0.709 / H(2, 2, 2, 2, 4)
        "Merge 1 joins red and pink, which are of the same class: gain 0.709, ratio 0.370.",
        "Merge 2 joins blue and teal, which are of the same class: gain 0.709, ratio 0.448.",
        "Merge 3 joins the best pair, grey and {blue, teal}: gain 0.617, ratio 0.672.",  # 0.980 − 8/12 × H(1, 7)
    ):
        text = render_text(grow_result, view)
        assert f"{expected} Merging stops when only 2 groups are left." in text
        assert ("Force colour" in text) == (view.cut != 3)
        view = select_next_cut(grow_result, view)
    assert view.cut == 0


def test_a_rejected_merge_is_the_reason_to_stop_and_can_be_forced():
    data = build_dataset(list("aabbcc"), colour=["red"] * 2 + ["pink"] * 2 + ["blue"] * 2)
    grow_result = learn_model(data, MERGING).grow_result
    text = render_text(grow_result, select_next_cut(grow_result, CUT_VIEW))
    assert "Merge 1 would join pink and blue: gain 0.918, ratio 1.000." in text  # H(2, 4), for both of its terms
    assert "Merging stops before merge 1, whose gain ratio, 1.000, does not improve on 1.000." in text
    assert "Force colour = red" in text


def test_rare_values_are_said_to_be_scored_as_missing():
    data = build_dataset(list("aabba"), [1, 1, 1, 1, 0.4], colour=["red", "red", "pink", "pink", "blue"])
    grow_result = learn_model(data, MERGING).grow_result
    assert "Its 0.4 is scored as missing." in render_text(grow_result, CUT_VIEW)
    calculation = render_text(grow_result, View(calculation=True))
    assert "Total 4.4 2.4 2 0.994" in calculation and "Rare values 0.4 0.4 0" in calculation
    assert "0.000 0.909 0.904" in calculation  # the gain is 4/4.4 × (H(2.4, 2) − 0)


def test_the_keys_visit_candidates_with_equal_groups():
    values = [f"v{row % 13}" for row in range(39)]  # past 12 values, each class's order can give the same groups
    grow_result = learn_model(
        build_dataset(["abc"[row % 13 % 3] for row in range(39)], a=values), TWO_GROUPS
    ).grow_result
    view, cuts = CUT_VIEW, set()
    for _ in range(3 * 12):
        cuts.add((view := select_next_cut(grow_result, view)).cut)
    assert cuts == set(range(3 * 12))


@pytest.mark.parametrize("settings", [MERGING, TWO_GROUPS])
def test_a_long_group_is_shortened_and_listed_in_full(settings):
    values = [f"v{index}" for index in range(100)]
    model = learn_model(build_dataset(list("ab") * 50, code=values), settings)
    for markup in (render_grow_screen(model.grow_result, CUT_VIEW), render_handout(model, "Codes")):
        assert "{v0, v2, v4, v6, v8, … +45}" in markup
        assert f"<li>{{{', '.join(values[::2])}}}</li>" in markup


@pytest.mark.parametrize("with_rows", [False, True])
def test_a_static_page_has_merges_and_untested_values_only_with_rows(with_rows):
    data = build_dataset(list("aaabbb"), tested=list("xxyzzz"), name=["Ann", "Bob", "Cyd"] * 2)
    page = render_static_page(learn_model(data, MERGING), View(), "Names", with_rows)
    payload = gzip.decompress(base64.b64decode(re.search(r'id="data">([^<]*)', page)[1])).decode()
    assert "{x, y}" in payload
    assert [text in payload for text in ("Ann", "Merge 1 joins x and y", "Each value starts")] == [with_rows] * 3


@pytest.mark.parametrize("seed", range(8))
def test_every_screen_is_well_formed_under_any_settings(seed):
    settings = generate_settings(seed, subsets=True, prune="ebp")
    model = learn_model(generate_many_valued_dataset(seed), settings)
    grow_result = model.grow_result
    screens = [render_prune_screen(model, View(settings=settings, decision=decision)) for decision in (0, 1)]
    for step in range(1, min(len(GrowSteps(grow_result)), 2) + 1):
        views = [View(step=step, **{flag: True}) for flag in ("calculation", "criteria", "quiz")]
        for attribute in model.tree.data.attributes:
            view = View(step=step, panel="cut", layout="four", attribute=attribute.name)
            views += [view, replace(view, cut=99), replace(view, has_rows=False)]
        screens += [render_grow_screen(grow_result, view) for view in views]
    for markup in screens:
        minidom.parseString(f"<body>{markup}</body>")
        assert not re.search(r"\bnan\b", markup)
