"""A picture says what it predicts, from how many cases, and what its colours mean."""

import numpy as np

from explorer.engine.learn import learn_model
from explorer.engine.tree import Tree
from explorer.render.tree.dot import render_tree_image
from tests.export.test_special_labels import extract_svg_texts
from tests.support.tables import C45, TEXTBOOK, build_dataset, load_dataset


def extract_picture_texts(tree):
    return extract_svg_texts(render_tree_image(tree, "svg"))


def test_a_single_leaf_has_a_heading_and_a_legend():
    texts = extract_picture_texts(learn_model(build_dataset("0001", class_name="survived", x=[1, 1, 1, 1]), C45).tree)
    assert texts[:5] == ["Predicting survived, from 4 cases", "■", "0", "■", "1"]
    assert texts[-2:] == ["survived = 0", "75% of 4"]


def test_a_picture_has_node_numbers_only_on_request_and_dot_never_has_them():
    tree = learn_model(load_dataset("play-tennis"), TEXTBOOK).tree
    numbered_texts = extract_svg_texts(render_tree_image(tree, "svg", node_numbers=True))
    expected_numbers = {"1", "1.1", "1.1.1", "1.1.2", "1.2", "1.3", "1.3.1", "1.3.2"}
    assert set(numbered_texts) - set(extract_picture_texts(tree)) == expected_numbers
    assert render_tree_image(tree, "dot", node_numbers=True) == render_tree_image(tree, "dot")


def test_weights_are_not_called_a_count():
    tree = learn_model(build_dataset("ab", weights=[2, 5], x=[1, 2]), TEXTBOOK).tree
    assert extract_picture_texts(tree)[0] == "Predicting class, from cases that weigh 7"


def test_fractional_cases_are_explained_only_if_present():
    for name, has_fractions in (("labor", True), ("iris", False)):
        assert (
            any("missing value" in text for text in extract_picture_texts(learn_model(load_dataset(name), C45).tree))
            == has_fractions
        )


def test_the_legend_of_very_many_classes_is_truncated():
    texts = extract_picture_texts(learn_model(build_dataset([f"c{n}" for n in range(70)], x=range(70)), TEXTBOOK).tree)
    assert texts.count("■") == 60 and "10 more" in texts


def test_the_picture_needs_no_training_rows():
    tree = learn_model(load_dataset("iris"), C45).tree
    assert extract_picture_texts(
        Tree(tree.data.take(np.arange(0)), tree.settings, tree.arrays, tree.nodes)
    ) == extract_picture_texts(tree)
