"""Steps, sentences and comparison bars that explain pruning decisions."""

from typing import NamedTuple

import numpy as np

from explorer.engine.prune.chi2 import ContingencyTable
from explorer.engine.prune.methods import PruningMethod
from explorer.engine.prune.result import Decision, PruningAction, PruningResult
from explorer.engine.tree import Tree
from explorer.engine.value_types import StopReason
from explorer.explain.formatting import MAX_DIGITS, append_decimals_note, format_compact, format_score, get_digits
from explorer.language import Message, Sentence, format_weight, join_sentences, lazy, tr, trn

_TIE_TOLERANCE, _ENGINE_TOLERANCE = 1e-9, 1e-6  # rounding noise; the excess that the engine allows a simpler tree


class ActionLabels(NamedTuple):
    title: Message  # of its button in a quiz
    conclusion: Sentence
    correct_feedback: Message
    incorrect_feedback: Message


_ACTION_LABELS = {
    PruningAction.KEEP: ActionLabels(
        lazy("Keep"),
        # Translators: the text between asterisks is emphasized.
        lazy("{inequality}, so *keep*"),
        lazy("Right: keep."),
        lazy("Not keep."),
    ),
    PruningAction.PRUNE: ActionLabels(
        lazy("Prune"), lazy("{inequality}, so *prune*"), lazy("Right: prune."), lazy("Not prune.")
    ),
    PruningAction.RAISE: ActionLabels(
        lazy("Raise"), lazy("{inequality}, so *raise*"), lazy("Right: raise."), lazy("Not raise.")
    ),
}
_PRE_PRUNING_ACTION_LABELS = {
    PruningAction.KEEP: ActionLabels(
        lazy("Split"), lazy("{inequality}, so *split*"), lazy("Right: split."), lazy("Not split.")
    ),
    PruningAction.PRUNE: ActionLabels(
        lazy("Stop"), lazy("{inequality}, so *stop*"), lazy("Right: stop."), lazy("Not stop.")
    ),
}


def get_action_labels(method: PruningMethod) -> dict[PruningAction, ActionLabels]:
    """Pre-pruning has no subtree to keep or prune, so it splits or stops."""
    return _PRE_PRUNING_ACTION_LABELS if method.stops_growth else _ACTION_LABELS


class PruneStep(NamedTuple):
    decision_index: int
    is_move: bool  # the extra step after a raise, in which the branch moves up

    def count_applied_decisions(self, pruning: PruningResult, is_quiz_pending: bool = False) -> int:
        is_raise = pruning.decisions.actions[self.decision_index] == PruningAction.RAISE
        return self.decision_index + int(self.is_move or not (is_quiz_pending or is_raise))


class ComparisonBar(NamedTuple):
    """One side of a comparison. `total` is `observed` plus the method's correction."""

    label: str
    observed: float
    total: float
    is_winner: bool


class PruneComparison(NamedTuple):
    unit: str
    observed_label: str
    added_label: str
    bars: list[ComparisonBar]
    inequality: str
    decimals: int
    counts_cases: bool  # the totals are weights, printed without trailing zeros


class PruneSteps:
    """One step for each decision, and one more after each raise."""

    def __init__(self, pruning: PruningResult) -> None:
        is_raise = pruning.decisions.actions == PruningAction.RAISE
        self._decisions = np.repeat(np.arange(len(is_raise)), 1 + is_raise)
        self._nodes = pruning.decisions.nodes[self._decisions]

    def __len__(self) -> int:
        return len(self._decisions)

    def __getitem__(self, step: int) -> PruneStep:
        return PruneStep(int(self._decisions[step]), bool(step and self._decisions[step - 1] == self._decisions[step]))

    def find_node_step(self, node: int) -> int | None:
        """Return the first step that decides on `node`, if any."""
        steps = np.flatnonzero(self._nodes == node)
        return int(steps[0]) if len(steps) else None


def build_tree_after_decisions(pruning: PruningResult, decision_count: int) -> Tree:
    """Apply the first `decision_count` decisions. With pre-pruning, the undecided tests are not grown yet."""
    tree = pruning.replay_decisions(decision_count)
    undecided_nodes = pruning.decisions.nodes[decision_count:]
    return tree.prune_nodes(undecided_nodes, StopReason.PRUNED) if pruning.method.stops_growth else tree


