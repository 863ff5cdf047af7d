"""The link format is pinned: renaming a field must not change a key."""

from dataclasses import fields, replace
from urllib.parse import parse_qsl

import pytest

from explorer.data.binning import Binning
from explorer.data.table import Roles
from explorer.engine.force import ForcedChoice
from explorer.engine.settings import Settings
from explorer.engine.tree import Condition
from explorer.state.parameter_parsers import ROLE_FIELDS, SETTING_FIELDS
from explorer.state.query_parameters import build_all_parameters, build_link_parameters, parse_link_parameters
from explorer.state.view import TABS, VIEW_FIELDS, View

# Every parameter but `v`, `table` and `prune`, which excludes `method`. Add to it, but never change it.
GOLDEN_QUERY = (
    "preset=id3&confidence=0.1&min-cases=3&criterion=gini&average-gain=1&zero-gain=0&binary=1&subsets=1"
    '&j48-tolerances=1&class-weight=[["no",2.5]]'
    "&cut-by=ratio&threshold=value&mdl=1&side-minimum=1&missing-scoring=ignore&missing-split=drop"
    "&missing-predict=stop&unknown-outcome=0&max-depth=4&min-split=5&min-gain=0.01&collapse=1&raising=0&alpha=0.5"
    "&significance=0.01&keep-ties=1&split-on-ties=1&holdout=1&validation-share=0.25"
    '&seed=7&target=play&ignore=["a"]&keep=["b"]&nominal=["c","色泽"]&numeric=["e"]'
    '&order=["f"]&missing=["?"]&exact=["g"]&decimal=,&weight=h&all-nominal=1'
    '&bins=["i=1.5,3:low,mid,high","j=width:4"]&date-parts=["k","l"]&day-first=["k"]&month-first=["l"]'
    "&step=3&visit=all&panel=cut&attribute=humidity"
    "&cut=77.5&criteria=1&calculation=1&decision=2&ghosts=0&compare-methods=1&node=5"
    '&rule-step=6&simplified=1&skip-unchanged=1&model=rules&case={"outlook":"sunny"}'
    "&tested-fold=2&tested-row=6"
    "&test-by=holdout&folds=4&test-percent=20&train-percent=90&fold-seed=9&run-seed=11&evaluation=compare"
    '&results=attributes&roc-class=no&cell=["yes","no"]&experiment=learning-curve&vary=min-split&values=2,4'
    "&percents=10,50&repeats=3&versus=cart"
    '&versus-changes={"min-cases":4,"max-depth":null}&x-axis=a&y-axis=b&other-attributes=usual'
    "&checking=program&editing=columns"
    '&forced=[[[["outlook","=","sunny"]],"humidity",87.5]]&method=mep&holdout-for-method=1&notation=plain'
    "&digits=4&node-numbers=1&class-of-interest=yes"
    '&layout=one&focus=0&quiz=1&present=1&lesson=gaps&stop=8&answered=["codes"]'
)
GOLDEN_PARAMETERS = dict(parse_qsl(GOLDEN_QUERY))
GOLDEN_VIEW = View(
    table="golf",
    roles=Roles(target="play", ignore=("a",), keep=("b",), nominal=("c", "色泽"), numeric=("e",), order=("f",),
        missing=("?",), exact=("g",), decimal=",", weight="h", all_nominal=True,
        bins=(Binning("i", edges=(1.5, 3), names=("low", "mid", "high")), Binning("j", "width", count=4)),
        date_parts=("k", "l"), day_first=("k",), month_first=("l",)),
    preset="id3",
    settings=Settings(prune="none", confidence=0.1, min_cases=3, criterion="gini", average_gain=True, zero_gain=False,
        binary=True, j48_tolerances=True, cut_by="ratio", threshold="value", mdl=True, side_minimum=True,
        missing_scoring="ignore", missing_split="drop", missing_predict="stop", unknown_outcome=False, max_depth=4,
        min_gain=0.01, collapse=True, raising=False, alpha=0.5, keep_ties=True, split_on_ties=True, holdout=True,
        seed=7, subsets=True, min_split=5, significance=0.01, validation_share=0.25, class_weight={"no": 2.5}),
    forced=(ForcedChoice((Condition("outlook", "=", "sunny"),), "humidity", 87.5),),
    step=3, visit="all", panel="cut", attribute="humidity", cut=77.5, criteria=True, method="mep",
    holdout_for_method=True, node=5, decision=2, show_pruned=False, case={"outlook": "sunny"}, evaluation="compare",
    test_by="holdout", folds=4, test_percent=20, fold_seed=9, versus="cart", versus_changes={"min_cases": 4,
    "max_depth": None}, checking="program", editing="columns", notation="plain", layout="one", focus=False, quiz=True,
    present=True, lesson="gaps", lesson_step=8, tested_fold=2, tested_row=6, calculation=True, digits=4,
    node_numbers=True, compare_methods=True, train_percent=90, run_seed=11, results_section="attributes",
    roc_class="no", confusion_cell=("yes", "no"), experiment="learning-curve", sweep_setting="min_split",
    sweep_values="2,4", curve_percents="10,50", repeat_count=3, x_attribute="a", y_attribute="b",
    other_attributes_mode="usual", answered=("codes",), class_of_interest="yes", rule_step=6, simplified=True,
    skip_unchanged=True, model="rules",
)  # fmt: skip
TEST_PLAN_KEYS = "test-by folds test-percent train-percent fold-seed run-seed"
KEYS_BY_PAGE = {
    "grow": "step visit panel attribute cut criteria calculation",
    "prune": "decision ghosts compare-methods node",
    "rules": "rule-step simplified skip-unchanged node",
    "predict": f"model case tested-fold tested-row {TEST_PLAN_KEYS}",
    "evaluate": f"model evaluation {TEST_PLAN_KEYS} results roc-class cell experiment vary values percents repeats "
    "versus versus-changes x-axis y-axis other-attributes",
    "check": "checking",
    "lessons": "",
    "data": "editing",
}


