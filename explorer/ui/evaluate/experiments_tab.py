"""The Evaluate page's Experiments tab."""

import re
from functools import partial

import plotly.graph_objects as go
import streamlit as st

from explorer.errors import InputError
from explorer.evaluate.experiments.limits import MAX_REPEATS, check_fit_count
from explorer.evaluate.experiments.results import Experiment
from explorer.evaluate.experiments.run import run_learning_curve, run_repeats, run_sweep
from explorer.evaluate.experiments.values import (
    DEFAULT_PERCENTS,
    SWEEP_SETTINGS,
    check_values,
    format_values,
    list_default_values,
    parse_values,
)
from explorer.evaluate.plan import EvaluationPlan, split_into_folds
from explorer.language import get_language, join_sentences, lazy, localize_numbers, tr
from explorer.render.evaluate.experiment_charts import build_experiment_chart
from explorer.render.evaluate.experiments import describe_experiment, find_current_index, render_experiment_table
from explorer.state.view import EXPERIMENTS, View
from explorer.ui.common.components import render_caption, render_markup
from explorer.ui.common.download_menu import get_page_sections
from explorer.ui.common.typed_numbers import delocalize_numbers
from explorer.ui.common.widgets import (
    bind_view_field,
    bind_widget,
    render_chart,
    render_integer_input,
    render_selectbox,
)
from explorer.ui.evaluate.downloads import offer_experiment
from explorer.ui.evaluate.jobs import EvaluationJob, get_job_result, render_run_button
from explorer.ui.session import results
from explorer.ui.session.session import Session

_DEFAULT_REPEAT_COUNT = 10  # for the "repeats" experiment; the others run once by default
# By `Experiment.kind`.
_SELECTION_HINTS = {
    "sweep": lazy("Choose a point or a row to use that setting."),
    "repeats": lazy("Choose a point or a row to open that run on Results."),
}
_CHART_DESCRIPTIONS = {
    "sweep": lazy("Training and test error against the setting."),
    "learning_curve": lazy("Training and test error against the share of the training cases."),
    "repeats": lazy("Test accuracy for each seed."),
}


def _get_sweep_setting(view: View) -> str:
    """The default is the setting that controls how strongly the rules or the tree are pruned, or else the depth."""
    if view.model == "rules":
        return view.sweep_setting or "confidence"
    method_settings = view.settings.method.settings if view.settings.method else ()
    return view.sweep_setting or next((name for name in method_settings if name in SWEEP_SETTINGS), "max_depth")


def _get_values_text(session: Session) -> str:
    """Return the user's list of values or the default list, which for a sweep includes the current value."""
    view = session.view
    if view.experiment == "learning-curve":
        return view.curve_percents or format_values(DEFAULT_PERCENTS)
    if view.sweep_values:
        return view.sweep_values
    setting = _get_sweep_setting(view)
    values = list_default_values(results.get_dataset(session), view.settings, setting)
    current = getattr(view.settings, setting)
    is_active = view.settings.is_active(setting) or (view.model, setting) == ("rules", "confidence")
    if is_active and (current is None or current == round(current, 9)):  # 1/3 cannot be typed
        values = check_values([*values, current], setting)
    return format_values(values)


def _get_repeat_count(view: View) -> int:
    return view.repeat_count or (_DEFAULT_REPEAT_COUNT if view.experiment == "repeats" else 1)


def _build_job(session: Session, plan: EvaluationPlan) -> EvaluationJob[Experiment]:
    """Raises InputError if the list of values is invalid."""
    view, repeat_count = session.view, _get_repeat_count(session.view)
    create_job = partial(EvaluationJob, "experiment", lazy("Testing"), plan, model_kind=view.model)
    if view.experiment == "repeats":
        return create_job(run_repeats, view.settings, (plan, repeat_count), repeat_count)
    if view.experiment == "learning-curve":
        percents = parse_values(_get_values_text(session), None)
        return create_job(
            run_learning_curve, view.settings, (plan, percents, repeat_count), len(percents) * repeat_count
        )
    setting = _get_sweep_setting(view)
    values = parse_values(_get_values_text(session), setting)
    settings = view.settings.replace(**{setting: values[0]})  # so that applying a point keeps the cached result
    return create_job(run_sweep, settings, (plan, setting, values, repeat_count), len(values) * repeat_count)


