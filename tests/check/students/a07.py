import csv
import sys
from math import log2


def load(path):
    with open(path, encoding="utf-8", newline="") as f:
        reader = csv.DictReader(f)
        return list(reader), reader.fieldnames


def entropy(examples, target):
    labels = [e[target] for e in examples]
    probs = [labels.count(c) / len(labels) for c in sorted(set(labels))]
    return -sum(p * log2(p) for p in probs)


def gain(examples, attr, target):
    values = sorted({e[attr] for e in examples})
    total = 0
    for v in values:
        subset = [e for e in examples if e[attr] == v]
        total += entropy(subset, target) * len(subset) / len(examples)
    return entropy(examples, target) - total


def most_common(examples, target):
    counts = {}
    for e in examples:
        counts[e[target]] = counts.get(e[target], 0) + 1
    return max(counts)


def id3(examples, attrs, target, path, rules):
    """Each root-to-leaf path is stored as one rule."""
    if len({e[target] for e in examples}) == 1 or len(attrs) == 0:
        rules.append((path, most_common(examples, target)))
        return
    best = max(attrs, key=lambda a: gain(examples, a, target))
    rest = [a for a in attrs if a != best]
    for v in sorted({e[best] for e in examples}):
        subset = [e for e in examples if e[best] == v]
        id3(subset, rest, target, [*path, (best, v)], rules)


def classify(rules, example):
    for conditions, label in rules:
        if all(example[a] == v for a, v in conditions):
            return label
    return None


examples, fields = load(sys.argv[1])
target = fields[-1]
print("Loaded", len(examples), "examples, target is", repr(target))
for a in fields[:-1]:
    print(f"  Gain(S, {a}) = {gain(examples, a, target):.3f}")

rules = []
id3(examples, fields[:-1], target, [], rules)
print("\n===== Decision tree (as rules) =====")
for i, (conditions, label) in enumerate(rules, 1):
    lhs = " AND ".join(f"{a} is {v}" for a, v in conditions) or "TRUE"
    print(f"Rule {i}: IF {lhs} THEN {target} is {label}")

right = sum(classify(rules, e) == e[target] for e in examples)
print(f"\nTraining accuracy: {100 * right / len(examples):.1f}%")
