"""Every page, run without a browser, on random tables and settings."""

import json
import os
import random
import re

import pytest
from streamlit.testing.v1 import AppTest

from explorer.data.prepare import prepare_table
from explorer.data.sources import TableSource
from explorer.engine.force import ForcedChoice
from explorer.engine.settings import PRESETS
from explorer.engine.tree import Condition
from explorer.errors import InputError
from explorer.evaluate.experiments.values import SWEEP_SETTINGS
from explorer.lessons.catalogue import load_lessons
from explorer.paths import ROOT
from explorer.state.pages import PAGES
from explorer.state.snapshot import USER_TABLE_KEY
from explorer.state.view import EXPERIMENTS, PANELS, TABS, View
from explorer.ui.session.session import Session
from tests.support.tables import DISTINCT_TABLES, generate_settings

SEEDS = range(int(os.environ.get("C45_SEEDS", 12)))
CELLS = [
    ["a", "b", "c", ""], ["1", "2", "3", "4.5", "?"], ["<b>", "*x*", "end\\", "`", "$x$", "![i](u)"], ["same"], [""],
    ["1e300", "-1e300", "0"], ["1e-300", "3e-300", "0"], ["晴", "雨", "NA"], ["0", "1"], ["x" * 300, "y"],
    [str(number) for number in range(40)], [f"v{number}" for number in range(15)], ["5", "", ""],
]  # fmt: skip


class AppDriver:
    def __init__(self, view, source=None):
        self.session = Session(run_count=1, sources={USER_TABLE_KEY: source} if source else {})
        self.session.switch_view(view)
        self.app_test = AppTest.from_file(ROOT / "explorer" / "app.py", default_timeout=120)
        self.app_test.session_state["session"] = self.session
        self.open_page("grow")

    def open_page(self, page, **changes):
        """Return all HTML that the page displays."""
        vars(self.session.view).update(changes)
        if self.session.page not in ("", page):
            self.app_test.switch_page(f"../pages/{page}.py")
        self.app_test.run()
        assert not self.app_test.exception, (
            page,
            self.session.view,
            "\n".join(self.app_test.exception[0].stack_trace),
            self.app_test.exception[0].message,
        )
        assert self.session.page == page
        payloads = [json.loads(part.proto.json) for part in self.app_test.get("bidi_component") if part.proto.json]
        fragments = [
            *(data.get("html", "") for data in payloads),
            *(payloads[-1]["frame"] or {"parts": {}})["parts"].values(),
        ]
        return " ".join([*fragments, *(part.proto.body for part in self.app_test.get("html"))])


def generate_random_source(rng):
    while True:
        columns = [rng.choice(CELLS) for _ in range(rng.randint(2, 5))]
        lines = [",".join(f"{rng.choice(['c', '<i>', 'Row', '_a_'])}{n or ''}" for n in range(len(columns)))]
        lines += [",".join(map(rng.choice, columns)) for _ in range(rng.choice([1, 2, 5, 30, 150]))]
        try:
            source = TableSource.from_files("random", {"random.csv": "\n".join(lines).encode()})
            prepare_table(source.table)
            return source
        except InputError:
            continue


@pytest.mark.parametrize("seed", SEEDS)
def test_no_table_crashes_any_page(seed):
    rng = random.Random(seed)
    source = generate_random_source(rng)
    app = AppDriver(
        View(
            USER_TABLE_KEY,
            settings=generate_settings(seed, prune=rng.choice(["none", "ebp", "pep", "mep", "rep", "ccp", "pre"])),
        ),
        source,
    )
    for panel in PANELS:
        selection = {"attribute": rng.choice([None, *source.table.names]), "cut": rng.choice([None, 2.0])}
        app.open_page("grow", step=rng.randint(0, 12), panel=panel, visit=rng.choice(["all", "nodes"]), **selection)
    for page in ("grow", "prune"):
        for quiz in (True, False, False):
            app.open_page(
                page, quiz=quiz, focus=rng.random() < 0.5, show_pruned=rng.random() < 0.5, decision=rng.randint(0, 6)
            )
    app.open_page("prune", decision=0, compare_methods=True)
    app.open_page("predict", case=rng.choice([None, {}]))
    app.open_page("check")
    app.session.drafts.tree_text = repr({source.table.names[0]: {"a": "b"}})
    app.open_page("check")
    for page, tabs in (("evaluate", "evaluation"), ("data", "editing")):
        for tab in TABS[tabs]:
            assert app.open_page(page, **{tabs: tab})
    assert app.open_page("evaluate", evaluation="results", results_section="attributes")
    experiment = {"experiment": rng.choice(list(EXPERIMENTS)), "sweep_setting": rng.choice(list(SWEEP_SETTINGS))}
    assert app.open_page("evaluate", evaluation="experiments", test_by="split", repeat_count=2, **experiment)


