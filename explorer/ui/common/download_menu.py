"""The Download menu of the top bar: the common files, a link, and the other formats in an expander."""

from contextvars import ContextVar
from functools import partial
from typing import NamedTuple
from urllib.parse import urlencode

import streamlit as st

from explorer.errors import InputError
from explorer.language import tr
from explorer.state import archive
from explorer.state.named_tables import is_shareable
from explorer.state.pages import DEFAULT_PAGE
from explorer.state.query_parameters import build_link_parameters
from explorer.ui.common.components import render_caption, render_message
from explorer.ui.common.downloads import ModelDownloads, build_file_stem
from explorer.ui.common.languages import format_language_parameter
from explorer.ui.common.session_start import EMBEDDED_TABLE_PARAMETER, get_app_url
from explorer.ui.common.widgets import render_download_button
from explorer.ui.session.saved_work import build_snapshot
from explorer.ui.session.session import Session
from explorer.ui.streamlit_internals import Container


class PageSections(NamedTuple):
    """Empty containers in the open menu. The page fills them later in the run, with the results that it displays."""

    common_formats: Container
    other_formats: Container


_page_sections = ContextVar[PageSections | None]("page_sections", default=None)  # per run, since runs can overlap


def get_page_sections() -> PageSections | None:
    """Return None if the menu is closed."""
    return _page_sections.get()


def _render_view_link(session: Session) -> None:
    """The link is built at the click, as it depends on the step. In a frame, the address bar does not have it."""
    if st.button(tr("Make a link to this view"), key="make-link", width="stretch"):
        path = "" if session.page == DEFAULT_PAGE else session.page
        queries = urlencode(build_link_parameters(session.view, session.page)), format_language_parameter(session)
        st.code(f"{get_app_url(session)}/{path}?{'&'.join(filter(None, queries))}", language=None)


def _render_table_link(session: Session) -> None:
    render_caption(tr("The address in the browser does not carry your own table."))
    if not st.button(tr("Make a link that carries the table"), width="stretch"):
        return
    if (text := archive.encode_link_archive(build_snapshot(session))) is None:
        render_caption(tr("This table is too large for a link. Choose Save my work, and send that file."))
        return
    st.code(f"{get_app_url(session)}/?{EMBEDDED_TABLE_PARAMETER}=1#work={text}", language=None)
    render_caption(tr("Anyone who has this link can read the table."))


def _render_session_section(session: Session) -> None:
    st.caption(tr("Your work"))
    render_download_button(
        tr("Save my work"),
        build_file_stem(session) + archive.SUFFIX,
        lambda: archive.write_archive(build_snapshot(session)),
        "application/zip",
        width="stretch",
        help=tr("One file with your tables, edits, settings and place. Open it on the Data page."),
    )
    if is_shareable(session.view.table):
        _render_view_link(session)
    else:
        _render_table_link(session)


def _render_menu_content(session: Session) -> None:
    page_section, model_section = st.container(gap="xsmall"), st.container(gap="xsmall")
    with st.container(gap="xsmall"):
        _render_session_section(session)  # first, so that it works while the tree grows, and if that fails
    try:
        with model_section:
            downloads = ModelDownloads(session)
            downloads.render_common_formats()
        with st.expander(tr("More formats")), st.container(gap="xsmall"):
            _page_sections.set(PageSections(page_section, st.container(gap="xsmall")))
            downloads.render_other_formats()
    except InputError as error:
        with model_section:
            render_message(error.message)


def render_download_menu(session: Session) -> None:
    request = session.inputs.download.pending  # read before `menu.open`, so that it is not newer than that
    _page_sections.set(None)
    menu = st.popover(tr("Download"), key="download", on_change="rerun")
    if menu.open:
        with menu, st.container(key="download-menu", width=320, gap="xsmall"):
            _render_menu_content(session)
    elif request:
        session.inputs.download.finish(request, cleanup=partial(session.jobs.discard_kind, "download"))
