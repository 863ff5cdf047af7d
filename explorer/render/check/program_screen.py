"""The screen for testing a program manually: the test tables, their results and the diagnosis."""

from explorer.check.program import findings
from explorer.check.program.manual_test import CURRENT_VERSION, ManualSubmission, ManualTestResult
from explorer.check.program.runs import RunFailure
from explorer.check.program.suite import LEVELS
from explorer.engine.settings import Settings
from explorer.explain.settings_text import format_setting_flags, format_settings
from explorer.language import format_list, format_number, quote_text, tr, trn
from explorer.render.check.screen import render_other_causes
from explorer.render.html.escape import Html
from explorer.render.html.markup import (
    Content,
    build_tag,
    join_html,
    render_button,
    render_note,
    render_simple_table,
    toggle_class,
)
from explorer.render.stage import render_card, render_stage

_MAX_RENAMES = 8


def _render_table_buttons(submission: ManualSubmission, test_result: ManualTestResult, current_index: int) -> Html:
    def render_table_button(step: int) -> Html:
        symbol, label = "", tr("Table {number}", number=step + 1)
        if test_result.is_step_correct(step):
            symbol, label = " ✓", tr("Table {number}: right", number=step + 1)
        elif isinstance(test_result.results.get(step), RunFailure):
            symbol, label = " ?", tr("Table {number}: not read", number=step + 1)
        elif test_result.is_step_correct(step) is False:
            symbol, label = " ✗", tr("Table {number}: wrong", number=step + 1)
        elif step in test_result.results:
            symbol, label = " ?", tr("Table {number}: no verdict", number=step + 1)
        css = toggle_class(step == current_index, "primary")
        return render_button(format_number(step + 1) + symbol, f"table:{step}", css, aria_label=label)

    def render_level(level: str) -> Html:
        buttons = (render_table_button(index) for index, step in enumerate(submission.steps) if step.level == level)
        return build_tag("div", build_tag("span.secondary", LEVELS[level]), build_tag("span.tools", buttons))

    return build_tag("div.test-suite", map(render_level, LEVELS))


def list_rename_options(test_result: ManualTestResult) -> list[tuple[str, str]]:
    """Return the (submitted, reference) pairs that the user can confirm: assumed ones first, then corrections."""
    assumptions = test_result.unconfirmed
    assumed = [(assumption.submitted, assumption.reference) for assumption in assumptions]
    corrections = [(assumption.submitted, choice) for assumption in assumptions for choice in assumption.choices]
    return list(dict.fromkeys([*assumed, *corrections]))[:_MAX_RENAMES]


def _describe_rename(submitted: str, reference: str) -> str:
    if not reference:
        return tr("{submitted} means nothing", submitted=quote_text(submitted))
    return tr("{submitted} means {reference}", submitted=quote_text(submitted), reference=quote_text(reference))


def _render_unconfirmed(test_result: ManualTestResult) -> Content:
    renames = list_rename_options(test_result)
    buttons = (render_button(_describe_rename(*pair), f"confirm:{index}") for index, pair in enumerate(renames))
    return (
        build_tag("p.headline", findings.UNCONFIRMED),
        [build_tag("p", assumption.text) for assumption in test_result.unconfirmed[:_MAX_RENAMES]],
        build_tag("div.test-suite", buttons),
    )


def _render_submission_notes(submission: ManualSubmission) -> Content:
    notes = []
    if submission.renames:
        renames = format_list([_describe_rename(*pair) for pair in submission.renames], _MAX_RENAMES)
        notes.append((tr("You confirmed: {renames}.", renames=renames), render_button(tr("Undo"), "forget:")))
    if submission.version != CURRENT_VERSION:
        text = tr("Your saved trees are for an earlier set of tables, shown here. The current set finds more mistakes.")
        notes.append((text, render_button(tr("Clear the trees and start again"), "restart:")))
    return [build_tag("div.test-suite", render_note(text), action) for text, action in notes]


def _render_verdict(test_result: ManualTestResult) -> Content:
    outputs, failures = test_result.outputs, test_result.wrong_outputs
    if not outputs:
        introduction = tr(
            "Run your program on each table, and paste what it prints. One tree can be right or wrong by luck, "
            "but only the true cause fits them all."
        )
        return build_tag("p.headline", tr("Does my program have a bug?")), build_tag("p", introduction)
    if test_result.unconfirmed:
        return _render_unconfirmed(test_result)
    if not test_result.has_verdict:
        return build_tag("p.headline", tr("There is no verdict yet, as one of the trees cannot be read."))
    if failures:
        verdict = build_tag("p.headline", findings.describe_failure(test_result.diagnosis))
    else:
        text = trn("Right so far, on {count} table.", "Right so far, on {count} tables.", len(outputs))
        verdict = build_tag("p.headline.grade.right", "✓ ", text)
    difference = failures[0].find_difference(test_result.diagnosis.convention) if failures else None
    explanations = findings.explain_diagnosis(test_result.diagnosis, outputs, difference)
    locate_button = render_button(tr("Show me where"), "where:", ".primary", data_once="") if failures else None
    return (
        verdict,
        build_tag("div.finding", build_tag("p", explanations[0].text), locate_button) if explanations else None,
        render_other_causes([build_tag("p", other.text) for other in explanations[1:]]),
        render_note(tr("More tables will tell them apart.")) if len(test_result.diagnosis.mistakes) > 1 else None,
        [render_note(warning) for warning in findings.list_parse_warnings(outputs)],
    )


def render_program_screen(
    submission: ManualSubmission, test_result: ManualTestResult, current_index: int, settings: Settings
) -> Html:
    table, result = submission.steps[current_index].table, test_result.results.get(current_index)
    cli_hint = join_html(
        render_note(tr("It is judged as: {settings}.", settings=format_settings(settings))),
        render_note(
            tr("On your own computer, one command runs it on more tables, and finds the smallest that it fails on:")
        ),
        build_tag("pre.wrap", f'c45-explorer test {format_setting_flags(settings)} -- python my_tree.py "{{table}}"'),
    )
    parse_error = build_tag("p.unknown", result.text, role="alert") if isinstance(result, RunFailure) else None
    buttons, notes = _render_table_buttons(submission, test_result, current_index), _render_submission_notes(submission)
    results = render_card(tr("Your program"), buttons, parse_error, _render_verdict(test_result), notes, cli_hint)
    rows = render_simple_table(table.header, table.rows, "l" * len(table.header), ".rows")
    warning = tr("It has equal rows of different classes, which need a leaf with the majority class.")
    title = tr("Table {number}", number=current_index + 1)
    table_card = render_card(title, render_note(warning) if table.find_conflict() else None, rows)
    return render_stage(results, table_card, css=".equal-columns")
