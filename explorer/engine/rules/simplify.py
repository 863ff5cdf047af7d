"""Stage 1: each path becomes a rule, and loses the conditions that do not lower its pessimistic error rate."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from explorer.engine.progress import Progress
from explorer.engine.prune.estimate import Confidence, estimate_errors
from explorer.engine.rules.bit_sets import BitTable, Coverage, intersect_others
from explorer.engine.rules.rule_set import Rule
from explorer.engine.settings import Settings
from explorer.engine.tree import Branch, Tree
from explorer.language import lazy

# Release 8 interpolates z in this table. The exact z gives other rules.
_CONFIDENCE_LEVELS = 0, 0.001, 0.005, 0.01, 0.05, 0.10, 0.20, 0.40, 1
_Z_VALUES = 4.0, 3.09, 2.58, 2.33, 1.65, 1.28, 0.84, 0.25, 0
RATE_TOLERANCE = 1e-10
MIN_LEAF_WEIGHT = 1


class Path(NamedTuple):
    leaf: int
    conditions: tuple[Branch, ...]  # from the root down, unmerged
    label: int


class Estimate(NamedTuple):
    coverage: Coverage
    observed_rate: float  # e / n
    pessimistic_rate: float  # U


class Round(NamedTuple):
    """One attempt to delete a condition."""

    conditions: tuple[Branch, ...]
    estimate: Estimate  # with all of `conditions`
    estimates_without: tuple[Estimate, ...]  # without each of `conditions`
    deleted_index: int | None  # into `conditions`; None in the last round

    @property
    def remaining_conditions(self) -> tuple[Branch, ...]:
        index = self.deleted_index
        return self.conditions if index is None else self.conditions[:index] + self.conditions[index + 1 :]


class Outcome(Enum):
    KEPT = auto()
    SMALL_LEAF = auto()  # the leaf's weight is below MIN_LEAF_WEIGHT, so the path is not simplified
    NO_CONDITIONS = auto()
    NO_CASES = auto()
    INACCURATE = auto()  # its pessimistic rate is no lower than the default rate
    DUPLICATE = auto()


class Simplification(NamedTuple):
    path: Path
    rule: Rule  # with the conditions that remain
    default_rate: float  # d: the error rate of predicting the rule's class for every case
    outcome: Outcome
    candidate_index: int | None  # for KEPT its own index, for DUPLICATE that of the earlier rule

    @property
    def deleted_count(self) -> int:
        return len(self.path.conditions) - len(self.rule.conditions)


def compute_rule_confidence(settings: Settings) -> Confidence:
    z = float(np.interp(settings.confidence, _CONFIDENCE_LEVELS, _Z_VALUES))
    return Confidence(settings.confidence, z, settings.tolerance)


def list_paths(tree: Tree) -> tuple[Path, ...]:
    """Return the path to each non-empty leaf, depth first."""
    conditions: dict[int, tuple[Branch, ...]] = {0: ()}
    for node in tree.inner_nodes.tolist():
        conditions |= {child: (*conditions[node], branch) for child, branch in tree.get_child_branches(node).items()}
    leaves = tree.leaves[~tree.is_empty[tree.leaves]].tolist()
    return tuple(Path(leaf, conditions[leaf], int(tree.label[leaf])) for leaf in leaves)


def compute_default_rate(table: BitTable, label: int) -> float:
    return float(1 - (table.class_weights[label] + 1) / (table.total_weight + 2))


@lru_cache(maxsize=4096)  # successive rounds and neighbouring paths repeat most counts
def estimate_rates(default_rate: float, confidence: Confidence, *counts: float) -> Estimate:
    coverage = Coverage(*counts)
    weight, errors = coverage.weight, coverage.errors
    if weight < confidence.tolerance:
        return Estimate(coverage, 0.0, default_rate)
    return Estimate(coverage, errors / weight, estimate_errors(weight, errors, confidence) / weight)


def choose_deletion(estimate: Estimate, estimates_without: list[Estimate]) -> int | None:
    """If some deletion makes either rate no worse, return the one with the lowest pessimistic rate (last of equals)."""
    if not any(
        without.pessimistic_rate <= estimate.pessimistic_rate + RATE_TOLERANCE
        or without.observed_rate <= estimate.observed_rate + RATE_TOLERANCE
        for without in estimates_without
    ):
        return None
    rates = [without.pessimistic_rate for without in estimates_without]
    max_rate = min(rates) + RATE_TOLERANCE
    return max(index for index, rate in enumerate(rates) if rate <= max_rate)


def iterate_rounds(path: Path, table: BitTable, confidence: Confidence) -> Iterator[Round]:
    conditions, matches = path.conditions, table.match_conditions(path.conditions)
    default_rate, coverage_matrix = compute_default_rate(table, path.label), table.build_coverage_matrix(path.label)
    while True:
        coverages = (np.bitwise_count(intersect_others(matches, table.all_rows)) @ coverage_matrix).tolist()
        *estimates_without, estimate = [estimate_rates(default_rate, confidence, *row) for row in coverages]
        deleted_index = choose_deletion(estimate, estimates_without)
        yield (current_round := Round(conditions, estimate, tuple(estimates_without), deleted_index))
        if deleted_index is None:
            return
        conditions, matches = current_round.remaining_conditions, matches[np.arange(len(matches)) != deleted_index]


def classify_outcome(last_round: Round, default_rate: float) -> Outcome:
    if not last_round.conditions:
        return Outcome.NO_CONDITIONS
    if not last_round.estimate.coverage.weight:
        return Outcome.NO_CASES
    return Outcome.INACCURATE if last_round.estimate.pessimistic_rate >= default_rate - RATE_TOLERANCE else Outcome.KEPT


def simplify_paths(tree: Tree, table: BitTable, confidence: Confidence, progress: Progress) -> Iterator[Simplification]:
    paths = list_paths(tree)
    candidate_indices: dict[tuple[frozenset[Branch], int], int] = {}
    for path_index, path in enumerate(paths):
        progress.report(lazy("Simplifying the rules"), path_index / len(paths))
        default_rate, rounds = compute_default_rate(table, path.label), iterate_rounds(path, table, confidence)
        if tree.weight[path.leaf] < MIN_LEAF_WEIGHT - confidence.tolerance:
            last_round, outcome = next(rounds), Outcome.SMALL_LEAF
        else:
            *_, last_round = rounds
            outcome = classify_outcome(last_round, default_rate)
        rule, candidate_index = Rule(last_round.conditions, path.label, 1 - last_round.estimate.pessimistic_rate), None
        if outcome is Outcome.KEPT:
            key = frozenset(rule.conditions), rule.label
            outcome = Outcome.DUPLICATE if key in candidate_indices else outcome
            candidate_index = candidate_indices.setdefault(key, len(candidate_indices))
        yield Simplification(path, rule, default_rate, outcome, candidate_index)