def test_the_golden_query_is_written_and_parsed():
    assert list(build_all_parameters(GOLDEN_VIEW).items()) == list(GOLDEN_PARAMETERS.items())
    assert parse_link_parameters({"v": "1", "table": "golf"} | GOLDEN_PARAMETERS) == (GOLDEN_VIEW, [])


def test_the_golden_query_has_every_key():
    view_keys = {key for key, (_, parse) in VIEW_FIELDS.items() if parse}
    assert {*GOLDEN_PARAMETERS, "prune"} == {"preset", *view_keys, *SETTING_FIELDS, *ROLE_FIELDS}


def test_prune_replaces_method():
    view = replace(GOLDEN_VIEW, settings=GOLDEN_VIEW.settings.replace(prune="mep"))
    assert build_all_parameters(view).items() ^ GOLDEN_PARAMETERS.items() == {("prune", "mep"), ("method", "mep")}


@pytest.mark.parametrize("page", KEYS_BY_PAGE)
def test_a_link_omits_the_keys_of_other_pages(page):
    omitted_keys = set(" ".join(KEYS_BY_PAGE.values()).split()) - set(KEYS_BY_PAGE[page].split())
    expected = {key: value for key, value in GOLDEN_PARAMETERS.items() if key not in omitted_keys}
    if page == "prune":
        expected["step"] = expected.pop("decision")
    if page == "rules":
        expected["step"] = expected.pop("rule-step")
    assert build_link_parameters(GOLDEN_VIEW, page) == {"v": "1", "table": "golf"} | expected
    view, ignored = parse_link_parameters({"table": "golf"} | expected, page)
    assert not ignored and build_link_parameters(view, page) == build_link_parameters(GOLDEN_VIEW, page)


def test_the_key_maps_name_every_field_and_no_other():
    assert sorted(SETTING_FIELDS.values()) == sorted(field.name for field in fields(Settings))
    assert sorted(name for name, _ in ROLE_FIELDS.values()) == sorted(field.name for field in fields(Roles))


def test_every_view_field_has_a_parameter_or_is_exempt():
    view = GOLDEN_VIEW
    mapped_names = {name for name, _ in VIEW_FIELDS.values()}
    unmapped_values = [getattr(view, field.name) for field in fields(View) if field.name not in mapped_names]
    assert unmapped_values == [view.table, view.roles, view.preset, view.settings, view.is_saved, view.has_rows]
    assert TABS.keys() <= mapped_names


@pytest.mark.parametrize("key", ["listing", "is-saved", "has-rows"])
def test_a_field_without_a_parser_cannot_be_set_by_a_link(key):
    assert parse_link_parameters({key: "1"}) == (View(), [f"{key}=1"])
