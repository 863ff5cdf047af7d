"""The Predict page's controls: a single typed or selected case, and a file of cases."""

import math
from typing import NamedTuple

import streamlit as st

from explorer.data.dataset import Dataset, Floats
from explorer.data.write import to_csv
from explorer.engine.progress import Progress
from explorer.engine.rules.learn import RuleModel
from explorer.engine.rules.predict import DEFAULT_RULE, find_attribute, trace_rules
from explorer.errors import InputError
from explorer.evaluate.models import AnyModel, get_classifier, list_tested_attributes
from explorer.evaluate.plan import split_into_folds
from explorer.evaluate.run import learn_fold_model
from explorer.explain import formatting, prediction
from explorer.explain.prediction import format_case_values, parse_case_values
from explorer.export.predictions import classify_table
from explorer.language import Message, Text, format_list, lazy, tr
from explorer.render.html.escape import escape_markdown
from explorer.render.html.text_width import shorten_text
from explorer.render.predict.screen import (
    describe_case,
    describe_test_case,
    render_predict_screen,
    render_rule_trace_screen,
)
from explorer.ui.common.components import render_caption, render_markup, render_message
from explorer.ui.common.downloads import build_file_stem
from explorer.ui.common.model_choice import get_chosen_model
from explorer.ui.common.uploads import render_table_uploader
from explorer.ui.common.widgets import (
    bind_widget,
    render_download_button,
    render_float_input,
    render_selectbox,
    render_session_setting,
)
from explorer.ui.session import results
from explorer.ui.session.jobs import JobCancelledError
from explorer.ui.session.session import Session

_MAX_NAMED_ROWS = 1_000
_MAX_FIELDS, _PREVIEW_ROWS, _UNKNOWN = 60, 200, -1


class TestedCase(NamedTuple):
    """A test case from the Evaluate page, and the model that was tested on it."""

    model: AnyModel
    case: dict[str, str]
    name: Message


def find_tested_case(session: Session) -> TestedCase | None:
    """Return the case and model of `view.tested_fold`. If that fold no longer tests the row, clear it with a notice."""
    view = session.view
    if view.tested_fold is None:
        return None
    data, validation = results.get_dataset(session), results.get_validation_data(session)
    forced, model_kind = results.get_grow_result(session).forced, view.model
    fold, row_index, settings = view.tested_fold - 1, view.tested_row - 1, results.get_tested_settings(session)

    def learn_tested_model(progress: Progress) -> TestedCase | None:
        folds = split_into_folds(data, plan)
        if fold not in range(len(folds)) or row_index not in folds.test_sets[fold].rows:
            return None
        model = learn_fold_model(folds, fold, settings, validation, forced, progress, model_kind)
        return TestedCase(model, format_case_values(folds.cases, row_index), describe_test_case(folds.cases, row_index))

    try:
        plan = results.build_test_plan(session)
        key = data, validation, forced, settings, plan, fold, row_index, model_kind
        tested_case = session.jobs.get_result("fold", lazy("Growing the tree"), key, learn_tested_model, cache_size=1)
    except JobCancelledError:
        raise
    except InputError:  # the plan no longer fits the table
        tested_case = None
    if tested_case is None:
        _clear_tested_fold(session)
        if model_kind == "rules":
            session.notices.add_info(lazy("The test on Evaluate has changed, so this is the rule set of all the rows."))
        else:
            session.notices.add_info(lazy("The test on Evaluate has changed, so this is the tree of all the rows."))
    return tested_case


def _clear_tested_fold(session: Session) -> None:
    session.view.tested_fold, session.view.tested_row = None, 1


def _get_current_case(session: Session, data: Dataset) -> Floats:
    if session.view.case is None:
        session.view.case = format_case_values(data, 0)
    return parse_case_values(data, session.view.case)


def _get_selected_row_number(session: Session, data: Dataset) -> int | None:
    """Return the selected row's number, from 1, or None if the case has been edited since."""
    row = session.inputs.row_number
    return row if row <= len(data) and session.view.case == format_case_values(data, row - 1) else None


def _render_attribute_input(session: Session, data: Dataset, index: int, value: float) -> None:
    attribute = data.attributes[index]
    label, key = escape_markdown(shorten_text(attribute.name, 20)), f"case-{index}-{attribute.name}"

    def on_change(new_value: float | None) -> None:
        known_values = {name: text for name, text in (session.view.case or {}).items() if name != attribute.name}
        if new_value is not None and (attribute.is_numeric or new_value != _UNKNOWN):
            known_values[attribute.name] = formatting.serialize_cell(data, index, float(new_value))
        session.view.case = known_values

    if attribute.values is None:
        number = None if math.isnan(value) else value
        render_float_input(label, key, number, on_change, step=1.0, format="%.12g", placeholder=tr("missing"))
    else:
        titles = {_UNKNOWN: tr("(missing)"), **dict(enumerate(attribute.values))}
        render_selectbox(label, titles, **bind_widget(key, _UNKNOWN if math.isnan(value) else int(value), on_change))


