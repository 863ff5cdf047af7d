"""Session initialization from browser storage, a link, saved work, or the server's command line.

The URL is read only at that time, so Back and Forward change the page but not the session's state.
"""

from dataclasses import replace
from functools import cache

import streamlit as st

from explorer.data.prepare import prepare_table
from explorer.data.read import read_source_files, read_table
from explorer.data.sources import TableSource
from explorer.data.table import Layout, Roles
from explorer.errors import InputError
from explorer.language import Text, format_list, format_quoted_list, join_sentences, lazy, quote_text, tr
from explorer.state import archive
from explorer.state.named_tables import is_shareable, load_source
from explorer.state.pages import PAGES
from explorer.state.query_parameters import parse_link_parameters
from explorer.state.serialization import (
    Files,
    Record,
    deserialize_snapshot,
    deserialize_table,
    get_stored_file_names,
    reject_corrupt_data,
)
from explorer.state.snapshot import (
    COPY_SUFFIX,
    USER_TABLE_KEY,
    SessionSnapshot,
    TableSnapshot,
    format_copy_title,
    get_original_key,
)
from explorer.state.table_translations import get_localized_table_key
from explorer.state.view import DEFAULT_TABLE_KEY
from explorer.ui.common import languages
from explorer.ui.common.components import render_message
from explorer.ui.server.addresses import is_loopback_url
from explorer.ui.server_options import get_public_url, read_server_options
from explorer.ui.session import memory
from explorer.ui.session.browser_store import PendingTable
from explorer.ui.session.lesson_navigation import go_to_lesson_step, has_lesson_step
from explorer.ui.session.saved_work import merge_snapshot
from explorer.ui.session.session import Session

EMBEDDED_TABLE_PARAMETER = "with-table"  # marks a link whose fragment holds a table
# Indicates only that some tab of this browser stores a snapshot. Without it, as in a cross-site frame, the first run
# does not wait, and a second run restores the snapshot.
_SNAPSHOT_COOKIE = "c45_work"


def is_snapshot_expected(session: Session) -> bool:
    if session.run_count or not session.store.is_state_pending:
        return False
    return _SNAPSHOT_COOKIE in st.context.cookies or EMBEDDED_TABLE_PARAMETER in st.query_params


def get_app_url(session: Session) -> str:
    """Return the app's root, with no trailing slash: the browser's address, or the public URL if that is loopback."""
    # `st.context.url` serves only until the browser reports: in a same-origin frame it is the parent page's URL.
    context_url = (st.context.url or "").rstrip("/").removesuffix(f"/{session.page}")
    browser_url = session.store.app_url.rstrip("/") or context_url
    return (is_loopback_url(browser_url) and get_public_url()) or browser_url


def initialize_session(session: Session, page: str) -> None:
    placeholder = st.empty()
    if is_snapshot_expected(session):
        session.store.wait_for_state(lambda: placeholder.caption(tr("Bringing back your work…")))
        placeholder.empty()
    stored_state = session.store.pop_state()
    if session.run_count and not stored_state:
        return
    other_keys = EMBEDDED_TABLE_PARAMETER, languages.LANGUAGE_PARAMETER
    parameters = {key: value for key, value in st.query_params.to_dict().items() if key not in other_keys}
    try:
        if stored_state and stored_state.record:
            _restore_snapshot(session, stored_state.record, stored_state.files, stored_state.rejection_reason)
        if stored_state and stored_state.link_archive:
            open_saved_work(session, archive.decode_link_archive(stored_state.link_archive))
        elif stored_state and stored_state.record:
            if parameters and stored_state.is_new_url:
                _open_link(session, parameters, page)
            else:
                session.quiz_results = stored_state.quiz_results
            if stored_state.is_frame_reload and (stored_page := str(stored_state.record.get("page"))) in PAGES:
                session.next_page = stored_page
        elif not session.run_count:
            _open_new_session(session, parameters, page)
    except InputError as error:
        session.notices.add_error(error)


def _open_link(session: Session, parameters: dict[str, str], page: str, table_key: str | None = None) -> None:
    """If `parameters` name no table, start from the server's default view, on `table_key` if that is given."""
    defaults = read_server_options().link_parameters
    if not parameters and not read_server_options().has_explicit_table:
        defaults = defaults | {"table": get_localized_table_key(DEFAULT_TABLE_KEY)}
    view, ignored = parse_link_parameters(parameters if "table" in parameters else defaults | parameters, page)
    session.switch_view(replace(view, table=table_key or view.table, step=view.step if parameters else 0))
    if ignored:
        notice = lazy("Ignored in the link, as not understood: {parts}.", parts=format_list(ignored, 8))
        session.notices.add_info(notice)
    if not table_key:
        _reset_invalid_roles(session)
    if view.lesson and "table" not in parameters and has_lesson_step(view.lesson, view.lesson_step):
        go_to_lesson_step(session, view.lesson, view.lesson_step)


def _reset_invalid_roles(session: Session) -> None:
    try:
        if session.view.roles != Roles():
            prepare_table(session.source.table, session.view.roles)
    except InputError as error:
        session.view.roles = Roles()
        session.notices.add_info(join_sentences(error.message, lazy("The table has opened with its default columns.")))


