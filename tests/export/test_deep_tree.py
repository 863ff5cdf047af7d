"""3,000 alternating labels make a tree far deeper than Python can recurse."""

import json

import pytest

from explorer.engine.learn import learn_model, run_grow_stage, run_prune_stage
from explorer.engine.predict import count_correct
from explorer.export.formats import FORMATS, export_tree
from tests.support.tables import METHODS, TEXTBOOK, build_dataset

ROW_COUNT = 3000


@pytest.fixture(scope="module")
def data():
    return build_dataset("ab" * (ROW_COUNT // 2), x=range(ROW_COUNT))


@pytest.fixture(scope="module")
def model(data):
    return learn_model(data, TEXTBOOK)


def test_the_tree_has_a_leaf_for_each_row(model, data):
    assert (model.tree.height, len(model.tree.leaves)) == (ROW_COUNT - 1, ROW_COUNT)
    assert count_correct(model.tree, data) == (ROW_COUNT, ROW_COUNT)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_prunes_the_deep_tree(data, method):
    pruning = run_prune_stage(run_grow_stage(data, TEXTBOOK, validation=data), TEXTBOOK.replace(prune=method)).pruning
    assert len(pruning.decisions)
    assert pruning.after.weight[pruning.after.leaves].sum() == ROW_COUNT
    assert len(pruning.replay_decisions(len(pruning.decisions))) == len(pruning.after)


CHECKS = {
    "text": lambda content: content.count(b"(1.0)") == ROW_COUNT,
    "rules": lambda content: content.count(b"\nIF ") == ROW_COUNT and b" AND " not in content,
    "dict": lambda content: content.count(b"{") == content.count(b"}") == 2 * (ROW_COUNT - 1),
    "json": lambda content: len(json.loads(content)["nodes"]) == 2 * ROW_COUNT - 1,
    "python": lambda content: content.count(b": 1}),") == ROW_COUNT,
    "dot": lambda content: b"of 5,999 nodes" in content,
    "svg": lambda content: b"of 5,999 nodes" in content,
    "png": lambda content: content.startswith(b"\x89PNG"),
    "pdf": lambda content: content.startswith(b"%PDF"),
}


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_is_complete_or_states_its_truncation(model, format):
    assert CHECKS[format](export_tree(model, format))
