"""Scoring a numeric attribute: finding its best cut."""

import math

from explorer.engine.enums import Verdict
from explorer.engine.kernel.compiled import compiled_helper, inlined
from explorer.engine.kernel.sorted_lists import count_known
from explorer.engine.kernel.training_arrays import CompiledSettings, Record, Records
from explorer.engine.kernel.workspace import CutBuffers, log_cut
from explorer.engine.splits.criteria import Measure
from explorer.engine.splits.gain import (
    NodeSample,
    compute_binary_split_info,
    compute_gain,
    compute_gain_ratio,
    get_baseline_score,
    is_one_class,
    write_score,
)
from explorer.engine.splits.impurity import (
    ImpurityParameters,
    combine_terms,
    compute_term,
    compute_weighted_impurity,
    reduce_terms,
)

SIDE_FRACTION = 0.1
MAX_SIDE_MINIMUM = 25.0


@inlined
def compute_side_minimum(known_weight: float, class_count: int, settings: CompiledSettings) -> float:
    """Return the minimum weight on each side of a cut. C4.5 requires a tenth of the weight per class, up to 25."""
    scaled = SIDE_FRACTION * known_weight / class_count
    if not settings.side_minimum or scaled - settings.min_cases < settings.tolerance:
        return settings.min_cases
    return MAX_SIDE_MINIMUM if scaled - MAX_SIDE_MINIMUM > settings.tolerance else scaled


@inlined
def compute_midpoint(lower: float, upper: float) -> float:
    middle = lower / 2 + upper / 2
    return lower if middle == upper else middle  # rounding must not put the upper value on the left


@compiled_helper
def score_numeric(entries: Records, min_distance: float, sample: NodeSample, sides: CutBuffers, score: Record) -> None:
    """Scan the sorted `entries`, moving one case at a time to the left side, and write the best cut to `score`."""
    settings, impurity, class_count = sample.settings, sample.impurity, len(sample.class_weights)
    known_weight, right_terms = _reset_sides(entries, sample, sides)
    impurity_before = compute_weighted_impurity(sides.known_weights[:class_count], impurity)
    # J48 counts all the classes, present or not.
    min_weight = compute_side_minimum(known_weight, len(sides.known_weights), settings)

    left_weight, left_terms, updated_count = 0.0, 0.0, 0
    cut_count, admissible_count = 0, 0
    best_index, best_score, best_gain, best_left = -1, get_baseline_score(settings), 0.0, 0.0
    for i in range(count_known(entries) - 1):
        case = entries[i].case
        left_weight += sample.cases[case].weight
        sides.left_weights[sample.labels[case]] += sample.cases[case].weight
        if not entries[i].value + min_distance < entries[i + 1].value:
            continue
        cut_count += 1
        right_weight = known_weight - left_weight
        is_admissible = min_weight - left_weight < settings.tolerance and min_weight - right_weight < settings.tolerance
        if not is_admissible and not len(sides.cut_log):
            continue

        # Only the classes of the cases that have moved need new terms.
        moved_count = i + 1 - updated_count
        for j in range(moved_count if moved_count < class_count else class_count):
            label = int(sample.labels[entries[i - j].case]) if moved_count < class_count else j
            left_change, right_change = _update_terms(label, sides, impurity)
            left_terms += left_change
            right_terms += right_change
        updated_count = i + 1
        if impurity.measure == Measure.ERROR:  # the largest term does not follow from the changes
            left_terms, right_terms = _combine_side_terms(class_count, sides, impurity)

        impurity_after = reduce_terms(left_weight, left_terms, impurity)
        impurity_after += reduce_terms(right_weight, right_terms, impurity)
        cut_score = gain = compute_gain(impurity_before, impurity_after, known_weight, sample)
        if settings.cut_by_ratio:
            cut_score = compute_gain_ratio(gain, compute_binary_split_info(left_weight, known_weight, sample))
        admissible_count += is_admissible
        if is_admissible and cut_score - best_score > settings.tolerance:
            best_index, best_score, best_gain, best_left = i, cut_score, gain, left_weight
        if len(sides.cut_log):
            entry, cut = sides.cut_log[cut_count - 1], compute_midpoint(entries[i].value, entries[i + 1].value)
            write_score(entry, cut, gain, compute_binary_split_info(left_weight, known_weight, sample))
            log_cut(entry, left_weight, right_weight, is_admissible)

    score.impurity_before, score.min_weight = impurity_before / known_weight, min_weight
    score.cut_count, score.admissible_count = cut_count, admissible_count
    if best_index < 0:
        score.verdict = Verdict.NO_GAIN if admissible_count else Verdict.TOO_FEW if cut_count else Verdict.ONE_VALUE
        return
    # The best of many cuts overestimates the gain, so C4.5 subtracts an MDL penalty. J48 counts only admissible cuts.
    score.penalty = math.log2(float(admissible_count)) / sample.weight if settings.mdl else 0.0
    cut = compute_midpoint(entries[best_index].value, entries[best_index + 1].value)
    write_score(score, cut, best_gain - score.penalty, compute_binary_split_info(best_left, known_weight, sample))
    if score.penalty and score.gain < settings.tolerance:
        score.verdict = Verdict.PENALISED


@inlined
def is_known_for_one_class(entries: Records, sample: NodeSample, sides: CutBuffers) -> bool:
    if not sample.settings.zero_gain:
        return False
    _reset_sides(entries, sample, sides)
    return is_one_class(sides.known_weights[: len(sample.class_weights)], sample.settings)


@inlined
def _reset_sides(entries: Records, sample: NodeSample, sides: CutBuffers) -> tuple[float, float]:
    """Put all cases with a known value on the right side. Returns their weight and the sum of their class terms."""
    known_weight, terms = sample.weight, 0.0
    for label in range(len(sample.class_weights)):
        sides.known_weights[label] = sample.class_weights[label]
    for i in range(count_known(entries), len(entries)):
        case = entries[i].case
        sides.known_weights[sample.labels[case]] -= sample.cases[case].weight
        known_weight -= sample.cases[case].weight
    for label in range(len(sample.class_weights)):
        sides.left_weights[label], sides.left_terms[label] = 0.0, 0.0
        sides.right_terms[label] = compute_term(sides.known_weights[label], sample.impurity)
        terms += sides.right_terms[label]
    return known_weight, terms


@inlined
def _update_terms(label: int, sides: CutBuffers, impurity: ImpurityParameters) -> tuple[float, float]:
    """Recompute the terms of class `label`, and return the change on each side."""
    left = compute_term(sides.left_weights[label], impurity)
    right = compute_term(sides.known_weights[label] - sides.left_weights[label], impurity)
    changes = left - sides.left_terms[label], right - sides.right_terms[label]
    sides.left_terms[label], sides.right_terms[label] = left, right
    return changes


@inlined
def _combine_side_terms(class_count: int, sides: CutBuffers, impurity: ImpurityParameters) -> tuple[float, float]:
    left, right = 0.0, 0.0
    for label in range(class_count):
        left = combine_terms(left, sides.left_terms[label], impurity)
        right = combine_terms(right, sides.right_terms[label], impurity)
    return left, right
