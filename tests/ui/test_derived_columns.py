"""Bins and date parts on the Data page."""

import re

import numpy as np
import pytest

from explorer.data.binning import Binning
from explorer.data.derivations import Bins
from explorer.data.edit import set_cell
from explorer.data.sources import TableSource
from explorer.data.table import Roles
from explorer.render.charts.histogram import render_bin_histogram
from explorer.state import archive
from explorer.state.snapshot import USER_TABLE_KEY, SessionSnapshot, TableSnapshot
from explorer.state.view import View
from explorer.ui.data.bins import open_bin_editor
from explorer.ui.session import results
from explorer.ui.session.editing import apply_edit
from explorer.ui.session.table_inputs import PendingImport
from tests.ui.test_pages import AppDriver

# Only the last date settles the order of day and month. 4 of the 12 delays are over 60.
DELAYS = (1.5, 2, 3, 10, 20, 30, 40, 60, 70, 80, 90, 900)
DATES = (*(f"0{day}/0{month}/2024" for month in (1, 2) for day in range(1, 5)), *["01/03/2024"] * 3, "13/03/2024")
FLIGHTS = "day,origin,delay\n" + "".join(f"{DATES[row]},{'ab'[row % 2]},{DELAYS[row]}\n" for row in range(12))


def open_data_page(roles, text=FLIGHTS):
    app = AppDriver(View(USER_TABLE_KEY, roles), TableSource.from_files("mine", {"mine.csv": text.encode()}))
    app.open_page("data")
    return app


def click_button(app, label):
    next(button for button in app.app_test.button if button.label == label).click()
    return app.open_page("data")


def enter_text(app, key, text):
    app.app_test.text_input(key=key).set_value(text)
    return app.open_page("data")


def get_class_counts(app):
    data = results.get_dataset(app.session)
    return dict(zip(data.classes, np.bincount(data.y).tolist(), strict=True))


def test_a_numeric_class_selected_on_import_opens_the_editor():
    app = open_data_page(Roles("origin"))
    app.session.inputs.pending_import = PendingImport({"flights.csv": FLIGHTS.encode()})
    assert "the last column, cut its numbers into bins" in app.open_page("data")
    app.app_test.selectbox(key="import-class").select("delay")
    assert "the next step is to cut it into bins" in app.open_page("data")
    assert "Histogram of delay" in click_button(app, "Use this table")
    assert get_class_counts(app) == {"<= 30": 6, "> 30": 6}


def test_invalid_input_keeps_the_bins_and_the_typed_text():
    app = open_data_page(Roles())  # the last column is numeric, so the page displays an error
    click_button(app, "Bin it as the class")
    enter_text(app, "bin-edges", "60")
    enter_text(app, "bin-names", "on time, late")
    for text, error in (
        ("60, 9o", "9o&quot; is not a number"),
        ("1,000", "is not a number"),
        ("", "at least one edge"),
    ):
        assert error in enter_text(app, "bin-edges", text).replace('"', "&quot;")
        assert app.app_test.text_input(key="bin-edges").value == text
        assert get_class_counts(app) == {"on time": 8, "late": 4}
    assert "has 3 bins" in enter_text(app, "bin-edges", "100, 60")
    assert get_class_counts(app) == {"<= 60": 8, "(60, 100]": 3, "> 100": 1}
    assert 'role="alert"' not in enter_text(app, "bin-edges", "70")
    assert get_class_counts(app) == {"on time": 9, "late": 3}
    assert "a name of its own" in enter_text(app, "bin-names", "late, late")
    assert get_class_counts(app) == {"on time": 9, "late": 3}
    enter_text(app, "bin-names", "")
    assert get_class_counts(app) == {"<= 70": 9, "> 70": 3}


def test_the_method_and_the_count_set_the_edges_of_an_attribute():
    app = open_data_page(Roles("origin"))
    open_bin_editor(app.session, "delay", app.session.view.roles)
    app.open_page("data")
    app.app_test.number_input(key="bin-count").set_value(3)
    app.open_page("data")
    assert app.app_test.text_input(key="bin-edges").value == "10, 60"
    app.app_test.selectbox(key="bin-method").select("width")
    app.open_page("data")
    assert app.session.view.roles.bins == (Binning("delay", "width", count=3),)


def test_roles_survive_an_edit_undo_and_saved_work_and_predict_has_their_fields():
    app = open_data_page(Roles(bins=(Binning("delay", edges=(60,), names=("on time", "late")),)))
    session = app.session
    assert "is replaced by" in click_button(app, "Use date parts")
    apply_edit(session, set_cell(session.source.table, 11, "day", "02/03/2024"))
    assert "read with the day first" in app.open_page("data", editing="columns")
    click_button(app, "Undo")
    assert get_class_counts(app) == {"on time": 8, "late": 4}
    snapshot = SessionSnapshot({USER_TABLE_KEY: TableSnapshot(session.view, session.source)}, USER_TABLE_KEY)
    assert archive.read_archive(archive.write_archive(snapshot)).tables[USER_TABLE_KEY].view == session.view
    app.open_page("predict")
    assert app.app_test.selectbox(key="case-0-day_month").options == ["(missing)", "Jan", "Feb", "Mar"]


def test_an_ambiguous_date_order_is_asked_for():
    app = open_data_page(Roles("origin"), FLIGHTS.replace("13/03", "02/03"))
    assert "could have the day or the month first" in click_button(app, "Use date parts")
    assert app.session.view.roles == Roles("origin")
    click_button(app, "Month first")
    assert results.get_dataset(app.session).attributes[0].values == ("Jan", "Feb", "Mar", "Apr")


def test_the_histogram_omits_a_far_outlier_but_not_an_edge():
    numbers = np.array([*range(200), 5000, np.nan])
    html = render_bin_histogram(numbers, Bins("x", (60,)), ["red", "blue"])
    assert "omits 1 outlier. The values run from 0 to 5000." in html
    assert 25 < float(re.search(r'class="bin-edge" x1="([\d.]+)%', html)[1]) < 31
    assert ">4000</text>" in render_bin_histogram(numbers, Bins("x", (4000,)), ["red", "blue"])


@pytest.mark.parametrize("numbers", [[5, 5], [0, 0], [-1e308, 1e308], [0, 3e-300], [0] * 500 + [7]])
def test_the_histogram_draws_degenerate_columns(numbers):
    html = render_bin_histogram(np.array(numbers, float), Bins("x", (1,)), ["red", "blue"])
    assert "<rect" in html and not re.search("(nan|inf)%", html)
