"""CART with breadth-first construction; nodes are stored in a list."""

import argparse
import csv
from collections import Counter, deque


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return [record for record in csv.reader(file) if record]


def compute_gini(counts):
    return 1.0 - sum((count / counts.total()) ** 2 for count in counts.values())


def find_split(samples):
    """Return the (feature, threshold) with minimum weighted Gini, or None if all features are constant."""
    candidates = []
    for feature in range(len(samples[0][0])):
        ordered = sorted((values[feature], label) for values, label in samples)
        left, right = Counter(), Counter(label for _, label in ordered)
        for index, (value, label) in enumerate(ordered[:-1]):
            left[label] += 1
            right[label] -= 1
            next_value = ordered[index + 1][0]
            if value != next_value:
                cost = left.total() * compute_gini(left) + right.total() * compute_gini(right)
                candidates.append((cost, feature, (value + next_value) / 2))
    return min(candidates)[1:] if candidates else None


def fit_tree(samples):
    nodes, queue = [], deque([samples])
    while queue:
        subset = queue.popleft()
        counts = Counter(label for _, label in subset)
        split = find_split(subset) if len(counts) > 1 else None
        node = {"counts": counts, "label": max(sorted(counts), key=counts.get), "split": split}
        nodes.append(node)
        if split:
            feature, threshold = split
            node["left"] = len(nodes) + len(queue)
            node["right"] = node["left"] + 1
            queue.append([sample for sample in subset if sample[0][feature] <= threshold])
            queue.append([sample for sample in subset if sample[0][feature] > threshold])
    return nodes


def predict_label(nodes, values):
    node = nodes[0]
    while node["split"]:
        feature, threshold = node["split"]
        node = nodes[node["left"] if values[feature] <= threshold else node["right"]]
    return node["label"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("cases", nargs="?")
    arguments = parser.parse_args()
    header, *records = read_csv(arguments.train)
    nodes = fit_tree([(list(map(float, record[:-1])), record[-1]) for record in records])
    if arguments.cases:
        for record in read_csv(arguments.cases)[1:]:
            print(predict_label(nodes, list(map(float, record))))
        return
    print(f"The tree has {len(nodes)} nodes:")
    for index, node in enumerate(nodes):
        statistics = f"[gini={compute_gini(node['counts']):.3f}, samples={node['counts'].total()}]"
        if node["split"]:
            feature, threshold = node["split"]
            action = f"if {header[feature]} <= {threshold:.10g} go to node {node['left']}, else node {node['right']}"
        else:
            action = f"leaf, predict {node['label']}"
        print(f"node {index:>2}: {action}  {statistics}")


if __name__ == "__main__":
    main()
