import re
from itertools import pairwise
from xml.dom import minidom

import numpy as np
import pytest

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.explain.grow_steps import GrowSteps
from explorer.render.grow.cut_chart import render_cut_chart, sample_cuts
from explorer.render.tree import scenes
from explorer.render.tree.boxes import select_all_nodes
from explorer.render.tree.layout import compute_box_width, compute_layout
from explorer.render.tree.svg import render_tree_svg
from tests.support.tables import C45, ID3, build_dataset, generate_dataset, generate_settings, load_dataset


def test_downsampling_cuts_keeps_the_best():
    random = np.random.default_rng(0)
    x = random.normal(size=5000)
    statistics = compute_node_statistics(
        learn_model(
            build_dataset(np.where(x + random.normal(size=5000) > 0, "a", "b").tolist(), x=x.tolist()), ID3
        ).tree,
        0,
    )
    cuts = statistics.get_cuts(0)
    sampled = sample_cuts(cuts, False, [])
    assert len(sampled) < 200 < len(cuts)
    assert sampled.gain.max() == cuts.gain.max()
    assert len(render_cut_chart(statistics, 0, statistics.build_test(0))) < 60_000


def test_boxes_keep_their_positions_at_every_step_and_never_overlap():
    steps = GrowSteps(learn_model(load_dataset("penguins"), C45).grow_result)
    layouts = [
        compute_layout(boxes := scenes.build_grow_scene(steps, step, focus=False)) for step in range(len(steps.nodes))
    ]
    assert all(layout == layouts[0] for layout in layouts)
    spans = sorted(
        (y, x - compute_box_width(box) / 2, x + compute_box_width(box) / 2)
        for box in boxes
        for x, y in [layouts[0].anchors[box.node]]
    )
    assert all(a[0] != b[0] or a[2] < b[1] for a, b in pairwise(spans))


@pytest.mark.parametrize("key", ["labor", "soybean", "credit-g", *range(40)])
def test_boxes_not_marked_pruned_match_the_pruned_tree(key):
    data, settings = (
        (load_dataset(key), C45)
        if isinstance(key, str)
        else (generate_dataset(key), generate_settings(key, prune="ebp"))
    )
    pruning = learn_model(data, settings).pruning
    boxes = scenes.build_boxes_with_pruned(pruning.before, pruning.after, select_all_nodes(pruning.before))
    after = pruning.after
    expected = [after.get_class_name(n) if after.is_leaf[n] else after.get_attribute_name(n) for n in after.order]
    assert [box.title.split(" = ")[-1] for box in boxes if "pruned" not in box.states] == expected


def test_svg_is_well_formed_and_escapes_labels():
    labels = ["<15.75", 'a"&b', "end\\"]
    tree = learn_model(build_dataset(labels, **{"<b>x</b>": labels}), ID3).tree
    texts = minidom.parseString(
        render_tree_svg(scenes.build_static_scene(tree), tree.data.classes, "")
    ).getElementsByTagName("text")
    assert {text.firstChild.data for text in texts if not re.fullmatch(r"(100% of )?\d", text.firstChild.data)} == {
        "<b>x</b>",
        *labels,
    }
