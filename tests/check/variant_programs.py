"""A student's ID3 on rows of text, with a mistake and its variants. It shares no code with `explorer`."""

import random
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from math import log2

NOMINAL_VALUES = {"a": ("yes", "no"), "b": ("yes", "no", "maybe"), "c": ("no", "maybe", "never"), "d": ("yes", "no")}


def generate_rows(seed, row_count=24, has_numbers=False):
    """Return a header, and rows whose columns share values with each other and with the class."""
    generator = random.Random(seed)
    columns = dict(NOMINAL_VALUES)
    if has_numbers:
        columns |= {name: tuple(str(number) for number in range(11, 60, 4)) for name in ("b", "d")}
    rows = [[generator.choice(values) for values in (*columns.values(), ("yes", "no"))] for _ in range(row_count)]
    return [*columns, "label"], rows


def format_csv(header, rows):
    return "".join(",".join(row) + "\n" for row in (header, *rows))


def compute_entropy(rows):
    return -sum(count / len(rows) * log2(count / len(rows)) for count in Counter(row[-1] for row in rows).values())


@dataclass
class VariantProgram:
    header: list
    rows: list
    bug: str = ""
    skips_constant: bool = False
    stops_at_zero_gain: bool = False
    removes_numeric: bool = False

    def list_tests(self, rows, column):
        """Each test is a dict from a branch's text to its rows."""
        values = sorted({row[column] for row in rows})
        if values[0].isdigit():
            for cut in ((int(low) + int(high)) / 2 for low, high in pairwise(values)):
                below = [row for row in rows if int(row[column]) <= cut]
                yield {f"<={cut}": below, f">{cut}": [row for row in rows if int(row[column]) > cut]}
        elif self.bug == "any column":
            yield {value: [row for row in rows if value in row] for value in values}
        else:
            yield {value: [row for row in rows if row[column] == value] for value in values}

    def compute_gain(self, rows, test):
        terms = [len(part) / len(rows) * compute_entropy(part) for part in test.values()]
        terms = {"first branch": terms[:1], "last branch": terms[-1:]}.get(self.bug, terms)
        if self.bug == "added":
            terms = map(compute_entropy, test.values())
        return round(compute_entropy(rows) - sum(terms), 10)

    def choose_test(self, rows, columns):
        """Return the gain, column and test of the winner."""
        scored_rows = self.rows if self.bug == "whole table" else rows
        if self.skips_constant:
            columns = [column for column in columns if len({row[column] for row in rows}) > 1]
        if self.bug == "one left" and len(columns) == 1:
            return None
        entries = []
        for column in columns[:-1] if self.bug == "skips last" else columns:
            scored = [
                (self.compute_gain(scored_rows, test), column, test) for test in self.list_tests(scored_rows, column)
            ]
            entries += [max(scored, key=lambda entry: entry[0])] if scored else []
        if self.bug in ("first wins", "last wins"):
            entries = [entry for entry in entries if entry[0] > 0 or not self.stops_at_zero_gain]
            entries = entries[:1] if self.bug == "first wins" else entries[-1:]
        return (min if self.bug == "lowest" else max)(entries, key=lambda entry: entry[0], default=None)

    def grow_tree(self, rows=None, columns=None):
        rows, columns = rows or self.rows, list(range(len(self.header) - 1)) if columns is None else columns
        counts = Counter(row[-1] for row in rows)
        winner = self.choose_test(rows, columns) if len(counts) > 1 else None
        if winner is None or (self.stops_at_zero_gain and winner[0] <= 0):
            return counts.most_common(1)[0][0]
        _, column, test = winner
        is_numeric = rows[0][column].isdigit()
        if self.bug == "whole table":
            test = {
                branch: branch_rows
                for branch, part in test.items()
                if (branch_rows := [row for row in rows if row in part])
            }
            if is_numeric and len(test) < 2:
                return counts.most_common(1)[0][0]
        if self.removes_numeric or not is_numeric:
            if self.bug != "shared list":
                columns = list(columns)
            columns.remove(column)
        return {self.header[column]: {branch: self.grow_tree(part, columns) for branch, part in test.items()}}

    def predict(self, tree, row):
        """Return None if `row` has no branch."""
        while isinstance(tree, dict):
            [(name, branches)] = tree.items()
            cell = row[self.header.index(name)]
            if cell.isdigit():
                below, above = branches
                cell = below if int(cell) <= float(below[2:]) else above
            tree = branches.get(cell)
        return tree
