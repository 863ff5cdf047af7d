"""The searches for value subsets, scoring every candidate from scratch. `table` has the weights by value and class."""

from itertools import combinations


def merge_pair(groups, first, second):
    merged = list(groups)
    merged[first], merged[second] = sorted(groups[first] + groups[second]), groups[-1]
    return merged[:-1]


def merge_values(table, score_groups, min_cases, epsilon):
    """Quinlan's merging. Returns the result of `score_groups` for the final groups, or None."""

    def get_weight(group):
        return sum(sum(table[value]) for value in group)

    def count_groups(groups, min_weight):
        return sum(get_weight(group) > min_weight - epsilon for group in groups)

    def find_pure_label(value):
        weights = table[value]
        return weights.index(max(weights)) if sum(weights) - max(weights) <= 0.1 + epsilon else None

    def compute_scores(groups):
        test = score_groups(groups)
        return (test.gain, test.get_score("ratio")) if count_groups(groups, 1) >= 2 else (-1, -1)

    rare_values = [value for value, weights in enumerate(table) if sum(weights) <= 0.5 + epsilon]
    groups = [[value] for value in range(len(table)) if value not in rare_values]
    if len(groups) < 2:
        return None
    for first in range(len(groups)):
        label, second = find_pure_label(groups[first][0]) if first < len(groups) else None, first + 1
        while label is not None and second < len(groups):
            if find_pure_label(groups[second][0]) == label:
                groups = merge_pair(groups, first, second)
            else:
                second += 1

    half_gain = compute_scores(groups)[0] / 2
    while len(groups) > 2:
        large_count, weights = count_groups(groups, min_cases), list(map(get_weight, groups))
        heaviest = next(index for index, weight in enumerate(weights) if weight >= max(weights) - epsilon)
        best, best_gain, best_ratio = None, -1, 0
        for pair in combinations(range(len(groups)), 2):
            if large_count < 3 and heaviest in pair:
                continue
            gain, ratio = compute_scores(merged := merge_pair(groups, *pair))
            if ratio >= best_ratio - 1e-9 or gain >= half_gain > best_gain or (not best and large_count < 2):
                best, best_gain, best_ratio = merged, gain, ratio
        if not best or (large_count >= 2 and best_ratio < compute_scores(groups)[1] + 1e-5):
            break
        groups = best
    return score_groups(groups)._replace(cut=[*groups, rare_values] if rare_values else groups)


def list_two_groups(table, labels, epsilon):
    """Return CART's candidates in order. `labels` are the classes present at the node."""
    present = [value for value, weights in enumerate(table) if sum(weights)]
    if len(present) < 2:
        return []
    if len(labels) > 2 and len(present) <= 12:
        masks = range(1, 2 ** (len(present) - 1))
        selections = [[value for bit, value in enumerate(present) if mask & 2**bit] for mask in masks]
    else:
        orders = [
            sorted(present, key=lambda value: round(table[value][label] / sum(table[value]), 12))
            for label in (labels if len(labels) > 2 else labels[:1])
        ]
        selections = [order[:length] for order in orders for length in range(1, len(present))]

    candidates = []
    for selection in selections:
        groups = sorted([sorted(selection), [value for value in present if value not in selection]])
        first_weight, second_weight = (sum(sum(table[value]) for value in group) for group in groups)
        groups[second_weight - first_weight > epsilon] += [value for value in range(len(table)) if value not in present]
        candidates.append(list(map(sorted, groups)))
    return candidates
