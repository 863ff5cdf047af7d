import csv
import math
import sys
from collections import Counter
from pprint import pprint


def entropy(rows):
    counts = Counter(r[-1] for r in rows)
    ent = 0
    for c in counts.values():
        p = c / len(rows)
        ent -= p * math.log2(p)
    return ent


def partition(rows, col):
    parts = {}
    for r in rows:
        parts.setdefault(r[col], []).append(r)
    return parts


def info_gain(rows, col):
    remainder = 0
    for part in partition(rows, col).values():
        remainder += len(part) / len(rows) * entropy(part)
    return entropy(rows) - remainder


def id3(rows, features, header):
    labels = [r[-1] for r in rows]
    # all the same class -> leaf
    if len(set(labels)) == 1:
        return labels[0]
    # nothing left to split on -> majority vote
    if not features:
        return Counter(labels).most_common(1)[0][0]

    best = max(features, key=lambda f: info_gain(rows, f))
    tree = {header[best]: {}}
    features.remove(best)
    for value, subset in partition(rows, best).items():
        tree[header[best]][value] = id3(subset, features, header)
    return tree


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf-8", newline="") as f:
        table = [r for r in csv.reader(f) if r]
    header, data = table[0], table[1:]
    print("Entropy of the whole dataset:", round(entropy(data), 4))
    tree = id3(data, list(range(len(header) - 1)), header)
    print("\nThe resultant decision tree is :\n")
    pprint(tree, width=60)
