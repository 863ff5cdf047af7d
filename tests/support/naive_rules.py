"""A slow reference rule generator. It takes a tree's paths, and shares no other code with the engine."""

import math
from typing import NamedTuple

import numpy as np

from tests.support.naive import compute_entropy, list_cases, sum_weights
from tests.support.naive_pruning import compute_added_errors

Z_BY_CONFIDENCE = {0: 4, 0.001: 3.09, 0.005: 2.58, 0.01: 2.33, 0.05: 1.65, 0.1: 1.28, 0.2: 0.84, 0.4: 0.25, 1: 0}
EPSILON = 1e-9


class NaiveRule(NamedTuple):
    conditions: list
    label: int
    accuracy: float


def find_first_minimum(items, key):
    scores = [key(item) for item in items]
    return next(item for item, score in zip(items, scores, strict=True) if score <= min(scores) + EPSILON)


def compute_error_bits(n, e, x):
    if x < EPSILON:
        return 0 if e < EPSILON else math.inf
    if x > n - EPSILON:
        return 0 if e > n - EPSILON else math.inf
    return -e * math.log2(x / n) - (n - e) * math.log2(1 - x / n)


class NaiveRuleLearner:
    def __init__(self, data, confidence):
        self.attributes, self.labels, self.confidence = data.attributes, range(len(data.classes)), confidence
        self.names = [attribute.name for attribute in data.attributes]
        self.cases = [case for case in list_cases(data) if case.label >= 0 and case.weight > 0]
        self.total = sum_weights(self.cases)
        self.z = np.interp(confidence, list(Z_BY_CONFIDENCE), list(Z_BY_CONFIDENCE.values()))
        self.value_bits = {name: self.compute_value_bits(index) for index, name in enumerate(self.names)}

    def satisfies_condition(self, case, condition):
        name, operator, expected = condition
        value, values = case.values[self.names.index(name)], self.attributes[self.names.index(name)].values
        if value is None or expected is None:
            return value is expected
        if values is None:
            return value <= expected if operator == "<=" else value > expected
        if operator == "in":
            return values[int(value)] in expected
        return (values[int(value)] == expected) == (operator == "=")

    def satisfies_all(self, case, conditions):
        return all(self.satisfies_condition(case, condition) for condition in conditions)

    def filter_cases(self, cases, rules, is_covered=True):
        return [case for case in cases if any(self.satisfies_all(case, r.conditions) for r in rules) == is_covered]

    def count_class(self, cases, label):
        return sum(case.weight for case in cases if case.label == label)

    def count_errors(self, cases, label):
        return sum(case.weight for case in cases if case.label != label)

    def compute_default_rate(self, label):
        return 1 - (self.count_class(self.cases, label) + 1) / (self.total + 2)

    def compute_rates(self, conditions, label):
        """Return the pessimistic and the observed error rate."""
        cases = [case for case in self.cases if self.satisfies_all(case, conditions)]
        if not cases:
            return self.compute_default_rate(label), 0
        n, e = sum_weights(cases), self.count_errors(cases, label)
        return (e + compute_added_errors(n, e, self.confidence, self.z)) / n, e / n

    def simplify_path(self, conditions, label):
        while True:
            upper, observed = self.compute_rates(conditions, label)
            options = [conditions[:i] + conditions[i + 1 :] for i in reversed(range(len(conditions)))]
            rates = [self.compute_rates(option, label) for option in options]
            if not any(u <= upper + EPSILON or o <= observed + EPSILON for u, o in rates):
                return NaiveRule(conditions, label, 1 - upper)
            conditions = find_first_minimum(options, lambda option: self.compute_rates(option, label)[0])

    def list_candidates(self, tree):
        candidates = []
        for leaf in tree.leaves:
            if tree.weight[leaf] > 1 - tree.settings.tolerance:
                rule = self.simplify_path(list(tree.get_conditions(leaf)), tree.label[leaf])
                is_new = all((set(r.conditions), r.label) != (set(rule.conditions), rule.label) for r in candidates)
                if rule.conditions and is_new and 1 - rule.accuracy < self.compute_default_rate(rule.label) - EPSILON:
                    candidates.append(rule)
        return candidates

    def compute_value_bits(self, attribute):
        values = {case.values[attribute] for case in self.cases}
        if self.attributes[attribute].is_numeric:
            return 1 + math.log2(len(values)) / 2 if len(values) > 1 else 0
        weights = [sum(c.weight for c in self.cases if c.values[attribute] == value) for value in values - {None}]
        return sum(weight / self.total * math.log2(self.total / weight) for weight in weights)

    def compute_rule_bits(self, rule):
        bits, count = 0, len(rule.conditions)
        for name, operator, _ in rule.conditions:
            bits += compute_entropy(list(self.value_bits.values()))
            bits += len(self.attributes[self.names.index(name)].values) if operator == "in" else self.value_bits[name]
        return bits + math.log2(count) - math.log2(math.factorial(count))

    def compute_length(self, rules, label):
        covered, uncovered = (self.filter_cases(self.cases, rules, is_covered) for is_covered in (True, False))
        positives, negatives = self.count_errors(covered, label), self.count_class(uncovered, label)
        half = (positives + negatives) / 2
        x, y = (half, negatives) if sum_weights(covered) > self.total / 2 + EPSILON else (positives, half)
        return (
            (sum(map(self.compute_rule_bits, rules)) - math.log2(math.factorial(len(rules)))) / 2
            + math.log2(self.total)
            + compute_error_bits(sum_weights(covered), positives, x)
            + compute_error_bits(sum_weights(uncovered), negatives, y)
        )

    def select_rules(self, candidates, label):
        rules = [rule for rule in candidates if rule.label == label and rule.accuracy >= 0.3]
        subsets = [[rule for i, rule in enumerate(rules) if number >> i & 1] for number in range(2 ** len(rules))]
        return find_first_minimum(subsets, lambda subset: self.compute_length(subset, label))

    def predict_label(self, rules, default, case):
        return next((rule.label for rule in rules if self.satisfies_all(case, rule.conditions)), default)

    def count_training_errors(self, rules, default):
        return sum(case.weight for case in self.cases if self.predict_label(rules, default, case) != case.label)

    def order_rules(self, selected):
        """Return the final rules and the default class. `selected` maps a class to its rules."""
        rules, uncovered, labels = [], self.cases, [label for label in selected if selected[label]]

        def count_false_positives(label):
            return self.count_errors(self.filter_cases(uncovered, selected[label]), label)

        while labels:
            labels.remove(label := find_first_minimum(labels, count_false_positives))
            rules += sorted(selected[label], key=lambda rule: -round(rule.accuracy, 10))
            uncovered = self.filter_cases(uncovered, selected[label], is_covered=False)
        default = max(self.labels, key=lambda c: [round(self.count_class(s, c), 9) for s in (uncovered, self.cases)])
        while True:
            errors = self.count_training_errors(rules, default)
            options = [rules[:i] + rules[i + 1 :] for i in range(len(rules))]
            better = [option for option in options if self.count_training_errors(option, default) < errors - EPSILON]
            if not better:
                return rules, default
            rules = better[0]
