"""Formatting the outcome of a program test, as text and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from explorer.check.compare.differences import Difference
from explorer.check.compare.verdicts import describe_attribute_scores
from explorer.check.diagnose.explanations import (
    DifferenceExplanation,
    describe_node_impurity,
    describe_setting_change,
    explain_mistake,
)
from explorer.check.diagnose.mistakes import Mistake
from explorer.check.parse.assumptions import Assumption
from explorer.check.program.assumption_checks import list_assumptions
from explorer.check.program.convention import NO_CHANGES, Convention
from explorer.check.program.diagnosis import Diagnosis
from explorer.check.program.misclassified import describe_misclassified, list_misclassified
from explorer.check.program.observation import Observation
from explorer.check.program.output import ProgramOutput
from explorer.check.program.predictions import ProgramPredictions
from explorer.check.program.runs import RunFailure
from explorer.check.program.small_table import SmallTable
from explorer.check.program.suite import LEVELS
from explorer.check.program.tester import ProgramOutcome
from explorer.check.report import format_difference, serialize_difference, serialize_explanation
from explorer.check.shell_quoting import quote_argument
from explorer.engine.settings import PRESET_TITLES, PRESETS, Settings
from explorer.explain import formatting
from explorer.explain.formatting import use_machine_format
from explorer.language import Message, format_list, join_sentences, lazy, lazyn, tr, trn

_MAX_OUTPUT_LINES, _MAX_ASSUMPTIONS, _MAX_WARNINGS = 12, 6, 3
_NO_NUMBERS = lazy(
    "It takes numbers as categories, as ID3 first did, so the tables with numbers and missing values were left out. "
    "If it should cut numbers, add --up-to numeric."
)
_OTHER_EMPTY_LEAVES = lazy("Where no case takes a branch, the books give it its parent's class. Yours gives another.")
_OTHER_ALGORITHM = lazy(
    "That makes it another algorithm than the one you named. If you did not mean that, it is a bug: "
    "look at how you score and compare the attributes."
)
_CONFLICT = lazy(
    "It fails where equal rows have different classes. No test can divide such rows, so their node never becomes pure. "
    "When no attribute is left, or no test divides the cases, make a leaf with the majority class."
)
_USE_PREDICTIONS = lazy(
    "To test it whatever it prints, put {cases} in the command, and have it print a class for each row of that file.",
    cases='"{cases}"',
)
_ONLY_NUMBERS = lazy("If it takes only numbers, add --only numeric.")
UNCONFIRMED = lazy("There is no verdict yet, as what your program printed can be read only by guessing.")


def _describe_changes(convention: Convention, settings: Settings) -> Message:
    program_settings = convention.apply_changes(settings)
    presets = [key for key, preset in PRESETS.items() if preset == program_settings != settings]
    labels = [describe_setting_change(name, value, settings) for name, value in convention.changes]
    if presets and len(labels) > 2:
        labels = [lazy("the preset {preset}", preset=PRESET_TITLES[presets[0]])]
    return format_list(labels, len(labels))


def _describe_convention(convention: Convention, settings: Settings) -> Message:
    program_settings = convention.apply_changes(settings)
    text = lazy("It keeps to a convention of its own: {changes}.", changes=_describe_changes(convention, settings))
    is_other_algorithm = (program_settings.criterion, program_settings.binary) != (settings.criterion, settings.binary)
    return join_sentences(text, _OTHER_ALGORITHM if is_other_algorithm else None)


def explain_tree_mistakes(mistakes: Sequence[Mistake], table_count: int) -> list[DifferenceExplanation]:
    first_message = lazyn(
        "This mistake gives the tree that your program printed: {mistake}.",
        "This mistake gives every one of the {count} trees that your program printed: {mistake}.",
        table_count,
    )
    other_message = lazy("This gives the same trees: {mistake}.")
    return [
        explain_mistake(other_message if index else first_message, mistake) for index, mistake in enumerate(mistakes)
    ]


def _explain_predicted_mistakes(mistakes: Sequence[Mistake], table_count: int) -> list[DifferenceExplanation]:
    if len(mistakes) == 1:
        message = lazyn(
            "This mistake fits your program's predictions on {count} table: {mistake}.",
            "This mistake fits your program's predictions on all {count} tables: {mistake}.",
            table_count,
        )
    else:
        message = lazy("This is one of several mistakes that its predictions cannot tell apart: {mistake}.")
    return [explain_mistake(message, mistake) for mistake in mistakes]


def explain_diagnosis(
    diagnosis: Diagnosis, observations: Sequence[Observation], difference: Difference | None
) -> list[DifferenceExplanation]:
    """Return the explanations, with any mistake first. A program that follows the settings exactly has none."""
    explanations = []
    uses_predictions = any(isinstance(observation, ProgramPredictions) for observation in observations)
    if diagnosis.is_correct and diagnosis.mistakes:
        explanations.append(DifferenceExplanation("convention", _NO_NUMBERS))
    elif diagnosis.mistakes:
        explain = _explain_predicted_mistakes if uses_predictions else explain_tree_mistakes
        explanations += explain(diagnosis.mistakes, len(observations))
    elif difference:
        no_match = lazy("No convention or known mistake fits all of its trees.")
        text = join_sentences(no_match, describe_node_impurity(difference))
        explanations.append(DifferenceExplanation("unexplained", text))
    elif uses_predictions and not diagnosis.is_correct:
        no_match = lazy("No convention or known mistake fits all of its predictions.")
        explanations.append(DifferenceExplanation("unexplained", no_match))
    if diagnosis.convention != NO_CHANGES:
        text = _describe_convention(diagnosis.convention, observations[0].settings)
        explanations.append(DifferenceExplanation("convention", text, dict(diagnosis.convention.changes)))
    if diagnosis.equivalent_convention:
        text = lazy(
            "This convention gives the same results; if you meant it, give it as a setting: {changes}.",
            changes=_describe_changes(diagnosis.equivalent_convention, observations[0].settings),
        )
        explanations.append(DifferenceExplanation("convention", text, dict(diagnosis.equivalent_convention.changes)))
    return explanations


def find_difference(outcome: ProgramOutcome) -> Difference | None:
    if isinstance(outcome.result, ProgramOutput) and outcome.has_verdict:
        return outcome.result.find_difference(outcome.diagnosis.convention)
    return None


def _explain_outcome(outcome: ProgramOutcome) -> list[DifferenceExplanation]:
    if not outcome.has_verdict:
        return []
    return explain_diagnosis(outcome.diagnosis, outcome.observations, find_difference(outcome))


def _list_outputs(outcome: ProgramOutcome) -> list[ProgramOutput]:
    return [observation for observation in outcome.observations if isinstance(observation, ProgramOutput)]


def _format_renames(assumptions: Sequence[Assumption]) -> str:
    """Format one `--rename` flag for each submitted text, with its first assumed meaning."""
    meanings = {assumption.submitted: assumption.reference for assumption in reversed(assumptions)}
    renames = [f"{submitted}={reference}" for submitted, reference in reversed(meanings.items())]
    return " ".join(f"--rename {quote_argument(rename)}" for rename in renames)


def _list_advice(outcome: ProgramOutcome) -> list[Message]:
    """Return advice for an outcome without a verdict."""
    advice: list[Message] = []
    if assumptions := outcome.unconfirmed or list_assumptions(_list_outputs(outcome)):
        advice += [assumption.text for assumption in assumptions[:_MAX_ASSUMPTIONS]]
        advice.append(lazy("Confirm or correct that with: {flags}", flags=_format_renames(assumptions)))
    if isinstance(outcome.result, RunFailure) and outcome.result.kind != "unreadable":
        return [_ONLY_NUMBERS] if outcome.result.kind == "crash" and outcome.level == "nominal" else []
    return advice if outcome.uses_predictions else [*advice, _USE_PREDICTIONS]


def list_parse_warnings(outputs: Sequence[ProgramOutput]) -> list[Message]:
    assumption_texts = [assumption.text for assumption in list_assumptions(outputs)]
    warnings = dict.fromkeys(warning for output in outputs for warning in output.names.warnings)
    return list(dict.fromkeys([*assumption_texts[:_MAX_ASSUMPTIONS], *list(warnings)[:_MAX_WARNINGS]]))


def list_warnings(outcome: ProgramOutcome) -> list[Message]:
    outputs, diagnosis = _list_outputs(outcome), outcome.diagnosis
    warnings = list_parse_warnings(outputs) if outcome.has_verdict else _list_advice(outcome)
    if not outcome.table and any(output.compare_trees(diagnosis.convention).other_empty_leaves for output in outputs):
        warnings.append(_OTHER_EMPTY_LEAVES)
    lacks_feature = not {Mistake.BRANCH_PER_NUMBER, Mistake.MISSING_AS_CATEGORY}.isdisjoint(diagnosis.mistakes)
    has_run_failure = isinstance(outcome.result, RunFailure) and not outcome.is_due_to_conflict
    if outcome.passed_counts and outcome.level and (lacks_feature or has_run_failure):
        hint = lazy("If it is not meant for such tables, add --up-to {level}.", level=list(outcome.passed_counts)[-1])
        warnings.append(join_sentences(lazy("It is right on all the easier tables."), hint))
    return warnings


def describe_failure(diagnosis: Diagnosis) -> str:
    return tr("Your program has a known mistake.") if diagnosis.mistakes else tr("Your program has a bug.")


def describe_outcome(outcome: ProgramOutcome) -> str:
    if isinstance(outcome.result, RunFailure):
        if outcome.result.kind != "unreadable":
            return str(join_sentences(outcome.result.text, _CONFLICT if outcome.is_due_to_conflict else None))
        if outcome.uses_predictions:
            summary = tr("Your program's output does not end with one class for each case.")
        else:
            summary = tr("What your program printed cannot be read as a tree.")
        return str(join_sentences(summary, outcome.result.text))
    if outcome.unconfirmed:
        return str(UNCONFIRMED)
    if outcome.table:
        return describe_failure(outcome.diagnosis)
    table_count = sum(outcome.passed_counts.values())
    if _explain_outcome(outcome) or list_assumptions(_list_outputs(outcome)):
        return trn(
            "Your program passes {count} table, with a warning.",
            "Your program passes {count} tables, with a warning.",
            table_count,
        )
    return trn("Your program passes {count} table.", "Your program passes all {count} tables.", table_count)


def _format_block(heading: str, lines: Sequence[str]) -> str:
    return "\n  ".join([heading, *lines])


def _format_table(table: SmallTable, has_verdict: bool) -> str:
    row_count = len(table.rows)
    heading = trn("It fails on this table of {count} row:", "It fails on this table of {count} rows:", row_count)
    if not has_verdict:
        heading = trn("It was given this table of {count} row:", "It was given this table of {count} rows:", row_count)
    return _format_block(heading, table.to_csv().splitlines())


def _get_output(result: Observation | RunFailure) -> str:
    return result.output if isinstance(result, RunFailure) else result.text


def _get_cases_csv(result: Observation | RunFailure | None) -> str | None:
    if isinstance(result, ProgramPredictions):
        return result.cases.to_csv()
    return result.cases_csv if isinstance(result, RunFailure) else None


def _format_output(text: str, keep_tail: bool) -> str:
    """Control characters are removed, since a terminal would interpret them."""
    lines = ["".join(c for c in line.expandtabs() if c.isprintable())[:200] for line in text.strip("\n").splitlines()]
    return _format_block(tr("It printed:"), _truncate_lines(lines, keep_tail))


def _truncate_lines(lines: list[str], keep_tail: bool) -> list[str]:
    if len(lines) <= _MAX_OUTPUT_LINES:
        return lines
    return ["…", *lines[-_MAX_OUTPUT_LINES:]] if keep_tail else [*lines[:_MAX_OUTPUT_LINES], "…"]


def _generate_blocks(outcome: ProgramOutcome) -> Iterator[str]:
    yield "\n".join([describe_outcome(outcome), *(str(explanation.text) for explanation in _explain_outcome(outcome))])
    if outcome.table:
        yield _format_table(outcome.table, outcome.has_verdict)
    result = outcome.result
    if isinstance(result, ProgramPredictions):
        for heading, *lines in describe_misclassified(result, outcome.diagnosis.convention):
            yield _format_block(heading, lines)
    elif result and (isinstance(result, RunFailure) or outcome.unconfirmed):
        if (cases_csv := _get_cases_csv(result)) and outcome.has_verdict and not outcome.is_due_to_conflict:
            yield _format_block(tr("Its test cases were:"), _truncate_lines(cases_csv.splitlines(), keep_tail=False))
        if (output := _get_output(result)).strip():
            is_crash = isinstance(result, RunFailure) and result.kind == "crash"
            yield _format_output(output, keep_tail=is_crash or outcome.uses_predictions)
    if difference := find_difference(outcome):
        statistics = difference.statistics
        attributes = statistics.ranking if statistics.is_scored else []
        score_texts = [describe_attribute_scores(statistics, attribute) for attribute in attributes]
        heading = tr("The difference is at: {path}", path=formatting.format_path(difference.path))
        yield format_difference(heading, difference, score_texts)
    yield from map(str, list_warnings(outcome))


def format_outcome(outcome: ProgramOutcome) -> str:
    return "\n\n".join(_generate_blocks(outcome)) + "\n"


def serialize_outcome(outcome: ProgramOutcome) -> dict[str, Any]:
    """The result is machine-readable, so it is always in English."""
    with use_machine_format():
        explanations, difference = list(map(serialize_explanation, _explain_outcome(outcome))), find_difference(outcome)
        result, convention = outcome.result, outcome.diagnosis.convention
        if isinstance(result, RunFailure) or outcome.unconfirmed:
            kind = result.kind if isinstance(result, RunFailure) else "unconfirmed"
            explanations.insert(0, {"kind": kind, "text": describe_outcome(outcome), "changes": {}, "forced": []})
        assumptions = outcome.unconfirmed or list_assumptions(_list_outputs(outcome))
        misclassified = list_misclassified(result, convention) if isinstance(result, ProgramPredictions) else []
        return {
            "passed": outcome.table is None,
            "table": outcome.table and outcome.table.to_csv(),
            "explanations": explanations,
            "rungs_passed": [level for level in LEVELS if level in outcome.passed_counts],
            "printed": result and _get_output(result),
            "difference": difference and serialize_difference(difference),
            "remarks": [str(warning) for warning in list_warnings(outcome)],
            "assumptions": [
                {"theirs": entry.submitted, "ours": entry.reference, "text": str(entry.text)} for entry in assumptions
            ],
            "cases": _get_cases_csv(result),
            "misclassified": [
                {"case": entry.cells, "yours": entry.predicted, "ours": entry.expected} for entry in misclassified
            ],
        }
