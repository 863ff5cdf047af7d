"""The Download menu's buttons for the tree and its calculation."""

import re
import threading
from collections.abc import Callable
from functools import lru_cache, partial

import streamlit as st

from explorer.data.conventions import Conventions
from explorer.engine.learn import GrowResult, Model
from explorer.engine.progress import Progress
from explorer.engine.prune.methods import NO_PRUNING
from explorer.errors import InputError
from explorer.explain.class_rates import use_class_of_interest
from explorer.explain.formatting import use_digits
from explorer.export.formats import FORMATS, export_tree
from explorer.export.handout import render_handout
from explorer.export.static_page.page import render_static_page
from explorer.export.steps import (
    PROGRESS_LABEL,
    check_trace_size,
    estimate_json_bytes,
    format_steps_csv,
    format_steps_json,
)
from explorer.export.workbook.writer import build_workbook
from explorer.language import Language, get_language, tr, use_language
from explorer.render.grow.notation import get_notation_key
from explorer.render.html.escape import escape_markdown
from explorer.render.html.image_buttons import render_image_buttons
from explorer.render.prune.state import PruneState
from explorer.render.tree.dot import FONT_DEPENDENT_FORMATS, MISSING_FONT_MESSAGE, has_fonts_for
from explorer.state.named_tables import is_shareable, load_source
from explorer.state.pages import PAGES
from explorer.state.view import View
from explorer.ui.common.components import render_caption, render_markup, render_message
from explorer.ui.common.widgets import bind_attribute, render_download_button
from explorer.ui.session import memory, results
from explorer.ui.session.memory_limit import scale_cache_size
from explorer.ui.session.session import Session

_MAX_DIRECT_BYTES, _MAX_BYTES, _MEMORY_PER_BYTE = 2**20, 100 * 2**20, 4
_MAX_DIRECT_WORKBOOK_CELLS = 2_000
_PAGES_WITH_SECTIONS = ("evaluate", "rules")  # their own files take the position of the tree's calculation
_IMAGE_SUFFIXES = {"prune": "-pruning", "rules": "-rules"}
WORKBOOK_MIME_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_bundled_page_lock = threading.Lock()  # building one page takes up to 110 MB

Writer = Callable[[Model, Progress | None], str | bytes]
StepsFormatter = Callable[[GrowResult, Progress | None], str | bytes]


def build_file_stem(session: Session) -> str:
    return re.sub(r"\W+", "-", str(session.source.title).lower()).strip("-")[:60] or "table"


@lru_cache(maxsize=scale_cache_size(16))
def _build_bundled_page(
    model: Model, table: str, method: str, notation: str, language: Language, digits: int, class_of_interest: str | None
) -> str:
    """The cache is shared by all sessions."""
    with _bundled_page_lock, use_language(language), use_digits(digits), use_class_of_interest(class_of_interest):
        view = View(table, method=method, notation=notation)
        return render_static_page(model, view, load_source(table).title, with_rows=True)


def _write_steps(format_steps: StepsFormatter, model: Model, progress: Progress | None) -> str | bytes:
    tree = model.grow_result.grown
    check_trace_size(tree, _MAX_BYTES)
    with memory.reserve_bytes(_MEMORY_PER_BYTE * estimate_json_bytes(tree)):
        return format_steps(model.grow_result, progress)


