"""The Grow and Prune screens, called as plain functions."""

import re
import subprocess
import sys
from copy import deepcopy
from gettext import NullTranslations
from itertools import product
from xml.dom import minidom

import pytest

from explorer.engine.learn import learn_model
from explorer.explain.grow_steps import GrowSteps
from explorer.explain.prune_narration import PruneSteps
from explorer.language import ENGLISH, Language, lazy, use_language
from explorer.paths import ROOT
from explorer.render.grow.screen import render_grow_screen
from explorer.render.html.markup import build_tag, render_emphasis
from explorer.render.player import StepCounter
from explorer.render.prune.screen import render_prune_screen
from explorer.render.tree.scenes import is_too_large
from explorer.state.view import PANELS, View
from tests.support.languages import CHINESE
from tests.support.tables import (
    C45,
    ID3,
    METHODS,
    TEXTBOOK,
    build_dataset,
    generate_dataset,
    generate_settings,
    load_dataset,
)

WITHOUT_STREAMLIT = """
import sys
from explorer.engine.learn import learn_model
from explorer.render.grow.screen import render_grow_screen
from explorer.render.prune.screen import render_prune_screen
from explorer.state.view import View
from tests.support.tables import C45, load_dataset

model = learn_model(load_dataset("weather"), C45)
assert "Split on outlook" in render_grow_screen(model.grow_result, View(settings=C45))
assert "The pruned tree" in render_prune_screen(model, View(settings=C45))
assert not [name for name in sys.modules if name.startswith(("streamlit", "explorer.ui"))]
"""


class PseudoTranslations(NullTranslations):
    def gettext(self, message):
        return f"«{message}»"

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


PSEUDO_LANGUAGE = Language("xx", "de", PseudoTranslations())


def parse_markup(markup):
    return minidom.parseString(f"<body>{markup}</body>")


def test_screens_need_no_streamlit():
    subprocess.run([sys.executable, "-c", WITHOUT_STREAMLIT], cwd=ROOT, check=True)


def test_a_screen_is_deterministic_and_does_not_mutate_its_view():
    model, view = learn_model(load_dataset("labor"), C45), View(settings=C45, step=999, decision=999)
    before = deepcopy(view)
    first = render_grow_screen(model.grow_result, view), render_prune_screen(model, view)
    render_grow_screen(model.grow_result, View(step=1, quiz=True))
    assert (render_grow_screen(model.grow_result, view), render_prune_screen(model, view)) == first
    assert view == before


def test_a_quiz_asks_until_it_is_answered_and_then_grades():
    model = learn_model(load_dataset("weather"), C45)
    view = View(settings=C45, quiz=True)
    assert "Split on" not in render_grow_screen(model.grow_result, view)
    assert 'class="grade right"' in render_grow_screen(model.grow_result, view, {"attribute": "0"})
    assert 'class="grade wrong"' in render_grow_screen(model.grow_result, view, {"attribute": "2"})
    assert "What will happen to the test on" in render_prune_screen(model, view)
    assert 'class="grade right"' in render_prune_screen(model, view, {"action": "0"})


@pytest.mark.parametrize("method", ["none", *METHODS])
def test_every_step_of_pruning_is_well_formed(method):
    settings = C45.replace(prune=method)
    model = learn_model(load_dataset("labor"), settings)
    assert ("The unpruned tree" in render_prune_screen(model, View(settings=settings))) == (method == "none")
    for decision in range(len(PruneSteps(model.pruning)) + 1 if model.pruning else 1):
        parse_markup(render_prune_screen(model, View(settings=settings, decision=decision)))


@pytest.mark.parametrize("seed", [None, *range(8)])
def test_every_panel_renders_for_every_attribute_even_if_it_has_no_score(seed):
    data, settings = (load_dataset("labor"), C45) if seed is None else (generate_dataset(seed), generate_settings(seed))
    grow_result = learn_model(data, settings).grow_result
    for step, attribute, panel in product((2, 7), data.attributes, PANELS):
        markup = render_grow_screen(
            grow_result, View(settings=settings, step=step, attribute=attribute.name, panel=panel)
        )
        assert not re.search(r"\bnan\b", markup)


def test_caches_do_not_leak_text_between_languages():
    grow_result, view = learn_model(load_dataset("labor"), C45).grow_result, View(step=2)
    with use_language(PSEUDO_LANGUAGE):
        translated = render_grow_screen(grow_result, view)
    english = render_grow_screen(grow_result, view)
    assert "«" not in english and "«The tree so far»" in translated
    with use_language(PSEUDO_LANGUAGE):
        assert render_grow_screen(grow_result, view) == translated
        assert StepCounter(1, 1200).to_json()["pattern"] == "«Step {step} of 1.200»"


@pytest.mark.parametrize(
    "settings", [ID3, TEXTBOOK, ID3.replace(binary=True), ID3.replace(subsets=True), TEXTBOOK.replace(subsets=True)]
)
def test_user_text_is_escaped_in_every_panel(settings):
    labels = ['<q>"{0}', "<q>&*'\x07", "<q>{x}\u2028"] * 4
    numbers = [None, *range(11)]
    grow_result = learn_model(
        build_dataset(labels, **{'<q a="': [*labels[:-1], None], "<q>{n}": numbers}), settings
    ).grow_result
    for step in range(1, len(GrowSteps(grow_result)) + 1):
        for view in (View(step=step), View(step=step, attribute="<q>{n}"), View(step=step, quiz=True)):
            markup = render_grow_screen(grow_result, view)
            assert not parse_markup(markup).getElementsByTagName("q")
            assert "&lt;q" in markup and "\u2028" not in markup


def test_control_characters_are_removed_from_text_and_attributes():
    assert build_tag("b", "a\x00<", title='"\n') == '<b title="&quot; ">a &lt;</b>'


def test_asterisks_in_placeholder_values_stay_literal():
    markup = render_emphasis(lazy("{name}, so *keep*"), "i", "b", name="*<{x}")
    assert markup == "<i>*&lt;{x}, so </i><b>keep</b>"


@pytest.mark.parametrize("first", [ENGLISH, CHINESE])
def test_textbook_tree_opens_unfocused_whichever_language_is_cached_first(first):
    tree = learn_model(load_dataset("watermelon-2.0a"), ID3).grow_result.grown
    with use_language(first):
        assert not is_too_large(tree, follow=True)
    assert not is_too_large(tree, follow=True)
