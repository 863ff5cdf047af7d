"""The Prune page's controls: the toggle, the method and its settings, and the steps."""

from functools import partial

import streamlit as st

from explorer.data.cases import encode_evaluation_cases
from explorer.engine.prune.loss import DEFAULT_ALPHA
from explorer.engine.prune.methods import LOSS, METHODS
from explorer.engine.settings import OPTIONS
from explorer.errors import InputError
from explorer.explain import formatting
from explorer.language import join_sentences, lazy, lazyn, localize_numbers, tr, trn
from explorer.ui.common.components import render_caption, render_frame_switch, render_message, render_step_controls
from explorer.ui.common.top_bar import render_presentation_buttons, render_quiz_toggle
from explorer.ui.common.uploads import consume_uploads, read_uploaded_cases
from explorer.ui.common.widgets import (
    bind_view_field,
    bind_widget,
    render_select_slider,
    render_selectbox,
    render_session_setting,
)
from explorer.ui.prune.player import PrunePlayer, set_pruning
from explorer.ui.session import results
from explorer.ui.session.editing import change_source
from explorer.ui.session.session import Session

_METHOD_TITLES = {key: method.title for key, method in METHODS.items()}
_CONFIDENCES = (0.001, 0.005, *(percent / 100 for percent in range(1, 51)))


def _on_validation_upload(session: Session) -> None:
    if (file := st.session_state[f"validation-file-{session.upload_count}"]) is None:
        return
    session.upload_count += 1
    try:
        files, data = consume_uploads(file), results.get_dataset(session)
        table = read_uploaded_cases(session, files)
        cases = encode_evaluation_cases(table, data, session.view.roles)
        if not (cases.dataset.y >= 0).any():
            message = lazy("Validation cases need a column {column} with the classes of the training data.")
            raise InputError(message.fill(column=data.class_name))
    except InputError as error:
        session.inputs.validation_error = error.message
        return
    count_sentence = lazyn("Read {count} validation case.", "Read {count} validation cases.", len(table.cells))
    session.notices.add_info(join_sentences(count_sentence, *cases.notes))
    change_source(session, validation=table, validation_files=files)
    session.change_settings(holdout=False)


def _switch_to_holdout(session: Session) -> None:
    change_source(session, validation=None, validation_files={})
    session.change_settings(holdout=True)


def _render_validation_menu(session: Session) -> None:
    with (menu := st.popover(tr("Validation cases"), key="validation", on_change="rerun")):
        if not menu.open:
            return
        if table := session.source.validation:
            render_caption(
                trn("The {count} row of {table}.", "The {count} rows of {table}.", len(table.cells), table=table.name)
            )
            st.button(tr("Hold out rows instead"), on_click=_switch_to_holdout, args=[session])
        else:
            render_session_setting(session, "holdout", "prune")
            if not METHODS[session.view.method].needs_validation:  # otherwise it is beside the method
                render_session_setting(session, "validation_share", "prune")
            render_session_setting(session, "seed", "prune")
        st.file_uploader(
            tr("Use a file of validation cases"),
            key=f"validation-file-{session.upload_count}",
            on_change=_on_validation_upload,
            args=[session],
        )
        if error := session.inputs.validation_error:
            render_message(error, "error")
            session.inputs.validation_error = None


def render_confidence_slider(session: Session) -> None:
    confidence = session.view.settings.confidence
    binding = bind_widget("confidence", confidence, lambda level: session.change_settings(confidence=level))
    levels = sorted({*_CONFIDENCES, confidence})
    render_select_slider(
        tr("Confidence"),
        levels,
        lambda level: localize_numbers(str(level)),
        help=str(OPTIONS["confidence"].help),
        **binding,
    )


def render_method_bar(session: Session) -> None:
    """page.css sets the widths in rem, since Streamlit's pixel widths do not scale with the font."""
    settings, method = session.view.settings, session.view.method
    with st.container(key="method-bar", horizontal=True, vertical_alignment="center", gap="medium"):
        render_frame_switch("pruning", tr("Prune"), settings.method is not None, partial(set_pruning, session))
        binding = bind_widget("method", method, lambda method: session.select_settings(prune=method))
        render_selectbox(tr("Method"), _METHOD_TITLES, label_visibility="collapsed", **binding)
        setting_names = METHODS[method].settings
        if "confidence" in setting_names:
            render_confidence_slider(session)
        alpha_arguments = {"step": 0.5, "placeholder": formatting.format_compact(DEFAULT_ALPHA)}
        for name in (name for name in setting_names if name != "confidence"):
            render_session_setting(session, name, "prune", **(alpha_arguments if METHODS[method] is LOSS else {}))
        if METHODS[method].needs_validation and not session.has_validation_file:
            render_session_setting(session, "validation_share", "prune")
        if not session.view.present and (METHODS[method].needs_validation or settings.holdout):
            _render_validation_menu(session)


def render_toolbar(session: Session, player: PrunePlayer) -> None:
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        render_step_controls(player.page)
        render_quiz_toggle(session)
        if not session.view.present:
            st.toggle(tr("Show pruned branches"), **bind_view_field(session, "show_pruned"))
        render_presentation_buttons(session)
