"""Published pruning examples, on tables constructed to grow the published trees."""

import numpy as np
import pytest
from pytest import approx

from explorer.engine.force import ForcedChoice
from explorer.engine.learn import learn_model
from explorer.engine.prune.estimate import estimate_leaf_errors
from explorer.engine.prune.result import PruningAction
from explorer.engine.tree import Condition
from tests.support.tables import C45, TEXTBOOK, build_dataset


@pytest.mark.parametrize(
    ("errors", "cases", "rate", "tolerance"),
    [(0, 6, 0.206299, 1e-6), (0, 9, 0.142756, 1e-6), (0, 1, 0.75, 1e-6), (1, 16, 0.1547, 5e-5)],
)
def test_the_upper_error_rate(errors, cases, rate, tolerance):
    assert estimate_leaf_errors(np.array([cases]), np.array([errors]), C45)[0] / cases == approx(rate, abs=tolerance)


def build_dataset_from_leaves(leaves, names):
    """`leaves` maps a leaf's values (one letter per attribute) to its counts of the two classes."""
    rows = [(values, label) for values, (p, n) in leaves.items() for label in "p" * p + "n" * n]
    columns = {name: [values[index] for values, _ in rows] for index, name in enumerate(names)}
    return build_dataset([label for _, label in rows], **columns)


def test_pessimistic_pruning_keeps_a_subtree_of_four_leaves_and_ten_errors():
    data = build_dataset_from_leaves({"w": (8, 3), "x": (7, 2), "y": (3, 5), "z": (2, 5)}, "a")
    (decision,) = learn_model(data, TEXTBOOK.replace(prune="pep")).pruning.decisions
    assert (decision.weight, decision.leaf_errors, decision.subtree_errors, decision.leaf_count) == (35, 15, 10, 4)
    assert (decision.leaf_cost, decision.subtree_cost) == approx((15.5, 12 + 2.808), abs=5e-4)
    assert decision.action == PruningAction.KEEP


def test_pessimistic_pruning_prunes_on_a_tie():
    # N = 18, E = 5, L = 2: n′ = 6 and its standard error is √(6 × 12 / 18) = 2. With e = 7.5, e + ½ = 8 = n′ + 2.
    data = build_dataset("pnpn", weights=[8.5, 3, 2, 4.5], a="wwxx")
    (decision,) = learn_model(data, TEXTBOOK.replace(prune="pep")).pruning.decisions
    assert (decision.weight, decision.leaf_errors, decision.subtree_errors, decision.leaf_count) == (18, 7.5, 5, 2)
    assert (decision.leaf_cost, decision.subtree_cost, decision.action) == (8, 8, PruningAction.PRUNE)


def test_minimum_error_pruning_backs_error_rates_up_the_tree():
    leaves = {"LLLL": (3, 2), "LRLL": (1, 0), "RLLL": (1, 1), "RLLR": (0, 1), "RLRL": (1, 0)}
    left, right = Condition("a", "=", "L"), Condition("a", "=", "R")
    choices = (ForcedChoice((), "a"), ForcedChoice((left,), "b"), ForcedChoice((right,), "c"))
    pruning = learn_model(
        build_dataset_from_leaves(leaves, "abcd"), TEXTBOOK.replace(prune="mep"), forced=choices
    ).pruning
    decisions = pruning.decisions
    assert [pruning.before.get_attribute_name(node) for node in decisions.nodes] == ["b", "d", "c", "a"]
    assert [decision.leaf_cost for decision in decisions] == approx([0.375, 0.400, 0.500, 0.417], abs=5e-4)
    assert [decision.subtree_cost for decision in decisions] == approx([0.413, 0.444, 0.383, 0.378], abs=5e-4)
    assert decisions.actions.tolist() == [
        PruningAction.PRUNE,
        PruningAction.PRUNE,
        PruningAction.KEEP,
        PruningAction.KEEP,
    ]
