from explorer.data.sources import TableSource
from explorer.state.snapshot import USER_TABLE_KEY
from explorer.state.view import View
from explorer.ui.session import results
from tests.support.problem_tables import PROBLEM_TABLES
from tests.support.tables import C45
from tests.ui.test_pages import AppDriver


def open_table(name):
    source = TableSource.from_files(name, {"table.csv": PROBLEM_TABLES[name].to_csv(index=False).encode()})
    return AppDriver(View(USER_TABLE_KEY, preset="c45", settings=C45), source)


def test_the_button_balances_a_rare_class():
    app = open_table("rare")
    assert "Balance the classes" in app.open_page("evaluate")
    assert "Balance the classes" in app.open_page("prune")
    app.session.player.get_actions()["advice"]("one-leaf:0")
    assert "Balance the classes" not in app.open_page("prune")
    assert len(results.get_model(app.session).tree.leaves) == 2


def test_the_button_ignores_a_many_valued_column():
    app = open_table("vehicles")
    assert "dominates the tree" in app.open_page("grow")
    app.session.player.get_actions()["advice"]("values vehicle:0")
    assert "dominates the tree" not in app.open_page("grow") and app.session.view.roles.ignore == ("vehicle",)


def test_dismissed_advice_changes_nothing_and_stays_away():
    app = open_table("xor")
    assert "Allow zero-gain splits" in app.open_page("grow")
    app.session.player.get_actions()["advice"]("unsplit:1")
    assert "Allow zero-gain splits" not in app.open_page("prune") and app.session.view.settings == C45
