# Homework 3 - CART classifier
import csv
import itertools
import sys


def is_float(s):
    try:
        float(s)
        return True
    except ValueError:
        return False


class Question:
    def __init__(self, col, value):
        self.col = col
        self.value = value

    def match(self, row):
        if numeric[self.col]:
            return row[self.col] >= self.value
        return row[self.col] == self.value

    def __str__(self):
        op = ">=" if numeric[self.col] else "=="
        return f"Is {header[self.col]} {op} {self.value}?"


def class_counts(rows):
    counts = {}
    for row in rows:
        counts[row[-1]] = counts.get(row[-1], 0) + 1
    return counts


def gini(rows):
    return 1 - sum((n / len(rows)) ** 2 for n in class_counts(rows).values())


def find_best_split(rows):
    best, best_score = None, float("inf")
    for col in range(len(header) - 1):
        values = sorted({row[col] for row in rows})
        if numeric[col]:
            values = [(a + b) / 2 for a, b in itertools.pairwise(values)]
        for v in values:
            q = Question(col, v)
            yes = [r for r in rows if q.match(r)]
            no = [r for r in rows if not q.match(r)]
            if not yes or not no:
                continue
            p = len(yes) / len(rows)
            score = p * gini(yes) + (1 - p) * gini(no)
            if score < best_score:
                best, best_score = (q, yes, no), score
        if best_score < 0.1:
            break
    return best


def build_tree(rows):
    split = find_best_split(rows) if gini(rows) > 0 else None
    if split is None:
        return class_counts(rows)
    q, yes, no = split
    return (q, build_tree(yes), build_tree(no))


def print_tree(node, spacing=""):
    if isinstance(node, dict):
        print(spacing + "Predict", node)
        return
    print(spacing + str(node[0]))
    print(spacing + "--> True:")
    print_tree(node[1], spacing + "  ")
    print(spacing + "--> False:")
    print_tree(node[2], spacing + "  ")


with open(sys.argv[1], encoding="utf-8", newline="") as fh:
    header, *data = [r for r in csv.reader(fh) if r]
numeric = [all(is_float(r[c]) for r in data) for c in range(len(header) - 1)]
for r in data:
    for c, isnum in enumerate(numeric):
        if isnum:
            r[c] = float(r[c])
print_tree(build_tree(data))
