import csv
import math
import sys
from collections import Counter


class Node:
    def __init__(self, text):
        self.text = text
        self.edges = []


def H(examples):
    n = len(examples)
    return sum(k / n * math.log(n / k, 2) for k in Counter(e[-1] for e in examples).values())


def splits(examples, i, numeric):
    """every way of splitting on column i, as lists of (edge label, subset)"""
    if numeric:
        xs = sorted({float(e[i]) for e in examples})
        for k in range(1, len(xs)):
            t = (xs[k - 1] + xs[k]) / 2
            yield [
                (f"≤ {t:.10g}", [e for e in examples if float(e[i]) <= t]),
                (f"> {t:.10g}", [e for e in examples if float(e[i]) > t]),
            ]
    else:
        xs = sorted({e[i] for e in examples})
        if len(xs) > 1:
            yield [(x, [e for e in examples if e[i] == x]) for x in xs]


def learn(examples, columns):
    votes = Counter(e[-1] for e in examples)
    top_gain, top = -1, None
    if len(votes) > 1:
        for i, (name, numeric) in enumerate(columns):
            for s in splits(examples, i, numeric):
                g = H(examples) - sum(len(sub) * H(sub) for _, sub in s) / len(examples)
                if g > top_gain + 1e-12:
                    top_gain, top = g, (name, s)
    if top is None:
        return Node("⇒ " + votes.most_common(1)[0][0])
    node = Node(f"[{top[0]}]  gain={abs(top_gain):.3f}")
    node.edges = [(label, learn(sub, columns)) for label, sub in top[1]]
    return node


def draw(node, prefix=""):
    for k, (label, child) in enumerate(node.edges):
        last = k == len(node.edges) - 1
        print(prefix + ("└── " if last else "├── ") + label + " " + child.text)
        draw(child, prefix + ("    " if last else "│   "))


def all_numbers(cells):
    try:
        for c in cells:
            float(c)
    except ValueError:
        return False
    return True


def main():
    with open(sys.argv[1], encoding="utf-8", newline="") as f:
        head, *examples = [r for r in csv.reader(f) if r]
    columns = [(h, all_numbers(e[i] for e in examples)) for i, h in enumerate(head[:-1])]
    root = learn(examples, columns)
    print(root.text)
    draw(root)


main()
