"""CART. Nodes are numbered like in R's rpart: the children of k are 2k and 2k+1."""

import csv
import itertools
import sys
from collections import Counter


def read_data(path):
    with open(path, encoding="utf-8", newline="") as f:
        names, *body = [r for r in csv.reader(f) if r]
    X = [r[:-1] for r in body]
    y = [r[-1] for r in body]
    for j in range(len(names) - 1):
        try:
            converted = [float(x[j]) for x in X]
        except ValueError:
            continue
        for x, v in zip(X, converted, strict=False):
            x[j] = v
    return names, X, y


def impurity(idx):
    return 1.0 - sum((c / len(idx)) ** 2 for c in Counter(y[i] for i in idx).values())


def tests(idx, j):
    levels = sorted({X[i][j] for i in idx})
    if len(levels) < 2:
        return
    if isinstance(levels[0], float):
        for a, b in itertools.pairwise(levels):
            t = (a + b) / 2
            yield f"{names[j]}< {t:.10g}", f"{names[j]}>={t:.10g}", [i for i in idx if X[i][j] < t]
    else:
        for v in levels:
            yield f"{names[j]}={v}", f"{names[j]}!={v}", [i for i in idx if X[i][j] == v]


def best_split(idx):
    best, lowest = None, 2.0
    for j in range(len(names) - 1):
        for left_text, right_text, left in tests(idx, j):
            taken = set(left)
            right = [i for i in idx if i not in taken]
            score = (len(left) * impurity(left) + len(right) * impurity(right)) / len(idx)
            if score < lowest - 1e-12:
                best, lowest = (left_text, left, right_text, right), score
    return best


def grow(idx, number=1, text="root", depth=0):
    label, hits = Counter(y[i] for i in idx).most_common(1)[0]
    split = best_split(idx) if hits < len(idx) else None
    star = "" if split else " *"
    print(f"{'  ' * depth}{number}) {text} {len(idx)} {len(idx) - hits} {label}{star}")
    if split:
        grow(split[1], 2 * number, split[0], depth + 1)
        grow(split[3], 2 * number + 1, split[2], depth + 1)


names, X, y = read_data(sys.argv[1])
print(f"n= {len(y)}\n")
print("node), split, n, loss, yval")
print("      * denotes terminal node\n")
grow(list(range(len(y))))
