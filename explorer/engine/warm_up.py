"""Loads all compiled functions from the disk cache, or compiles them on the first run."""

import numpy as np

from explorer.data.dataset import Attribute, Dataset
from explorer.engine.inspect.branch_fractions import compute_missing_fractions
from explorer.engine.inspect.default_branches import find_default_branches
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.inspect.paths import find_decision_paths, find_main_terminals
from explorer.engine.kernel.compiled import force_mode
from explorer.engine.learn import learn_model
from explorer.engine.predict import predict_cases, trace_case
from explorer.engine.prune.estimate import estimate_tree_errors
from explorer.engine.settings import Settings


def load_compiled_code() -> None:
    """Other threads switch to each function as it is loaded, so the most used come first."""
    labels = np.repeat(np.array([0, 1], np.int32), 10)
    data = Dataset.from_arrays((Attribute("x"),), "class", ("a", "b"), labels.astype(float), labels)
    with force_mode(is_compiled=True):
        tree = learn_model(data, Settings()).tree
        compute_node_statistics(tree, 0).compute_split(0)
        tree.get_test(0).route_values(data.x[0])
        estimate_tree_errors(tree, tree.settings)
        predict_cases(tree, data.x)
        trace_case(tree, data.x[:, 0])
        learn_model(data, Settings(prune="ccp"))
        find_default_branches(tree)
        compute_missing_fractions(tree)
        find_main_terminals(tree, data.x)
        find_decision_paths(tree, data.x)


if __name__ == "__main__":
    load_compiled_code()
