import numpy as np
import pytest

from explorer import threads
from explorer.engine.learn import learn_model
from explorer.engine.progress import CancelledError, Progress
from explorer.export.text import format_tree_text
from tests.support.tables import C45, generate_dataset, generate_settings


@pytest.mark.parametrize("seed", range(60))
def test_growing_subtrees_in_parallel_gives_the_same_tree(seed, monkeypatch):
    data, settings = generate_dataset(seed), generate_settings(seed, prune="ebp")
    serial = learn_model(data, settings)
    monkeypatch.setattr(threads, "_MIN_PARALLEL_CASES", 0)
    monkeypatch.setattr(threads, "CORE_COUNT", 2)
    parallel = learn_model(data, settings)
    assert format_tree_text(parallel.tree) == format_tree_text(serial.tree)
    assert list(parallel.pruning.decisions.actions) == list(serial.pruning.decisions.actions)
    assert [decision.leaf_cost for decision in parallel.pruning.decisions] == pytest.approx(
        [decision.leaf_cost for decision in serial.pruning.decisions]
    )
    grown, expected = parallel.grow_result.grown, serial.grow_result.grown
    assert np.array_equal(grown.origin[grown.order], grown.order)
    assert grown.share[grown.order] == pytest.approx(expected.share[expected.order])


def test_cancelled_growing_raises():
    progress = Progress()
    progress.cancel()
    with pytest.raises(CancelledError):
        learn_model(generate_dataset(1), C45, progress=progress)
