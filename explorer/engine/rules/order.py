"""Stage 3: the order of the classes, the default class, and dropping the rules that add training errors."""

from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Floats
from explorer.engine.progress import Progress
from explorer.engine.rules.bit_sets import BitSets, BitTable, Coverage, compute_union, remove_earlier
from explorer.engine.rules.rule_set import Rule
from explorer.engine.rules.select import Selection
from explorer.language import lazy

_ACCURACY_DIGITS = 10  # accuracies that differ by rounding error are equal


class ClassRank(NamedTuple):
    """The choice of the next class."""

    label: int
    candidate_indices: tuple[int, ...]  # its selected rules, the most accurate first
    coverages: dict[int, Coverage]  # by remaining class, among the uncovered cases; the errors are false positives


class DefaultChoice(NamedTuple):
    label: int
    uncovered_weights: Floats  # by class, before any rule is dropped
    uncovered_counts: Floats  # without the class factors


class DroppedRule(NamedTuple):
    candidate_index: int
    usage: Coverage  # the cases that it decided
    before: Coverage  # of the whole rule set: all cases, and the training errors
    after: Coverage


class Ordering(NamedTuple):
    ranks: tuple[ClassRank, ...]
    default: DefaultChoice
    dropped: tuple[DroppedRule, ...]
    candidate_indices: tuple[int, ...]  # of the final rules, in order
    usages: tuple[Coverage, ...]  # the training cases that each final rule decides
    default_usage: Coverage
    total: Coverage  # all cases, and the training errors


def find_minima(weights: Floats, tolerance: float) -> list[int]:
    return [int(index) for index in np.flatnonzero(weights <= weights.min() + tolerance)]


def rank_classes(
    selections: tuple[Selection, ...], candidates: tuple[Rule, ...], covers: BitSets, table: BitTable
) -> tuple[ClassRank, ...]:
    """Repeatedly take the class whose rules make the fewest false positives among the uncovered cases."""
    remaining = {selection.label: selection.selected_indices for selection in selections if selection.selected_indices}
    class_covers = {label: compute_union(covers[list(indices)]) for label, indices in remaining.items()}
    ranks, uncovered = [], table.all_rows
    while remaining:
        coverages = {label: table.compute_coverage(class_covers[label] & uncovered, label) for label in remaining}
        false_positives = np.array([coverage.errors for coverage in coverages.values()])
        label = list(remaining)[find_minima(false_positives, table.tolerance)[0]]
        indices = sorted(remaining.pop(label), key=lambda index: -round(candidates[index].accuracy, _ACCURACY_DIGITS))
        ranks.append(ClassRank(label, tuple(indices), coverages))
        uncovered = uncovered & ~class_covers[label]
    return tuple(ranks)


def choose_default(uncovered: BitSets, table: BitTable) -> DefaultChoice:
    """Choose the class with the most uncovered cases; of equals, the more frequent, then the first."""
    uncovered_weights = table.sum_class_weights(uncovered)
    labels = find_minima(-uncovered_weights, table.tolerance)
    label = labels[find_minima(-table.class_weights[labels], table.tolerance)[0]]
    return DefaultChoice(label, uncovered_weights, table.count_classes(uncovered))


def find_errors(covers: BitSets, labels: list[int], default: int, table: BitTable) -> BitSets:
    """Return, for each i up to `len(labels)`, the rows that the rules from i on and `default` misclassify."""
    other_classes = {label: table.all_rows & ~table.match_class(label) for label in {*labels, default}}
    errors = [other_classes[default]]
    for cover, label in zip(covers[::-1], labels[::-1], strict=True):
        errors.append((cover & other_classes[label]) | (errors[-1] & ~cover))
    return np.array(errors[::-1])


def summarize_errors(errors: BitSets, table: BitTable) -> Coverage:
    weights, counts = table.sum_class_weights(errors), table.count_classes(errors)
    case_total = table.count_classes(table.all_rows).sum()
    return Coverage(table.total_weight, float(weights.sum()), float(case_total), float(counts.sum()))


def order_rules(
    selections: tuple[Selection, ...], candidates: tuple[Rule, ...], table: BitTable, progress: Progress
) -> Ordering:
    covers = table.match_rules([rule.conditions for rule in candidates])
    ranks = rank_classes(selections, candidates, covers, table)
    indices = [index for rank in ranks for index in rank.candidate_indices]
    default = choose_default(table.all_rows & ~compute_union(covers[indices]), table)
    dropped = []
    while True:  # drop the first rule without which there are fewer errors
        progress.report(lazy("Ordering the rules"))
        labels, decided = [candidates[index].label for index in indices], remove_earlier(covers[indices])
        errors = find_errors(covers[indices], labels, default.label, table)
        errors_without = (errors[0] & ~decided) | (errors[1:] & decided)
        is_harmful = table.sum_weights(errors_without) < table.sum_weights(errors[0]) - table.tolerance
        total = summarize_errors(errors[0], table)
        if not is_harmful.any():
            break
        i = int(is_harmful.argmax())
        usage = table.compute_coverage(decided[i], labels[i])
        dropped.append(DroppedRule(indices.pop(i), usage, total, summarize_errors(errors_without[i], table)))
    usages = tuple(map(table.compute_coverage, decided, labels, strict=True))
    default_usage = table.compute_coverage(table.all_rows & ~compute_union(decided), default.label)
    return Ordering(ranks, default, tuple(dropped), tuple(indices), usages, default_usage, total)