def _find_deciding_attributes(model: AnyModel, case: Floats) -> set[int]:
    """Return the attributes that are tested on the path of `case`, or in the rule that fires."""
    if isinstance(model, RuleModel):
        rule_set, index = model.rule_set, trace_rules(model.rule_set, case).rule_index
        conditions = () if index == DEFAULT_RULE else rule_set.rules[index].conditions
        return {find_attribute(rule_set.attributes, branch.condition) for branch in conditions}
    tree = model.tree
    is_visited = prediction.trace_decision_path(tree, case).node_shares[tree.inner_nodes] > 0
    return set(tree.attribute[tree.inner_nodes[is_visited]].tolist())


def render_case_form(session: Session, model: AnyModel) -> None:
    data, tested_attributes = results.get_dataset(session), list_tested_attributes(get_classifier(model))
    case, is_rule_set = _get_current_case(session, data), isinstance(model, RuleModel)

    def select_row(number: int | None) -> None:
        if number:
            session.view.case, session.inputs.row_number = format_case_values(data, number - 1), number

    with st.container(key="case-form"):
        label = tr("Take a row of the data")
        row_binding = bind_widget("row", _get_selected_row_number(session, data), select_row)
        if data.row_names and len(data) <= _MAX_NAMED_ROWS:
            names = {index + 1: formatting.format_case_name(data, index) for index in range(len(data))}
            render_selectbox(label, names, index=None, placeholder=tr("Choose a row"), **row_binding)
        else:
            st.number_input(label, 1, len(data), None, placeholder=tr("Row number"), **row_binding)
        st.button(tr("All missing"), on_click=setattr, args=[session.view, "case", {}], width="stretch")
        deciding_attributes = _find_deciding_attributes(model, case)
        for index in sorted(sorted(tested_attributes, key=lambda a: a not in deciding_attributes)[:_MAX_FIELDS]):
            _render_attribute_input(session, data, index, float(case[index]))
        if unused_names := [a.name for index, a in enumerate(data.attributes) if index not in tested_attributes]:
            note = lazy("No rule tests {attributes}.") if is_rule_set else lazy("The tree never tests {attributes}.")
            render_caption(note.fill(attributes=format_list(unused_names)))
        if not is_rule_set:
            render_session_setting(session, "missing_predict", "predict")


def render_decision_path(session: Session, model: AnyModel, tested_case: TestedCase | None) -> None:
    data, view = results.get_dataset(session), session.view
    case = _get_current_case(session, data)
    name: Text | None
    if tested_case:
        name = tested_case.name if view.case == tested_case.case else None
    else:
        row = _get_selected_row_number(session, data)
        name = describe_case(data, row - 1) if row else None
    actions = {
        "focus": lambda flag: setattr(view, "focus", flag == "1"),
        "all-rows": lambda _: _clear_tested_fold(session),
    }
    if isinstance(model, RuleModel):
        screen = render_rule_trace_screen(model, case, name, tested_case is not None)
    else:
        screen = render_predict_screen(model, case, name, view.focus, tested_case is not None)
    render_markup("predict", screen, actions=actions, fills_window=True)


def render_file_classifier(session: Session) -> None:
    model = get_chosen_model(session)
    is_rule_set = isinstance(model, RuleModel)
    st.subheader(tr("Classify a file with the rule set") if is_rule_set else tr("Classify a file"), anchor=False)
    label = tr("A file of cases. Columns are matched by name, and extra ones pass through.")
    table = render_table_uploader(session, session.inputs.cases_upload, "cases", label, keep_all_rows=True)
    if table is None:
        return
    roles = session.view.roles
    classified = session.jobs.get_result(
        "classified",
        lazy("Classifying"),
        (table, model, roles),
        lambda _: classify_table(get_classifier(model), table, roles, model.tree.data),
    )
    for note in classified.notes:
        render_message(note)
    st.dataframe(classified.join_input_columns(slice(_PREVIEW_ROWS)), hide_index=True)
    if len(table.cells) > _PREVIEW_ROWS:
        render_caption(tr("The first {limit} of {rows} rows.", limit=_PREVIEW_ROWS, rows=len(table.cells)))
    label = tr("Download the predictions")
    file_name = f"{build_file_stem(session)}{'-rules' if is_rule_set else ''}-predictions.csv"
    render_download_button(label, file_name, lambda: to_csv(classified.join_input_columns()), "text/csv")
