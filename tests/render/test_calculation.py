"""The whole calculation at a node, and dotted node numbers."""

import base64
import gzip
import math
import re

import pytest

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.explain.formatting import NO_VALUE, format_score, use_digits
from explorer.export.handout import render_handout
from explorer.export.static_page.page import render_static_page
from explorer.render.grow.calculation import MAX_ATTRIBUTES, MAX_CLASSES, build_calculation
from explorer.render.grow.calculation_table import iter_grid_rows, render_calculation_table
from explorer.render.grow.screen import render_grow_screen
from explorer.render.prune.screen import render_prune_screen
from explorer.render.tree.box_labels import shorten_node_number
from explorer.state.view import View
from tests.support.tables import C45, CART, ID3, TEXTBOOK, build_dataset, generate_dataset, load_dataset

NODE_NUMBER = re.compile(r'class="node-number"[^>]*>([^<]*)')


def calculate_node(data, settings, node=0):
    tree = learn_model(data, settings).grow_result.grown
    return build_calculation(tree, node, compute_node_statistics(tree, node))


def format_lines(calculation):
    return [" | ".join(filter(None, row)) for row in iter_grid_rows(calculation)]


def get_scores(calculation, heading):
    return [attribute.scores[calculation.score_headings.index(heading)] for attribute in calculation.attributes]


def test_weather_has_known_and_missing_rows_and_fractional_weights():
    assert format_lines(calculate_node(load_dataset("weather"), TEXTBOOK))[:8] == [
        "Attribute | Value | Case count | yes | no | Entropy | Weighted entropy | Known fraction | Gain | Split info | "
        "Gain ratio | Verdict",
        "Total | 14 | 9 | 5 | 0.940",
        "outlook | 0.747 | 0.929 | 0.199 | 1.809 | 0.110 | chosen",
        "sunny | 5 | 2 | 3 | 0.971",
        "overcast | 3 | 3 | 0 | 0.000",
        "rain | 5 | 3 | 2 | 0.971",
        "Known | 13 | 8 | 5 | 0.961",
        "Missing | 1 | 1 | 0",
    ]
    sunny = calculate_node(load_dataset("weather"), TEXTBOOK, node=1)
    assert (sunny.title, sunny.total.cells[0]) == ("The calculation at node 1.1", "5.38")


def test_watermelon_gains_are_in_column_order():
    with use_digits(6):
        calculation = calculate_node(load_dataset("watermelon-2.0"), ID3)
    assert calculation.total.cells == ["17", "8", "9", "0.997503"]
    assert get_scores(calculation, "Gain") == ["0.108125", "0.142675", "0.140781", "0.380592", "0.289159", "0.006046"]
    assert [attribute.name for attribute in calculation.attributes if attribute.is_chosen] == ["纹理"]


def test_loan_default_has_binary_tests_under_gini():
    with use_digits(4):
        calculation = calculate_node(load_dataset("loan-default"), CART)
    assert (calculation.count_headings[-1], calculation.total.cells[-1]) == ("Gini index", "0.4200")
    assert get_scores(calculation, "Weighted Gini index") == ["0.3429", "0.3000", "0.3000"]
    assert [row.label for row in calculation.attributes[2].rows] == ["≤ 97.5", "> 97.5"]


@pytest.mark.parametrize(
    "settings",
    [
        C45,
        TEXTBOOK.replace(missing_scoring="ignore", missing_split="branch"),
        C45.replace(missing_scoring="fill", binary=True),
        CART,
        ID3.replace(criterion="error"),
        C45.replace(subsets=True, min_cases=1),
        CART.replace(subsets=True, missing_scoring="fill"),
    ],
)
def test_each_gain_follows_from_its_rows_and_equals_the_engines(settings):
    for seed in range(6):
        tree = learn_model(generate_dataset(seed), settings).grow_result.grown
        for node in tree.order[:6].tolist():
            statistics = compute_node_statistics(tree, node)
            with use_digits(7):
                calculation = build_calculation(tree, node, statistics)
            for attribute, score in zip(calculation.attributes, statistics.scores, strict=False):
                if not attribute.rows:
                    assert set(attribute.scores) == {NO_VALUE}
                    continue
                values = [float(text.replace("−", "-")) for text in attribute.scores]
                scores = dict(zip(calculation.score_headings, values, strict=True))
                before = next((row for row in attribute.rows if row.label == "Known"), calculation.total)
                decrease = float(before.cells[-1]) - values[0]
                expected = scores.get("Known fraction", 1) * decrease - scores.get("Penalty", 0)
                assert scores["Gain"] == pytest.approx(expected, abs=1e-5)
                assert math.isnan(score.gain) or format_score(scores["Gain"], 4) == format_score(score.gain, 4)


