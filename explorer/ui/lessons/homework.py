"""Homework generation and grading on the Lessons page. Nothing is written to disk."""

from functools import partial
from typing import Any
from zlib import crc32

import streamlit as st

from explorer.check.parse.assumptions import parse_rename
from explorer.engine.progress import Progress
from explorer.engine.settings import PRESET_TITLES, PRESETS, PRUNING_TITLES
from explorer.errors import InputError
from explorer.homework.archives import create_zip
from explorer.homework.assignment import create_assignment, describe_shared_tables
from explorer.homework.documents import SHEETS_DIRECTORY, SOLUTIONS_DIRECTORY, build_documents
from explorer.homework.grades import list_findings, summarize_grades, write_grades_csv
from explorer.homework.grading import grade_submissions
from explorer.homework.roster import Roster, read_roster
from explorer.homework.storage import extract_submissions, parse_assignment
from explorer.homework.students import create_numbered_students, describe_class
from explorer.homework.tables import ExerciseSpec
from explorer.language import Text, lazy, quote_text, tr
from explorer.ui.common.components import render_cancelled_notice, render_caption, render_message, render_notes
from explorer.ui.common.uploads import consume_uploads
from explorer.ui.common.widgets import render_download_button, render_selectbox
from explorer.ui.session import memory
from explorer.ui.session.drafts import GradingInputs, GradingResult, HomeworkArchives, TaskSlot
from explorer.ui.session.jobs import JobCancelledError
from explorer.ui.session.session import Session

Upload = tuple[str, bytes]  # file name and content

MAX_STUDENTS, _MAX_ROSTER_MB, _MAX_UPLOAD_MB = 500, 2, 50
_RENAMES_KEY = "grading-renames"
_BYTES_PER_STUDENT = 200_000  # while the documents are generated
_TOO_MANY_STUDENTS = lazy("The app takes up to {limit} students. For more, use the command line.", limit=MAX_STUDENTS)


def _build_homework_archives(
    upload: Upload | None, student_count: int, spec: ExerciseSpec, secret: str, notation: str, progress: Progress
) -> HomeworkArchives:
    students, warnings = read_roster(*upload) if upload else Roster(create_numbered_students(student_count), [])
    if len(students) > MAX_STUDENTS:
        raise InputError(_TOO_MANY_STUDENTS)
    with memory.reserve_bytes(_BYTES_PER_STUDENT * len(students)):
        homework = create_assignment(students, spec, secret, progress)
        documents = build_documents(homework, progress, notation)
        name = f"homework-{crc32(b''.join(documents.sheets.values())):08x}"
        archives = create_zip(SHEETS_DIRECTORY, documents.sheets), create_zip(SOLUTIONS_DIRECTORY, documents.solutions)
        return HomeworkArchives(describe_class(students), name, *archives, warnings + describe_shared_tables(homework))


def _grade_uploads(solutions: Upload | None, trees: list[Upload], progress: Progress) -> GradingResult:
    if not solutions or not trees:
        raise InputError(lazy("Marking needs both the solutions and the students' trees."))
    if len(dict(trees)) < len(trees):
        raise InputError(lazy("Two of the files have the same name. Upload them as one ZIP file, with their folders."))
    with memory.reserve_bytes(_MAX_UPLOAD_MB << 20):
        homework = parse_assignment(*solutions)
        if len(homework.sheets) > MAX_STUDENTS:
            raise InputError(_TOO_MANY_STUDENTS)
        inputs = GradingInputs(homework, extract_submissions(dict(trees)))
    memory.charge_bytes(inputs, sum(len(file.content or b"") for file in inputs.submissions))
    return _grade_inputs(inputs, [], progress)


def _grade_inputs(inputs: GradingInputs, renames: list[tuple[str, str]], progress: Progress) -> GradingResult:
    grades = grade_submissions(inputs.homework, inputs.submissions, progress, renames)
    needs_inputs = bool(renames) or any(grade.has_assumptions for grade in grades)
    return GradingResult(
        summarize_grades(grades), write_grades_csv(grades), list_findings(grades), inputs if needs_inputs else None
    )


def _persist_field(name: str) -> dict[str, Any]:
    """The generated sheets survive a change of page, so the form's values must too."""
    return {"key": f"homework-{name}", "persist_state": "session"}


def _run_pending_task[Result](session: Session, slot: TaskSlot[Result], kind: str, label: Text) -> Result | None:
    """Run the pending request of `slot`, if any, as a job of `kind`, and return the latest result."""
    if request := slot.pending:
        try:
            slot.finish(request, session.jobs.get_result(kind, label, request.id, request.payload, cache_size=1))
        except JobCancelledError as error:
            render_cancelled_notice(error, session)
        except InputError as error:
            render_message(error.message, "error")
            slot.finish(request)
    return slot.result


def _render_student_inputs(session: Session) -> None:
    """The roster is kept in the session, since an uploader loses its file when the page changes."""
    uploader_key = f"homework-roster-{session.upload_count}"

    def store_roster() -> None:
        if upload := st.session_state[uploader_key]:
            (session.drafts.roster,) = consume_uploads(upload).items()
            session.upload_count += 1

    if roster := session.drafts.roster:
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            render_caption(tr("Using {file}", file=roster[0]))
            clear_roster = partial(setattr, session.drafts, "roster", None)
            st.button(tr("Choose another file"), key="roster-another", on_click=clear_roster)
        return
    label = tr("Names: one a line, or a CSV or Excel roster")
    st.file_uploader(label, key=uploader_key, on_change=store_roster, max_upload_size=_MAX_ROSTER_MB, width=420)
    st.number_input(tr("Or a number of students"), 1, MAX_STUDENTS, 30, **_persist_field("count"), width=190)


