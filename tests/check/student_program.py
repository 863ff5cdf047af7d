"""A student's ID3, C4.5 or CART in plain Python, with a switch for each mistake. It shares no code with `explorer`.

python student_program.py TABLE.csv [CASES.csv] [name=value ...]
"""

import sys
from collections import Counter
from itertools import pairwise
from math import log2
from statistics import mean, median


def compute_entropy(weights):
    return -sum(weight / sum(weights) * log2(weight / sum(weights)) for weight in weights if weight > 1e-12)


class Student:
    def __init__(self, csv, bug="", criterion="gain", binary=False, convention=""):
        (*self.names, _), *rows = (line.split(",") for line in csv.splitlines())
        self.bug, self.criterion, self.binary, self.convention = bug, criterion, binary, convention
        self.all_cases = [(row, 1.0) for row in rows]

    def sum_weights(self, cases):
        return len(cases) if self.bug == "rows" else sum(weight for _, weight in cases)

    def count_classes(self, cases):
        labels = dict.fromkeys(row[-1] for row, _ in cases)
        return Counter({label: self.sum_weights([case for case in cases if case[0][-1] == label]) for label in labels})

    def compute_impurity(self, cases):
        counts = list(self.count_classes(cases).values())
        if len(counts) == 1 and self.bug in ("pure 1", "pure -1"):
            return int(self.bug[5:])
        if self.bug == "share" and len({row[-1] for row, _ in self.all_cases}) == 2:
            fraction = self.count_classes(cases)["good"] / len(cases)
            return compute_entropy([fraction, 1 - fraction])
        if self.criterion == "gini":
            return 1 - sum((count / sum(counts)) ** 2 for count in counts)
        return -compute_entropy(counts) if self.bug == "sign" else compute_entropy(counts)

    def is_numeric(self, column):
        return self.bug != "per value" and all(
            row[column] == "?" or row[column][-1].isdigit() for row, _ in self.all_cases
        )

    def list_cuts(self, cells, labels):
        if self.bug == "class changes":
            rows = sorted(zip(map(float, cells), labels, strict=True), key=lambda row: row[0])
            return [(a[0] + b[0]) / 2 for a, b in pairwise(rows) if a[0] != b[0] and a[1] != b[1]]
        values = sorted(set(map(float, cells)))
        if self.bug in ("mean", "median"):
            return [{"mean": mean, "median": median}[self.bug](map(float, cells))]
        if self.bug in ("text", "unsorted"):
            values = list(map(float, sorted(set(cells)) if self.bug == "text" else cells))
        cuts = [(low + high) / 2 for low, high in pairwise(values)]
        return cuts[:-1] if self.bug == "last cut" else cuts

    def generate_tests(self, column, cases):
        """Yield each test as a dict from a branch's text to its predicate on a cell."""
        cells = [row[column] for row, _ in cases if not self.is_missing(row, column)]
        if self.is_numeric(column):
            labels = [row[-1] for row, _ in cases if not self.is_missing(row, column)]
            for cut in self.list_cuts(cells, labels) if cells else []:
                yield {f"<={cut}": lambda x, cut=cut: float(x) <= cut, f">{cut}": lambda x, cut=cut: float(x) > cut}
        elif self.binary:
            yield from ({value: value.__eq__, f"!={value}": value.__ne__} for value in sorted(set(cells), reverse=True))
        else:
            yield {value: value.__eq__ for value in sorted(set(cells))}

    def is_missing(self, row, column):
        return row[column] == "?" and (self.bug != "category" or self.is_numeric(column))

    def split_cases(self, column, test, cases):
        known = [case for case in cases if not self.is_missing(case[0], column)]
        parts = {key: [case for case in known if predicate(case[0][column])] for key, predicate in test.items()}
        if self.bug == "any column" and not self.is_numeric(column):
            parts = {key: [case for case in known if key in case[0]] for key in test}
        return {key: part for key, part in parts.items() if part}, [c for c in cases if self.is_missing(c[0], column)]

    def find_best_test(self, column, cases):
        """Return the score and the best test of `column`."""
        known = [case for case in cases if not self.is_missing(case[0], column)]
        if len(self.count_classes(known)) < 2:
            return None
        candidates, cumulative_split_info, impurity_before = [], 0, self.compute_impurity(known)
        for test in self.generate_tests(column, cases):
            parts, missing = self.split_cases(column, test, cases)
            if len(parts) < 2 and not (self.convention == "tests anything" and parts and not self.is_numeric(column)):
                continue
            fractions = {"added": [1] * len(parts), "averaged": [1 / len(parts)] * len(parts)}.get(
                self.bug, [self.sum_weights(part) / self.sum_weights(known) for part in parts.values()]
            )
            if self.bug == "first branch":
                fractions[1:] = [0] * (len(parts) - 1)
            if self.bug == "last branch":
                fractions[:-1] = [0] * (len(parts) - 1)
            gain = impurity_before - sum(
                s * self.compute_impurity(p) for s, p in zip(fractions, parts.values(), strict=True)
            )
            gain *= 1 if self.bug == "rho" else self.sum_weights(known) / self.sum_weights(cases)
            split_info = compute_entropy(
                [self.sum_weights(part) for part in [*parts.values(), missing * (self.convention != "known split")]]
            )
            cumulative_split_info += split_info
            ratio = gain / (cumulative_split_info if self.bug == "split added" else split_info) if split_info else 0
            score = ratio if self.criterion == "ratio" else gain
            by_gain = self.is_numeric(column) and self.convention != "cut by ratio"
            candidates.append((gain if by_gain else score, score + 0.05 * column * (self.bug == "favours late"), test))
        return max(candidates, key=lambda entry: entry[0])[1:] if candidates else None

    def choose_label(self, cases):
        if self.bug == "table's" and len(self.count_classes(cases)) > 1:
            cases = self.all_cases
        ranked = [label for label, _ in self.count_classes(cases).most_common()]
        label = {"first": cases[0][0][-1], "rarest": ranked[-1]}.get(self.bug, ranked[0])
        return {"good": "bad", "bad": "good"}.get(label, label) if self.bug == "swapped" else label

    def grow_tree(self, cases=None, unused=None, depth=0):
        cases, unused = cases or self.all_cases, list(range(len(self.names))) if unused is None else unused
        scored_cases = self.all_cases if self.bug.startswith("whole") else cases
        candidates = {
            column: self.find_best_test(column, scored_cases)
            for column in (unused[:-1] if self.bug == "column" else unused)
        }
        candidates = {column: entry for column, entry in reversed(candidates.items()) if entry}  # ties go to the last
        if self.bug == "whole, not constant":
            candidates = {
                column: entry for column, entry in candidates.items() if len({row[column] for row, _ in cases}) > 1
            }
        is_limit_reached = {"depth 3": depth == 3, "5 cases": self.sum_weights(cases) < 5}.get(self.convention)
        if (
            len(self.count_classes(cases)) == 1
            or not candidates
            or is_limit_reached
            or (self.bug == "early" and len(unused) == 1)
        ):
            return self.choose_label(cases)
        column = (min if self.bug == "lowest" else max)(candidates, key=lambda column: candidates[column][0])
        column = {"first wins": min(candidates), "last wins": max(candidates)}.get(self.bug, column)
        if (self.convention == "needs gain" and candidates[column][0] < 1e-9) or (
            self.bug == "three" and len(cases) == 3
        ):
            return self.choose_label(cases)
        parts, missing = self.split_cases(column, candidates[column][1], cases)
        if not parts:
            return self.choose_label(cases)
        is_cut = self.is_numeric(column)
        is_removed = self.bug in ("whole", "whole, not constant", "binary once")
        if self.bug == "shared":
            unused.remove(column)
        elif not (is_cut or self.binary) or is_removed or (is_cut and self.bug == "once"):
            unused = [other for other in unused if other != column]
        total, branches = sum(weight for part in parts.values() for _, weight in part), {}
        for key, part in parts.items():
            fraction = sum(weight for _, weight in part) / total
            fractional_cases = [
                (row, fraction if self.bug == "overwritten" else weight * fraction) for row, weight in missing
            ]
            branches[key] = self.grow_tree(part + fractional_cases, unused, depth + 1)
        if self.bug == "sides" and (is_cut or self.binary):
            branches = dict(zip(branches, reversed(branches.values()), strict=True))
        return {self.names[column - (self.bug == "shifted" and column and depth > 0)]: branches}

    def predict(self, cases_csv):
        """Return one line for each case, which is "None" where the tree has no branch."""
        tree, (names, *rows) = self.grow_tree(), (line.split(",") for line in cases_csv.splitlines())
        return "".join(f"{self.classify(tree, dict(zip(names, row, strict=True)))}\n" for row in rows)

    def classify(self, tree, case):
        while isinstance(tree, dict):
            [(name, branches)] = tree.items()
            tree = next((child for key, child in branches.items() if meets_condition(case[name], key)), None)
            if tree is None and self.convention == "raises":
                raise KeyError(case[name])
        return tree


def meets_condition(cell, key):
    if key.startswith(("<=", ">")):
        return (float(cell) <= float(key.lstrip("<=>"))) == key.startswith("<=")
    return cell != key[2:] if key.startswith("!=") else cell == key


if __name__ == "__main__":
    contents = []
    for path in (argument for argument in sys.argv[1:] if argument.endswith(".csv")):
        with open(path, encoding="utf-8") as file:
            contents.append(file.read())
    student = Student(contents[0], **dict(option.split("=") for option in sys.argv[1 + len(contents) :]))
    print(student.predict(contents[1]) if contents[1:] else student.grow_tree())
