import csv
import sys
from collections import Counter
from math import log2


class DecisionTree:
    def __init__(self, header, rows):
        self.header = header
        self.rows = rows
        self.root = self.build_node(rows, list(range(len(header) - 1)))

    def compute_entropy(self, rows):
        counts = Counter(row[-1] for row in rows)
        return sum(count / len(rows) * log2(len(rows) / count) for count in counts.values())

    def split_rows(self, rows, column):
        groups = {}
        for row in rows:
            groups.setdefault(row[column], []).append(row)
        return groups

    def compute_gain(self, rows, column):
        groups = self.split_rows(rows, column).values()
        remainder = sum(len(group) / len(rows) * self.compute_entropy(group) for group in groups)
        return self.compute_entropy(rows) - remainder

    def build_node(self, rows, columns):
        counts = Counter(row[-1] for row in rows)
        node = {"label": counts.most_common(1)[0][0], "children": {}}
        if len(counts) > 1 and columns:
            best = max(columns, key=lambda column: self.compute_gain(self.rows, column))
            node["column"] = best
            for value, group in self.split_rows(rows, best).items():
                node["children"][value] = self.build_node(group, [column for column in columns if column != best])
        return node

    def predict_class(self, row):
        node = self.root
        while node["children"] and row[node["column"]] in node["children"]:
            node = node["children"][row[node["column"]]]
        return node["label"]

    def print_node(self, node, depth=0):
        indent = "\t" * depth
        if not node["children"]:
            print(f"{indent}Respuesta: {node['label']}")
            return
        print(f"{indent}¿{self.header[node['column']]}?")
        for value, child in node["children"].items():
            print(f"{indent}\t- si vale {value}:")
            self.print_node(child, depth + 2)


def read_table(path):
    with open(path, encoding="utf-8", newline="") as file:
        return [row for row in csv.reader(file) if row]


if __name__ == "__main__":
    table = read_table(sys.argv[1])
    tree = DecisionTree(table[0], table[1:])
    print(f"Leyendo datos... {len(tree.rows)} ejemplos")
    print(f"Entropía inicial: {tree.compute_entropy(tree.rows):.4f}")
    if len(sys.argv) > 2:
        for case in read_table(sys.argv[2])[1:]:
            print(tree.predict_class(case))
    else:
        print("\nÁrbol de decisión\n-----------------")
        tree.print_node(tree.root)
