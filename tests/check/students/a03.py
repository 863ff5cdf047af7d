"""C4.5 with continuous attributes and unknown values. Output imitates Weka's J48."""

import csv
import itertools
import sys
from collections import defaultdict
from math import log2


def distribution(cases):
    d = defaultdict(float)
    for row, w in cases:
        d[row[-1]] += w
    return d


def weight(cases):
    return sum(w for _, w in cases)


def info(amounts):
    total = sum(amounts)
    return -sum(x / total * log2(x / total) for x in amounts if x > 0)


def gain(known, parts):
    after = sum(weight(p) * info(distribution(p).values()) for p in parts) / weight(known)
    return info(distribution(known).values()) - after


def evaluate(cases, a):
    known = [c for c in cases if c[0][a] is not None]
    values = sorted({row[a] for row, _ in known})
    if len(values) < 2:
        return None
    if continuous[a]:
        options = []
        for lo, hi in itertools.pairwise(values):
            t = (lo + hi) / 2
            options.append(
                {f"<= {t:.10g}": [c for c in known if c[0][a] <= t], f"> {t:.10g}": [c for c in known if c[0][a] > t]}
            )
        branches = max(options, key=lambda b: gain(known, b.values()))
    else:
        branches = {f"= {v}": [c for c in known if c[0][a] == v] for v in values}
    g = gain(known, branches.values()) * weight(known) / weight(cases)
    sizes = [weight(p) for p in branches.values()] + [weight(cases) - weight(known)]
    return g / info(sizes), a, branches


def grow(cases):
    dist = distribution(cases)
    tests = [evaluate(cases, a) for a in range(len(names) - 1)] if len(dist) > 1 else []
    tests = [t for t in tests if t and t[0] > 1e-9]
    if not tests:
        label = max(dist, key=dist.get)
        return {"label": label, "n": weight(cases), "err": weight(cases) - dist[label]}
    _, a, branches = max(tests, key=lambda t: t[0])
    unknown = [c for c in cases if c[0][a] is None]
    known_weight = sum(weight(p) for p in branches.values())
    children = {}
    for test, part in branches.items():
        share = weight(part) / known_weight
        children[test] = grow(part + [(row, share) for row, w in unknown])
    return {"attr": names[a], "children": children}


def leaf_text(leaf):
    err = f"/{round(leaf['err'], 2)}" if leaf["err"] > 0.005 else ""
    return f": {leaf['label']} ({round(leaf['n'], 2)}{err})"


def show(node, depth=0):
    if "label" in node:
        print(leaf_text(node))
        return 1
    leaves = 0
    for test, child in node["children"].items():
        print("|   " * depth + node["attr"], test, end="" if "label" in child else "\n")
        leaves += show(child, depth + 1)
    return leaves


with open(sys.argv[1], encoding="utf-8", newline="") as f:
    names, *rows = [r for r in csv.reader(f) if r]
continuous = []
for a in range(len(names) - 1):
    try:
        column = [None if r[a] == "?" else float(r[a]) for r in rows]
        continuous.append(True)
    except ValueError:
        column = [None if r[a] == "?" else r[a] for r in rows]
        continuous.append(False)
    for r, v in zip(rows, column, strict=False):
        r[a] = v

print(f"Instances:  {len(rows)}\nAttributes: {len(names)}\n")
print("C4.5 unpruned tree\n------------------\n")
n = show(grow([(r, 1.0) for r in rows]))
print(f"\nNumber of Leaves  : \t{n}")
