"""Stage 2: for each class, the subset of its candidate rules with the minimum description length."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.engine.progress import Progress
from explorer.engine.rules.bit_sets import BitTable, Coverage, compute_union
from explorer.engine.rules.encoding import THEORY_WEIGHT, DescriptionLength, Mask, SubsetScorer, compute_rule_bits
from explorer.engine.rules.local_search import find_first_minimum, find_local_minimum
from explorer.engine.rules.rule_set import Rule
from explorer.language import lazy

__all__ = ["MIN_ACCURACY", "THEORY_WEIGHT", "CandidateCost", "Selection", "iterate_costs", "select_rules"]

MIN_ACCURACY = 0.3  # a less accurate candidate covers no case, and is never selected
MAX_EXHAUSTIVE_RULES = 10
START_PROBABILITIES = np.linspace(0, 1, 11)
_SEED = 0


class Selection(NamedTuple):
    """The result for one class. The indices refer to the list of all candidates."""

    label: int
    candidate_indices: tuple[int, ...]
    selected_indices: tuple[int, ...]
    is_exhaustive: bool
    length: DescriptionLength
    empty_length: DescriptionLength  # with no rule selected
    coverage: Coverage  # of the selected rules; its errors are the false positives
    false_negatives: float
    case_false_negatives: float  # without the class factor


class CandidateCost(NamedTuple):
    """The class's description length with and without one candidate, while the others stay as selected."""

    candidate_index: int
    is_selected: bool
    is_eligible: bool  # False below MIN_ACCURACY
    coverage: Coverage  # of this rule alone
    rule_bits: float  # before THEORY_WEIGHT and the credit for the rules' order
    length_with: DescriptionLength
    length_without: DescriptionLength

    @property
    def added_bits(self) -> float:
        """The theory bits that the rule costs."""
        return self.length_with.theory_bits - self.length_without.theory_bits

    @property
    def saved_bits(self) -> float:
        """The exception bits that the rule saves."""
        return self.length_without.exception_bits - self.length_with.exception_bits

    @property
    def net_saved_bits(self) -> float:
        return self.saved_bits - self.added_bits


def is_eligible(rule: Rule) -> bool:
    return rule.accuracy >= MIN_ACCURACY


def search_subsets(scorer: SubsetScorer, progress: Progress) -> Mask:
    """Return the first cheapest of all subsets or, if there are too many, of the local minima from random starts."""
    rule_count = len(scorer.covers)
    if rule_count <= MAX_EXHAUSTIVE_RULES:  # counting in binary, with the first rule as the lowest bit
        masks = (np.arange(2**rule_count)[:, None] >> np.arange(rule_count)) % 2 == 1
    else:
        starts = (
            np.random.default_rng(_SEED).random((len(START_PROBABILITIES), rule_count)) < START_PROBABILITIES[:, None]
        )
        masks = np.array([find_local_minimum(scorer, start, progress) for start in starts])
    return np.asarray(masks[find_first_minimum(np.add(*scorer.score_subsets(masks)))])


def select_rules(candidates: tuple[Rule, ...], table: BitTable, progress: Progress) -> Iterator[Selection]:
    """Yield a Selection for each class that has candidates."""
    rule_bits, finished_count = compute_rule_bits(table, candidates), 0
    for label in sorted({rule.label for rule in candidates}):
        progress.report(lazy("Selecting the rules"), finished_count / len(candidates))
        indices = tuple(index for index, rule in enumerate(candidates) if rule.label == label)
        eligible = np.array([index for index in indices if is_eligible(candidates[index])], int)
        covers = table.match_rules([candidates[index].conditions for index in eligible])
        scorer = SubsetScorer(table, label, covers, rule_bits[eligible])
        mask = search_subsets(scorer, progress)
        covered = compute_union(covers[mask])
        uncovered = table.compute_coverage(table.match_class(label) & ~covered, label)
        finished_count += len(indices)
        yield Selection(
            label,
            indices,
            tuple(eligible[mask].tolist()),
            len(eligible) <= MAX_EXHAUSTIVE_RULES,
            scorer.compute_length(mask),
            scorer.compute_length(np.zeros_like(mask)),
            table.compute_coverage(covered, label),
            uncovered.weight,
            uncovered.case_total,
        )


def iterate_costs(selection: Selection, candidates: tuple[Rule, ...], table: BitTable) -> Iterator[CandidateCost]:
    rules = tuple(candidates[index] for index in selection.candidate_indices)
    covers, rule_bits = table.match_rules([rule.conditions for rule in rules]), compute_rule_bits(table, rules)
    mask = np.isin(selection.candidate_indices, selection.selected_indices)
    eligible = np.array([is_eligible(rule) for rule in rules])
    scorer = SubsetScorer(table, selection.label, covers * eligible[:, None], rule_bits)
    toggled_bits = scorer.score_subsets(mask ^ np.eye(len(mask), dtype=bool))
    for i, index in enumerate(selection.candidate_indices):
        toggled = DescriptionLength(*(float(bits[i]) for bits in toggled_bits))
        lengths = (selection.length, toggled) if mask[i] else (toggled, selection.length)
        coverage = table.compute_coverage(covers[i], selection.label)
        yield CandidateCost(index, bool(mask[i]), bool(eligible[i]), coverage, float(rule_bits[i]), *lengths)
