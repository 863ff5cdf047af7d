"""C4.5 decision tree without pruning."""

import csv
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from math import log2


@dataclass
class Node:
    label: str
    row_count: int
    column: int | None = None
    threshold: float | None = None
    children: dict = field(default_factory=dict)


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        header, *rows = (row for row in csv.reader(file) if row)
    return header, rows


def is_numeric(values):
    try:
        for value in values:
            float(value)
    except ValueError:
        return False
    return True


def compute_entropy(counts):
    total = sum(counts)
    return -sum(count / total * log2(count / total) for count in counts)


def compute_class_entropy(rows):
    return compute_entropy(Counter(row[-1] for row in rows).values())


def get_branch_key(value, threshold):
    if threshold is None:
        return value
    return "≤" if float(value) <= threshold else ">"


def partition_rows(rows, column, threshold):
    groups = defaultdict(list)
    for row in rows:
        groups[get_branch_key(row[column], threshold)].append(row)
    return groups


def compute_gain(rows, groups):
    remainder = sum(len(group) * compute_class_entropy(group) for group in groups.values()) / len(rows)
    return compute_class_entropy(rows) - remainder


def build_tree(rows, numeric_flags):
    counts = Counter(row[-1] for row in rows)
    node = Node(counts.most_common(1)[0][0], len(rows))
    if len(counts) == 1:
        return node
    best_ratio, best_groups = -1.0, {}
    for column, numeric in enumerate(numeric_flags):
        values = sorted({float(row[column]) if numeric else row[column] for row in rows})
        if len(values) < 2:
            continue
        threshold = None
        if numeric:
            midpoints = [(lower + upper) / 2 for lower, upper in pairwise(values)]
            threshold = max(midpoints, key=lambda point: compute_gain(rows, partition_rows(rows, column, point)))
        groups = partition_rows(rows, column, threshold)
        ratio = compute_gain(rows, groups) / compute_entropy([len(group) for group in groups.values()])
        if ratio > best_ratio:
            best_ratio, best_groups = ratio, groups
            node.column, node.threshold = column, threshold
    for key in sorted(best_groups, reverse=node.threshold is not None):
        node.children[key] = build_tree(best_groups[key], numeric_flags)
    return node


def describe_node(node, header):
    return f"[{header[node.column]}]" if node.children else f"{node.label}  (n={node.row_count})"


def print_children(node, header, prefix=""):
    for index, (key, child) in enumerate(node.children.items(), 1):
        is_last = index == len(node.children)
        edge = key if node.threshold is None else f"{key} {node.threshold:.10g}"
        print(f"{prefix}{'└──' if is_last else '├──'} {edge} → {describe_node(child, header)}")
        print_children(child, header, prefix + ("    " if is_last else "│   "))


def predict_class(node, row):
    while node.children:
        key = get_branch_key(row[node.column], node.threshold)
        if key not in node.children:
            break
        node = node.children[key]
    return node.label


def main():
    header, rows = read_csv(sys.argv[1])
    numeric_flags = [is_numeric(row[column] for row in rows) for column in range(len(header) - 1)]
    root = build_tree(rows, numeric_flags)
    if len(sys.argv) == 3:
        for row in read_csv(sys.argv[2])[1]:
            print(predict_class(root, row))
    else:
        print(describe_node(root, header))
        print_children(root, header)


if __name__ == "__main__":
    main()
