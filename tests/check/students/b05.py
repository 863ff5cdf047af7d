"""C4.5 decision tree. Paste the output into Graphviz to view it."""

import csv
import itertools
import math
import sys
from collections import Counter


def info(counts):
    total = sum(counts)
    return -sum(c / total * math.log2(c / total) for c in counts if c)


def entropy(rows):
    return info(Counter(r[-1] for r in rows).values())


def evaluate(rows, branches):
    gain = entropy(rows) - sum(len(b) / len(rows) * entropy(b) for b in branches.values())
    return gain, gain / info([len(b) for b in branches.values()])


def split_on(rows, col):
    values = sorted({r[col] for r in rows})
    if len(values) < 2:
        return None
    if isinstance(values[0], str):
        return {v: [r for r in rows if r[col] == v] for v in values}
    options = []
    for lo, hi in itertools.pairwise(values):
        t = round((lo + hi) / 2, 8)
        options.append({f"<= {t}": [r for r in rows if r[col] <= t], f"> {t}": [r for r in rows if r[col] > t]})
    return max(options, key=lambda o: evaluate(rows, o)[0])


def build(rows, cols, nodes, edges):
    me = len(nodes)
    splits = {c: s for c in cols if (s := split_on(rows, c))}
    if entropy(rows) == 0 or not splits:
        label = Counter(r[-1] for r in rows).most_common(1)[0][0]
        nodes.append(f'n{me} [label="{label}\\n({len(rows)})", shape=ellipse];')
        return me
    col = max(splits, key=lambda c: evaluate(rows, splits[c])[1])
    nodes.append(f'n{me} [label="{names[col]}?", shape=box];')
    remaining = [c for c in cols if c != col]
    for text, subset in splits[col].items():
        child = build(subset, remaining, nodes, edges)
        edges.append(f'n{me} -> n{child} [label="{text}"];')
    return me


with open(sys.argv[1], encoding="utf-8") as f:
    names, *table = [r for r in csv.reader(f) if r]
for c in range(len(names) - 1):
    try:
        column = [float(r[c]) for r in table]
    except ValueError:
        continue
    for r, x in zip(table, column, strict=False):
        r[c] = x
nodes, edges = [], []
build(table, range(len(names) - 1), nodes, edges)
print("digraph C45 {\n  " + "\n  ".join(nodes + edges) + "\n}")
