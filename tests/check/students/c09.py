# Exercise sheet 4: C4.5
import csv
import itertools
import math
import statistics
import sys


def read_file(path):
    with open(path, encoding="utf-8", newline="") as file:
        reader = csv.DictReader(file)
        return reader.fieldnames, list(reader)


def get_information(sizes):
    return math.fsum(size / sum(sizes) * math.log2(sum(sizes) / size) for size in sizes if size > 0)


class Learner:
    def __init__(self, names, examples):
        *self.attributes, self.target = names
        self.classes = sorted({example[self.target] for example in examples})
        self.domains = {}  # Nominal attributes only.
        for attribute in self.attributes:
            values = {example[attribute] for example in examples}
            try:
                list(map(float, values))
            except ValueError:
                self.domains[attribute] = sorted(values)

    def get_entropy(self, examples):
        labels = [example[self.target] for example in examples]
        return get_information([labels.count(label) for label in self.classes])

    def get_gain(self, examples, subsets):
        remainder = sum(len(subset) * self.get_entropy(subset) for subset in subsets)
        return self.get_entropy(examples) - remainder / len(examples)

    def split_examples(self, examples, attribute):
        if attribute in self.domains:
            return None, [[row for row in examples if row[attribute] == value] for value in self.domains[attribute]]
        values = sorted({float(row[attribute]) for row in examples})
        best_gain, best_split = -1, (None, [examples])
        for lower, upper in itertools.pairwise(values):
            threshold = (lower + upper) / 2
            subsets = [[], []]
            for row in examples:
                subsets[float(row[attribute]) > threshold].append(row)
            if (gain := self.get_gain(examples, subsets)) >= best_gain:
                best_gain, best_split = gain, (threshold, subsets)
        return best_split

    def learn_tree(self, examples, default=None):
        if not examples:
            return default
        majority = statistics.mode(example[self.target] for example in examples)
        if self.get_entropy(examples) == 0:
            return majority
        options = []
        for attribute in self.attributes:
            threshold, subsets = self.split_examples(examples, attribute)
            split_information = get_information([len(subset) for subset in subsets])
            if split_information > 0:
                options.append((self.get_gain(examples, subsets) / split_information, attribute, threshold, subsets))
        if not options:
            return majority
        _, attribute, threshold, subsets = max(options, key=lambda option: option[:2])
        return attribute, threshold, majority, [self.learn_tree(subset, majority) for subset in subsets]

    def classify_example(self, tree, example):
        match tree:
            case str():
                return tree
            case (attribute, None, majority, children):
                branches = dict(zip(self.domains[attribute], children, strict=False))
                return self.classify_example(branches.get(example[attribute], majority), example)
            case (attribute, threshold, _, children):
                return self.classify_example(children[float(example[attribute]) > threshold], example)

    def print_tree(self, tree, section=""):
        if isinstance(tree, str):
            print(f"Immer {self.target} = {tree}")
            return
        attribute, threshold, _, children = tree
        if threshold is None:
            conditions = [f"= {value}" for value in self.domains[attribute]]
        else:
            conditions = [f"<= {threshold:.10g}", f"> {threshold:.10g}"]
        for index, (condition, child) in enumerate(zip(conditions, children, strict=False), start=1):
            line = f"{section}{index}. Wenn {attribute} {condition}"
            if isinstance(child, str):
                print(f"{line}, dann {self.target} = {child}")
            else:
                print(line + ":")
                self.print_tree(child, f"{section}{index}.")


column_names, training_set = read_file(sys.argv[1])
learner = Learner(column_names, training_set)
result = learner.learn_tree(training_set)
if len(sys.argv) == 3:
    print("Vorhersagen:")
    for test_example in read_file(sys.argv[2])[1]:
        print(learner.classify_example(result, test_example))
else:
    print(f"Entscheidungsbaum für {learner.target} ({len(training_set)} Beispiele)\n")
    learner.print_tree(result)
    hit_count = sum(learner.classify_example(result, row) == row[learner.target] for row in training_set)
    print(f"\nGenauigkeit: {hit_count} von {len(training_set)}")
