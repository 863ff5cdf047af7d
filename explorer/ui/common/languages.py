"""The session's language. In order of precedence: the user's choice or the link's, the server's, the browser's."""

import streamlit as st

from explorer.language import LANGUAGES, Language, find_language
from explorer.ui.server_options import read_server_options
from explorer.ui.session.session import Session

LANGUAGE_PARAMETER = "language"
_MENU_KEY = "language-menu"


def _select_language(session: Session, language: Language) -> None:
    session.language, session.has_chosen_language = language, True


def initialize_language(session: Session) -> None:
    if session.run_count or session.has_chosen_language:
        return
    if link_language := find_language(st.query_params.get(LANGUAGE_PARAMETER)):
        _select_language(session, link_language)
    else:
        server_language = find_language(read_server_options().language)
        session.language = server_language or find_language(st.context.locale) or session.language


def format_language_parameter(session: Session) -> str:
    """Return "" unless the language was chosen explicitly, so that other links open in each reader's language."""
    return f"{LANGUAGE_PARAMETER}={session.language.code}" if session.has_chosen_language else ""


def render_language_menu(session: Session) -> None:
    st.menu_button(
        session.language.code.upper(),
        list(LANGUAGES),
        key=_MENU_KEY,
        format_func=lambda code: LANGUAGES[code].name,
        on_click=lambda: _select_language(session, LANGUAGES[st.session_state[_MENU_KEY]]),
        type="tertiary",
    )
