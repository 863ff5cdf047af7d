import csv
import itertools
import math
import sys
from collections import defaultdict


def weight(cases):
    return sum(w for _, w in cases)


def tally(cases):
    t = defaultdict(float)
    for row, w in cases:
        t[row[-1]] += w
    return t


def bits(ws):
    return -sum(w / sum(ws) * math.log2(w / sum(ws)) for w in ws if w > 0)


def gain(known, parts):
    after = sum(weight(p) * bits(tally(p).values()) for p in parts.values())
    return bits(tally(known).values()) - after / weight(known)


def partition(known, a):
    vals = sorted({r[a] for r, _ in known})
    if len(vals) < 2:
        return None
    if isinstance(vals[0], str):
        return {"= " + v: [c for c in known if c[0][a] == v] for v in vals}
    cuts = [round((x + y) / 2, 8) for x, y in itertools.pairwise(vals)]
    return max(
        ({f"<= {t}": [c for c in known if c[0][a] <= t], f"> {t}": [c for c in known if c[0][a] > t]} for t in cuts),
        key=lambda p: gain(known, p),
    )


def learn(cases):
    t = tally(cases)
    best, top = None, -1
    for a in range(len(head) - 1) if len(t) > 1 else []:
        known = [c for c in cases if c[0][a] is not None]
        parts = partition(known, a)
        if parts:
            ratio = gain(known, parts) * weight(known) / weight(cases)
            ratio /= bits([weight(p) for p in parts.values()])
            if ratio > top:
                best, top = (a, known, parts), ratio
    if best is None:
        return f"{max(t, key=t.get)} ({weight(cases):.2f}/{weight(cases) - max(t.values()):.2f})"
    a, known, parts = best
    node = []
    for test, p in parts.items():
        share = weight(p) / weight(known)
        unknown = [(r, share) for r, w in cases if r[a] is None]
        node.append((f"{head[a]} {test}", learn(p + unknown)))
    return node


def show(node, prefix=""):
    for i, (test, child) in enumerate(node):
        last = i == len(node) - 1
        leaf = isinstance(child, str)
        print(prefix + ("└── " if last else "├── ") + test + ("  ⇒  " + child if leaf else ""))
        if not leaf:
            show(child, prefix + ("    " if last else "│   "))


with open(sys.argv[1], encoding="utf-8") as f:
    head, *rows = [[None if x == "?" else x for x in r] for r in csv.reader(f) if r]
for a in range(len(head) - 1):
    try:
        col = [None if r[a] is None else float(r[a]) for r in rows]
    except ValueError:
        continue
    for r, x in zip(rows, col, strict=False):
        r[a] = x
tree = learn([(r, 1.0) for r in rows])
print(f"*** C4.5: predicting '{head[-1]}' from {len(rows)} cases ***\nROOT")
if isinstance(tree, str):
    print("└── " + tree)
else:
    show(tree)
