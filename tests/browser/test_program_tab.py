"""Check › A whole program: a click confirms an assumption, and old saved trees keep their tables."""

import json

import pytest

from explorer.check.program.manual_test import list_steps
from explorer.state import archive
from explorer.state.snapshot import SessionSnapshot, TableSnapshot
from explorer.state.view import View
from tests.check.student_program import Student
from tests.check.test_program_assumptions import rename_leaves
from tests.support.browser import run_server

pytestmark = pytest.mark.slow


def write_version_1_archive(path):
    """Its first two trees are correct, but map two unknown labels to opposite classes."""
    names = [{"good": "kappa", "bad": "sigma"}, {"good": "sigma", "bad": "kappa"}]
    trees = [repr(Student(step.table.to_csv(), criterion="ratio").grow_tree()) for step in list_steps(1)[:2]]
    draft = json.dumps(dict(enumerate(map(rename_leaves, trees, names, strict=True))))
    view = View("play-tennis", checking="program")
    snapshot = SessionSnapshot({view.table: TableSnapshot(view)}, view.table, "check", {"draft-ladder": draft})
    path.write_bytes(archive.write_archive(snapshot))


def test_old_trees_keep_their_tables_and_a_click_confirms_an_assumption(open_app, tmp_path):
    write_version_1_archive(path := tmp_path / "old.c45")
    with run_server(str(path)) as server:
        app = open_app("check?checking=program", address=server.address)
        app.assert_text_visible("an earlier set of tables", "There is no verdict yet")
        assert app.download_file("Download table 2").decode() == list_steps(1)[1].table.to_csv()
        app.click_target('"kappa" means "good"')
        app.assert_text_visible('You confirmed: "kappa" means "good"')
        app.click_target("Clear the trees and start again")
        app.assert_text_visible("Does my program have a bug?")
        assert app.download_file("Download table 1").decode() == list_steps()[0].table.to_csv()
