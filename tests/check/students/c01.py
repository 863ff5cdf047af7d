import csv
import math
import sys
from collections import Counter
from pprint import pprint


def compute_entropy(rows, target):
    counts = Counter(row[target] for row in rows)
    return -sum(count / len(rows) * math.log2(count / len(rows)) for count in counts.values())


def compute_gain(rows, attribute, target):
    gain = compute_entropy(rows, target)
    for value in sorted({row[attribute] for row in rows}):
        subset = [row for row in rows if row[attribute] == value]
        gain -= len(subset) / len(rows) * compute_entropy(subset, target)
    return gain


def get_majority_class(rows, target):
    return Counter(row[target] for row in rows).most_common(1)[0][0]


def build_tree(rows, attributes, target):
    if len({row[target] for row in rows}) == 1 or not attributes:
        return get_majority_class(rows, target)
    best = max(attributes, key=lambda attribute: compute_gain(rows, attribute, target))
    attributes.remove(best)
    tree = {best: {}}
    for value in sorted({row[best] for row in rows}):
        subset = [row for row in rows if row[best] == value]
        tree[best][value] = build_tree(subset, attributes, target)
    return tree


def predict_class(tree, row, default_class):
    while isinstance(tree, dict):
        attribute = next(iter(tree))
        tree = tree[attribute].get(row[attribute], default_class)
    return tree


def read_rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


data = read_rows(sys.argv[1])
*features, target_name = data[0]
print("Loaded", len(data), "examples with", len(features), "attributes")
model = build_tree(data, features, target_name)
if len(sys.argv) > 2:
    for case in read_rows(sys.argv[2]):
        print(predict_class(model, case, get_majority_class(data, target_name)))
else:
    print("Decision tree:")
    pprint(model)
