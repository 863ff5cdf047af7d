# Assignment 2: ID3, represented as a rule list
import csv
import math
import sys


def load_table(path):
    with open(path, encoding="utf-8", newline="") as file:
        return [row for row in csv.reader(file) if row]


def compute_entropy(labels):
    entropy = 0
    for label in sorted(set(labels)):
        probability = labels.count(label) / len(labels)
        entropy -= probability * math.log(probability, 2)
    return entropy


def generate_rules(rows, columns, conditions, parent_label):
    if len(rows) == 0:
        return [(conditions, parent_label)]
    labels = [row[-1] for row in rows]
    majority = max(sorted(set(labels)), key=labels.count)
    if len(set(labels)) == 1 or len(columns) == 0:
        return [(conditions, majority)]
    best_column = None
    best_gain = -1
    for column in columns:
        gain = compute_entropy(labels)
        for value in domains[column]:
            subset_labels = [row[-1] for row in rows if row[column] == value]
            gain -= len(subset_labels) / len(rows) * compute_entropy(subset_labels)
        if gain >= best_gain:
            best_column = column
            best_gain = gain
    result = []
    remaining = [column for column in columns if column != best_column]
    for value in domains[best_column]:
        subset = [row for row in rows if row[best_column] == value]
        result += generate_rules(subset, remaining, [*conditions, (best_column, value)], majority)
    return result


def classify_row(row):
    for conditions, label in rules:
        if all(row[column] == value for column, value in conditions):
            return label
    all_labels = [example[-1] for example in examples]
    return max(all_labels, key=all_labels.count)


header, *examples = load_table(sys.argv[1])
domains = [list(dict.fromkeys(row[index] for row in examples)) for index in range(len(header) - 1)]
rules = generate_rules(examples, list(range(len(domains))), [], None)

if len(sys.argv) == 2:
    print("=== RULES ===")
    for rule_number, (tests, outcome) in enumerate(rules, 1):
        antecedent = " AND ".join(f"{header[column]} is {value}" for column, value in tests) or "TRUE"
        print(f"R{rule_number}: IF {antecedent} THEN {header[-1]} is {outcome}")
    correct_count = sum(classify_row(row) == row[-1] for row in examples)
    print(f"\n{len(rules)} rules, training accuracy {100 * correct_count / len(examples):.1f}%")
else:
    print("Predictions:")
    for case in load_table(sys.argv[2])[1:]:
        print(classify_row(case))
