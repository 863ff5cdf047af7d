# ML assignment 1: ID3 with continuous attributes
import csv
import itertools
import sys
from math import log2
from statistics import mode


def entropy(examples):
    labels = [e[-1] for e in examples]
    ps = [labels.count(c) / len(labels) for c in sorted(set(labels))]
    return -sum(p * log2(p) for p in ps)


def remainder(groups):
    return sum(entropy(g) for _, g in groups) / len(groups)


def tests(examples, i):
    values = sorted({e[i] for e in examples})
    if len(values) == 1:
        return
    if i not in continuous:
        yield [("is " + v, [e for e in examples if e[i] == v]) for v in values]
        return
    for a, b in itertools.pairwise(values):
        m = round((a + b) / 2, 8)
        yield [
            (f"is at most {m}", [e for e in examples if e[i] <= m]),
            (f"is above {m}", [e for e in examples if e[i] > m]),
        ]


def id3(examples, tabs):
    options = [(i, g) for i in range(len(attrs) - 1) for g in tests(examples, i)]
    if entropy(examples) == 0 or not options:
        print("\t" * tabs + "The answer is " + mode(e[-1] for e in examples) + ".")
        return
    i, groups = max(options, key=lambda o: entropy(examples) - remainder(o[1]))
    print("\t" * tabs + f"Look at {attrs[i]}.")
    for text, g in groups:
        print("\t" * tabs + f"- when it {text}:")
        id3(g, tabs + 1)


with open(sys.argv[1], encoding="utf-8") as f:
    attrs, *train = [r for r in csv.reader(f) if r]
continuous = set()
for i in range(len(attrs) - 1):
    try:
        numbers = [float(e[i]) for e in train]
    except ValueError:
        continue
    continuous.add(i)
    for e, x in zip(train, numbers, strict=False):
        e[i] = x
print("Training...")
id3(train, 0)
print("Done :)")
