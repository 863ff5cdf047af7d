"""Uploaded files, stored in the session so that they outlive their widget."""

from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from explorer.data.read import read_table
from explorer.data.sources import TableSource
from explorer.data.table import Layout, Table
from explorer.errors import InputError
from explorer.language import Text, lazy, tr
from explorer.ui.common.components import render_caption, render_message
from explorer.ui.session import memory
from explorer.ui.session.session import Session
from explorer.ui.session.table_inputs import UploadSlot
from explorer.ui.streamlit_internals import release_upload


def consume_uploads(*uploads: UploadedFile) -> dict[str, bytes]:
    """Return the contents of `uploads` by file name, and free Streamlit's copies."""
    for upload in uploads:
        release_upload(upload)
    return {upload.name: upload.getvalue() for upload in uploads}


def read_uploaded_table(files: dict[str, bytes], layout: Layout) -> Table:
    with memory.reserve_for_reading(files):
        table = read_table(files, layout)
    return memory.charge_table(table, files)


def read_uploaded_cases(session: Session, files: dict[str, bytes], keep_all_rows: bool = False) -> Table:
    return read_uploaded_table(files, Layout(training_table=session.source.table, keep_all_rows=keep_all_rows))


def render_table_uploader(
    session: Session, slot: UploadSlot, key_prefix: str, label: Text, keep_all_rows: bool = False
) -> Table | None:
    """Render an uploader, or the file's name once `slot` has its table. Return that table."""
    key = f"{key_prefix}-file-{session.upload_count}"

    def on_upload() -> None:
        if st.session_state[key]:
            slot.submit(consume_uploads(st.session_state[key]))
            session.upload_count += 1

    if request := slot.pending:
        files = request.payload
        try:
            read_cases = partial(read_uploaded_cases, session, files, keep_all_rows)
            table = session.jobs.get_result("file", lazy("Reading the file"), request.id, lambda _: read_cases(), 1)
            slot.finish(request, TableSource(table.name, files, table, table))
        except InputError as error:
            render_message(error.message, "error")
            slot.finish(request)
    if (upload := slot.result) is None:
        st.file_uploader(str(label), key=key, on_change=on_upload)
        return None
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        render_caption(tr("Using {file}", file=upload.title))
        st.button(tr("Choose another file"), key=f"{key_prefix}-another", on_click=slot.clear)
    return upload.table
