"""Detection of submitted tests that the algorithm could choose with different tie-breaking."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.check import costs
from explorer.check.budget import SearchBudget
from explorer.check.compare.groupings import score_submitted_grouping
from explorer.check.compare.match import match_branches
from explorer.check.compare.traversal import BranchMap, NodeVisit
from explorer.check.parse.parsed_tree import ParsedTree
from explorer.engine.force import ForcedChoice, create_forced_choice
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import TrainingContext
from explorer.engine.value_types import SplitTest, Verdict


class SplitAgreement(NamedTuple):
    test: SplitTest  # the submitted test in the engine's form
    branch_map: BranchMap
    is_tie: bool


class TieBreakFit(NamedTuple):
    forced: tuple[ForcedChoice, ...]  # the submitted choice at each tie
    is_complete: bool  # the algorithm could have chosen every submitted test
    min_gain: float  # among the tests that it could have chosen
    min_node_weight: float  # among the nodes of those tests


def _compute_cut_score(statistics: NodeStatistics, attribute: int, cut: float) -> float:
    """Return the gain or gain ratio of `attribute` at `cut`, after any penalty."""
    entry = statistics.find_nearest_cut(attribute, cut)
    gain = float(entry.gain - statistics.scores[attribute].penalty)
    uses_ratio = statistics.settings.by_ratio and entry.split_info
    return gain / float(entry.split_info) if uses_ratio else gain


def _iterate_winning_cuts(statistics: NodeStatistics, attribute: int) -> Iterator[tuple[float | None, bool]]:
    """Yield each cut with which `attribute` could win (None for its best), and whether that requires a tie."""
    is_eligible = np.array([score.verdict <= Verdict.TIED for score in statistics.scores])
    if statistics.best_attribute is None or not is_eligible[attribute]:
        return
    if statistics.get_verdict(attribute) != Verdict.LOWER:
        yield None, attribute != statistics.best_attribute
    if statistics.has_cuts(attribute):
        # Cuts with equal gain can differ in ratio, so a losing attribute may have a cut that would have won.
        is_eligible[attribute] = False
        best_other_score = np.max(statistics.criterion_scores[is_eligible], initial=-np.inf)
        for cut in statistics.find_tied_cuts(attribute).tolist():
            if best_other_score - _compute_cut_score(statistics, attribute, cut) <= statistics.settings.tolerance:
                yield cut, True


def _iterate_winning_tests(visit: NodeVisit, attribute: int) -> Iterator[tuple[SplitTest | None, bool]]:
    """Yield each test with which `attribute` could win, and whether that requires a tie."""
    statistics, settings = visit.statistics, visit.training.settings
    for cut, is_tie in _iterate_winning_cuts(statistics, attribute):
        yield statistics.build_test(attribute, cut), is_tie
        if (grouping := score_submitted_grouping(visit)) and grouping.is_admissible:
            # At an equal ratio, a lower gain could fall below the average.
            min_gain = min(statistics.scores[attribute].gain, statistics.average_gain) if settings.average_gain else 0
            is_equal = abs(grouping.score - statistics.criterion_scores[attribute]) <= settings.tolerance
            if is_equal and grouping.gain >= min_gain - settings.tolerance:
                yield grouping.test, True


def find_agreement(visit: NodeVisit) -> SplitAgreement | None:
    """Return the submitted test if it is the algorithm's choice for these cases, or ties with that choice."""
    if (attribute := visit.node.attribute) is None:
        return None
    for test, is_tie in _iterate_winning_tests(visit, attribute):
        if test is not None:
            branch_map = match_branches(visit.submitted, visit.node, visit.training.data, test, lambda: visit.cases)
            if branch_map is not None:
                return SplitAgreement(test, branch_map, is_tie)
    return None


def fit_tie_breaks(submitted: ParsedTree, training: TrainingContext, budget: SearchBudget) -> TieBreakFit:
    """Follow the submitted tests while the algorithm agrees. Leaves are not checked, since pruning may explain them."""
    forced, is_complete, min_gain, min_node_weight = [], True, np.inf, np.inf
    pending = [NodeVisit.from_root(submitted, training)]
    while pending:
        visit = pending.pop()
        if visit.node.attribute is None or visit.is_empty:
            continue
        budget.charge(costs.estimate_node_statistics(training.data, training.settings, len(visit.cases)))
        if (agreement := find_agreement(visit)) is None:
            is_complete = False
            continue
        if agreement.is_tie:
            conditions = tuple(branch.condition for branch in visit.path)
            forced.append(create_forced_choice(visit.statistics, conditions, agreement.test))
        min_gain = min(min_gain, visit.statistics.scores[visit.node.attribute].gain)
        min_node_weight = min(min_node_weight, visit.statistics.weight)
        children, absent_branches = visit.split_cases(agreement.test, agreement.branch_map)
        is_complete = is_complete and not absent_branches
        pending += reversed(children.values())
    return TieBreakFit(tuple(forced), is_complete, float(min_gain), float(min_node_weight))
