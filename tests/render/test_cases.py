"""Case markers, case tables and case names."""

import math
import re
from collections import Counter

import pytest

from explorer.data.prepare import prepare_table
from explorer.engine.learn import learn_model
from explorer.engine.settings import PRESETS
from explorer.explain import formatting
from explorer.explain.grow_steps import GrowSteps
from explorer.export.handout import render_handout
from explorer.render.grow import animation
from explorer.render.grow.screen import render_grow_screen
from explorer.render.grow.step import GrowStep
from explorer.render.html.palette import get_class_colour
from explorer.render.tree import scenes
from explorer.render.tree.case_markers import CaseMarker, render_disc
from explorer.state.named_tables import load_source
from explorer.state.view import PANELS, View


def grow_table(table, preset="textbook", **changes):
    return learn_model(prepare_table(load_source(table).table).dataset, PRESETS[preset].replace(**changes)).grow_result


def build_step_markers(grow_result, step):
    grow_step = GrowStep(grow_result, View(step=step))
    boxes = scenes.build_grow_scene(grow_step.steps, grow_step.index, False)
    markers = animation.build_markers(grow_step.tree, boxes, grow_step.node, grow_step.node_split)
    return [marker for node_markers in markers.by_node.values() for marker in node_markers]


def strip_tags(html):
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def test_case_with_missing_outlook_splits_into_textbook_fractions():
    sectors = [marker for marker in build_step_markers(grow_table("weather"), 1) if marker.is_split]
    sectors.sort(key=lambda sector: sector.start_turn)
    assert [sector.fraction for sector in sectors] == pytest.approx([5 / 13, 3 / 13, 5 / 13])
    assert [sector.start_turn for sector in sectors] == pytest.approx([0, 5 / 13, 8 / 13])  # together, one whole disc


@pytest.mark.parametrize("table", ["weather", "watermelon-2.0a", "labor", "iris"])
def test_marker_fractions_of_each_case_sum_to_one_at_every_step(table):
    grow_result = grow_table(table, "c45")
    for step in range(1, len(GrowSteps(grow_result).nodes) + 1):
        total = Counter()
        for marker in build_step_markers(grow_result, step):
            total[marker.row] += marker.fraction
        assert [total[row] for row in range(len(grow_result.data))] == pytest.approx(
            [1] * len(grow_result.data), abs=2e-3
        )


def test_sector_area_is_proportional_to_fraction():
    x, y = map(float, re.search(r"([-\d.]+) ([-\d.]+)z", render_disc(CaseMarker(0, "", 3 / 13, ""), 100)).groups())
    assert math.atan2(x, -y) / (2 * math.pi) == pytest.approx(3 / 13, abs=1e-4)


def test_case_with_missing_value_is_listed_in_every_branch():
    screen = strip_tags(render_grow_screen(grow_table("weather"), View(panel="weights")))
    assert "outlook = overcast 3 + 3/13 = 3.23 6 1 × 3/13 = 0.231 yes ? 90 true 7 1 yes overcast" in screen
    assert screen.count("6 1 × 5/13 = 0.385") == 2


def test_many_cases_are_drawn_as_edge_flows():
    screen = render_grow_screen(grow_table("diabetes", "c45"), View())
    assert screen.count('class="flow-path') == 2 and 'class="case-marker' not in screen


def test_inapplicable_panels_and_columns_are_hidden():
    screen = render_grow_screen(grow_table("play-tennis", "id3"), View(panel="cut", layout="four"))
    assert "panel:cut" not in screen and "Split info" not in screen and 'class="card panel attribute on"' in screen


@pytest.mark.parametrize("table", ["weather", "iris", "play-tennis"])
@pytest.mark.parametrize("changes", [{}, {"binary": True}, {"mdl": True, "min_cases": 2}, {"cut_by": "ratio"}])
def test_gain_ratio_is_mentioned_only_when_used(table, changes):
    model = learn_model(prepare_table(load_source(table).table).dataset, PRESETS["id3"].replace(**changes))
    pages = [render_grow_screen(model.grow_result, View(step=1, panel=panel)) for panel in PANELS]
    pages += [render_handout(model, table, blank).partition("<body")[2] for blank in (False, True)]
    assert bool(re.search(r"\bratio\b|split info", "".join(pages), re.IGNORECASE)) == ("cut_by" in changes)


def test_a_long_path_can_be_opened():
    grow_result = grow_table("soybean", "c45")
    assert (
        render_grow_screen(grow_result, View(step=64)).count("<li>")
        == grow_result.grown.depth[GrowSteps(grow_result).get_node(63)]
        == 13
    )


def test_a_case_has_its_books_name_even_after_a_hold_out():
    def list_case_names(data):
        return [str(formatting.format_case_name(data, row)) for row in range(len(data))]

    assert list_case_names(grow_table("play-tennis").data)[5] == "D6"
    assert list_case_names(grow_table("weather").data)[5] == "Row 6"
    # Zhou's training set.
    assert list_case_names(grow_table("watermelon-2.0-train").data)[3:6] == ["编号 6", "编号 7", "编号 10"]
    holdout_result = grow_table("watermelon-2.0", holdout=True)
    assert sorted(list_case_names(holdout_result.grown.data) + list_case_names(holdout_result.validation)) == sorted(
        f"编号 {n}" for n in range(1, 18)
    )


def test_a_class_keeps_its_colour():
    def map_colours(*classes):
        return {name: get_class_colour(classes, label) for label, name in enumerate(classes)}

    assert map_colours("pear", "fig", "lime") == map_colours("lime", "pear", "fig")
    assert (
        len({map_colours("no", "Yes")["Yes"], map_colours("bad", "good")["good"], map_colours("是", "否")["是"]}) == 1
    )
    assert len(set(map_colours("yes", "YES", "1", "maybe", "no").values())) == 5
