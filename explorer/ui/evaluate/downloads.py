"""The Download menu's buttons for the open tab of Evaluate. A tab passes in the results that it displays."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from explorer.engine.settings import Settings
from explorer.evaluate import tables
from explorer.evaluate.compare import SettingsComparison
from explorer.evaluate.difference import TREE_LABELS
from explorer.evaluate.evaluation import Evaluation
from explorer.evaluate.experiments.results import Experiment
from explorer.evaluate.experiments.tables import list_experiment_tables
from explorer.evaluate.tables import ResultTable
from explorer.explain.formatting import use_machine_format
from explorer.explain.settings_text import format_settings
from explorer.export.workbook.results_writer import build_results_workbook
from explorer.language import Text, lazy, tr
from explorer.render.evaluate.screen import select_roc_class
from explorer.render.html.image_buttons import render_chart_button
from explorer.state.view import TABS
from explorer.ui.common.components import render_markup
from explorer.ui.common.download_menu import PageSections
from explorer.ui.common.downloads import WORKBOOK_MIME_TYPE, build_file_stem
from explorer.ui.common.widgets import render_download_button
from explorer.ui.session import results
from explorer.ui.session.session import Session

_PLOTLY_CHART = ".js-plotly-plot"


class _Picture(NamedTuple):
    title: Text
    selector: str  # CSS, for the chart on the page


class _Report(NamedTuple):
    """The content of a tab's workbook."""

    notes: Sequence[Text]  # the way of testing, the settings and any warnings
    main_table: ResultTable  # the first CSV file
    short_tables: Sequence[ResultTable]
    long_tables: Sequence[ResultTable] = ()  # each also has a CSV file, since a sheet may be truncated


def _build_file_name(session: Session, title: Text, format: str) -> str:
    with use_machine_format():
        name = str(title).lower().replace(" ", "-")
    is_rule_set = session.view.model == "rules" and session.view.evaluation != "compare"
    return f"{build_file_stem(session)}{'-rules' if is_rule_set else ''}-{name}.{format}"


def _render_workbook_button(session: Session, tab_title: Text, report: _Report) -> None:
    title = tr("{setting}: {value}", setting=session.source.title, value=tab_title)
    class_note = tr("The class is “{name}”.", name=results.get_dataset(session).class_name)
    notes = [class_note, *report.notes]
    write = partial(build_results_workbook, title, notes, report.short_tables, report.long_tables)
    is_experiment = session.view.evaluation == "experiments"  # each kind of experiment has its own file name
    file_name = _build_file_name(session, report.main_table.title if is_experiment else tab_title, "xlsx")
    render_download_button(tr("All tables (Excel)"), file_name, write, WORKBOOK_MIME_TYPE, width="stretch")


def _render_csv_button(session: Session, table: ResultTable) -> None:
    label, file_name = tr("{name} (CSV)", name=table.title), _build_file_name(session, table.title, "csv")
    render_download_button(label, file_name, partial(tables.format_table_csv, table), "text/csv", width="stretch")


def _render_picture_buttons(session: Session, pictures: Sequence[_Picture], format: str) -> None:
    for index, (title, selector) in enumerate(pictures):
        label = tr("{name} (PNG)", name=title) if format == "png" else tr("{name} (SVG)", name=title)
        button = render_chart_button(label, selector, _build_file_name(session, title, format))
        render_markup(f"picture-{index}-{format}", button)


def _fill_menu(
    session: Session, menu: PageSections, pictures: Sequence[_Picture], report: _Report | None = None
) -> None:
    tab_title = TABS["evaluation"][session.view.evaluation]
    with menu.common_formats:
        st.caption(str(tab_title))
        if report:
            _render_workbook_button(session, tab_title, report)
            _render_csv_button(session, report.main_table)
        _render_picture_buttons(session, pictures, "png")
    with menu.other_formats:
        st.caption(str(tab_title))
        for table in report.long_tables if report else ():
            _render_csv_button(session, table)
        _render_picture_buttons(session, pictures, "svg")


def _describe_test(session: Session, description: Text) -> Text:
    """Return the way of testing, with the name of any test file."""
    if session.view.test_by == "file" and (upload := session.inputs.test_upload.result):
        return tr("{setting}: {value}", setting=description, value=upload.title)
    return description


def _list_notes(session: Session, result: Evaluation | Experiment, settings: Settings) -> list[Text]:
    settings_note = tr("Settings: {settings}.", settings=format_settings(settings))
    model_notes = [tr("These results are for the rule set, not the tree.")] if result.is_rule_set else []
    return [*model_notes, settings_note, _describe_test(session, result.description), *result.notes]


def offer_results(session: Session, menu: PageSections, result: Evaluation) -> None:
    view = session.view
    confusion = tables.build_confusion_table(result)
    short_tables = [tables.build_summary_table(result), confusion, tables.build_class_table(result)]
    main_table, picture = confusion, _Picture(lazy("ROC curve"), ".roc-card")
    has_picture = result.probabilities.compute_roc_curve(select_roc_class(result, view.roc_class)) is not None
    if not result.is_rule_set:
        short_tables.append(importance := tables.build_importance_table(results.get_model(session).tree))
        if view.results_section == "attributes":
            main_table, picture = importance, _Picture(importance.title, ".card:has(.branches)")
            has_picture = any(share for _, share in importance.rows)
    if len(result.folds) > 1:
        short_tables.append(tables.build_fold_table(result))
    notes = _list_notes(session, result, results.get_tested_settings(session))
    notes += filter(None, [result.describe_class_weights()])
    long_tables = tables.build_roc_table(result), tables.build_case_table(result)
    _fill_menu(session, menu, [picture] if has_picture else [], _Report(notes, main_table, short_tables, long_tables))


def offer_experiment(session: Session, menu: PageSections, result: Experiment) -> None:
    table, *long_tables = list_experiment_tables(result)
    if result.kind == "repeats":
        long_tables.append(tables.build_seed_confusion_table(result))
    notes = _list_notes(session, result, session.view.settings)
    _fill_menu(session, menu, [_Picture(table.title, _PLOTLY_CHART)], _Report(notes, table, [table], long_tables))


def offer_comparison(session: Session, menu: PageSections, comparison: SettingsComparison, cart: Evaluation) -> None:
    table = tables.build_comparison_table(comparison, cart)
    notes = [_describe_test(session, cart.description), comparison.describe_difference(), *cart.notes]
    pictures = [
        _Picture(lazy("Tree {letter}", letter=letter), f".tree-card:nth-child({number})")
        for number, letter in enumerate(TREE_LABELS, 1)
        if not comparison.evaluations[number - 1].is_rule_set
    ]
    _fill_menu(session, menu, pictures, _Report(notes, table, [table]))


def offer_decision_regions(session: Session, menu: PageSections) -> None:
    _fill_menu(session, menu, [_Picture(lazy("Decision regions"), _PLOTLY_CHART)])
