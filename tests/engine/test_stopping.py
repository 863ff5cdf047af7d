"""Growing always terminates: each leaf has a stop reason, and exceeding a limit raises an error with advice."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.kernel import budget, grow_scheduler
from explorer.engine.learn import learn_model
from explorer.engine.progress import CancelledError, Progress
from explorer.engine.value_types import StopReason
from explorer.errors import InputError
from explorer.explain.node_narration import describe_node
from tests.support.tables import C45, TEXTBOOK, build_dataset, load_dataset


def get_stop_reasons(tree):
    return {tree.get_stop_reason(leaf) for leaf in tree.leaves}


def test_xor_is_learnt_only_with_zero_gain_splits():
    data = build_dataset("nyyn" * 3, same=[1] * 12, a=list("0011" * 3), b=[0, 1, 0, 1] * 3)
    tree = learn_model(data, TEXTBOOK).tree
    assert (len(tree.leaves), get_stop_reasons(tree), tree.tested_attributes) == (4, {StopReason.PURE}, [1, 2])
    assert learn_model(data, C45).tree.get_stop_reason(0) == StopReason.NO_GAIN


def test_contradictory_xor_with_a_constant_column_stops():
    data = build_dataset("nyyn" + "ynny", same=["k"] * 8, a=list("0011" * 2), b=[0, 1, 0, 1] * 2)
    tree = learn_model(data, TEXTBOOK).tree
    assert (len(tree.leaves), get_stop_reasons(tree)) == (4, {StopReason.NO_CANDIDATE})


@pytest.mark.parametrize(
    ("change", "stop_reason"),
    [
        ({"max_depth": 0}, StopReason.MAX_DEPTH),
        ({"min_cases": 8}, StopReason.TOO_FEW),
        ({"min_split": 15}, StopReason.MIN_SPLIT),
        ({"min_gain": 0.2}, StopReason.MIN_GAIN),
    ],
)
def test_a_stopping_rule_is_recorded_at_the_leaf(change, stop_reason):
    assert learn_model(load_dataset("weather"), TEXTBOOK.replace(**change)).tree.get_stop_reason(0) == stop_reason


def test_a_node_just_under_min_split_is_not_described_as_reaching_it():
    data = replace(build_dataset("aab", x=[1, 2, 3]), weights=np.array([4, 4, 1.997]))
    tree = learn_model(data, TEXTBOOK.replace(min_split=10)).tree
    sentence = describe_node(tree, 0, compute_node_statistics(tree, 0))
    assert sentence.startswith("With 9.997 cases this node is under the minimum size of 10, so it is a leaf.")


def test_a_table_without_any_class_is_rejected():
    data = build_dataset("ab", x=[1, 2])
    data.y[:] = -1
    with pytest.raises(InputError, match="nothing to learn"):
        learn_model(data, C45)


def generate_sparse_dataset(row_count, column_count):
    rng = np.random.RandomState(0)
    x = np.where(rng.rand(column_count, row_count) < 0.6, np.nan, rng.rand(column_count, row_count))
    return build_dataset(rng.choice(["a", "b"], row_count).tolist(), **{f"x{n}": cells for n, cells in enumerate(x)})


def test_the_node_limit_stops_a_fractional_explosion_and_its_advice_works():
    data = generate_sparse_dataset(200, 12)
    with pytest.raises(InputError, match=r"exceeds 200,000 nodes\. Raise the minimum cases, say to 2,"):
        learn_model(data, TEXTBOOK)
    assert len(learn_model(data, TEXTBOOK.replace(min_cases=2)).tree) < 1000


@pytest.mark.slow
def test_the_visit_limit_stops_a_fractional_explosion_in_a_larger_table():
    with pytest.raises(InputError, match=r"takes too long to grow\. Raise the minimum cases"):
        learn_model(generate_sparse_dataset(20_000, 20), TEXTBOOK)


def test_a_tree_of_exactly_the_node_limit_is_allowed(monkeypatch):
    def set_node_limit(node_count):
        for module in (budget, grow_scheduler):
            monkeypatch.setattr(module, "MAX_NODES", node_count)

    set_node_limit(12)
    assert len(learn_model(load_dataset("weather"), TEXTBOOK).tree) == 12
    set_node_limit(11)
    with pytest.raises(InputError, match="exceeds 11 nodes"):
        learn_model(load_dataset("weather"), TEXTBOOK)


def test_cancelled_learning_gives_no_tree():
    progress = Progress()
    progress.cancel()
    with pytest.raises(CancelledError):
        learn_model(load_dataset("weather"), C45, progress=progress)
