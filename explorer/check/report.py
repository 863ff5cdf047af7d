"""Entry point of the checker: compares a submitted tree with the reference, and formats the report as text or JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from explorer.check.compare.differences import Difference, SubmittedNode
from explorer.check.compare.verdicts import describe_attribute_scores
from explorer.check.diagnose.diagnosis import compare_trees, explain_differences
from explorer.check.diagnose.explanations import DifferenceExplanation
from explorer.check.numbering import compare_with_other_numbering, explain_coded_tree
from explorer.check.parse.assumptions import Assumption, Renames
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.parsed_tree import ParsedTree
from explorer.check.parse.reader import is_export_text, parse_tree
from explorer.check.shell_quoting import quote_argument
from explorer.data.columns.codes import find_codes
from explorer.data.dataset import Dataset
from explorer.engine.learn import Model
from explorer.engine.progress import Progress
from explorer.engine.serialization import serialize_condition
from explorer.explain.formatting import format_path, use_machine_format
from explorer.language import Message, format_list, lazy, lazyn, quote_text, tr

VERDICTS = {
    "tie": lazy("Your tree is right. It breaks a tie another way."),
    "convention": lazy("Your tree follows another convention."),
    "mistake": lazy("Your tree has a known mistake."),
    "unexplained": lazy("Your tree differs, and we cannot say why."),
}
UNCONFIRMED = lazy("Unconfirmed: your tree can be read only with these assumptions.")
PROPOSAL = lazy("Or did you mean another numbering?")
SAME_IF_CONFIRMED = lazy("If so, your tree is the same as ours.")
_CODES_AS_CATEGORIES = lazy(
    "Yours has a branch for each value of {name}. If those are categories, turn on "
    '"All columns are categories" under Data › Columns, or add --all-nominal.'
)
_EXPLANATION_LINES = {
    "tie": lazy("Tie: {explanation}"),
    "convention": lazy("Convention: {explanation}"),
    "mistake": lazy("Mistake: {explanation}"),
    "unexplained": lazy("Unexplained: {explanation}"),
    "coincidence": lazy("Perhaps by chance: {explanation}"),
}


@dataclass(frozen=True, eq=False)
class CheckReport:
    submitted_nodes: list[SubmittedNode]  # depth first
    differences: list[Difference]  # in depth-first order
    explanations: list[DifferenceExplanation]  # best first; empty if the trees are the same
    warnings: list[Message]
    compared_node_count: int
    assumptions: list[Assumption]  # if there are any, the other fields are conditional on them
    proposals: list[Assumption]  # another numbering, under which a differing tree would be the same

    @property
    def verdict(self) -> Literal["same", "differs", "unconfirmed"]:
        return "unconfirmed" if self.assumptions else "differs" if self.differences else "same"

    @property
    def is_same(self) -> bool:
        return self.verdict == "same"

    @property
    def is_correct(self) -> bool:
        """Whether the trees are the same up to tie-breaking, given the assumptions."""
        return not self.differences or self.explanations[0].kind == "tie"

    @property
    def correct_fraction(self) -> float:
        """The fraction of submitted nodes that are correct for the cases that the submitted tree routes to them."""
        error_count = sum(not difference.is_tie for difference in self.differences)
        return 1.0 if self.is_correct else 1 - error_count / self.compared_node_count


def check_tree(
    text: str,
    model: Model,
    progress: Progress | None = None,
    excluded_columns: Sequence[str] = (),
    is_thorough: bool = True,
    renames: Renames = (),
) -> CheckReport:
    """Compare the tree in `text` with `model.tree`, and diagnose any differences.

    `excluded_columns` are the table's columns that are not attributes, so that a test on one can be reported. Unless
    `is_thorough`, only the presets and single-setting changes are tried, and only the first explanation is certain
    to be listed.
    """
    progress, names = progress or Progress(), NameMatcher(model.tree.data, excluded_columns, renames)
    comparison = compare_trees(parse_tree(text, names, model.tree), model, progress)
    explanations, proposals = list[DifferenceExplanation](), list[Assumption]()
    if comparison.differences and names.uses_numbering:
        alternative = compare_with_other_numbering(text, names, model, progress)
        if alternative and not alternative.comparison.differences:
            proposals = [] if names.assumptions else alternative.names.assumptions
        elif explanation := explain_coded_tree(text, names, model, progress):
            explanations = [explanation]
        elif alternative and (explanation := explain_coded_tree(text, alternative.names, model, progress)):
            # The tree differs from the reference under both numberings, so the verdict does not depend on this one.
            explanations, comparison = [explanation], alternative.comparison
            names.warnings = alternative.list_warnings()
    warnings = [*names.warnings, *comparison.list_warnings()]
    if forced := model.grow_result.forced:
        warnings.append(
            lazyn(
                "Ours includes {count} forced choice, so it may not be the tree that the algorithm grows by itself.",
                "Ours includes {count} forced choices, so it may not be the tree that the algorithm grows by itself.",
                len(forced),
            )
        )
    if comparison.differences and not explanations:
        explanations, search_warnings = explain_differences(comparison, is_export_text(text), progress, is_thorough)
        warnings += search_warnings
    if comparison.differences and (name := _find_coded_column(comparison.submitted, model.tree.data)):
        warnings.append(_CODES_AS_CATEGORIES.fill(name=quote_text(name)))
    if comparison.differences and excluded_columns:
        warnings.append(
            lazy("Ours is grown without {columns}; check that yours is too.", columns=format_list(excluded_columns))
        )
    nodes, node_count = comparison.list_submitted_nodes(), comparison.compared_node_count
    return CheckReport(nodes, comparison.differences, explanations, warnings, node_count, names.assumptions, proposals)


def _find_coded_column(submitted: ParsedTree, data: Dataset) -> str | None:
    """Return the name of a numeric column of codes that `submitted` tests as nominal."""
    attributes = dict.fromkeys(node.attribute for node in submitted.nodes if node.is_numeric_as_nominal)
    coded = (index for index in attributes if index is not None and len(find_codes(data.x[index], len(data))) > 2)
    return next((data.attributes[index].name for index in coded), None)


def describe_consequence(report: CheckReport) -> Message:
    """Return the verdict that applies if the assumptions of an unconfirmed `report` hold."""
    if not report.differences:
        return SAME_IF_CONFIRMED
    if report.is_correct:
        return lazy("If so, your tree is right, and breaks a tie another way.")
    return lazy("If so, your tree differs from ours.")


def format_report(report: CheckReport) -> str:
    blocks = _format_findings(report) if report.differences else [tr("Your tree is the same as ours.")]
    if report.assumptions:
        question = _format_question(UNCONFIRMED, report.assumptions, describe_consequence(report))
        blocks = [question, *blocks[1:]]
    if report.proposals:
        blocks.insert(1, _format_question(PROPOSAL, report.proposals, SAME_IF_CONFIRMED))
    return "\n\n".join([*blocks, *map(str, report.warnings)]) + "\n"


def _format_question(heading: Message, assumptions: list[Assumption], consequence: Message) -> str:
    flags = " ".join("--rename " + quote_argument(f"{each.submitted}={each.reference}") for each in assumptions)
    question = "\n  ".join([str(heading), *(str(each.text) for each in assumptions)])
    return "\n".join([question, str(consequence), tr("To confirm that, or correct it, add: {flags}", flags=flags)])


def _format_findings(report: CheckReport) -> list[str]:
    first, *others = report.differences
    scores = [describe_attribute_scores(first.statistics, attribute) for attribute in first.attributes]
    best, *alternatives = [_EXPLANATION_LINES[each.kind].fill(explanation=each.text) for each in report.explanations]
    blocks = [
        f"{VERDICTS[report.explanations[0].kind]}\n{best}",
        format_difference(tr("The first difference is at: {path}", path=format_path(first.path)), first, scores),
    ]
    if alternatives:
        blocks.append("\n  ".join([tr("It could also be:"), *map(str, alternatives)]))
    return blocks + [format_difference(tr("Also at: {path}", path=format_path(other.path)), other) for other in others]


def format_difference(heading: str, difference: Difference, scores: Sequence[Message] = ()) -> str:
    submitted_line = tr("Yours: {node}", node=difference.submitted_text)
    reference_line = tr("Ours:  {node}", node=difference.reference_text)
    return "\n  ".join([heading, submitted_line, reference_line, str(difference.verdict), *map(str, scores)])


def serialize_report(report: CheckReport) -> dict[str, Any]:
    """Return the report as JSON data. It is machine-readable, so its text is always in English."""
    with use_machine_format():
        differences = [serialize_difference(difference) for difference in report.differences]
        first = differences[0] if differences else {}
        return {
            "same": None if report.assumptions else report.is_same,
            "assumptions": [_serialize_assumption(assumption) for assumption in report.assumptions],
            "proposals": [_serialize_assumption(assumption) for assumption in report.proposals],
            **{key: first.get(key) for key in ("path", "yours", "ours")},
            "explanations": [serialize_explanation(explanation) for explanation in report.explanations],
            "differences": differences,
            "remarks": [str(warning) for warning in report.warnings],
        }


def _serialize_assumption(assumption: Assumption) -> dict[str, str]:
    return {"theirs": assumption.submitted, "ours": assumption.reference, "text": str(assumption.text)}


def serialize_difference(difference: Difference) -> dict[str, Any]:
    return {
        "path": [branch.ascii_text for branch in difference.path],
        "yours": str(difference.submitted_text),
        "ours": str(difference.reference_text),
        "verdict": str(difference.verdict),
    }


def serialize_explanation(explanation: DifferenceExplanation) -> dict[str, Any]:
    forced = [
        {"path": list(map(serialize_condition, choice.path)), "attribute": choice.attribute, "cut": choice.cut}
        for choice in explanation.forced
    ]
    return {"kind": explanation.kind, "text": str(explanation.text), "changes": explanation.changes, "forced": forced}
