"""The Download menu's buttons for the rule set."""

from functools import partial

import streamlit as st

from explorer.data.conventions import Conventions
from explorer.engine.rules.learn import RuleModel
from explorer.export.formats import RULE_SET_FORMATS, export_rule_set
from explorer.language import tr
from explorer.ui.common.download_menu import PageSections
from explorer.ui.common.downloads import build_file_stem
from explorer.ui.common.widgets import render_download_button
from explorer.ui.session.session import Session


def offer_rule_set(session: Session, menu: PageSections, model: RuleModel) -> None:
    table, roles, settings = session.source.table, session.view.roles, session.view.settings

    def write_file(format: str) -> bytes:
        return export_rule_set(model.rule_set, settings, format, Conventions.from_table(table, roles, model.tree.data))

    with menu.common_formats:
        st.caption(tr("The rule set"))
        for format, (title, suffix, mime_type) in RULE_SET_FORMATS.items():
            file_name = build_file_stem(session) + suffix
            render_download_button(title, file_name, partial(write_file, format), mime_type, width="stretch")
