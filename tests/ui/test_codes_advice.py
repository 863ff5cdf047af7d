from explorer.data.sources import TableSource
from explorer.data.table import Roles
from explorer.state import archive
from explorer.state.snapshot import USER_TABLE_KEY, SessionSnapshot, TableSnapshot
from explorer.state.view import View
from explorer.ui.session import results
from tests.support.coded_table import MEASURED_CSV
from tests.ui.test_pages import AppDriver

QUESTION = "Are 0, 1 and 2 in"


def open_measured_table():
    return AppDriver(View(USER_TABLE_KEY), TableSource.from_files("mine", {"mine.csv": MEASURED_CSV.encode()}))


def test_the_question_is_absent_in_present_and_quiz_and_after_the_answer_numbers():
    app = open_measured_table()
    assert QUESTION not in app.open_page("grow", present=True)
    assert QUESTION not in app.open_page("grow", present=False, quiz=True)
    assert QUESTION in app.open_page("prune", quiz=False)
    app.session.player.get_actions()["advice"]("codes:1")
    assert QUESTION not in app.open_page("prune") and app.session.view.roles == Roles()


def test_the_answer_categories_keeps_a_measurement_numeric_and_is_saved():
    app = open_measured_table()
    session = app.session
    session.player.get_actions()["advice"]("codes:0")
    assert QUESTION not in app.open_page("grow")
    assert [attribute.values for attribute in results.get_dataset(session).attributes] == [
        ("0", "1", "2"),
        ("0", "1"),
        None,
    ]
    snapshot = SessionSnapshot({USER_TABLE_KEY: TableSnapshot(session.view, session.source)}, USER_TABLE_KEY)
    assert archive.read_archive(archive.write_archive(snapshot)).tables[USER_TABLE_KEY].view == session.view
