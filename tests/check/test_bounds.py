"""Bounds rule out only the settings and mistakes that cannot give a submitted tree."""

import math

import pytest

from explorer.check.budget import SearchBudget
from explorer.check.diagnose.bounds import compute_bounds
from explorer.check.diagnose.mistakes import list_mistaken_programs
from explorer.check.diagnose.replay import Replay
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.reader import parse_tree
from explorer.check.report import check_tree
from explorer.engine.learn import get_grow_settings, learn_model
from explorer.engine.progress import Progress
from explorer.engine.settings import PRESETS
from explorer.export.text import format_tree_text
from explorer.language import lazy
from tests.check.shapes import learn_bundled_model, load_dataset, parse_dataset

CSV = "size,label\n1.1,p\n1.2,p\n2.04,p\n3.5,q\n3.6,q\n?,p\n?,p\n"


@pytest.mark.parametrize(
    ("text", "has_minority_leaf", "max_min_cases"),
    [
        ("size <= 3.0: p\nsize > 3.0: q", False, 4),
        ("size <= 3.0: p\nsize > 3.0: p", False, 4),  # both missing values may follow the second branch
        ("size <= 3.0: q\nsize > 3.0: q", True, 4),
        ("size <= 2.0: p\nsize > 2.0: q", False, 5),  # 2.04 is within the rounding error
    ],
)
def test_ambiguous_rows_may_follow_any_branch(text, has_minority_leaf, max_min_cases):
    data = parse_dataset(CSV)
    bounds = compute_bounds(parse_tree(text, NameMatcher(data)), data)
    assert bounds == (has_minority_leaf, pytest.approx(max_min_cases, abs=1e-3))


@pytest.mark.parametrize("missing_split", ["fractional", "drop", "fill", "branch"])
@pytest.mark.parametrize("changes", [{}, {"min_cases": 5, "binary": True}, {"prune": "rep"}])
def test_the_settings_that_grew_a_tree_are_allowed(missing_split, changes):
    data, settings = load_dataset("labor"), PRESETS["c45"].replace(missing_split=missing_split, **changes)
    submitted = parse_tree(format_tree_text(learn_model(data, settings).tree), NameMatcher(data))
    assert compute_bounds(submitted, data).allows_settings(get_grow_settings(settings))


def test_no_excluded_program_grows_a_tree_with_a_changed_leaf():
    model = learn_bundled_model("play-tennis", "id3")
    data, text = model.tree.data, format_tree_text(model.tree).replace(": No", ": Yes", 1)
    submitted = parse_tree(text, NameMatcher(data))
    bounds, programs = compute_bounds(submitted, data), list_mistaken_programs(data)
    excluded = [program for program in programs if not bounds.allows_program(program)]
    replay = Replay(submitted, data, model.settings, SearchBudget(math.inf, lazy("Comparing the trees"), Progress()))
    assert len(excluded) > len(programs) / 2 and not any(map(replay.is_grown_by, excluded))
    assert check_tree(text, model, is_thorough=False).explanations[0].kind == "unexplained"


@pytest.mark.slow
def test_bounds_let_the_search_finish_on_14_rows():
    text = "outlook = sunny: Don't Play\noutlook = overcast: Play\noutlook = rain\n"
    text += "| windy = true: Don't Play\n| windy = false: Play"
    report = check_tree(text, learn_bundled_model("golf"))
    assert report.explanations[0].kind == "unexplained" and not report.warnings
