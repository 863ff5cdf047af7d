"""Tables like those of course assignments, and their answers by scikit-learn, SciPy, J48 and the naive learner."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.tree import DecisionTreeClassifier

from explorer.engine.folds import split_holdout
from explorer.evaluate.sampling import sample_training_data
from tests.support.naive import list_cases
from tests.support.naive_pruning import NaivePruner
from tests.support.tables import ID3, build_dataset

DEPTHS = (0, 1, 2, 3, 4)
MIN_SPLITS = (2, 4, 10, 20)
VALIDATION_SHARES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
CURVE_PERCENTS = (5, 10, 20, 50, 100)
_WEKA_SPLITS = Path(__file__).parents[1] / "j48" / "diabetes" / "split-90.txt"
# The cases of each branch, by class, in the order of pruning. No case is French.
_RESTAURANT_COUNTS = ([[0, 1], [1, 0]], [[1, 1], [1, 0], [0, 1]], [[2, 2], [0, 2]], [[4, 0], [2, 4], [0, 2]])


class Assignment:
    """A training file of 140 rows and a test file of 70."""

    def __init__(self, is_coded):
        rng = np.random.RandomState(2)  # with this seed, no tie changes scikit-learn's trees
        values = rng.randint(3, size=(210, 5)) if is_coded else rng.randint(10_000, size=(210, 5)) / 8
        self.frame = pd.DataFrame(values, columns=list("abcde"))
        signal = (self.frame.a == 1) | (self.frame.b == self.frame.c) if is_coded else self.frame.a > self.frame.b
        labels = np.where(signal ^ (rng.rand(210) < 0.1), "yes", "no").tolist()
        columns = self.frame.astype(str) if is_coded else self.frame
        data = build_dataset(labels, **columns.to_dict("list"))
        self.training, self.test = data.take(np.arange(140)), data.take(np.arange(140, 210))
        labelled = self.frame.assign(label=labels)
        self.files = {"train.csv": labelled[:140].to_csv(index=False), "test.csv": labelled[140:].to_csv(index=False)}

    def compute_errors(self, settings, training, validation_cases=()):
        """Return the naive learner's training and test error."""
        learner = NaivePruner(training, settings)
        root = learner.build_pruned_tree(validation_cases)
        return [
            np.mean([learner.find_argmax(learner.predict_probabilities(root, x)) != y for x, y, *_ in list_cases(data)])
            for data in (training, self.test)
        ]

    def compute_depth_errors(self):
        return [self.compute_errors(ID3.replace(max_depth=depth), self.training) for depth in DEPTHS]

    def compute_curve_errors(self):
        """Return the mean test error of ten draws, for each size."""
        return [
            np.mean([self.compute_errors(ID3, sample_training_data(self.training, p, seed))[1] for seed in range(10)])
            for p in CURVE_PERCENTS
        ]

    def compute_pruning_errors(self):
        """Return the test error after reduced-error pruning, for each validation share."""
        splits = (split_holdout(self.training, share, 0) for share in VALIDATION_SHARES)
        return [self.compute_errors(ID3.replace(prune="rep"), rest, list_cases(held))[1] for rest, held in splits]

    def list_scikit_learn_leaves(self, min_split):
        """Return the leaves' sorted class counts. They are the same for several ways of breaking ties."""
        results = set()
        for seed in range(20):
            model = DecisionTreeClassifier(criterion="entropy", min_samples_split=min_split, random_state=seed)
            tree = model.fit(self.training.x.T, self.training.y).tree_
            counts = (tree.value[:, 0] * tree.n_node_samples[:, None])[tree.children_left < 0].round()
            results.add(tuple(sorted(map(tuple, counts.tolist()))))
        (leaves,) = results
        return list(leaves)


def compute_restaurant_tests():
    """Return the χ² statistic and the critical value at 0.05 for each pruning step."""
    results = (stats.chi2_contingency(counts, correction=False) for counts in _RESTAURANT_COUNTS)
    return [(result.statistic, stats.chi2.ppf(0.95, result.dof)) for result in results]


def read_weka_matrices():
    """Return J48's confusion matrices on diabetes, with -split-percentage 90 and seeds 1 to 10."""
    return [
        [[int(cell) for cell in line.split("|")[0].split()] for line in block.splitlines() if "|" in line]
        for block in _WEKA_SPLITS.read_text().split("Seed")[1:]
    ]
