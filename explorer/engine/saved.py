"""Rebuilding a saved tree, which has no training rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.data.dataset import Attribute, Dataset, Floats, Ints
from explorer.engine.kernel.nodes import allocate_nodes
from explorer.engine.kernel.training_arrays import build_training_arrays
from explorer.engine.learn import GrowResult, Model
from explorer.engine.settings import Settings
from explorer.engine.tree import FromRows, Tree
from explorer.engine.value_types import SplitTest, write_tests


class SavedNode(NamedTuple):
    test: SplitTest | None
    children: Sequence[int]  # list indices, one per branch of `test`
    default_branch: int
    share: float
    label: int
    class_weights: Sequence[float]


def create_empty_dataset(attributes: tuple[Attribute, ...], class_name: str, classes: tuple[str, ...]) -> Dataset:
    return Dataset.from_arrays(attributes, class_name, classes, np.empty(0), np.empty(0, np.int32))


def create_model(tree: Tree, settings: Settings) -> Model:
    """Wrap `tree` in a Model that has no growing or pruning history."""
    return Model(settings, GrowResult(tree.data, None, tree, tree), None)


def assemble_tree(data: Dataset, settings: Settings, saved_nodes: Sequence[SavedNode], row_summary: FromRows) -> Tree:
    """Build a Tree from `saved_nodes`. The caller must validate them: compiled code does no bounds checking."""
    order = [0, *(child for node in saved_nodes for child in node.children)]  # siblings get consecutive ids
    node_ids = np.argsort(order).tolist()
    saved_nodes = [saved_nodes[position] for position in order]
    class_weights = np.array([node.class_weights for node in saved_nodes], np.float64)
    tests_by_node = {index: node.test for index, node in enumerate(saved_nodes) if node.test}
    nodes = write_tests(allocate_nodes(*class_weights.shape), tests_by_node)._replace(class_weights=class_weights)
    tests, counts = nodes.tests, nodes.counts
    tests["first_child"][list(tests_by_node)] = [node_ids[node.children[0]] for node in saved_nodes if node.test]
    tests["origin"] = np.arange(len(saved_nodes))
    for field in ("share", "label", "default_branch"):
        counts[field] = [getattr(node, field) for node in saved_nodes]
    counts["weight"] = class_weights.cumsum(axis=1)[:, -1]  # same summation order as in growing
    counts["errors"] = counts["weight"] - class_weights[np.arange(len(saved_nodes)), counts["label"]]
    return Tree(data, settings, build_training_arrays(data, settings), nodes, row_summary)


def is_same_tree(tree: Tree, other: Tree) -> bool:
    """Whether both trees have the same branch conditions and class weights."""
    if len(tree) != len(other) or not np.allclose(tree.class_weights[tree.order], other.class_weights[other.order]):
        return False
    pairs = zip(tree.order[1:].tolist(), other.order[1:].tolist(), strict=True)
    return all(tree.get_branch(node).condition == other.get_branch(other_node).condition for node, other_node in pairs)


def _unpickled(
    stored_data: Dataset,
    settings: Settings,
    row_summary: FromRows,
    order: Ints,
    tests: dict[str, NDArray[Any]],
    node_counts: dict[str, NDArray[Any]],
    class_weights: Floats,
) -> Tree:
    """Rebuild a tree that release 650c991 pickled. Such a pickle calls this function by module and name.

    The string keys are that release's field names. Pickle puts them into each object's `__dict__`, whatever fields
    its class has now. The arrays list the nodes depth first, and `order` has the indices that `first_child` uses.
    """
    stored = vars(stored_data)
    attributes = tuple(Attribute(entry["name"], entry["values"]) for entry in map(vars, stored["attributes"]))
    data = create_empty_dataset(attributes, stored["class_name"], stored["classes"])
    positions, nodes = {node: position for position, node in enumerate(order.tolist())}, []
    for index, weights in enumerate(class_weights.tolist()):
        test = {key: column.item(index) for key, column in tests.items()}
        cut = np.nan if test["kind"] == 2 else test["threshold"]  # kind 2 had a branch for each nominal value
        children = [positions[test["first_child"] + branch] for branch in range(test["branches"])]
        split_test = SplitTest.from_cut(data, test["attribute"], cut, test["missing_branch"]) if children else None
        default_branch, share, label = (node_counts[key].item(index) for key in ("usual_branch", "share", "label"))
        nodes.append(SavedNode(split_test, children, default_branch, share, label, weights))
    tree = assemble_tree(data, settings, nodes, row_summary)
    tree.missing_weight[tree.order] = node_counts["unknown"]
    return tree
