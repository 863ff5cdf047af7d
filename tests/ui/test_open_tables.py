"""Opening more tables never loses changes, and Predict never replaces its tree without a notice."""

import pytest

from explorer.data.edit import set_cell
from explorer.data.sources import TableSource
from explorer.data.table import Roles
from explorer.state.view import View
from explorer.ui.session.editing import apply_edit
from explorer.ui.session.saved_work import build_snapshot, merge_snapshot
from explorer.ui.session.session import Session
from explorer.ui.session.tables import add_table
from tests.support.tables import C45
from tests.ui.test_pages import AppDriver

CHANGES = [
    lambda session: apply_edit(session, set_cell(session.source.table, 0, "x", "7")),
    lambda session: session.change_settings(min_cases=1),
    lambda session: setattr(session.view, "roles", Roles("y", nominal=("x",))),
]


def upload_table(session, name):
    add_table(session, TableSource.from_files(name, {name: b"x,y\n1,a\n5,b\n"}), Roles("y"))


def list_titles(session):
    return [str(source.title) for source in session.sources.values()]


@pytest.mark.parametrize("change", CHANGES)
def test_a_sixth_upload_closes_the_oldest_unchanged_table(change):
    upload_table(session := Session(), "1.csv")
    change(session)
    for number in range(2, 7):
        upload_table(session, f"{number}.csv")
    assert list_titles(session) == ["1.csv", "3.csv", "4.csv", "5.csv", "6.csv"]
    assert "2.csv, which you had not changed, is closed" in str(session.notices[-1][0])


def test_changed_tables_are_not_evicted_and_are_all_restored():
    session, other_session = Session(), Session()
    for number in range(7):
        upload_table(session, f"{number}.csv")
        CHANGES[0](session)
    merge_snapshot(other_session, build_snapshot(session))
    assert len(session.sources) == 7 and list_titles(other_session) == list_titles(session)


def test_the_tested_tree_follows_the_settings_and_is_replaced_with_a_notice():
    app = AppDriver(
        View("iris", preset="c45", settings=C45, test_by="holdout", test_percent=99, tested_fold=1, tested_row=70)
    )
    assert "This is the tree that was tested on it" in app.open_page("predict")
    app.session.change_settings(missing_predict="stop")
    assert "This is the tree that was tested on it" in app.open_page("predict")
    html = app.open_page("predict", test_percent=1)
    assert "was tested on it" not in html and "The test on Evaluate has changed" in html
