"""Without a minimum number of cases, no text quotes a minimum of 0."""

from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.explain.printed_rules import iter_growing_rules
from explorer.export.handout import render_handout
from explorer.render.grow.screen import render_grow_screen
from explorer.state.view import View
from tests.support.tables import C45, load_dataset


def test_a_binary_test_with_an_empty_side_says_so():
    model = learn_model(load_dataset("loan-default"), PRESETS["cart"])
    views = [
        View(step=step, attribute=attribute.name, panel="cut", has_rows=False)
        for step in range(1, len(model.tree) + 1)
        for attribute in model.tree.data.attributes
    ]
    for html in (render_handout(model, "Loans"), "".join(render_grow_screen(model.grow_result, v) for v in views)):
        assert "a side has no cases" in html and "under 0" not in html


def test_the_rule_for_the_sides_of_a_cut_has_only_its_fraction():
    rules = " ".join(map(str, iter_growing_rules(load_dataset("weather"), C45.replace(min_cases=0))))
    assert "each side weighs at least a tenth" in rules and "0 or more" not in rules