def _get_default_decimals(method: PruningMethod) -> int:
    """A rate, α, χ² or a loss is a score. A number of errors has two decimals, like a weight."""
    is_score = method.compares_rates or method.compares_alpha or method.tests_significance or method.base_cost_label
    return get_digits() if is_score else 2


def _choose_decimals(method: PruningMethod, decision: Decision) -> int:
    """Return the fewest decimals at which rounded scores compare like exact ones, with and without the margin."""
    pairs = [(decision.leaf_cost, decision.subtree_cost)]
    if np.isfinite(decision.branch_cost):
        pairs += [(decision.branch_cost, decision.subtree_cost), (decision.leaf_cost, decision.branch_cost)]
    tolerance = _TIE_TOLERANCE if decision.action == PruningAction.KEEP else _ENGINE_TOLERANCE

    def compare_to_zero(excess: float, tolerance: float = _TIE_TOLERANCE) -> int:
        return int(excess > tolerance) - int(excess < -_TIE_TOLERANCE)

    def preserves_comparisons(decimals: int) -> bool:
        return all(
            compare_to_zero(round(first, decimals) - round(second, decimals) - margin)
            == compare_to_zero(first - second - margin, tolerance)
            for first, second in pairs
            for margin in {0, method.margin}
        )

    default_decimals = _get_default_decimals(method)
    return next(filter(preserves_comparisons, range(default_decimals, MAX_DIGITS + 1)), default_decimals)


def _format_scores(method: PruningMethod, decision: Decision) -> dict[str, str]:
    format_value = format_weight if method.needs_validation else format_score
    sides = {"leaf": decision.leaf_cost, "subtree": decision.subtree_cost, "branch": decision.branch_cost}
    decimals = _choose_decimals(method, decision)
    return {name: format_value(value, decimals) for name, value in sides.items() if np.isfinite(value)}


def _build_bars(method: PruningMethod, decision: Decision) -> list[ComparisonBar]:
    is_kept, is_pruned = decision.action == PruningAction.KEEP, decision.action == PruningAction.PRUNE
    if method.compares_alpha:
        return [
            ComparisonBar(tr("Saved for each leaf (g)"), decision.leaf_cost, decision.leaf_cost, is_kept),
            ComparisonBar(tr("Price of a leaf (α)"), decision.subtree_cost, decision.subtree_cost, is_pruned),
        ]
    if method.tests_significance:
        return [
            ComparisonBar(tr("Statistic (Δ)"), decision.leaf_cost, decision.leaf_cost, is_kept),
            ComparisonBar(tr("Critical value"), decision.subtree_cost, decision.subtree_cost, is_pruned),
        ]
    scale = 1 / decision.weight if method.compares_rates and decision.weight else 1.0
    subtree_label = tr("With the test") if method.stops_growth else tr("As a subtree")
    observed = decision.leaf_errors * scale, decision.subtree_errors * scale
    if method.base_cost_label:
        penalty = decision.leaf_penalty
        observed = decision.leaf_cost - penalty, decision.subtree_cost - penalty * decision.leaf_count
    bars = [
        ComparisonBar(tr("As a leaf"), observed[0], decision.leaf_cost, is_pruned),
        ComparisonBar(subtree_label, observed[1], decision.subtree_cost, is_kept),
    ]
    if np.isfinite(decision.branch_cost):
        is_raised = decision.action == PruningAction.RAISE
        bars.append(ComparisonBar(tr("Largest branch"), decision.branch_errors, decision.branch_cost, is_raised))
    return bars


def _format_inequality(method: PruningMethod, decision: Decision) -> str:
    scores = _format_scores(method, decision)
    sign = "≤" if decision.action == PruningAction.PRUNE else "=" if scores["leaf"] == scores["subtree"] else ">"
    if method.margin:
        scores["subtree"] += f" + {format_compact(method.margin)}"
    if decision.action == PruningAction.RAISE:
        return tr("branch {branch} ≤ subtree {subtree}", **scores)
    if method.compares_alpha:
        return f"g {scores['leaf']} {sign} α {scores['subtree']}"
    if method.tests_significance:
        return tr("Δ {leaf} {sign} critical value {subtree}", sign=sign, **scores)
    if method.stops_growth:
        return tr("leaf {leaf} {sign} test {subtree}", sign=sign, **scores)
    return tr("leaf {leaf} {sign} subtree {subtree}", sign=sign, **scores)


