"""The rule set on Predict and Evaluate. Golf's rules and accuracies are those of Quinlan's Release 8."""

import io
import re

import pandas as pd

from explorer.data.cases import read_cases
from explorer.data.table import Roles
from explorer.data.write import to_csv
from explorer.engine.learn import run_grow_stage
from explorer.engine.rules.learn import learn_rules
from explorer.export.predictions import classify_table
from explorer.render.predict.screen import render_rule_trace_screen
from explorer.ui.session import results
from tests.support.tables import C45, ID3, build_dataset, encode_case
from tests.ui.test_evaluate_page import has_run_button, list_rows, open_link, read_figure


def list_condition_states(html):
    return re.findall(r'class="rule-condition (\w+)" title', html)


def test_predict_traces_a_case_down_the_rules_and_a_missing_value_satisfies_no_condition():
    app, _ = open_link("table=golf&model=rules")
    html = app.open_page("predict", case={"outlook": "sunny", "humidity": "90", "windy": "true"})
    assert re.search("Rule 3 is the first that fires. It predicts .*, with an accuracy of 63.0%.", html)
    assert list_condition_states(html) == ["fails", "fails", "fails", "holds", "holds", "fails", "holds"]
    html = app.open_page("predict", case={"outlook": "sunny"})
    assert "No rule fires" in html and "humidity are missing, and a missing value satisfies no condition" in html
    assert list_condition_states(html).count("missing") == 3 and "No rule tests temperature" in html
    app.app_test.button_group(key="view-model").set_value("tree")
    assert "The tree predicts" in app.open_page("predict") and app.session.view.model == "tree"


def test_a_long_list_is_folded_around_the_firing_rule_and_names_stay_text():
    values = [f"<i>{number}" for number in range(20)] * 10
    data = build_dataset(values, code=values)
    html = render_rule_trace_screen(learn_rules(run_grow_stage(data, ID3), ID3), encode_case(data, "<i>9")[:, 0])
    number = int(re.search(r"Rule (\d+) is the first", html)[1])
    summaries = re.findall("<summary[^>]*>([^<]*)", html)
    assert summaries == [f"{number - 4} earlier rules do not fire", f"{20 - number - 3} later rules are not tried"]
    assert "<i>9" not in html and "code = &lt;i&gt;9" in html


def test_a_file_is_classified_by_the_rule_set_without_its_training_rows():
    app, _ = open_link("table=golf")
    rule_set = learn_rules(run_grow_stage(results.get_dataset(app.session), C45), C45).rule_set
    files = {"new.csv": b"outlook,humidity,windy\novercast,90,true\nrain,90,true\n"}
    classified = classify_table(rule_set, read_cases(files, app.session.source.table), Roles())
    frame = pd.read_csv(io.BytesIO(to_csv(classified.predictions)))
    assert frame["prediction"].str.lower().tolist() == ["play", "don't play"]
    assert round(frame.iloc[0, 1:].max(), 3) == 0.707


def test_every_tab_of_evaluate_follows_the_model_and_a_traced_case_uses_the_rule_set_of_its_fold():
    app, html = open_link("table=iris&model=rules&folds=3&results=attributes")
    assert "Confusion matrix of the rule set" in html and "Which attributes matter" not in html
    accuracy, predicted = re.search("<b>([^<]*)", html)[1], re.search(r"cases? of \S+, predicted as ([\w-]+)", html)[1]
    row_index, fold = map(int, re.search(r"trace:(\d+):(\d+)", html).groups())
    data = results.get_dataset(app.session)
    case = {attribute.name: str(value) for attribute, value in zip(data.attributes, data.x[:, row_index], strict=True)}
    html = app.open_page("predict", case=case, tested_fold=fold + 1, tested_row=row_index + 1)
    assert "the rule set that was tested on it" in html and re.search(f"(predicts|default class,) {predicted}", html)

    html = app.open_page("evaluate", evaluation="compare")
    assert re.search(f"B: Rule set from.*?<b>{accuracy}</b>", html) and "Tree A" in html and "Rule set B" in html
    html = app.open_page("evaluate", evaluation="experiments", sweep_setting="alpha", sweep_values="0, 1")
    assert "Rule sets ignore" in html and list_rows(html)[0][1:] == list_rows(html)[1][1:]
    assert read_figure(app)["layout"]["yaxis"]["title"]["text"] == "Error of the rule set"
    assert "The class that the rule set gives" in app.open_page("evaluate", evaluation="regions")


def test_rule_sets_wait_for_a_click_sooner_than_trees():
    app, _ = open_link("table=credit-g&folds=15&model=rules")
    assert has_run_button(app)
    assert "Nodes, on average" in app.open_page("evaluate", model="tree") and not has_run_button(app)
