"""Rates, unweighted counts and value groups in drawings."""

import numpy as np
import pytest

from explorer.engine.learn import learn_model
from explorer.errors import InputError
from explorer.explain import class_rates
from explorer.explain.class_rates import use_class_of_interest
from explorer.explain.tree_summary import compute_tree_metrics
from explorer.render.html.text_width import measure_text
from explorer.render.stage import render_tree_card
from explorer.render.tree import layout
from explorer.render.tree.box_labels import format_leaf_title
from explorer.render.tree.boxes import build_boxes, describe_shortened_groups, select_all_nodes
from explorer.render.tree.dot import render_tree_image
from tests.engine.test_value_map import create_two_group_test, graft_test
from tests.support.tables import C45, ID3, build_dataset

# 10 of 100 flights are late: 8 of 40 in the evening, and 2 of 60 in the morning.
FLIGHTS = build_dataset(
    ["late"] * 8 + ["on time"] * 32 + ["late"] * 2 + ["on time"] * 58, time=["evening"] * 40 + ["morning"] * 60
)


def learn_flights_tree(class_weight):
    return learn_model(FLIGHTS, C45.replace(class_weight=class_weight, prune="none", collapse=False)).tree


def build_all_boxes(tree):
    return build_boxes(tree, select_all_nodes(tree))


@pytest.mark.parametrize(
    ("class_weight", "name", "expected"),
    [
        (None, None, ["100", "80% of 40", "97% of 60"]),
        (None, "on time", ["on time 90% of 100", "on time 80% of 40", "on time 97% of 60"]),
        ("balanced", None, ["late 10% of 100", "late 20% of 40", "late 3.3% of 60"]),
        ("balanced", "absent", ["late 10% of 100", "late 20% of 40", "late 3.3% of 60"]),
        ("balanced", "", ["100", "20% of 40", "97% of 60"]),
    ],
)
def test_nodes_show_unweighted_counts_and_the_rate_of_the_class_of_interest(class_weight, name, expected):
    tree = learn_flights_tree(class_weight)
    build_all_boxes(tree)  # fills the cache for the default class
    with use_class_of_interest(name):
        boxes = build_all_boxes(tree)
    assert [box.detail for box in boxes] == expected
    assert (boxes[1].counts, boxes[1].class_weights.tolist()) == ("8 late and 32 on time", [8, 32])


def test_the_card_and_the_picture_explain_a_minority_label():
    tree = learn_flights_tree("balanced")
    sentence = "(late × 5.0 and on time × 0.5556) a leaf is labelled late above a rate of 10%."
    card = render_tree_card("Tree", build_all_boxes(tree), tree.data.classes, tree=tree)
    source = render_tree_image(tree, "dot").decode()
    assert sentence in card and sentence in source
    assert "from 100 cases" in source and "late 10% of 100" in source
    assert compute_tree_metrics(tree, tree.settings, None).training_errors == 32 + 2


@pytest.mark.parametrize(("rate", "expected"), [(0, "0%"), (0.0017, "0.17%"), (0.0996, "10%"), (0.999, ">99%")])
def test_a_rate_has_two_significant_digits(rate, expected):
    assert class_rates.format_class_rate(rate) == expected


def test_an_unknown_class_of_interest_is_rejected():
    with use_class_of_interest("early"), pytest.raises(InputError, match=r"early.*late.*on time"):
        class_rates.validate_class_of_interest(FLIGHTS)


def test_value_groups_wrap_without_overlap_and_a_picture_identifies_every_value():
    values = [f"<{index:02}>" for index in range(50)]
    data = build_dataset("p" * 20 + "n" * 30, code=values)
    tree = learn_model(data, C45.replace(max_depth=0)).tree
    tree = graft_test(tree, 0, create_two_group_test(0, np.arange(50) >= 20))
    _, first, second = boxes = build_all_boxes(tree)
    assert len(first.edge_lines) == 3 and first.edge_lines[-1].endswith("}") and "… +" in first.edge_lines[-1]
    assert second.edge_lines == ("all others",)
    assert second.edge == "{" + ", ".join(values[20:]) + "}"  # the tooltip
    assert describe_shortened_groups(boxes) == [f"To the node with 20 cases: code in {{{', '.join(values[:20])}}}"]
    assert b"&lt;19&gt;}" in render_tree_image(tree, "svg")

    (_, root_y), (first_x, first_y), (second_x, _) = layout.compute_layout(boxes).anchors.values()
    widths = [max(map(measure_text, box.edge_lines)) * layout.EDGE_SIZE for box in (first, second)]
    assert second_x - first_x > sum(widths) / 2
    assert first_y - root_y > layout.BOX_HEIGHT + layout.EDGE_LABEL_HEIGHT + 2 * layout.EDGE_LINE_HEIGHT


def test_a_leaf_of_a_binned_class_reads_as_a_condition():
    data = build_dataset(["<= 15", "(15, 60]", "> 60"], class_name="delay", route=["a", "b", "c"])
    tree = learn_model(data, ID3).tree
    titles = [format_leaf_title(tree, leaf) for leaf in tree.leaves]
    assert titles == ["delay <= 15", "delay in (15, 60]", "delay > 60"]
