"""The Check page's tab for a pasted tree or a single number."""

import json

import streamlit as st

from explorer.check.diagnose.explanations import DifferenceExplanation
from explorer.check.diagnose.number import check_number
from explorer.check.parse.assumptions import Renames
from explorer.check.report import CheckReport, check_tree
from explorer.engine.learn import learn_model
from explorer.engine.progress import Progress
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.explain import formatting
from explorer.export.tree_json import format_tree_dict
from explorer.language import lazy, tr, trn
from explorer.render.check.instructions import render_instructions_screen
from explorer.render.check.screen import render_check_screen
from explorer.state.failing_table import apply_stored_diagnosis
from explorer.state.renames import decode_renames, encode_renames
from explorer.ui.common.components import render_caption, render_markup, render_message
from explorer.ui.common.widgets import bind_attribute, render_selectbox
from explorer.ui.session import results
from explorer.ui.session.session import Session

_MAX_NODES = 300


def render_tree_form(session: Session) -> None:
    def fill_example() -> None:
        if st.session_state["draft-tree"]:  # typed just now, so the button was not yet disabled
            return
        other_preset = "id3" if session.view.preset == "c45" else "c45"
        model = learn_model(results.get_dataset(session), PRESETS[other_preset])
        session.drafts.tree_text = format_tree_dict(model.tree)

    if forced := session.view.forced:
        undo_label = trn("Undo {count} forced choice", "Undo {count} forced choices", len(forced))
        st.button(undo_label, on_click=setattr, args=[session.view, "forced", ()])
    grow_result = results.get_grow_result(session)
    if grow_result.holdout_count:
        used_count, total_count = len(grow_result.grown.data), len(grow_result.data)
        render_caption(tr("Grown on {used} of {total} rows.", used=used_count, total=total_count))
    binding = bind_attribute("draft-tree", session.drafts, "tree_text")
    has_text = bool(st.text_area(tr("Paste your tree for this table"), height=190, **binding))
    with st.container(horizontal=True):
        st.button(tr("Check it"), type="primary")  # a click blurs the text area, which submits it
        is_disabled = has_text or not results.is_small_dataset(results.get_dataset(session))
        st.button(tr("Try an example"), on_click=fill_example, disabled=is_disabled)


def render_number_form(session: Session) -> None:
    tree, inputs = results.get_grow_result(session).grown, session.inputs
    inner_nodes = sorted(tree.inner_nodes.tolist(), key=lambda node: tree.depth[node])[:_MAX_NODES] or [0]
    if inputs.number_tree is not tree:
        inputs.number_tree, inputs.number_node, inputs.number_attribute = tree, 0, 0
    st.markdown(tr("**Or check one number**"))
    paths = {node: formatting.format_path(tree.get_path_branches(node), 3) for node in inner_nodes}
    node = render_selectbox(tr("At this node"), paths, **bind_attribute("number-node", inputs, "number_node"))
    names = {index: attribute.name for index, attribute in enumerate(tree.data.attributes)}
    left, right = st.columns([1.3, 1])
    with left:
        binding = bind_attribute("number-attribute", inputs, "number_attribute")
        attribute = render_selectbox(tr("for this attribute"), names, **binding)
    binding = bind_attribute("number", inputs, "number_text")
    if number_text := right.text_input(tr("I got"), placeholder=tr("a number"), **binding):
        try:
            statistics = session.get_statistics(tree, node)
            answer = check_number(statistics, attribute, number_text, tree.get_path_branches(node))
            render_message(str(answer.text), "success" if answer.is_correct else "info")
        except InputError as error:
            render_message(str(error), "error")


def _apply_explanation(session: Session, explanation: DifferenceExplanation) -> None:
    session.change_settings(**explanation.changes)
    session.view.forced = explanation.forced


def render_findings(session: Session) -> None:
    model = results.get_model(session)
    if not (text := session.drafts.tree_text.strip()):
        render_markup("check", render_instructions_screen(model.tree), fills_window=True)
        return
    columns = results.get_prepared_table(session).columns
    excluded_names = [column.name for column in columns if column.role == "excluded"]
    diagnosis_json, data = session.drafts.diagnosis_json, model.tree.data
    renames = decode_renames(session.drafts.renames_json, data)

    def build_report(progress: Progress) -> tuple[CheckReport, int]:
        report = check_tree(text, model, progress, excluded_names, renames=renames)
        return apply_stored_diagnosis(report, text, model, diagnosis_json)

    job_key = text, model, diagnosis_json, renames
    report, default_index = session.jobs.get_result("check", lazy("Checking your tree"), job_key, build_report)

    def save_renames(pairs: Renames) -> None:
        session.drafts.renames_json = encode_renames(pairs, data)

    actions = {
        "apply": lambda index: _apply_explanation(session, report.explanations[int(index)]),
        "difference": lambda index: setattr(session.inputs, "difference_index", {report: int(index)}),
        "rename": lambda pairs: save_renames(list((dict(renames) | dict(json.loads(pairs))).items())),
        "unconfirm": lambda _: save_renames([]),
    }
    difference_index = session.inputs.difference_index.get(report, default_index)
    screen = render_check_screen(report, model.tree, difference_index, renames)
    render_markup("check", screen, actions=actions, fills_window=True)