def test_a_large_table_is_bounded_and_says_so():
    columns = {f"a{index}": [f"v{row % (12 + index)}" for row in range(60)] for index in range(MAX_ATTRIBUTES + 1)}
    calculation = calculate_node(
        build_dataset([f"c{row % 10}" for row in range(60)], **columns), ID3.replace(max_depth=1)
    )
    assert len(calculation.attributes) == MAX_ATTRIBUTES
    assert calculation.count_headings[MAX_CLASSES + 1] == "2 more"
    assert calculation.attributes[-1].rows[-1].label == "42 more"
    assert {sum(int(row.cells[0]) for row in attribute.rows) for attribute in calculation.attributes} == {60}
    assert calculation.notes[-3:] == [
        "The best 40 of 41 attributes are listed.",
        "An attribute's 10 largest branches are listed; its scores use all.",
        "The 8 largest classes are listed; the scores use all.",
    ]


def test_a_pending_quiz_hides_the_calculation():
    grow_result = learn_model(load_dataset("weather"), TEXTBOOK).grow_result
    view = View(step=1, quiz=True, calculation=True)
    assert "0.199" not in render_grow_screen(grow_result, view)
    assert "The calculation at node 1" in render_grow_screen(grow_result, view, {"shown": "1"})


def test_the_worked_solution_has_the_same_table():
    data = load_dataset("weather")
    handout = render_handout(learn_model(data, TEXTBOOK), "Weather")
    assert render_calculation_table(calculate_node(data, TEXTBOOK, node=1)) in handout
    assert "The calculation at node 1.1.2" in handout


def test_a_page_without_rows_has_the_calculation_without_undisclosed_values():
    data = build_dataset(
        list("aabb"), tested=list("xxyy"), name=["Ann", "Bob", "Ann", "Bob"], pay=[1234, 5678, 1236, 5679]
    )
    page = render_static_page(learn_model(data, ID3), View(), "Pay", with_rows=False)
    payload = gzip.decompress(base64.b64decode(re.search(r'id="data">([^<]*)', page)[1])).decode()
    assert "The calculation at node 1" in payload
    assert not re.search("Ann|Bob|1,?23[456]|5,?67[89]", payload)


def test_nodes_are_numbered_on_grow_and_prune_with_one_layout_for_all_steps():
    model = learn_model(load_dataset("weather"), TEXTBOOK.replace(prune="ebp"))
    screens = [render_grow_screen(model.grow_result, View(step=step, node_numbers=True)) for step in (1, 4, 12)]
    assert NODE_NUMBER.findall(screens[-1])[:6] == ["1", "1.1", "1.1.1", "1.1.2", "1.1.2.1", "1.1.2.2"]
    assert "Node 1.1.2<" in screens[1]
    assert len({re.search(r'data-layout="[^"]*"', screen)[0] for screen in screens}) == 1
    assert not NODE_NUMBER.search(render_grow_screen(model.grow_result, View(step=12)))
    for step in (0, 1):
        assert "1.1.2" in NODE_NUMBER.findall(
            render_prune_screen(model, View(settings=model.settings, step=step, node_numbers=True))
        )


def test_a_deep_node_number_is_elided():
    tree = learn_model(build_dataset(list("ab" * 5), x=list(range(10))), CART).grow_result.grown
    assert shorten_node_number(tree, int(tree.order[-1]), 6) == "1.2…2.2.2"
