from urllib.parse import parse_qsl

import pytest

from explorer.data.table import Roles
from explorer.engine.force import ForcedChoice
from explorer.engine.settings import PRESETS
from explorer.engine.tree import Condition
from explorer.state.query_parameters import build_link_parameters, parse_link_parameters
from explorer.state.view import View
from tests.support.tables import generate_settings

# Written by a release. Every later release must parse it to this view.
VERSION_1_QUERY = (
    'v=1&table=golf&preset=textbook&prune=pep&min-cases=3&mdl=1&max-depth=4&ignore=["windy"]&step=3&visit=all'
    '&panel=cut&attribute=humidity&cut=77.5&details=cuts&forced=[[[["outlook","=","sunny"]],"humidity",87.5]]&quiz=1'
)
VERSION_1_VIEW = View(
    table="golf",
    roles=Roles(ignore=("windy",)),
    preset="textbook",
    settings=PRESETS["textbook"].replace(prune="pep", min_cases=3, mdl=True, max_depth=4),
    forced=(ForcedChoice((Condition("outlook", "=", "sunny"),), "humidity", 87.5),),
    step=3,
    visit="all",
    panel="cut",
    attribute="humidity",
    cut=77.5,
    quiz=True,
)


def test_a_version_1_link_is_parsed_completely():
    assert parse_link_parameters(dict(parse_qsl(VERSION_1_QUERY)), "grow") == (VERSION_1_VIEW, [])


def test_a_view_round_trips_under_any_settings():
    for seed in range(50):
        view = View(**vars(VERSION_1_VIEW) | {"settings": generate_settings(seed)})
        assert parse_link_parameters(build_link_parameters(view, "grow"), "grow") == (view, [])


def test_a_table_defaults_to_its_books_preset():
    assert parse_link_parameters({"table": "loan"}, "grow")[0].settings == PRESETS["id3"]


@pytest.mark.parametrize(
    "invalid_parameter",
    [
        "table=nope",
        "preset=c50",
        "confidence=7",
        "step=-1",
        "step=x",
        "cut=nan",
        "colour=red",
        "forced=[1]",
        "mdl=maybe",
        "forced=[[[[{},1,2]],null,null]]",
        "keep=[1]",
        "case=3",
        "v=2",
        "folds=1",
        "method=none",
        'versus-changes={"confidence":7}',
        "panel=x",
        "decimal=x",
        "table=/etc/passwd",
    ],
)
def test_an_invalid_parameter_is_reported_and_ignored(invalid_parameter):
    view, ignored = parse_link_parameters(dict(parse_qsl(f"{invalid_parameter}&layout=one")), "grow")
    assert (view, ignored) == (View(layout="one"), [invalid_parameter])


def test_a_user_table_has_no_link_parameters():
    assert build_link_parameters(View(table="yours", attribute="salary"), "grow") == {}


@pytest.mark.parametrize(
    ("page", "view_fields"),
    [
        ("prune", {"method": "mep", "node": 17}),
        (
            "evaluate",
            {"folds": 5, "fold_seed": 9, "versus": "id3", "versus_changes": {"min_cases": 4, "max_depth": None}},
        ),
        ("evaluate", {"test_by": "holdout", "test_percent": 20}),
    ],
)
def test_the_fields_of_each_page_round_trip(page, view_fields):
    view = View(**view_fields)
    assert view.settings.method is None
    assert parse_link_parameters(build_link_parameters(view, page), page) == (view, [])


def test_a_link_with_a_thousand_forced_choices_is_opened_without_them():
    view, ignored = parse_link_parameters({"forced": str([[[], "windy", 0]] * 1000).replace("'", '"')}, "grow")
    assert view.forced == () and len(ignored) == 1
