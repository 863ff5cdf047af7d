"""The Evaluate page's experiments, and the state that its links carry."""

import json
import re
from urllib.parse import parse_qsl

import pytest

from explorer.engine.settings import Settings
from explorer.evaluate.experiments.results import Point, Run
from explorer.evaluate.experiments.selection import select_by_one_standard_error
from explorer.evaluate.models import TreeSize
from explorer.state.query_parameters import parse_link_parameters
from explorer.ui.evaluate import experiments_tab
from explorer.ui.predict.controls import find_tested_case
from explorer.ui.session import results
from tests.ui.test_pages import AppDriver


def open_link(query):
    """Return the driver and the HTML of the Evaluate page."""
    view, ignored = parse_link_parameters(dict(parse_qsl(query)))
    assert not ignored
    app = AppDriver(view)
    return app, app.open_page("evaluate")


def list_rows(html):
    return [re.findall(r"<td[^>]*>([^<]*)", row) for row in html.split("<tr")[2:]]


def read_figure(app):
    return json.loads(app.app_test.get("plotly_chart")[0].proto.spec)


def select_point(app, index):
    result, _ = experiments_tab.get_experiment_chart(app.session, results.build_test_plan(app.session))
    experiments_tab._select_point(app.session, result, index)
    return app.open_page("evaluate")


def has_run_button(app):
    return "Run it" in [button.label for button in app.app_test.button]


def test_a_sweep_plots_the_typed_values_and_a_selected_point_keeps_the_result():
    app, html = open_link("table=iris&evaluation=overfitting&vary=max-depth&values=1,0&digits=4")
    # One leaf predicts one of the three equal classes, and one cut separates setosa.
    assert [row[1:3] for row in list_rows(html)] == [["1", "66.67%"], ["3", "33.33%"]]
    training = read_figure(app)["data"][1]
    assert (training["x"], training["y"]) == ([0, 1], pytest.approx([2 / 3, 1 / 3]))
    assert 'class="selected"' in select_point(app, 1) and app.session.view.settings == Settings(max_depth=1)
    assert len(app.session.jobs._jobs["experiment"]) == 1


def test_the_bars_of_a_learning_curve_run_from_the_minimum_to_the_maximum():
    app, _ = open_link("table=iris&test-by=split&evaluation=experiments&experiment=learning-curve&percents=9&repeats=5")
    result, _ = experiments_tab.get_experiment_chart(app.session, results.build_test_plan(app.session))
    errors, series = [1 - run.test_accuracy for run in result.points[0].runs], read_figure(app)["data"][0]
    assert series["y"][0] + series["error_y"]["array"][0] == pytest.approx(max(errors))
    assert series["y"][0] - series["error_y"]["arrayminus"][0] == pytest.approx(min(errors))


def test_an_opened_repeat_has_the_same_tree_on_results_and_predict():
    app, html = open_link("table=diabetes&prune=rep&test-by=split&evaluation=experiments&experiment=repeats&repeats=3")
    rows, settings = list_rows(html), app.session.view.settings
    seed, node_count, _, accuracy = rows[2]
    html = select_point(app, 2)
    assert f"<b>{accuracy}</b>" in html and f"<span>{node_count}</span>" in html and f"seed {seed}" in html
    row_index = int(re.search(r"trace:(\d+)", html)[1])
    app.open_page("predict", tested_fold=1, tested_row=row_index + 1)
    assert len(find_tested_case(app.session).model.tree) == int(node_count)
    assert list_rows(app.open_page("evaluate", evaluation="experiments")) == rows
    assert app.session.view.settings == settings


def test_a_link_starts_no_long_run_and_invalid_requests_are_rejected():
    app, _ = open_link("table=iris&evaluation=experiments&repeats=100")
    assert has_run_button(app) and "experiment" not in app.session.jobs._jobs
    assert "the limit for a table of this size is 10,000" in app.open_page("evaluate", folds=100)
    assert not has_run_button(app)
    assert "&lt;b&gt;" in app.open_page("evaluate", sweep_values="<b>") and app.app_test.text_input[0].value == "<b>"


def test_selections_are_restored_by_name_and_unknown_names_select_the_defaults():
    app, html = open_link('table=diabetes&roc-class=tested_positive&cell=["tested_negative","tested_negative"]')
    assert "ROC curve of tested_positive" in html and "407 cases of tested_negative, classified correctly" in html
    html = app.open_page("evaluate", roc_class="other", confusion_cell=("other",))
    assert "ROC curve of tested_negative" in html and "108 cases of tested_positive, predicted as" in html
    app.open_page("evaluate", evaluation="regions", x_attribute="other", y_attribute="age")
    assert [read_figure(app)["layout"][axis]["title"]["text"] for axis in ("xaxis", "yaxis")] == ["plas", "age"]


def test_the_smallest_tree_within_one_standard_error_of_the_best_is_marked():
    errors = {1: 0.4, 3: 0.231, 5: 0.229, 9: 0.24, 15: 0.2, 31: 0.21}
    points = [
        Point(nodes, Settings(), (Run(1, 1, 1 - error, 0.15 * error, TreeSize(nodes, 1), 100, None),))
        for nodes, error in errors.items()
    ]
    assert select_by_one_standard_error(points).value == select_by_one_standard_error(points[::-1]).value == 5
