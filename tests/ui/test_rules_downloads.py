"""The Download menu on Rules starts with the rule set."""

import json

import streamlit as st

from explorer.engine.settings import PRESETS
from explorer.state.view import View
from tests.ui.test_menus import open_menu
from tests.ui.test_pages import AppDriver


def test_the_menu_has_the_rule_set_and_one_workbook(monkeypatch):
    files = []
    monkeypatch.setattr(st, "download_button", lambda _, build, name, *__, **___: files.append((name, build)))
    open_menu(AppDriver(View("golf", settings=PRESETS["c45"])), "download", "rules")
    builders = {name.partition(".")[2]: build for name, build in files}
    assert [name.endswith(".xlsx") for name, _ in files].count(True) == 1
    assert b"outlook = overcast" in builders["rule-set.txt"]()
    document = json.loads(builders["rule-set.json"]())
    assert (len(document["rules"]), document["default"]) == (4, "Play")
