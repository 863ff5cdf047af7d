"""Growing a tree with the textbook learner, with a mistake or without, and classifying new cases with it."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.check.diagnose.learner import CandidateTest, Learner, NodeState, SplitShape
from explorer.check.diagnose.scorer import TOLERANCE
from explorer.data.dataset import Floats, Ints


class TextbookPredictions(NamedTuple):
    labels: Ints  # indices into `data.classes`
    is_certain: NDArray[np.bool_]  # False where the case met a tie, a missing value, or a value without a branch


@dataclass(eq=False)
class GrownNode:
    labels: list[int]  # the classes that tie here; the first is predicted
    test: CandidateTest | None = None
    has_tie: bool = False  # another test could have won
    children: dict[float, GrownNode] = field(default_factory=dict)  # by branch key


@dataclass(frozen=True, eq=False)
class GrownTree:
    learner: Learner
    root: GrownNode

    def predict(self, x: Floats) -> TextbookPredictions:
        """Classify `x`, which is [attribute, case] and coded like the training data. Unseen values may have any code.

        A case with a missing value, or with a value that has no branch, gets the class of the node that tests it.
        """
        case_count = x.shape[1]
        labels, is_certain = np.zeros(case_count, np.int32), np.ones(case_count, bool)
        stack = [(self.root, np.arange(case_count))]
        while stack:
            node, indices = stack.pop()
            labels[indices] = node.labels[0]  # the children overwrite it
            if node.test is None:
                is_certain[indices] &= len(node.labels) == 1
                continue
            attribute, cut = node.test.attribute, node.test.cut
            values = self.learner.scorer.apply_attribute_type(attribute, x[attribute, indices]).values
            keys = self.learner.assign_branches(attribute, cut, values)
            is_certain[indices] &= np.isin(keys, list(node.children)) & (not node.has_tie)
            stack += [(child, indices[keys == key]) for key, child in node.children.items() if key in keys]
        return TextbookPredictions(labels, is_certain)


def grow_with_learner(learner: Learner) -> GrownTree:
    """Ties go to the first attribute, cut and class. Unlike a replay, every program follows `settings.zero_gain`."""
    nodes = [GrownNode(learner.list_labels(learner.root.cases))]
    stack = [(nodes[0], learner.root.cases, 0, frozenset[int]())]
    removed_anywhere: frozenset[int] = frozenset()
    while stack:
        node, cases, depth, removed = stack.pop()
        state = NodeState(cases, depth, removed, removed_anywhere)
        if not (choices := _list_tests(learner, state)):
            continue
        choice, shape = choices[0], learner.get_shape(choices[0])
        branches = learner.split_cases(state, choice)
        if learner.is_removed_after(shape):
            removed, removed_anywhere = removed | {choice.attribute}, removed_anywhere | {choice.attribute}
        elif any(len(child_cases) == len(cases) for child_cases in branches.values()):
            continue  # the same test would win again for ever
        node.test, node.has_tie = choice, len(choices) > 1
        for key in reversed(_order_branches(learner, choice, list(branches))):
            child = GrownNode(learner.list_labels(branches[key]))
            nodes.append(child)
            node.children[key if shape == SplitShape.MULTIWAY else learner.get_printed_branch(shape, int(key))] = child
            stack.append((child, branches[key], depth + 1, removed))
    for node, labels in zip(nodes, learner.relabel_leaves([node.labels for node in nodes], None), strict=True):
        node.labels = labels
    return GrownTree(learner, nodes[0])


def _list_tests(learner: Learner, state: NodeState) -> list[CandidateTest]:
    """Return the tests that tie at a node, or none at a leaf."""
    if learner.is_terminal(state):
        return []
    choices = learner.choose_tests(state)
    if not learner.settings.zero_gain and any(choice.score <= TOLERANCE for choice in choices):
        return [choice for choice in choices if choice.score > TOLERANCE]
    # A test with one branch only defers the choice, so it is made only if there is no other.
    return [choice for choice in choices if not choice.is_optional] or choices


def _order_branches(learner: Learner, choice: CandidateTest, keys: list[float]) -> list[float]:
    if learner.variant.grows_in_row_order:
        return keys
    names = learner.data.attributes[choice.attribute].values
    if names and np.isnan(choice.cut):
        return sorted(keys, key=lambda key: names[int(key)] if np.isfinite(key) else "")
    return sorted(keys)
