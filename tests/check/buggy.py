"""A student's C4.5 in plain Python, with a switch for each known mistake. It shares no code with `explorer`."""

from collections import Counter
from itertools import pairwise
from math import isnan, log2


def _compute_entropy(weights):
    return -sum(weight / sum(weights) * log2(weight / sum(weights)) for weight in weights if weight > 1e-12)


class Student:
    def __init__(self, data, bug=None, criterion="ratio"):
        self.data, self.bug, self.criterion = data, bug, criterion
        self.x, self.y = data.x.tolist(), data.y.tolist()

    def sum_weights(self, cases):
        return len(cases) if self.bug == "rows" else sum(weight for _, weight in cases)

    def sum_class_weights(self, cases):
        return {c: self.sum_weights([case for case in cases if self.y[case[0]] == c]) for c in sorted(set(self.y))}

    def compute_entropy(self, cases):
        if self.bug == "minus one" and len({self.y[row] for row, _ in cases}) == 1:
            return -1
        if self.bug == "share":
            fraction = self.sum_class_weights(cases)[0] / len(cases)
            return _compute_entropy([fraction, 1 - fraction])
        return _compute_entropy(self.sum_class_weights(cases).values())

    def generate_partitions(self, attribute, cases):
        column, values = self.x[attribute], self.data.attributes[attribute].values
        known = [case for case in cases if not isnan(column[case[0]])]
        missing = [case for case in cases if isnan(column[case[0]])]
        distinct_values = sorted({column[row] for row, _ in known})
        if values is None:
            for cut in (low / 2 + high / 2 for low, high in pairwise(distinct_values)):
                left = [case for case in known if column[case[0]] <= cut]
                yield {f"<={cut}": left, f">{cut}": [case for case in known if case not in left]}, missing
            return
        parts = {values[int(value)]: [case for case in known if column[case[0]] == value] for value in distinct_values}
        if self.bug == "category" and missing:
            parts, missing = parts | {"nan": missing}, []
        if len(parts) > 1:
            yield parts, missing

    def find_best_test(self, attribute, cases):
        """Return the gain, ratio, partition and missing-value cases of the best test of `attribute`."""
        best, cumulative_split_info = None, 0
        for parts, missing in self.generate_partitions(attribute, cases):
            known = [case for part in parts.values() for case in part]
            if len({self.y[row] for row, _ in known}) < 2:
                continue
            entropy_after = sum(
                self.sum_weights(part) * self.compute_entropy(part) for part in parts.values()
            ) / self.sum_weights(known)
            gain = self.compute_entropy(known) - entropy_after
            if self.bug != "rho":
                gain *= self.sum_weights(known) / self.sum_weights(cases)
            divisor = _compute_entropy([self.sum_weights(part) for part in [*parts.values(), missing]])
            cumulative_split_info += divisor
            divisor = {"added": cumulative_split_info, "node entropy": self.compute_entropy(cases)}.get(
                self.bug, divisor
            )
            if best is None or gain > best[0] + 1e-9:
                best = gain, gain / divisor, parts, missing
        return best

    def grow_tree(self, cases=None, used_attributes=()):
        cases = cases or [(row, 1.0) for row in range(len(self.y))]
        winner, best_score = None, -1e9
        for attribute in range(len(self.x)):
            result = None if attribute in used_attributes else self.find_best_test(attribute, cases)
            if result and result[self.criterion == "ratio"] > best_score + 1e-9:
                winner, best_score = (attribute, *result[2:]), result[self.criterion == "ratio"]
        if winner is None:
            return self.data.classes[Counter(self.sum_class_weights(cases)).most_common(1)[0][0]]
        attribute, parts, missing = winner
        used_attributes = (*used_attributes, attribute) if self.bug == "once" else used_attributes
        known, branches = sum(weight for part in parts.values() for _, weight in part), {}
        for key, part in parts.items():
            fraction = sum(weight for _, weight in part) / known
            fractional_cases = [
                (row, fraction if self.bug == "overwritten" else weight * fraction) for row, weight in missing
            ]
            branches[key] = self.grow_tree(part + fractional_cases, used_attributes)
        return {self.data.attributes[attribute].name: branches}
