from explorer.engine.learn import learn_model
from explorer.render.evaluate.importance import render_importance_screen
from tests.support.tables import C45, ID3, build_dataset, load_dataset


def test_the_bars_are_the_books_gains():
    # Quinlan's tree has pure leaves, so the entropy decreases add up to 0.940 bits, of which outlook gains 0.247.
    screen = str(render_importance_screen(learn_model(load_dataset("play-tennis"), ID3).tree, False))
    assert "26.2%" in screen and screen.count("36.9%") == 2
    assert "never tested: temperature" in screen.lower() and "all the rows" in screen


def test_names_are_escaped_and_a_leaf_has_no_bars():
    data = build_dataset("aabb", **{"<i>": [1, 2, 3, 4]})
    assert "<i>" not in str(render_importance_screen(learn_model(data, ID3).tree, False))
    assert "no attribute matters" in str(
        render_importance_screen(learn_model(data, C45.replace(max_depth=0)).tree, False)
    )
