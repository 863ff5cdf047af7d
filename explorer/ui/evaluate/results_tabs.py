"""The Evaluate page's test plan form, and its Results tab."""

from functools import partial

import streamlit as st

from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.plan import EVALUATION_METHODS, EvaluationPlan
from explorer.evaluate.run import evaluate_settings
from explorer.explain.prediction import format_case_values
from explorer.explain.tree_summary import describe_training_rows
from explorer.language import join_sentences, lazy, tr
from explorer.render.evaluate import screen
from explorer.render.evaluate.importance import render_importance_screen
from explorer.state.view import MAX_FOLDS, MAX_SEED
from explorer.ui.common.components import render_caption, render_markup, render_message
from explorer.ui.common.download_menu import get_page_sections
from explorer.ui.common.model_choice import render_model_choice
from explorer.ui.common.uploads import render_table_uploader
from explorer.ui.common.widgets import (
    bind_view_field,
    render_integer_input,
    render_selectbox,
)
from explorer.ui.data.advice import answer_advice, find_accuracy_advice
from explorer.ui.evaluate.downloads import offer_results
from explorer.ui.evaluate.jobs import EvaluationJob, get_job_result, render_run_button
from explorer.ui.session import results
from explorer.ui.session.player import Actions
from explorer.ui.session.session import Session


def render_plan_form(session: Session) -> EvaluationPlan | None:
    view = session.view
    if view.evaluation != "results":
        view.run_seed = None
    if view.settings.holdout and not session.has_validation_file:
        rows_text = describe_training_rows(results.get_grow_result(session))
        render_caption(tr("{rows_used}. Each tested tree holds out some of its rows too.", rows_used=rows_text))
    with st.container(key="plan", horizontal=True, vertical_alignment="bottom"):
        if view.evaluation != "compare":  # which has its own choice of models
            render_model_choice(session)
        method = render_selectbox(tr("Test by"), EVALUATION_METHODS, **bind_view_field(session, "test_by"))
        if method == "folds":
            render_integer_input(tr("Folds"), "view-folds", view, "folds", 2, MAX_FOLDS)
        elif method == "holdout":
            render_integer_input(tr("Held out, %"), "view-test_percent", view, "test_percent", 1, 99)
        elif method == "split":
            render_integer_input(tr("Training, %"), "view-train_percent", view, "train_percent", 1, 99)
        if method != "file":
            plan = results.build_test_plan(session)
            seed, field = plan.effective_seed, "fold_seed" if view.run_seed is None else "run_seed"
            render_integer_input(tr("Seed"), "view-fold_seed", view, field, 0, MAX_SEED, default=seed)
            return plan
        label = tr("Test cases, with their classes. Columns are matched by name.")
        table = render_table_uploader(session, session.inputs.test_upload, "test", label)
    if table is None:
        return None
    used_tables = session.source.table, session.source.validation
    if any(used_table and table.cells.equals(used_table.cells) for used_table in used_tables):
        warning = tr("These are the cases that the tree is grown or pruned on, so the figures flatter it.")
        render_message(warning, "error")
    render_caption(str(join_sentences(*results.encode_test_cases(session, table).notes)))
    return results.build_test_plan(session)


def _trace_test_case(session: Session, result: Evaluation, row_and_fold: str) -> None:
    """Open Predict with the fold's model, since the model of all rows may classify the case differently."""
    row_index, fold = map(int, row_and_fold.split(":"))
    session.view.case, session.next_page = format_case_values(result.cases, row_index), "predict"
    session.view.tested_row, session.view.tested_fold = row_index + 1, fold + 1


def render_results(session: Session, plan: EvaluationPlan) -> None:
    view, settings = session.view, results.get_tested_settings(session)
    job = EvaluationJob(
        "evaluation", lazy("Testing"), plan, evaluate_settings, settings, (plan,), model_kind=view.model
    )
    if view.run_seed is not None:
        render_caption(tr("This is the repeat with seed {seed}, opened from Experiments.", seed=str(view.run_seed)))
    if (result := get_job_result(session, job)) is None:
        render_run_button(session, job)
        return
    advice = None if result.is_rule_set else find_accuracy_advice(session, result)
    if view.results_section == "attributes" and not result.is_rule_set:
        model = results.get_model(session)
        content = render_importance_screen(model.tree, bool(model.grow_result.holdout_count))
    else:
        content = screen.render_results_screen(result, view.confusion_cell, view.roc_class, advice)
    actions: Actions = {
        "show": partial(setattr, view, "results_section"),
        "class": lambda label: setattr(view, "roc_class", result.classes[int(label)]),
        "cell": lambda cell: setattr(view, "confusion_cell", tuple(result.classes[int(c)] for c in cell.split(":"))),
        "advice": partial(answer_advice, session, advice),
        "trace": partial(_trace_test_case, session, result),
    }
    render_markup("results", content, actions=actions, fills_window=True)
    if menu := get_page_sections():
        offer_results(session, menu, result)
