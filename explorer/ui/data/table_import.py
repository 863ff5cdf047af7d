"""Import of an uploaded or pasted table. The current table is replaced only once the class column is confirmed."""

from functools import partial
from pathlib import PurePath
from typing import NamedTuple

import streamlit as st

from explorer.data.columns.cells import Cells
from explorer.data.columns.inference import is_mostly_numeric
from explorer.data.columns.weights import resolve_weight_column, suggest_weight_column
from explorer.data.edit import to_trimmed_frame
from explorer.data.formats.text import NotTextError
from explorer.data.formats.workbook import SheetError
from explorer.data.prepare import find_class_candidates, prepare_table, suggest_class_column
from explorer.data.sources import TableSource
from explorer.data.table import DEFAULT_ROLES, Layout, Roles, Table
from explorer.errors import InputError
from explorer.language import lazy, quote_text, tr, trn
from explorer.render.html.escape import escape_markdown
from explorer.state.archive import contains_saved_work
from explorer.ui.common.components import render_message, render_notes
from explorer.ui.common.session_start import open_saved_work, restore_pending_table
from explorer.ui.common.uploads import consume_uploads, read_uploaded_table
from explorer.ui.common.widgets import bind_attribute, bind_widget
from explorer.ui.data.bins import add_binning, render_bins_offer
from explorer.ui.data.layout_options import render_layout_controls, render_sheet_selector
from explorer.ui.session.context import with_session_language
from explorer.ui.session.memory import MemoryBudgetError
from explorer.ui.session.session import Session
from explorer.ui.session.table_inputs import BinEditor, PendingImport
from explorer.ui.session.tables import add_table
from explorer.ui.streamlit_internals import Container

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 10, 200


class _ClassChoices(NamedTuple):
    candidates: dict[str, bool]  # each mapped to whether it is likely
    numeric_names: list[str]  # the columns that are valid as the class only if binned


def _read_import(pending: PendingImport) -> tuple[TableSource, _ClassChoices]:
    table = read_uploaded_table(pending.files, pending.layout)
    candidates = find_class_candidates(table)
    weight = resolve_weight_column(table, DEFAULT_ROLES)
    rejected_names = (name for name in table.names if name not in candidates and name != weight)
    numeric_names = [name for name in rejected_names if is_mostly_numeric(Cells(table, name, DEFAULT_ROLES))]
    source = TableSource(table.name, pending.files, table, table, layout=pending.layout)
    return source, _ClassChoices(candidates, numeric_names)


def _merge_companion_files(files: dict[str, bytes], previous_files: dict[str, bytes]) -> dict[str, bytes]:
    """Return `files`, plus `previous_files` if together they are a .names file and its data."""
    suffixes = sorted(PurePath(name).suffix.lower() for name in (*previous_files, *files))
    return previous_files | files if suffixes in ([".data", ".names"], [".names", ".test"]) else files


def render_import_form(session: Session) -> None:
    key = f"upload-{session.upload_count}"

    def start_import(files: dict[str, bytes]) -> None:
        session.inputs.pending_import = PendingImport(files) if files else None

    def on_upload() -> None:
        files, previous_import = consume_uploads(*st.session_state[key]), session.inputs.pending_import
        session.upload_count += 1
        try:
            if len(files) == 1 and contains_saved_work(files):
                open_saved_work(session, *files.values())
            elif not restore_pending_table(session, files):
                start_import(_merge_companion_files(files, previous_import.files if previous_import else {}))
        except InputError as error:
            session.notices.add_error(error)

    @with_session_language
    def on_paste() -> None:
        text = session.drafts.table_text = st.session_state["draft-table"]
        start_import({tr("pasted table"): text.encode()} if text.strip() else {})

    upload_tab, paste_tab = st.tabs([tr("Upload a file"), tr("Paste a table")])
    label = tr("CSV, TSV, Excel, ODS, ARFF, a .names file with its .data, or saved work")
    upload_tab.file_uploader(label, accept_multiple_files=True, key=key, on_change=on_upload)
    binding = bind_widget("draft-table", session.drafts.table_text, lambda _: on_paste())
    paste_tab.text_area(tr("From a spreadsheet or a web page, with its header"), height=120, **binding)
    paste_tab.button(tr("Read it"), on_click=on_paste)


