"""The controls that every page shares: table, preset, settings, view and downloads."""

from collections.abc import Callable, Collection
from functools import partial

import streamlit as st

from explorer.data.catalogue import CATALOGUE
from explorer.engine.prune.methods import METHODS
from explorer.engine.settings import GROUPS, OPTIONS, PRESET_TITLES, Settings
from explorer.explain.formatting import MAX_DIGITS
from explorer.explain.grow_steps import VISIT_MODES
from explorer.explain.notation import NOTATIONS
from explorer.language import Text, tr
from explorer.render.html.qr_code import render_qr_button
from explorer.state.named_tables import is_shareable, load_source
from explorer.state.pages import PAGES
from explorer.state.view import LAYOUTS
from explorer.ui.common import languages
from explorer.ui.common.class_widgets import render_class_of_interest, render_class_weight
from explorer.ui.common.components import render_caption, render_markup
from explorer.ui.common.download_menu import render_download_menu
from explorer.ui.common.session_start import get_app_url
from explorer.ui.common.widgets import bind_view_field, bind_widget, render_selectbox, render_setting
from explorer.ui.server.addresses import is_loopback_url
from explorer.ui.server_options import read_server_options
from explorer.ui.session.context import get_session
from explorer.ui.session.session import Session
from explorer.ui.session.tables import select_table

_MAIN_SETTINGS = ("criterion", "max_depth", "min_cases", "prune", "confidence")
_INLINE_SETTINGS_BY_PAGE: dict[str, tuple[str, ...]] = {
    "prune": ("prune", "validation_share", *(name for method in METHODS.values() for name in method.settings)),
    "rules": ("confidence",),
    "predict": ("missing_predict",),
}


def get_table_titles(session: Session) -> dict[str, Text]:
    """Return titles by table key, with the session's tables before the bundled ones."""
    session_titles: dict[str, Text] = {key: source.title for key, source in session.sources.items()}
    for key in (*session.other_views, session.view.table):
        if key not in CATALOGUE and is_shareable(key):  # an exercise
            session_titles[key] = load_source(key).title
    return session_titles | {key: entry.title for key, entry in CATALOGUE.items()}


def render_settings_form(
    settings: Settings, on_change: Callable[..., object], key_prefix: str, excluded_names: Collection[str] = ()
) -> None:
    """Omit `excluded_names`, and the settings that have no effect with this criterion, pruning method or data."""
    if get_session().has_validation_file:
        excluded_names = (*excluded_names, "validation_share")
    names = [name for name in OPTIONS if name not in excluded_names and settings.is_active(name)]
    with st.container():  # one element, so that the expander keeps its position and stays open
        for name in _MAIN_SETTINGS:
            if name in names:
                render_setting(name, settings, on_change, key_prefix)
        render_class_weight(settings.class_weight, on_change, key_prefix)
    with st.expander(tr("Advanced")):
        for title in GROUPS:
            st.markdown(f"**{title}**")
            for name in names:
                if OPTIONS[name].group == title and name not in (*_MAIN_SETTINGS, "class_weight"):
                    render_setting(name, settings, on_change, key_prefix)


def _render_settings_menu(session: Session) -> None:
    """The browser appends the number of changed settings to the label."""
    view = session.view
    with (panel := st.popover(tr("Settings"), key="settings", on_change="rerun")):
        if panel.open:
            with st.container(width=330):
                excluded_names = _INLINE_SETTINGS_BY_PAGE.get(session.page, ())
                render_settings_form(view.settings, session.select_settings, "setting", excluded_names)
                reset_settings = partial(session.apply_preset, view.preset)
                st.button(tr("Back to the preset"), on_click=reset_settings, disabled=not view.changed_setting_count)


def _render_advanced_view_options(session: Session) -> None:
    titles = {key: notation.title for key, notation in NOTATIONS.items()}
    notation = session.view.notation or ""  # a selectbox treats None as no selection
    binding = bind_widget("view-notation", notation, lambda key: setattr(session.view, "notation", key or None))
    render_selectbox(tr("Notation"), {"": tr("As in the table's book"), **titles}, **binding)
    render_selectbox(tr("Layout of Grow"), LAYOUTS, **bind_view_field(session, "layout"))
    render_selectbox(tr("Steps of Grow"), VISIT_MODES, **bind_view_field(session, "visit"))


def _render_view_menu(session: Session) -> None:
    menu = st.popover(tr("View"), key="view", on_change="rerun")
    if menu.open:
        with menu, st.container(width=300, gap="xsmall"):
            help_text = tr("Larger type, one panel, and nothing else. Escape leaves.")
            st.toggle(tr("Present"), help=help_text, **bind_view_field(session, "present"))
            st.toggle(tr("Number the nodes"), **bind_view_field(session, "node_numbers"))
            render_class_of_interest(session)
            st.number_input(tr("Decimals of scores"), 1, MAX_DIGITS, **bind_view_field(session, "digits"))
            with st.expander(tr("Advanced")):
                _render_advanced_view_options(session)
            render_caption(
                tr("Keys: ← → step, Home and End, P plays, 1 to 4 switch tab, [ ] move the cut, S skips a subtree.")
            )


def render_top_bar(session: Session) -> None:
    view = session.view
    with st.container(key="controls", horizontal=True, vertical_alignment="center", width="content", gap="xsmall"):
        binding = bind_widget("table", view.table, partial(select_table, session))
        render_selectbox(tr("Table"), get_table_titles(session), width=240, label_visibility="collapsed", **binding)
        binding = bind_widget("preset", view.preset, session.apply_preset)
        render_selectbox(tr("Preset"), PRESET_TITLES, width=175, label_visibility="collapsed", **binding)
        _render_settings_menu(session)
        _render_view_menu(session)
        render_download_menu(session)
        languages.render_language_menu(session)


def render_qr_code(session: Session) -> None:
    if not session.view.present:
        return
    app_url = get_app_url(session)
    if url := read_server_options().network_url if is_loopback_url(app_url) else app_url:
        render_markup("qr-code", render_qr_button(url))


def render_quiz_toggle(session: Session) -> None:
    st.toggle(tr("Quiz"), help=tr("Hide each answer until the class has chosen."), **bind_view_field(session, "quiz"))


def render_presentation_buttons(session: Session) -> None:
    if session.view.present:
        if session.page in (keys := [key for key, spec in PAGES.items() if spec.step_key]):
            page = keys[(keys.index(session.page) + 1) % len(keys)]
            switch_page = partial(setattr, session, "next_page", page)
            st.button(str(PAGES[page].title), key="next-page", shortcut="T", on_click=switch_page, type="tertiary")
        stop_presenting = partial(setattr, session.view, "present", False)
        st.button(tr("Leave"), key="leave", shortcut="Esc", on_click=stop_presenting, type="tertiary")