class ModelDownloads:
    """Each file selects its model at the click, since a step or Prune's toggle changes it without a script run."""

    def __init__(self, session: Session) -> None:
        self._session, self._page, self._stem = session, session.page, build_file_stem(session)
        self._unpruned_model = results.get_model(session, NO_PRUNING)
        self._pruned_model = results.get_model(session, session.view.method if self._page == "prune" else None)
        self._has_fonts = has_fonts_for(self._unpruned_model.tree)
        self._picture_format = "png" if self._has_fonts else "svg"
        self._has_large_steps = estimate_json_bytes(self._unpruned_model.grow_result.grown) > _MAX_DIRECT_BYTES

    def _get_final_model(self) -> Model:
        return self._pruned_model if self._session.view.settings.method else self._unpruned_model

    def _get_displayed_model(self) -> Model:
        if self._page == "prune":
            return PruneState(self._pruned_model, self._session.view, self._session.answers).displayed_model
        return self._unpruned_model if self._page in ("grow", "rules") else self._get_final_model()

    def _describe_displayed_tree(self) -> str:
        if self._page == "prune":
            return tr("The tree as it stands on screen")
        is_pruned = self._get_displayed_model().pruning is not None
        return tr("The finished tree, pruned") if is_pruned else tr("The finished tree, unpruned")

    def _render_tree_button(self, format: str) -> None:
        table, roles, file_format = self._session.source.table, self._session.view.roles, FORMATS[format]

        def write_tree_file() -> bytes:
            model = self._get_displayed_model()
            conventions = Conventions.from_table(table, roles, model.tree.data)
            return export_tree(model, format, conventions, self._session.view.node_numbers)

        file_name = self._stem + file_format.suffix
        render_download_button(file_format.title, file_name, write_tree_file, file_format.mime_type, width="stretch")

    def _render_model_button(self, label: str, suffix: str, mime: str, write: Writer, help: str | None = None) -> None:
        def write_file() -> str | bytes:
            return write(self._get_final_model(), None)

        render_download_button(label, self._stem + suffix, write_file, mime, width="stretch", help=help)

    def _render_job_button(self, label: str, suffix: str, mime: str, write: Writer) -> None:
        """A click generates the file as a cancellable job with a progress bar, and a second button saves it."""
        session, model, file_name = self._session, self._get_final_model(), self._stem + suffix
        slot, payload = session.inputs.download, (model.grow_result, suffix)
        if (request := slot.pending) and request.payload == payload:
            try:
                key = model, suffix, get_language(), session.view.digits
                content = session.jobs.get_result("download", PROGRESS_LABEL, key, partial(write, model), cache_size=1)
                save_label = tr("Save {file}", file=escape_markdown(file_name))
                render_download_button(save_label, file_name, lambda: content, mime, type="primary", width="stretch")
                return
            except InputError as error:
                render_message(error.message)
                slot.finish(request, cleanup=partial(session.jobs.discard_kind, "download"))
        st.button(label, on_click=slot.submit, args=[payload], width="stretch")

    def _render_workbook_button(self) -> None:
        title = str(self._session.source.title)

        def write_workbook(model: Model, progress: Progress | None) -> bytes:
            return build_workbook(model, title, progress)

        is_large = self._has_large_steps or self._unpruned_model.tree.data.x.size > _MAX_DIRECT_WORKBOOK_CELLS
        render_button = self._render_job_button if is_large else self._render_model_button
        render_button(tr("Excel workbook, with formulas"), ".xlsx", WORKBOOK_MIME_TYPE, write_workbook)

    def _render_steps_button(self, label: str, suffix: str, mime: str, format_steps: StepsFormatter) -> None:
        render_button = self._render_job_button if self._has_large_steps else self._render_model_button
        render_button(label, suffix, mime, partial(_write_steps, format_steps))

    def _render_handout_button(self, label: str, suffix: str, is_blank: bool) -> None:
        title, notation = str(self._session.source.title), get_notation_key(self._session.view)
        self._render_model_button(
            label, suffix, "text/html", lambda model, _: render_handout(model, title, is_blank, notation=notation)
        )

    def _render_saved_page_button(self) -> None:
        view, inputs, title = self._session.view, self._session.inputs, self._session.source.title
        notation = get_notation_key(view)

        def write_page(model: Model, _: Progress | None) -> str:
            if is_shareable(view.table):
                return _build_bundled_page(
                    model, view.table, view.method, notation, get_language(), view.digits, view.class_of_interest
                )
            saved_view = View(view.table, method=view.method, notation=notation)
            return render_static_page(model, saved_view, title, inputs.include_rows)

        help_text = tr("Grow, Prune and Rules in one file, which works offline and on a phone.")
        self._render_model_button(tr("Interactive page (HTML)"), ".html", "text/html", write_page, help_text)
        if not is_shareable(view.table):
            st.checkbox(tr("Put my rows in that page"), **bind_attribute("with-rows", inputs, "include_rows"))

    def _render_main_calculation_buttons(self) -> None:
        if self._page != "rules":
            self._render_workbook_button()
        self._render_handout_button(tr("Worked solution (HTML)"), "-solution.html", is_blank=False)

    def render_common_formats(self) -> None:
        if self._page == "rules":  # directly below the page's own section, since it has the rule set too
            self._render_workbook_button()
        st.caption(self._describe_displayed_tree())
        self._render_tree_button(self._picture_format)
        if self._page not in _PAGES_WITH_SECTIONS:
            st.caption(tr("Calculation"))
            self._render_main_calculation_buttons()

    def render_other_formats(self) -> None:
        if PAGES[self._page].step_key:
            st.caption(tr("This step, for slides"))
            image_stem = self._stem + _IMAGE_SUFFIXES.get(self._page, "")
            render_markup("slides", render_image_buttons(image_stem))
        st.caption(tr("Calculation"))
        if self._page in _PAGES_WITH_SECTIONS:
            self._render_main_calculation_buttons()
        self._render_saved_page_button()
        self._render_handout_button(tr("Blank worksheet (HTML)"), "-worksheet.html", is_blank=True)
        self._render_steps_button(tr("Every step (JSON)"), "-steps.json", "application/json", format_steps_json)
        self._render_steps_button(tr("Every step (CSV)"), "-steps.csv", "text/csv", format_steps_csv)
        st.caption(self._describe_displayed_tree())
        for format in FORMATS:
            if format != self._picture_format and (self._has_fonts or format not in FONT_DEPENDENT_FORMATS):
                self._render_tree_button(format)
        if not self._has_fonts:
            render_caption(MISSING_FONT_MESSAGE)
