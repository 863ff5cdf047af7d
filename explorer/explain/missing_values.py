"""Sentences on how a test routes the cases with a missing value."""

from enum import Enum, auto

import numpy as np

from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.language import Sentence, format_weight, lazyn


class _Routing(Enum):
    """Where a test sends the cases with a missing value."""

    MISSING_BRANCH = auto()
    DROPPED = auto()
    DEFAULT_BRANCH = auto()
    SOME_BRANCHES = auto()
    BOTH_BRANCHES = auto()
    THREE_BRANCHES = auto()
    ALL_BRANCHES = auto()


def _get_routing(statistics: NodeStatistics, split: Split) -> _Routing:
    receiving_count = int(np.count_nonzero(split.missing_fractions))
    if split.test.has_missing_branch:
        return _Routing.MISSING_BRANCH
    if not receiving_count:
        return _Routing.DROPPED
    if statistics.settings.missing_split == "fill":
        return _Routing.DEFAULT_BRANCH
    if receiving_count < len(split.branches):
        return _Routing.SOME_BRANCHES
    return {2: _Routing.BOTH_BRANCHES, 3: _Routing.THREE_BRANCHES}.get(receiving_count, _Routing.ALL_BRANCHES)


def _describe_whole_cases(routing: _Routing, count: float) -> Sentence:
    return {
        _Routing.MISSING_BRANCH: lazyn(
            "One case has no {name} and goes down a branch of its own.",
            "{count} cases have no {name} and go down a branch of their own.",
            count,
        ),
        _Routing.DROPPED: lazyn(
            "One case has no {name} and is dropped here.", "{count} cases have no {name} and are dropped here.", count
        ),
        _Routing.DEFAULT_BRANCH: lazyn(
            "One case has no {name} and goes whole down the branch of the imputed value, {branch}.",
            "{count} cases have no {name} and go whole down the branch of the imputed value, {branch}.",
            count,
        ),
        _Routing.SOME_BRANCHES: lazyn(
            "One case has no {name} and goes down each branch that has known cases, in proportion.",
            "{count} cases have no {name} and go down each branch that has known cases, in proportion.",
            count,
        ),
        _Routing.BOTH_BRANCHES: lazyn(
            "One case has no {name} and goes down both branches, in proportion.",
            "{count} cases have no {name} and go down both branches, in proportion.",
            count,
        ),
        _Routing.THREE_BRANCHES: lazyn(
            "One case has no {name} and goes down all three branches, in proportion.",
            "{count} cases have no {name} and go down all three branches, in proportion.",
            count,
        ),
        _Routing.ALL_BRANCHES: lazyn(
            "One case has no {name} and goes down all {branches} branches, in proportion.",
            "{count} cases have no {name} and go down all {branches} branches, in proportion.",
            count,
        ),
    }[routing]


def _describe_fractional_cases(routing: _Routing, count: float) -> Sentence:
    return {
        _Routing.MISSING_BRANCH: lazyn(
            "Part of one case (weight {weight}) has no {name} and goes down a branch of its own.",
            "Parts of {count} cases (weight {weight}) have no {name} and go down a branch of their own.",
            count,
        ),
        _Routing.DROPPED: lazyn(
            "Part of one case (weight {weight}) has no {name} and is dropped here.",
            "Parts of {count} cases (weight {weight}) have no {name} and are dropped here.",
            count,
        ),
        _Routing.DEFAULT_BRANCH: lazyn(
            "Part of one case (weight {weight}) has no {name} and goes whole down the branch of the imputed value, "
            "{branch}.",
            "Parts of {count} cases (weight {weight}) have no {name} and go whole down the branch of the imputed "
            "value, {branch}.",
            count,
        ),
        _Routing.SOME_BRANCHES: lazyn(
            "Part of one case (weight {weight}) has no {name} and "
            "goes down each branch that has known cases, in proportion.",
            "Parts of {count} cases (weight {weight}) have no {name} and "
            "go down each branch that has known cases, in proportion.",
            count,
        ),
        _Routing.BOTH_BRANCHES: lazyn(
            "Part of one case (weight {weight}) has no {name} and goes down both branches, in proportion.",
            "Parts of {count} cases (weight {weight}) have no {name} and go down both branches, in proportion.",
            count,
        ),
        _Routing.THREE_BRANCHES: lazyn(
            "Part of one case (weight {weight}) has no {name} and goes down all three branches, in proportion.",
            "Parts of {count} cases (weight {weight}) have no {name} and go down all three branches, in proportion.",
            count,
        ),
        _Routing.ALL_BRANCHES: lazyn(
            "Part of one case (weight {weight}) has no {name} and goes down all {branches} branches, in proportion.",
            "Parts of {count} cases (weight {weight}) have no {name} and "
            "go down all {branches} branches, in proportion.",
            count,
        ),
    }[routing]


def describe_missing_values(statistics: NodeStatistics, split: Split) -> str:
    """Describe how `split` routes the cases with a missing value. Return "" if there are none."""
    # A row with a count stands for several cases.
    rows = statistics.cases.rows[split.case_branches < 0]
    count, full_weight = float(statistics.data.case_counts[rows].sum()), statistics.data.weights[rows].sum()
    if not count:
        return ""
    weight = split.missing_weights.sum()
    describe_cases = _describe_fractional_cases if full_weight - weight > 1e-9 * full_weight else _describe_whole_cases
    message = describe_cases(_get_routing(statistics, split), count).fill(
        name=statistics.data.attributes[split.attribute].name,
        weight=format_weight(weight),
        branch=split.branches[split.missing_fractions.argmax()].edge_label,
        branches=len(split.branches),
    )
    return str(message)
