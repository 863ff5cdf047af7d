"""A slow reference C4.5 to check the engine against: lists, recursion and the textbook formulas.

It shares only Dataset and Settings with the engine.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from tests.support.naive_subsets import list_two_groups, merge_values


class Case(NamedTuple):
    values: tuple  # None for a missing value
    label: int
    weight: float


class Candidate(NamedTuple):
    attribute: int
    cut: float | list | None  # a midpoint, a binary test's value, or groups of values
    gain: float
    split_info: float
    is_admissible: bool = True

    def get_score(self, criterion):
        if criterion != "ratio":
            return self.gain
        return self.gain / self.split_info if self.split_info else 0.0


@dataclass
class Node:
    cases: list = field(default_factory=list)
    children: list = field(default_factory=list)
    attribute: int | None = None
    midpoint: float | None = None
    threshold: float | None = None
    groups: list | None = None
    has_missing_branch: bool = False
    shares: list = field(default_factory=list)
    default_branch: int = 0
    dropped: list = field(default_factory=list)

    def iterate_nodes(self):
        yield self
        for child in self.children:
            yield from child.iterate_nodes()


def list_cases(data):
    rows = [tuple(None if math.isnan(value) else value for value in row) for row in data.x.T.tolist()]
    return [Case(*parts) for parts in zip(rows, data.y.tolist(), data.weights.tolist(), strict=True)]


def sum_weights(cases):
    return sum(case.weight for case in cases)


def compute_entropy(weights):
    return -sum(w / sum(weights) * math.log2(w / sum(weights)) for w in weights if w > 0)


def compute_gini(weights):
    return 1 - sum((w / sum(weights)) ** 2 for w in weights) if sum(weights) else 0


def compute_error_rate(weights):
    return 1 - max(weights) / sum(weights) if sum(weights) else 0


class NaiveLearner:
    def __init__(self, data, settings):
        self.data, self.settings, self.rows = data, settings, list_cases(data)
        self.epsilon = 1e-6 if settings.j48_tolerances else 1e-9
        self.impurity = {"gini": compute_gini, "error": compute_error_rate}.get(settings.criterion, compute_entropy)
        self.uses_entropy = self.impurity is compute_entropy

    # Counting

    def find_argmax(self, scores, best_score=0.0):
        best_index = None
        for index, score in enumerate(scores):
            if score - best_score > self.epsilon:
                best_index, best_score = index, score
        return best_index

    def count_classes(self, cases):
        return [sum_weights(c for c in cases if c.label == label) for label in range(len(self.data.classes))]

    def find_majority(self, cases):
        return self.find_argmax(self.count_classes(cases)) or 0

    def count_errors(self, cases, label=None):
        label = self.find_majority(cases) if label is None else label
        return sum_weights(case for case in cases if case.label != label)

    def impute_value(self, cases, attribute):
        known = [(c.values[attribute], c.weight) for c in cases if c.values[attribute] is not None]
        if names := self.data.attributes[attribute].values:
            return self.find_argmax(sum(w for v, w in known if v == value) for value in range(len(names))) or 0
        total = sum(Fraction(w) for _, w in known)
        mean = float(sum(Fraction(v) * Fraction(w) for v, w in known) / total) if known else 0.0
        # Rounding must not make a new value out of a mean that is one of the known ones.
        return next((v for v, _ in known if math.isclose(v, mean, rel_tol=1e-13, abs_tol=1e-14)), mean)

    # Scoring

    def list_scored_cases(self, cases, attribute):
        """Return (value, case) for each case with a known or imputed value."""
        pairs = [(c.values[attribute], c) for c in cases if c.values[attribute] is not None]
        if pairs and self.settings.missing_scoring == "fill":
            imputed = self.impute_value(cases, attribute)
            pairs += [(imputed, c) for c in cases if c.values[attribute] is None]
        return pairs

    def score_test(self, cases, attribute, cut, groups, minimum):
        known = [case for group in groups for case in group]
        sizes, ignore = [sum_weights(group) for group in groups], self.settings.missing_scoring == "ignore"
        impurity_after = sum(
            sum_weights(group) / sum(sizes) * self.impurity(self.count_classes(group)) for group in groups
        )
        gain = (self.impurity(self.count_classes(known)) - impurity_after) * (
            1 if ignore else sum(sizes) / sum_weights(cases)
        )
        large_branch_count = sum(size > self.epsilon and minimum - size < self.epsilon for size in sizes)
        if abs(gain * sum(sizes)) < self.epsilon:
            gain = 0.0
        if self.settings.unknown_outcome and not ignore and len(known) < len(cases):
            sizes.append(sum_weights(cases) - sum(sizes))
        return Candidate(
            attribute, cut, gain, compute_entropy(sizes) if self.uses_entropy else math.nan, large_branch_count >= 2
        )

    def is_grouped(self, attribute):
        return self.settings.subsets and len(self.data.attributes[attribute].values or ()) > 2

    def find_grouping(self, cases, attribute):
        pairs, settings = self.list_scored_cases(cases, attribute), self.settings
        values = range(len(self.data.attributes[attribute].values))
        cases_by_value = [[case for v, case in pairs if v == value] for value in values]
        table = [self.count_classes(part) for part in cases_by_value]

        def score_groups(groups):
            parts = [[case for value in group for case in cases_by_value[value]] for group in groups]
            test = self.score_test(cases, attribute, groups, parts, settings.min_cases)
            if sum(map(len, parts)) == len(pairs):
                return test
            known = [case for _, case in pairs]  # the rare values are left out: they count as pure in the gain
            before = sum_weights(known) * compute_entropy(self.count_classes(known))
            after = sum(sum_weights(part) * compute_entropy(self.count_classes(part)) for part in parts)
            total = sum_weights(known if settings.missing_scoring == "ignore" else cases)
            return test._replace(gain=(before - after) / total if before - after >= self.epsilon else 0.0)

        if settings.criterion == "ratio" and not settings.binary:
            best = merge_values(table, score_groups, settings.min_cases, self.epsilon)
            return best if best and best.is_admissible and (best.gain > 0 or settings.zero_gain) else None
        labels = sorted({case.label for case in cases})
        tests = [test for test in map(score_groups, list_two_groups(table, labels, self.epsilon)) if test.is_admissible]
        return tests[self.find_argmax([t.get_score(settings.criterion) for t in tests], -1)] if tests else None

    def list_tests(self, cases, attribute):
        """Return every test on `attribute`, admissible or not."""
        pairs, minimum = self.list_scored_cases(cases, attribute), self.settings.min_cases
        names, values = self.data.attributes[attribute].values, sorted({value for value, _ in pairs})
        if not pairs:
            return []
        if names and not self.settings.binary:
            groups = [[c for v, c in pairs if v == value] for value in range(len(names))]
            return [self.score_test(cases, attribute, None, groups, minimum)]
        if names:
            groups_by_cut = {a: [[c for v, c in pairs if v == a], [c for v, c in pairs if v != a]] for a in values}
        else:
            side_minimum = 0.1 * sum_weights(c for _, c in pairs) / len(self.data.classes)
            if self.settings.side_minimum and side_minimum - minimum >= self.epsilon:
                minimum = min(side_minimum, 25)
            min_distance = self.compute_min_distance(attribute)
            groups_by_cut = {
                (a + b) / 2: [[c for v, c in pairs if v <= a], [c for v, c in pairs if v > a]]
                for a, b in pairwise(values)
                if a + min_distance < b
            }
        return [self.score_test(cases, attribute, cut, groups, minimum) for cut, groups in groups_by_cut.items()]

    def list_known_values(self, attribute):
        return [row.values[attribute] for row in self.rows if row.values[attribute] is not None]

    def compute_min_distance(self, attribute):
        values = sorted(self.list_known_values(attribute))
        median = values[(len(values) - 1) // 2]
        deviations = sorted(abs(value - median) for value in values if value != median) or [0]
        span = min(values[-1] - values[0], 6 * deviations[(len(deviations) - 1) * 3 // 4])
        return 1e-5 * (span if span < 1e-3 else 1) if self.settings.j48_tolerances else 0

    def find_best_test(self, tests, criterion):
        index = self.find_argmax([t.get_score(criterion) for t in tests], -1 if self.settings.zero_gain else 0)
        return None if index is None else tests[index]

    def find_candidate(self, cases, attribute):
        settings, tests = self.settings, [t for t in self.list_tests(cases, attribute) if t.is_admissible]
        classes = {case.label for case in cases if case.values[attribute] is not None}
        if settings.zero_gain and len(classes) < 2:
            return None
        if self.is_grouped(attribute):
            return self.find_grouping(cases, attribute)
        if not tests:
            return None
        if self.data.attributes[attribute].values:
            return self.find_best_test(tests, settings.criterion) or tests[0]._replace(gain=0.0)
        best = self.find_best_test(tests, settings.cut_by if self.uses_entropy else "gain")
        if best and settings.mdl and self.uses_entropy and len(tests) > 1:
            best = best._replace(gain=best.gain - math.log2(len(tests)) / sum_weights(cases))
            return best if best.gain >= self.epsilon else None
        return best

    def choose_test(self, cases):
        attributes = self.data.attributes
        candidates = [c for a in range(len(attributes)) if (c := self.find_candidate(cases, a))]
        if self.settings.average_gain:
            is_many_valued = [
                bool(a.values) and 0.3 * len(self.rows) - len(a.values) <= self.epsilon for a in attributes
            ]
            averages_all = all(is_many_valued) or self.settings.subsets
            gains = [c.gain for c in candidates if averages_all or not is_many_valued[c.attribute]]
            candidates = [c for c in candidates if gains and c.gain >= sum(gains) / len(gains) - 0.001]
        best = self.find_best_test(candidates, self.settings.criterion)
        return best if best and self.settings.min_gain - best.gain <= self.epsilon else None

    # Growing

    def find_branch(self, node, value, threshold=None):
        threshold = node.threshold if threshold is None else threshold
        if self.data.attributes[node.attribute].values is None:
            return int(value > threshold)
        if node.groups:
            return next(branch for branch, group in enumerate(node.groups) if value in group)
        return int(value != threshold) if self.settings.binary else int(value)

    def partition_cases(self, node, cases):
        """Return each branch's cases, and set `shares`, `default_branch` and `dropped` on `node`."""
        parts, missing_cases = [[] for _ in node.children], [c for c in cases if c.values[node.attribute] is None]
        for case in cases:
            if case.values[node.attribute] is not None:
                parts[self.find_branch(node, case.values[node.attribute])].append(case)
        known, value_branch_count = sum(map(sum_weights, parts)), len(parts) - node.has_missing_branch
        node.shares = [
            sum_weights(part) / known if known >= self.epsilon else 1 / value_branch_count
            for part in parts[:value_branch_count]
        ]
        imputed = self.impute_value(cases, node.attribute)
        at_cut = node.midpoint is not None and math.isclose(imputed, node.midpoint, abs_tol=1e-13)
        node.default_branch = self.find_branch(node, node.midpoint if at_cut else imputed, node.midpoint)
        node.dropped = []
        if node.has_missing_branch:
            parts[-1] += missing_cases
        elif self.settings.missing_split == "drop":
            node.dropped = missing_cases
        elif self.settings.missing_split == "fill":
            parts[node.default_branch] += missing_cases
        else:
            for part, share in zip(parts, node.shares, strict=True):
                part.extend(c._replace(weight=c.weight * share) for c in missing_cases if share > self.epsilon)
        return parts

    def grow(self, cases=None, depth=0):
        cases = [row for row in self.rows if row.label >= 0] if cases is None else cases
        node, settings = Node(cases), self.settings
        if self.count_errors(cases) < self.epsilon or 2 * settings.min_cases - sum_weights(cases) > self.epsilon:
            return node
        if settings.min_split - sum_weights(cases) > self.epsilon:
            return node
        if depth == settings.max_depth or not (best := self.choose_test(cases)):
            return node
        names = self.data.attributes[best.attribute].values
        node.attribute, branch_count = best.attribute, len(names) if names and not settings.binary else 2
        if self.is_grouped(best.attribute):
            node.groups, branch_count = best.cut, len(best.cut)
        else:
            node.midpoint, node.threshold = best.cut, best.cut
        if not names and settings.threshold == "value":
            node.threshold = max(value for value in self.list_known_values(best.attribute) if value <= best.cut)
        has_missing = any(case.values[best.attribute] is None for case in cases)
        node.has_missing_branch = has_missing and settings.missing_split == "branch"
        node.children = [None] * (branch_count + node.has_missing_branch)
        node.children = [self.grow(part, depth + 1) for part in self.partition_cases(node, cases)]
        return node

    def list_terminals(self, root):
        """Return the weight and errors of each non-empty leaf. A test's dropped cases count as one more."""
        terminals = []
        for node in root.iterate_nodes():
            cases = node.dropped if node.children else node.cases
            if sum_weights(cases) >= self.epsilon:
                terminals.append((sum_weights(cases), self.count_errors(cases, self.find_majority(node.cases))))
        return terminals

    def count_subtree_errors(self, node):
        return sum(errors for _, errors in self.list_terminals(node))

    def collapse(self, node):
        if self.count_subtree_errors(node) >= self.count_errors(node.cases) - 0.001:
            node.children = []
        for child in node.children:
            self.collapse(child)

    def build_unpruned_tree(self):
        root = self.grow()
        if self.settings.collapse:
            self.collapse(root)
        return root

    # Predicting

    def route_case(self, node, values):
        """Return (child, share) for each child that a case with `values` goes to. Empty if it stops at `node`."""
        if not node.children:
            return []
        if values[node.attribute] is not None:
            return [(node.children[self.find_branch(node, values[node.attribute])], 1.0)]
        if node.has_missing_branch:
            return [(node.children[-1], 1.0)]
        return {
            "stop": [],
            "fill": [(node.children[node.default_branch], 1.0)],
            "blend": [pair for pair in zip(node.children, node.shares, strict=True) if pair[1] > 0],
        }[self.settings.missing_predict]

    def predict_probabilities(self, node, values, inherited=None):
        total = sum_weights(node.cases)
        distribution = [w / total for w in self.count_classes(node.cases)] if total >= self.epsilon else inherited
        routes = self.route_case(node, values)
        child_probabilities = [
            [share * p for p in self.predict_probabilities(child, values, distribution)] for child, share in routes
        ]
        return [sum(parts) for parts in zip(*child_probabilities, strict=True)] if child_probabilities else distribution
