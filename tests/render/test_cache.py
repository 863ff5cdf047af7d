"""`cache_per_object`, and the screens that use it."""

import gc
import weakref

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.language import get_language, use_language
from explorer.render.cache import cache_per_object
from explorer.render.grow.screen import render_grow_screen
from explorer.render.prune.screen import render_prune_screen
from explorer.state.view import View
from tests.support.languages import CHINESE
from tests.support.tables import C45, load_dataset


class Owner:
    pass


def test_a_result_is_computed_once_for_each_object_argument_and_language():
    calls = []

    @cache_per_object
    def record_call(owner, number):
        calls.append((owner, number, get_language().code))
        return len(calls)

    first, second = Owner(), Owner()
    assert [record_call(first, 1), record_call(first, 2), record_call(second, 1), record_call(first, 1)] == [1, 2, 3, 1]
    with use_language(CHINESE):
        record_call(first, 1)
    assert calls[3:] == [(first, 1, "zh")]


def test_a_screen_does_not_depend_on_earlier_selections():
    grow_result = learn_model(load_dataset("labor"), C45).grow_result
    statistics = compute_node_statistics(grow_result.grown, 0)
    for attribute in grow_result.data.attributes[:4]:
        view = View(settings=C45, step=1, attribute=attribute.name)
        cached = render_grow_screen(grow_result, view, get_statistics=lambda *_: statistics)
        assert cached == render_grow_screen(grow_result, view)


def test_rendering_keeps_no_tree_or_statistics_alive():
    model = learn_model(load_dataset("iris"), C45)
    statistics = [compute_node_statistics(model.grow_result.grown, 0)]
    render_grow_screen(
        model.grow_result, View(settings=C45, step=1, layout="four"), get_statistics=lambda *_: statistics[0]
    )
    render_prune_screen(model, View(settings=C45, decision=1))
    references = [weakref.ref(item) for item in (model.grow_result.grown, model.tree, statistics.pop())]
    del model
    gc.collect()
    assert [reference() for reference in references] == [None] * 3
