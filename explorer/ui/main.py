"""One script run: navigation, and the elements that all pages share."""

from collections.abc import Callable

import streamlit as st

from explorer.data.prepare import NumericClassError
from explorer.errors import InputError
from explorer.explain.class_rates import use_class_of_interest
from explorer.explain.formatting import use_digits
from explorer.language import tr, use_language
from explorer.paths import ROOT
from explorer.state.pages import DEFAULT_PAGE, PAGES
from explorer.ui import shell
from explorer.ui.common import components, languages, session_start, top_bar
from explorer.ui.data import bins, identifiers
from explorer.ui.lessons import navigation
from explorer.ui.server.clients import first_run_finished, register_client
from explorer.ui.session.context import get_session
from explorer.ui.session.jobs import JobCancelledError
from explorer.ui.session.session import Session
from explorer.ui.streamlit_internals import make_callbacks_uninterruptible, make_download_ids_stable

make_callbacks_uninterruptible()
make_download_ids_stable()


def _run_page(session: Session) -> None:
    st.set_page_config(page_title=tr("C4.5 Explorer"), page_icon="🌳", layout="wide")
    pages = {
        page_key: st.Page(ROOT / "pages" / f"{page_key}.py", title=str(spec.title), default=page_key == DEFAULT_PAGE)
        for page_key, spec in PAGES.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    page_key = page.url_path or DEFAULT_PAGE

    register_client(session)
    shell.mount_top(session)
    session_start.initialize_session(session, page_key)
    session.begin_run(page_key)
    next_page_key, session.next_page = session.next_page, None
    if next_page_key not in (None, page_key):
        st.switch_page(pages[next_page_key or page_key])
    # Not earlier, since `initialize_session` may replace the view.
    with use_digits(session.view.digits), use_class_of_interest(session.view.class_of_interest):
        _render_page(session, page_key, page.run)


def _render_page(session: Session, page_key: str, run_script: Callable[[], None]) -> None:
    components.inject_styles(session.view.present)
    top_bar.render_top_bar(session)
    banner_container = st.container(key="above")
    try:
        run_script()
    except JobCancelledError as error:
        session.player = None
        components.render_cancelled_notice(error, session)
    except NumericClassError as error:
        session.player = None
        with banner_container:
            bins.render_numeric_class_error(session, error)
    except InputError as error:
        session.player = None
        components.render_message(error.message, "error")
    with banner_container:
        navigation.render_lesson_bar(session, page_key)
        identifiers.render_column_question(session)
        session_start.render_pending_tables(session)
        while session.notices:
            components.render_message(*session.notices.pop(0))
    top_bar.render_qr_code(session)
    shell.mount_bottom(session)
    session.jobs.cancel_unfinished()  # jobs that a previous page was waiting for


def run_app() -> None:
    languages.initialize_language(get_session())
    with use_language(get_session().language):
        _run_page(get_session())
    first_run_finished.set()