def _clear_import(session: Session) -> None:
    session.inputs.pending_import = None
    session.jobs.discard_kind("file")


def _confirm_import(session: Session, source: TableSource, roles: Roles) -> None:
    try:
        prepare_table(source.table, roles)
    except InputError as error:
        session.notices.add_error(error)
        return
    _clear_import(session)
    add_table(session, source, roles)
    if roles.bins:
        session.inputs.bin_editor = BinEditor(roles.bins[0].column)


def _render_class_selector(
    session: Session, pending: PendingImport, source: TableSource, choices: _ClassChoices, message_container: Container
) -> None:
    table = source.table
    count_column = suggest_weight_column(table, DEFAULT_ROLES) if len(table.names) > 2 else None
    weight = count_column if pending.use_count_column else None
    candidates = {name: is_likely for name, is_likely in choices.candidates.items() if name != weight}
    numeric_names = [name for name in choices.numeric_names if name != weight]
    valid_names = {*candidates, *numeric_names}
    if pending.target not in valid_names:
        pending.target = suggest_class_column(table, candidates) or next(reversed(numeric_names), None)
    binding = bind_attribute("import-class", pending, "target")
    names = [name for name in table.names if name in valid_names]
    st.selectbox(tr("Which column is the class, the one to predict?"), names, width=380, **binding)
    if count_column:
        binding = bind_attribute("import-counted", pending, "use_count_column")
        label = tr("{column} says how many cases each row stands for", column=quote_text(count_column))
        st.checkbox(escape_markdown(label), **binding)

    def confirm_class(name: str | None) -> None:
        roles = Roles(name, weight=weight)
        _confirm_import(session, source, add_binning(roles, name) if name and name in numeric_names else roles)

    st.button(tr("Use this table"), type="primary", on_click=confirm_class, args=[pending.target])
    last_name = table.names[-1]
    with message_container:
        if pending.target in numeric_names:
            text = tr("{name} is numeric, so the next step is to cut it into bins.", name=quote_text(pending.target))
            render_message(text)
        elif last_name in numeric_names and last_name != count_column and not table.target:
            text = tr("To predict {name}, the last column, cut its numbers into bins.", name=quote_text(last_name))
            render_bins_offer(text, partial(confirm_class, last_name))


def _render_preview(table: Table) -> None:
    rows = trn("{count} row", "{count} rows", len(table.cells))
    columns = trn("{count} column", "{count} columns", len(table.names))
    render_notes(tr("{table} has {rows} and {columns}", table=table.name, rows=rows, columns=columns), table.notes)
    st.dataframe(to_trimmed_frame(table, slice(_PREVIEW_ROWS)).iloc[:, :_PREVIEW_COLUMNS], hide_index=True)


def render_pending_import(session: Session) -> bool:
    """Return whether an import is pending. The reading options are displayed even if its file cannot be read."""
    if (pending := session.inputs.pending_import) is None:
        return False
    source, read_error = None, None
    try:
        source, choices = session.jobs.get_result(
            "file", lazy("Reading the file"), (pending, pending.layout), lambda _: _read_import(pending), cache_size=1
        )
        if not any(choices) or len(source.table.names) < 2:
            prepare_table(source.table)  # raises InputError with the reason
    except InputError as error:
        read_error = error
    detected_layout, sheets = (source.table.layout, source.table.sheets) if source else (Layout(header=True), ())
    if isinstance(read_error, SheetError):
        detected_layout, sheets = Layout(True, read_error.sheet), read_error.sheets

    set_layout = partial(setattr, pending, "layout")
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    message_container = st.container()  # always present, so that the expander below keeps its position and stays open
    with controls:
        render_sheet_selector("import", sheets, detected_layout.sheet, set_layout)
        if source and not read_error:
            _render_class_selector(session, pending, source, choices, message_container)
        st.button(tr("Cancel"), on_click=_clear_import, args=[session])
    with message_container:
        if read_error:
            render_message(read_error.message, "error")
    if not isinstance(read_error, NotTextError | MemoryBudgetError):
        with st.expander(tr("Reading options")):
            render_layout_controls("import", pending.layout, detected_layout, set_layout)
    if source:
        _render_preview(source.table)
    return True
