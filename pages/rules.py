"""The Rules page: the tree's paths as rules, and each step from them to C4.5's rule set."""

import streamlit as st

from explorer.ui.common.components import render_frame_part
from explorer.ui.common.download_menu import get_page_sections
from explorer.ui.rules import controls
from explorer.ui.rules.downloads import offer_rule_set
from explorer.ui.rules.player import RulesPlayer
from explorer.ui.session.context import get_session

session = get_session()
controls.render_rule_bar(session)
with st.container(key="rule-status"):  # one element, so that progress and notices do not remount those below
    rule_model = controls.get_rule_model_or_render_notice(session)
    session.player = player = RulesPlayer(session, rule_model)
controls.render_toolbar(session, player)
render_frame_part("rules", player, fills_window=True)
if rule_model and (menu := get_page_sections()):
    offer_rule_set(session, menu, rule_model)