def build_comparison(method: PruningMethod, decision: Decision) -> PruneComparison:
    labels = "", ""
    if method.correction_label:
        labels = str(method.base_cost_label or tr("observed")), str(method.correction_label)
    bars, inequality = _build_bars(method, decision), _format_inequality(method, decision)
    decimals = _choose_decimals(method, decision)
    return PruneComparison(str(method.unit), *labels, bars, inequality, decimals, method.needs_validation)


def describe_decision(method: PruningMethod, decision: Decision, tree: Tree) -> str:
    """Explain `decision`. `tree` is the tree just before it."""
    text = _describe_costs(method, decision, tree)
    return append_decimals_note(text, _choose_decimals(method, decision), _get_default_decimals(method))


def _describe_costs(method: PruningMethod, decision: Decision, tree: Tree) -> str:
    scores, is_kept = _format_scores(method, decision), decision.action == PruningAction.KEEP
    names = {"attribute": tree.get_attribute_name(decision.node), "label": tree.get_class_name(decision.node)}
    near_tie_note = tr("Within {margin}, the simpler tree wins.", margin=format_compact(method.margin))
    if decision.action == PruningAction.RAISE:
        text = tr(
            "Raise the largest branch, {condition}: with all the cases here, it is estimated at {branch} errors, "
            "against {subtree} for the subtree and {leaf} for a leaf.",
            condition=tree.get_branch(decision.largest_child).display_text,
            **scores,
        )
        return str(join_sentences(text, near_tie_note if decision.branch_cost > decision.subtree_cost else None))
    if method.needs_validation and not decision.weight:
        if is_kept:
            return tr("Keep the test on {attribute}: no validation case comes this way, so it is a tie.", **names)
        return tr(
            "Prune the test on {attribute} to the leaf {label}: no validation case comes this way, so it is a tie.",
            **names,
        )
    note = tr("That is a tie.") if scores["leaf"] == scores["subtree"] else None
    if method.margin and not is_kept and decision.leaf_cost > decision.subtree_cost:
        note = near_tie_note
    if method.tests_significance:
        note = tr("So the tests above it stay too, without a χ² test.") if is_kept and decision.node else None
    message = method.keep_message if is_kept else method.prune_message
    verdict = message.fill(
        attribute=names["attribute"], label=names["label"], leaf=scores["leaf"], subtree=scores["subtree"]
    )
    return str(join_sentences(verdict, note))


def list_branch_names(tree: Tree, node: int, table: ContingencyTable) -> list[str]:
    """Name each row of `table`, the contingency table at `node`."""
    branches = tree.get_child_branches(node)
    return [tr("Dropped cases") if child == node else branches[child].display_text for child in table.children.tolist()]


def describe_critical_value(pruning: PruningResult, decision: Decision, table: ContingencyTable) -> str:
    return trn(
        "With {count} degree of freedom, the critical value at significance level {level} is {value}.",
        "With {count} degrees of freedom, the critical value at significance level {level} is {value}.",
        table.degrees_of_freedom,
        level=format_compact(pruning.significance or 0),
        value=_format_scores(pruning.method, decision)["subtree"],
    )


def describe_subtree_raising(decision: Decision, before: Tree) -> str:
    replaced = before.get_attribute_name(decision.node)
    if before.is_leaf[decision.largest_child]:
        return tr("The leaf takes the place of the test on {attribute}.", attribute=replaced)
    raised = before.get_attribute_name(decision.largest_child)
    move = tr("The test on {raised} moves up to replace {replaced}.", raised=raised, replaced=replaced)
    cases = trn(
        "The {count} case goes down it afresh, not just its own {weight}, and then it is pruned again.",
        "All {count} cases go down it afresh, not just its own {weight}, and then it is pruned again.",
        before.case_totals[decision.node],
        weight=format_weight(before.case_totals[decision.largest_child]),
    )
    return str(join_sentences(move, cases))


def grade_pruning_answer(method: PruningMethod, decision: Decision, answer: PruningAction) -> tuple[bool, str]:
    """Return whether `answer` is correct, and feedback. An action that ties with the method's is correct too."""
    labels = get_action_labels(method)[answer]
    if answer == decision.action:
        return True, str(labels.correct_feedback)
    scores = {
        PruningAction.KEEP: decision.subtree_cost,
        PruningAction.PRUNE: decision.leaf_cost,
        PruningAction.RAISE: decision.branch_cost,
    }
    if abs(scores[answer] - scores[decision.action]) < _TIE_TOLERANCE and not method.tests_significance:
        return True, tr("Right: it is a tie, so either will do.")
    return False, str(labels.incorrect_feedback)
