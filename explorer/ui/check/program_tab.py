"""The Check page's tab for a whole program. The user runs the program: the app never executes submitted code."""

from dataclasses import replace

import streamlit as st

from explorer.check.program import manual_test
from explorer.check.program.manual_test import ManualSubmission
from explorer.language import lazy, tr
from explorer.render.check.program_screen import list_rename_options, render_program_screen
from explorer.state.failing_table import build_failure_snapshot
from explorer.ui.common.components import render_markup
from explorer.ui.common.widgets import bind_widget, render_download_button
from explorer.ui.session.saved_work import merge_snapshot
from explorer.ui.session.session import Session


def _load_submission(session: Session) -> ManualSubmission:
    return ManualSubmission.from_draft(session.drafts.submission_json)


def _store_submission(session: Session, submission: ManualSubmission) -> None:
    session.drafts.submission_json = submission.to_draft()


def _get_table_index(session: Session) -> int:
    """Return the selected test table's index. After a reload, that is the last table with pasted output."""
    if session.inputs.program_table_index is None:
        session.inputs.program_table_index = max(dict(_load_submission(session).trees), default=0)
    return session.inputs.program_table_index


def _select_table(session: Session, index: int) -> None:
    session.inputs.program_table_index = index


def render_program_form(session: Session) -> None:
    table_index, submission = _get_table_index(session), _load_submission(session)
    steps = submission.steps

    def store_output(text: str) -> None:
        _store_submission(session, _load_submission(session).replace_tree(table_index, text))

    label = tr("Download table {number}", number=table_index + 1)
    render_download_button(label, f"table-{table_index + 1}.csv", steps[table_index].table.to_csv, "text/csv")
    binding = bind_widget(f"program-output-{table_index}", dict(submission.trees).get(table_index, ""), store_output)
    st.text_area(tr("Paste what your program printed for it"), height=190, **binding)
    with st.container(horizontal=True):
        st.button(tr("Check it"), type="primary", key="check-program")  # a click submits the text area
        is_last = table_index == len(steps) - 1
        st.button(tr("Next table"), on_click=_select_table, args=[session, table_index + 1], disabled=is_last)


def render_findings(session: Session) -> None:
    submission, settings = _load_submission(session), session.view.settings
    key = submission, settings
    result = session.jobs.get_result(
        "program", lazy("Checking your trees"), key, lambda _: manual_test.evaluate_submission(*key)
    )

    def open_failing_table(_: str) -> None:
        selected_output = result.results.get(_get_table_index(session))
        output = next((output for output in result.wrong_outputs if output is selected_output), result.wrong_outputs[0])
        snapshot = build_failure_snapshot(output, result.diagnosis, len(result.outputs), session.view.preset)
        merge_snapshot(session, snapshot)

    def reset_submission(_: str) -> None:
        _store_submission(session, ManualSubmission())
        _select_table(session, 0)

    def confirm_rename(index: str) -> None:
        submitted, reference = list_rename_options(result)[int(index)]
        _store_submission(session, submission.add_rename(submitted, reference))

    actions = {
        "table": lambda table_index: _select_table(session, int(table_index)),
        "where": open_failing_table,
        "restart": reset_submission,
        "confirm": confirm_rename,
        "forget": lambda _: _store_submission(session, replace(submission, renames=())),
    }
    screen = render_program_screen(submission, result, _get_table_index(session), settings)
    render_markup("program", screen, actions=actions, fills_window=True)