def render_assignment_form(session: Session) -> None:
    def on_submit() -> None:
        state = st.session_state
        settings = PRESETS[state["homework-preset"]].replace(prune=state["homework-prune"])
        spec = ExerciseSpec.from_settings(settings, state["homework-numeric"], state["homework-missing"])
        # One random secret per tab, so that a second click generates sheets that match the first one's solutions.
        # It derives from the tab's storage key, which survives a reload and is never in saved work or a link.
        secret = state["homework-secret"].strip() or session.store.compute_storage_name(b"homework secret")
        arguments = session.drafts.roster, state.get("homework-count", 0), spec, secret
        notation = session.view.notation or "plain"  # the sheets' tables come from no book
        session.drafts.homework.submit(partial(_build_homework_archives, *arguments, notation))

    render_caption(tr("A different sheet for each student, with its worked solution for you."))
    with st.container(horizontal=True, gap="medium"):
        _render_student_inputs(session)
    with st.form("homework", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
            default_index = list(PRESET_TITLES).index("textbook")
            render_selectbox(tr("Algorithm"), PRESET_TITLES, index=default_index, **_persist_field("preset"), width=190)
            render_selectbox(tr("Pruning"), PRUNING_TITLES, **_persist_field("prune"), width=230)
            help_text = tr(
                "The same secret gives the same tables again. Leave it empty for a random one, "
                "kept until you close this browser tab."
            )
            st.text_input(tr("Secret (optional)"), max_chars=200, **_persist_field("secret"), help=help_text, width=190)
        with st.container(horizontal=True, gap="medium"):
            st.toggle(tr("A numeric attribute"), **_persist_field("numeric"))
            st.toggle(tr("Missing values"), **_persist_field("missing"))
        st.form_submit_button(tr("Make the sheets"), type="primary", on_click=on_submit)
    if archives := _run_pending_task(session, session.drafts.homework, "homework", lazy("Finding tables")):
        render_caption(archives.description)
        if archives.warnings:
            render_notes(tr("Check before handing out"), archives.warnings)
        with st.container(horizontal=True):
            label, file_name = tr("Sheets, to hand out"), f"{archives.file_stem}-sheets.zip"
            render_download_button(label, file_name, lambda: archives.sheets, "application/zip")
            label, file_name = tr("Solutions, to keep private"), f"PRIVATE-{archives.file_stem}-solutions.zip"
            render_download_button(label, file_name, lambda: archives.solutions, "application/zip")
        render_caption(tr("Download both now. Marking needs the solutions, and closing this browser tab loses them."))


def _parse_renames(text: str) -> list[tuple[str, str]]:
    """Parse one rename per line, with or without the quotation marks that the findings display."""
    renames = []
    for line in filter(str.strip, text.splitlines()):
        try:
            renames.append(parse_rename(line.strip().strip('"“”')))
        except InputError:
            raise InputError(lazy("Write each rename as THEIRS=OURS, not {text}.", text=quote_text(line))) from None
    return renames


def _render_rename_form(session: Session, inputs: GradingInputs) -> None:
    def on_submit() -> None:
        try:
            renames = _parse_renames(st.session_state[_RENAMES_KEY])
        except InputError as error:
            session.inputs.renames_error = error.message
        else:
            session.drafts.grading.submit(partial(_grade_inputs, inputs, renames))

    with st.form("renames", border=False):
        label = tr("Renames to confirm for all students, one THEIRS=OURS on each line")
        st.text_area(label, max_chars=2000, key=_RENAMES_KEY, persist_state="session", width=560)
        if error_message := session.inputs.renames_error:
            render_message(error_message, "error")
            session.inputs.renames_error = None
        st.form_submit_button(tr("Confirm and mark again"), on_click=on_submit)


def render_grading_form(session: Session) -> None:
    def on_submit() -> None:
        trees = [(file.name, file.getvalue()) for file in st.session_state["grading-trees"]]
        solutions = (upload.name, upload.getvalue()) if (upload := st.session_state["grading-solutions"]) else None
        st.session_state[_RENAMES_KEY] = ""  # they were confirmed for other files
        session.drafts.grading.submit(partial(_grade_uploads, solutions, trees))

    render_caption(
        tr("A row for each student: right or not, the share of nodes right, the first difference and its cause.")
    )
    with st.form("grading", border=False):
        with st.container(horizontal=True, gap="medium"):
            arguments: dict[str, Any] = {"max_upload_size": _MAX_UPLOAD_MB, "width": 420}
            st.file_uploader(tr("Your solutions ZIP, or its homework.json"), key="grading-solutions", **arguments)
            label = tr("The students' trees, or one ZIP of them")
            st.file_uploader(label, accept_multiple_files=True, key="grading-trees", **arguments)
        st.form_submit_button(tr("Mark them"), type="primary", on_click=on_submit)
    if result := _run_pending_task(session, session.drafts.grading, "grading", lazy("Marking")):
        render_caption(result.summary)
        render_download_button(tr("Marks, as CSV"), "marks.csv", lambda: result.grades_csv, "text/csv")
        if result.findings:
            render_notes(tr("What was not right"), result.findings)
        if result.inputs:
            _render_rename_form(session, result.inputs)
