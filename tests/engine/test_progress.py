"""Cancellation passes from a Progress to its descendants only, and the stage and fraction are never shared."""

import pytest

from explorer.engine.learn import learn_model
from explorer.engine.progress import CancelledError, Progress
from tests.support.tables import C45, load_dataset


def test_cancellation_reaches_descendants_created_before_or_after_it():
    parent = Progress()
    grandchild = Progress(Progress(parent))
    parent.cancel()
    for descendant in (grandchild, Progress(parent)):
        assert descendant.is_cancelled
        with pytest.raises(CancelledError):
            learn_model(load_dataset("weather"), C45, progress=descendant)


def test_a_child_changes_neither_its_parent_nor_its_sibling():
    parent = Progress()
    child, sibling = Progress(parent), Progress(parent)
    parent.report("Testing", 0.25)
    child.report("Growing", 0.75)
    child.cancel()
    assert (parent.stage, parent.fraction) == ("Testing", 0.25)
    assert not parent.is_cancelled and not sibling.is_cancelled
