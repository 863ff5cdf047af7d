import csv
import itertools
import sys
from collections import Counter


def is_number(s):
    try:
        float(s)
        return True
    except ValueError:
        return False


def gini(rows):
    return 1 - sum((n / len(rows)) ** 2 for n in Counter(r[-1] for r in rows).values())


def best_split(rows):
    best, best_score = None, float("inf")
    for c in range(len(header) - 1):
        values = sorted({r[c] for r in rows}) if not numeric[c] else None
        if numeric[c]:
            ordered = sorted(rows, key=lambda r: r[c])
            values = []
            for a, b in itertools.pairwise(ordered):
                if a[-1] != b[-1] and a[c] != b[c]:
                    values.append((a[c] + b[c]) / 2)
        for v in values:
            yes, no = [], []
            for r in rows:
                (yes if (r[c] <= v if numeric[c] else r[c] == v) else no).append(r)
            if not yes or not no:
                continue
            score = (len(yes) * gini(yes) + len(no) * gini(no)) / len(rows)
            if score < best_score:
                best, best_score = (c, v, yes, no), score
    return best


def grow(rows, depth=0):
    pad = "    " * (depth + 1)
    split = best_split(rows) if gini(rows) > 0 else None
    if split is None:
        label = Counter(r[-1] for r in rows).most_common(1)[0][0]
        print(f"{pad}return {label!r}  # {len(rows)} samples")
        return
    c, v, yes, no = split
    test = f"<= {round(v, 6)}" if numeric[c] else f"== {v!r}"
    print(f"{pad}if x[{header[c]!r}] {test}:  # gini={gini(rows):.3f}")
    grow(yes, depth + 1)
    print(f"{pad}else:")
    grow(no, depth + 1)


with open(sys.argv[1], encoding="utf-8") as f:
    header, *data = [r for r in csv.reader(f) if r]
numeric = [all(is_number(r[c]) for r in data) for c in range(len(header) - 1)]
data = [[float(x) if n else x for x, n in zip(r, numeric, strict=False)] + [r[-1]] for r in data]
print("My CART tree, exported as a function:\n")
print("def predict(x):")
grow(data)
