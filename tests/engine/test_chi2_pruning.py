"""χ² pruning on Russell and Norvig's restaurant table and on seeded tables, against SciPy."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.prune.chi2 import build_contingency_table
from explorer.engine.prune.result import PruningAction
from tests.support.naive_pruning import NaivePruner
from tests.support.tables import ID3, build_dataset, generate_dataset, generate_settings, load_dataset

CHI2_SETTINGS = ID3.replace(prune="chi2")


def list_leaves(tree):
    return {
        ", ".join(branch.ascii_text for branch in tree.get_path_branches(leaf)): tree.get_class_name(leaf)
        for leaf in tree.leaves
    }


def test_the_restaurant_tree_is_the_books():
    hungry = "Patrons = Full, Hungry = Yes"
    assert list_leaves(learn_model(load_dataset("restaurant"), ID3).tree) == {
        "Patrons = None": "No",
        "Patrons = Some": "Yes",
        "Patrons = Full, Hungry = No": "No",
        f"{hungry}, Type = French": "Yes",
        f"{hungry}, Type = Italian": "No",
        f"{hungry}, Type = Burger": "Yes",
        f"{hungry}, Type = Thai, Fri/Sat = No": "No",
        f"{hungry}, Type = Thai, Fri/Sat = Yes": "Yes",
    }


@pytest.mark.parametrize(("significance", "leaf_count"), [(0.05, 3), (0.01, 1)])
def test_the_restaurant_decisions_match_scipy(significance, leaf_count):
    observed_by_attribute = {
        "Fri/Sat": [[0, 1], [1, 0]],
        "Type": [[1, 1], [1, 0], [0, 1]],  # no case is French
        "Hungry": [[2, 2], [0, 2]],
        "Patrons": [[4, 0], [2, 4], [0, 2]],
    }
    pruning = learn_model(load_dataset("restaurant"), CHI2_SETTINGS.replace(significance=significance)).pruning
    for decision, (attribute, observed) in zip(pruning.decisions, observed_by_attribute.items(), strict=True):
        expected = stats.chi2_contingency(observed, correction=False)
        table = build_contingency_table(pruning.before, decision.node)
        assert pruning.before.get_attribute_name(decision.node) == attribute
        assert (table.observed.tolist(), table.degrees_of_freedom) == (observed, expected.dof)
        assert table.expected == approx(expected.expected_freq)
        assert decision.leaf_cost == approx(expected.statistic)
        assert decision.subtree_cost == approx(stats.chi2.ppf(1 - significance, expected.dof))
        assert (decision.action == PruningAction.KEEP) == (expected.pvalue < significance)
    assert len(pruning.after.leaves) == leaf_count


def test_a_test_above_a_significant_one_stays_without_a_decision():
    data = build_dataset(list("nyyn" * 5), a=list("0011" * 5), b=list("0101" * 5))  # XOR: Δ is 0 at the root
    pruning = learn_model(data, CHI2_SETTINGS).pruning
    assert pruning.decisions.nodes.tolist() == list(pruning.before.get_children(0))
    assert len(pruning.after.leaves) == 4


def test_a_test_with_no_degrees_of_freedom_is_pruned():
    data = build_dataset(list("yyyy"), a=list("0011"))
    (decision,) = learn_model(data, CHI2_SETTINGS, forced=(ForcedChoice((), "a"),)).pruning.decisions
    assert (decision.action, decision.leaf_cost, decision.subtree_cost) == (PruningAction.PRUNE, 0, 0)


@pytest.mark.parametrize("missing_split", ["fractional", "drop", "fill", "branch"])
def test_weighted_tables_match_scipy(missing_split):
    for seed in range(8):
        data = generate_dataset(seed)
        data = replace(data, weights=np.random.default_rng(seed).choice([0.5, 1, 3.25], len(data)))
        settings = generate_settings(
            seed, prune="chi2", missing_split=missing_split, significance=(0.001, 0.1, 0.5)[seed % 3], max_depth=None
        )
        tree, root = learn_model(data, settings).tree, NaivePruner(data, settings).build_pruned_tree()
        expected = [sum(case.weight for case in node.cases) for node in root.iterate_nodes()]
        assert tree.weight[tree.order] == approx(expected), seed