@cache
def _load_startup_input() -> SessionSnapshot | tuple[str, TableSource]:
    """Load the table or saved work that the command line names. It is read once, and all sessions share it."""
    options = read_server_options()
    files = read_source_files(options.file) if options.file else {}
    if archive.contains_saved_work(files):
        snapshot = archive.read_archive(*files.values())
        for table_snapshot in snapshot.tables.values():
            table_snapshot.source = table_snapshot.source and replace(table_snapshot.source, is_shared=True)
        return snapshot
    if files:
        table = read_table(files, layout := Layout(**options.layout))
        key, source = USER_TABLE_KEY, TableSource(table.name, files, table, table, layout=layout)
    else:
        source, key = load_source(options.link_parameters["table"]), f"{options.link_parameters['table']}{COPY_SUFFIX}1"
        source = replace(source, title=format_copy_title(source.title, key))
    if options.validation:
        source = source.with_validation(read_source_files(options.validation))
    return key, replace(source, is_shared=True)


def _open_new_session(session: Session, parameters: dict[str, str], page: str) -> None:
    options = read_server_options()
    if "table" in parameters or not (options.file or options.validation):
        _open_link(session, parameters, page)
    elif isinstance(startup_input := _load_startup_input(), SessionSnapshot):
        merge_snapshot(session, startup_input)
        session.next_page = startup_input.page if page == "grow" else None
    else:
        key, session.sources[key] = startup_input
        _open_link(session, parameters, page, key)


def _charge_table_snapshot(table: TableSnapshot) -> TableSnapshot:
    for source in filter(None, (table.source, *table.uploads.values())):
        memory.charge_table(source.original, source.files)
        if source.validation:
            memory.charge_table(source.validation, source.validation_files)
    return table


def open_saved_work(session: Session, content: bytes) -> None:
    """Merge the archive `content` into `session`, which keeps its other tables."""
    record, files = archive.unpack_archive(content)
    with memory.reserve_for_reading(files):
        snapshot = deserialize_snapshot(record, files)
    for table in snapshot.tables.values():
        _charge_table_snapshot(table)
    merge_snapshot(session, snapshot)
    session.next_page = snapshot.page
    _reset_invalid_roles(session)


def _load_table_snapshot(key: str, record: Record, files: Files) -> TableSnapshot:
    with memory.reserve_for_reading({name: files[name] for name in get_stored_file_names(record)}):
        table = deserialize_table(key, record, files)
    return _charge_table_snapshot(table)


def _restore_snapshot(session: Session, record: Record, files: Files, rejection_reason: Text | None) -> None:
    """Restore each table of `record` that can be loaded. The others go to `session.store.pending_tables`."""
    tables = {}
    with reject_corrupt_data():
        # The default table replaces the stored ones here, since they are loaded one by one below.
        drafts = {key: name for key, name in record["drafts"].items() if name in files}
        overrides = {"table": DEFAULT_TABLE_KEY, "tables": {DEFAULT_TABLE_KEY: {"view": {}}}, "drafts": drafts}
        snapshot = deserialize_snapshot(record | overrides, files)
        for key, table_record in record["tables"].items():
            if "edits" in table_record and table_record["edits"] not in files and not rejection_reason:
                del table_record["edits"]  # no upload can replace them
                notice = lazy("The browser no longer has your edits to {table}, so it opens without them.")
                session.notices.add_info(notice.fill(table=_quote_table_title(key, table_record)))
            try:
                if reason := _describe_missing_files(table_record, files):
                    raise InputError(rejection_reason or reason)
                tables[key] = _load_table_snapshot(key, table_record, files)
            except InputError as error:
                received_files = {name: files[name] for name in get_stored_file_names(table_record) if name in files}
                session.store.pending_tables[key] = PendingTable(table_record, received_files, error.message)
    current_key = record["table"] if record["table"] in tables else snapshot.table_key
    snapshot = SessionSnapshot(snapshot.tables | tables, current_key, drafts=snapshot.drafts)
    merge_snapshot(session, snapshot, keep_keys=True)


def _quote_table_title(key: str, record: Record) -> Text:
    original_key = get_original_key(key)
    title = record.get("title") or (load_source(original_key).title if is_shareable(original_key) else key)
    return quote_text(str(title))


def _describe_missing_files(record: Record, files: Files) -> Text | None:
    """Return a message that asks for the files of a table's `record` that are not in `files`, or None."""
    missing_names = [file_name for name, file_name in get_stored_file_names(record).items() if name not in files]
    if not missing_names:
        return None
    if not any(missing_names):  # only the edits, which the server had no memory for
        return lazy("Reload the page to bring your edits back.")
    message = lazy("Choose {files} again on the Data page, and your work on it comes back.")
    return message.fill(files=format_quoted_list(filter(None, missing_names)))


def restore_pending_table(session: Session, uploaded_files: Files) -> bool:
    """Give `uploaded_files` to the pending table that needs them. Return False if there is no such table."""
    store = session.store
    if not store.pending_tables:
        return False
    files_by_name = {store.compute_storage_name(content): content for content in uploaded_files.values()}
    for key, table in list(store.pending_tables.items()):
        if matching_names := files_by_name.keys() & get_stored_file_names(table.record).keys():
            table.files.update({name: files_by_name[name] for name in matching_names})
            if reason := _describe_missing_files(table.record, table.files):
                store.pending_tables[key] = table._replace(reason=reason)
            else:
                snapshot = SessionSnapshot({key: _load_table_snapshot(key, table.record, table.files)}, key)
                del store.pending_tables[key]
                merge_snapshot(session, snapshot, keep_keys=True)
            return True
    return False


def render_pending_tables(session: Session) -> None:
    for key, table in list(session.store.pending_tables.items()):
        with st.container(horizontal=True, vertical_alignment="center"):
            status = tr("{table} is not back yet.", table=_quote_table_title(key, table.record))
            render_message(join_sentences(status, table.reason))
            st.button(tr("Forget it"), key=f"forget-{key}", on_click=session.store.discard_pending_table, args=[key])
