"""The contents of the Download and Settings menus, and the opening screen's way to the Data page."""

import pytest
import streamlit as st

from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.export.formats import FORMATS
from explorer.render.grow.opening import render_opening_screen
from explorer.state.view import View
from explorer.ui.common import downloads
from explorer.ui.session import results
from explorer.ui.session.session import Session
from tests.ui.test_pages import AppDriver


@pytest.fixture
def builders_by_file_name(monkeypatch):
    """The content function of each download button, in display order."""
    builders = {}
    monkeypatch.setattr(st, "download_button", lambda _, build, name, *__, **___: builders.update({name: build}))
    return builders


def open_menu(app, key, page):
    app.open_page(page)
    app.app_test.session_state[key] = True
    return app.open_page(page)


@pytest.mark.parametrize(
    ("page", "expected_caption", "expected_leaf_count"),
    [
        ("grow", "The finished tree, unpruned", 7),
        ("prune", "The tree as it stands on screen", 5),
        ("lessons", "The finished tree, pruned", 5),
    ],
)
def test_download_has_every_file_and_names_its_tree(builders_by_file_name, page, expected_caption, expected_leaf_count):
    app = AppDriver(View("weather", settings=PRESETS["textbook"].replace(prune="ebp")))
    open_menu(app, "download", page)
    stem = downloads.build_file_stem(app.session)
    builders = {name.removeprefix(stem): build for name, build in builders_by_file_name.items()}
    expected_suffixes = {".c45", ".xlsx", ".html", "-solution.html", "-worksheet.html", "-steps.json", "-steps.csv"}
    assert builders.keys() >= expected_suffixes | {file_format.suffix for file_format in FORMATS.values()}
    assert expected_caption in [caption.value for caption in app.app_test.caption]
    assert builders[".txt"]().count(b"(") == expected_leaf_count
    assert builders[".xlsx"]().startswith(b"PK")


def test_a_large_workbook_is_built_as_a_job(builders_by_file_name, monkeypatch):
    monkeypatch.setattr(downloads, "_MAX_DIRECT_WORKBOOK_CELLS", 0)
    app = AppDriver(View("weather"))
    file_name = f"{downloads.build_file_stem(app.session)}.xlsx"
    open_menu(app, "download", "grow")
    assert file_name not in builders_by_file_name
    next(button for button in app.app_test.button if button.label.startswith("Excel")).click()
    app.app_test.session_state["download"] = True
    app.open_page("grow")
    assert builders_by_file_name[file_name]().startswith(b"PK")


def test_work_can_be_saved_without_a_tree(builders_by_file_name, monkeypatch):
    def raise_input_error(*_):
        raise InputError("No tree.")

    app = AppDriver(View("weather"))
    monkeypatch.setattr(results, "get_model", raise_input_error)
    assert "No tree." in open_menu(app, "download", "grow")
    assert list(builders_by_file_name) == [f"{downloads.build_file_stem(app.session)}.c45"]


@pytest.mark.parametrize(
    ("method", "expected_method_settings"), [("none", []), ("ebp", ["confidence", "raising"]), ("ccp", ["alpha"])]
)
def test_settings_open_on_the_common_ones_and_omit_other_methods(method, expected_method_settings):
    app = AppDriver(View("weather", settings=PRESETS["textbook"].replace(prune=method)))
    open_menu(app, "settings", "grow")
    keys = (str(getattr(element, "key", None)) for element in app.app_test.main)
    names = [key.removeprefix("setting-") for key in keys if key.startswith("setting-")]
    assert names[:4] == ["criterion", "max_depth", "min_cases", "prune"]
    assert [name for name in names if name in ("confidence", "raising", "alpha")] == expected_method_settings
    assert "validation_share" not in names


@pytest.mark.parametrize("is_saved", [False, True])
def test_only_the_app_offers_to_import_a_table(is_saved):
    screen = render_opening_screen(results.get_grow_result(Session()), View(is_saved=is_saved))
    assert ("Use your own table" in str(screen)) != is_saved