def test_other_pruning_methods_run_only_while_the_comparison_is_expanded():
    app = AppDriver(View("labor"))
    assert "Pessimistic" not in app.open_page("prune")
    assert app.session.player.variant_key[0] == ("none", "ebp")
    assert "Pessimistic" in app.open_page("prune", compare_methods=True)
    assert app.session.player.variant_key[0] == ("none", "ebp", "pep", "mep", "ccp", "loss", "chi2")


@pytest.mark.parametrize("key", DISTINCT_TABLES)
def test_every_bundled_table_opens_under_every_preset(key):
    app = AppDriver(View(key))
    for preset, page in zip(PRESETS, ("grow", "prune", "predict", "grow"), strict=True):
        app.session.apply_preset(preset)
        assert 'class="tree"' in app.open_page(page)


def test_cart_defaults_to_ccp_and_alpha_resets_with_the_method():
    session = AppDriver(View("iris")).session
    session.apply_preset("cart")
    assert (session.view.method, session.view.settings.prune) == ("ccp", "none")
    session.change_settings(prune="ccp", alpha=0.02)
    session.select_settings(prune="none")
    assert session.view.settings.alpha == 0.02
    session.select_settings(prune="loss")
    assert session.view.settings.alpha is None


def test_the_criteria_are_ranked_side_by_side():
    html = AppDriver(View("play-tennis", preset="id3", settings=PRESETS["id3"])).open_page("grow", criteria=True)
    outlook, humidity = (
        re.search(rf"{name}</span>(.*?)</tr>", html.partition("criteria")[2])[1] for name in ("Outlook", "Humidity")
    )
    assert re.sub("<.*?>", " ", outlook).split() == ["1", "0.156", "1", "0.247", "1", "0.343", "1", "0.286"]
    assert re.sub("<.*?>", " ", humidity).split() == ["2", "0.152", "2", "0.152", "2", "0.367", "1", "0.286"]


@pytest.mark.parametrize("key", load_lessons())
def test_every_lesson_step_shows_its_page_and_text(key):
    app = AppDriver(View())
    for number, step in enumerate(load_lessons()[key].steps, 1):
        app.session.switch_view(View(**vars(step.build_view()) | {"lesson": key, "lesson_step": number}))
        html = app.open_page(step.page)
        assert f"{number} of {len(load_lessons()[key].steps)}" in html
        assert "c45-message" not in html and "Restore this step" not in html


def test_a_change_of_settings_keeps_the_current_node():
    app = AppDriver(View(step=8))
    app.session.apply_preset("c45")
    assert '<span class="path">outlook = rain<' in app.open_page("grow")


def test_a_forced_split_whose_path_has_gone_is_dropped_with_a_note():
    app = AppDriver(View(forced=(ForcedChoice((Condition("outlook", "=", "sunny"),), "windy"),)))
    app.session.change_settings(cut_by="ratio")
    assert "forced split on windy at outlook = sunny no longer fits" in app.open_page("grow")
    assert app.session.view.forced == ()


def test_the_toggle_works_after_a_link_to_a_validated_method():
    app = AppDriver(View("iris", preset="c45", settings=PRESETS["c45"].replace(prune="rep")))
    app.session.change_settings(prune="none")
    assert "Grown on 100 of 150 rows" in app.open_page("prune")


def test_the_pruning_toggle_never_regrows():
    app = AppDriver(View("labor", preset="c45", settings=PRESETS["c45"]))
    grown_tree = app.session.grow_steps.tree
    for method in ("none", "pep", "ebp"):
        app.session.change_settings(prune=method, confidence=0.1)
        app.open_page("grow")
        assert app.session.grow_steps.tree is grown_tree


def test_collapsing_is_the_last_step_where_it_changes_the_tree():
    app = AppDriver(View("vote", preset="c45", settings=PRESETS["c45"]))
    assert "Collapse:" in app.open_page("grow", step=10_000)


def test_a_tree_3000_deep_opens_in_the_focused_view():
    rows = "\n".join(["x,label", *(f"{row}.5,{'ab'[row % 2]}" for row in range(3000))])
    app = AppDriver(View(USER_TABLE_KEY), TableSource.from_files("deep", {"deep.csv": rows.encode()}))
    assert "levels down" in app.open_page("grow", step=5000)
    assert all(app.open_page(page).count('class="node') < 60 for page in PAGES if page != "evaluate")
