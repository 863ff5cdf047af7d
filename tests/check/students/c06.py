import csv
import math
import re
import sys
from collections import Counter

NUMBER_PATTERN = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def load_rows(path):
    with open(path, encoding="utf-8", newline="") as file:
        return [row for row in csv.reader(file) if row]


def calc_entropy(items):
    return -sum(count / len(items) * math.log2(count / len(items)) for count in Counter(items).values())


def matches_test(row, test):
    column, operator, value = test
    if operator == "=":
        return row[column] == value
    if operator == "<=":
        return float(row[column]) <= value
    return float(row[column]) > value


def calc_gain(rows, tests):
    gain = calc_entropy([row[-1] for row in rows])
    for test in tests:
        labels = [row[-1] for row in rows if matches_test(row, test)]
        gain -= len(labels) / len(rows) * calc_entropy(labels)
    return gain


def get_tests(rows, column):
    if column not in numeric_columns:
        return [(column, "=", value) for value in sorted({row[column] for row in rows})]
    values = sorted({float(row[column]) for row in rows})
    candidates = []
    for index in range(len(values) - 1):
        midpoint = (values[index] + values[index + 1]) / 2
        candidates.append([(column, "<=", midpoint), (column, ">", midpoint)])
    return max(candidates, key=lambda tests: calc_gain(rows, tests), default=[])


def build_tree(rows):
    labels = [row[-1] for row in rows]
    majority, majority_count = Counter(labels).most_common(1)[0]
    best_tests, best_ratio = [], -1
    if majority_count < len(rows):
        for column in range(len(names) - 1):
            tests = get_tests(rows, column)
            if len(tests) < 2:
                continue
            split_info = calc_entropy([row[column] for row in rows])
            ratio = calc_gain(rows, tests) / split_info
            if ratio > best_ratio:
                best_tests, best_ratio = tests, ratio
    branches = [(test, build_tree([row for row in rows if matches_test(row, test)])) for test in best_tests]
    return {"label": majority, "total": len(rows), "errors": len(rows) - majority_count, "branches": branches}


def format_leaf(node):
    errors = f"/{node['errors']:.1f}" if node["errors"] else ""
    return f": {node['label']} ({node['total']:.1f}{errors})"


def print_tree(node, depth):
    for (column, operator, value), child in node["branches"]:
        text = value if operator == "=" else round(value, 8)
        suffix = "" if child["branches"] else format_leaf(child)
        print("|   " * depth + f"{names[column]} {operator} {text}{suffix}")
        print_tree(child, depth + 1)


def count_leaves(node):
    return sum(count_leaves(child) for _, child in node["branches"]) or 1


def classify_row(node, row):
    for test, child in node["branches"]:
        if matches_test(row, test):
            return classify_row(child, row)
    return node["label"]


names, *data = load_rows(sys.argv[1])
numeric_columns = {
    column for column in range(len(names) - 1) if all(NUMBER_PATTERN.fullmatch(row[column]) for row in data)
}
root = build_tree(data)
print(f"[INFO] instances: {len(data)}")
print(f"[INFO] continuous attributes: {', '.join(names[column] for column in sorted(numeric_columns)) or '-'}")
print("\nC4.5 unpruned tree\n------------------\n")
if not root["branches"]:
    print(format_leaf(root))
print_tree(root, 0)
print(f"\nNumber of leaves: {count_leaves(root)}")
print(f"Correctly classified: {sum(classify_row(root, row) == row[-1] for row in data)} / {len(data)}")
if len(sys.argv) > 2:
    for case in load_rows(sys.argv[2])[1:]:
        print(classify_row(root, case))