def get_experiment_chart(session: Session, plan: EvaluationPlan) -> tuple[Experiment, go.Figure] | None:
    """Return the open experiment's result and figure, or None if it is slow and has not been started."""
    if (result := get_job_result(session, _build_job(session, plan))) is None:
        return None
    return result, build_experiment_chart(result, find_current_index(result, session.view.settings))


def _render_form(session: Session) -> None:
    view = session.view

    def select_setting(setting: str) -> None:
        view.sweep_setting, view.sweep_values = setting, None

    with st.container(key="experiment-form", horizontal=True, vertical_alignment="bottom"):
        render_selectbox(tr("Experiment"), EXPERIMENTS, **bind_view_field(session, "experiment"))
        if view.experiment == "sweep":
            render_selectbox(
                tr("Vary"), SWEEP_SETTINGS, **bind_widget("sweep", _get_sweep_setting(view), select_setting)
            )
        if view.experiment != "repeats":
            label = tr("Values") if view.experiment == "sweep" else tr("Training cases used (%)")
            help_text = tr("Separate the values with commas. 1..5 is a range. Clear the box for the defaults.")
            text = _localize_values_text(_get_values_text(session))
            binding = bind_widget("experiment-values", text, partial(_apply_typed_values, session))
            st.text_input(label, help=help_text, autocomplete="off", **binding)
        default = _get_repeat_count(view)
        render_integer_input(tr("Repeats"), "view-repeat_count", view, "repeat_count", 1, MAX_REPEATS, default=default)


def _localize_values_text(text: str) -> str:
    """In `text`, which may come from a link, every comma separates two values."""
    return localize_numbers(re.sub(", *", ", ", text)) if get_language().has_decimal_comma else text


def _apply_typed_values(session: Session, text: str) -> None:
    try:
        _set_values_text(session.view, delocalize_numbers(text))  # a link is the same in every language
    except InputError as error:
        session.notices.add_error(error)


def _set_values_text(view: View, text: str) -> None:
    """Blank `text` restores the defaults. The setting is stored too, as its default follows the pruning method."""
    if view.experiment == "sweep":
        view.sweep_setting, view.sweep_values = _get_sweep_setting(view), text.strip() or None
    else:
        view.curve_percents = text.strip() or None


def _select_point(session: Session, result: Experiment, index: int | str) -> None:
    """Open the run at `index` on Results, or apply the settings of the sweep's point at `index`."""
    view = session.view
    if result.kind == "repeats":
        view.evaluation, view.results_section, view.run_seed = "results", "matrix", result.seeds[int(index)]
    else:
        _set_values_text(view, _get_values_text(session))  # the default list would change with the settings
        session.change_settings(**result.points[int(index)].settings.diff_from(view.settings))


def render_experiments(session: Session, plan: EvaluationPlan) -> None:
    _render_form(session)
    if not (chart := get_experiment_chart(session, plan)):
        job, folds = _build_job(session, plan), split_into_folds(results.get_dataset(session), plan)
        check_fit_count([job.trial] * job.run_count, folds)
        render_run_button(session, job)
        return
    result, figure = chart
    if menu := get_page_sections():
        offer_experiment(session, menu, result)
    select_point = partial(_select_point, session, result)
    key = f"experiment-chart-{hash(session.view.settings)}"  # a new key clears the chart's selection

    def on_select() -> None:
        for point in st.session_state[key].selection.points[:1]:
            select_point(point["point_index"])

    hint = _SELECTION_HINTS.get(result.kind)
    chart_column, table_column = st.columns([1.4, 1], gap="medium")
    with chart_column, st.container(key="experiment"):
        alt = _CHART_DESCRIPTIONS[result.kind]
        render_chart(figure, alt, key=key, on_select=on_select if hint else "ignore", selection_mode="points")
    with table_column:
        if hint:
            render_caption(hint)
        table = render_experiment_table(result, find_current_index(result, session.view.settings))
        render_markup("experiment-table", table, actions={"point": select_point})
        render_caption(join_sentences(*result.notes, describe_experiment(result)), result.description)
