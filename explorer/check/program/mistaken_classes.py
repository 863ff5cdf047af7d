"""The classes that programs with a known mistake may predict, however they break ties and place thresholds."""

import numpy as np

from explorer.check.diagnose.learner import CandidateTest, Learner, NodeState, SplitShape
from explorer.check.diagnose.scorer import TOLERANCE
from explorer.check.diagnose.textbook_tree import grow_with_learner
from explorer.check.program.choices import Mask, find_ambiguous_values
from explorer.data.dataset import Floats

_MAX_TREES_PER_CASE = 6  # beyond this many ways to break its ties, a case may get any class


def find_mistaken_classes(learner: Learner, x: Floats) -> Mask:
    """Return a [case, class] mask for `x`, which is [attribute, case]. Only the paths of those cases are grown."""
    possible = np.zeros((x.shape[1], len(learner.data.classes)), np.bool_)
    stack = [(learner.root, np.arange(x.shape[1]), 1)]
    while stack:
        node, indices, tree_count = stack.pop()
        choices = [] if learner.is_terminal(node) else _list_distinct_choices(learner, node)
        if not learner.settings.zero_gain:
            choices = [choice for choice in choices if choice.gain > TOLERANCE]
        if all(choice.is_optional for choice in choices) or any(abs(choice.gain) <= TOLERANCE for choice in choices):
            [labels] = learner.relabel_leaves([learner.list_labels(node.cases)], None)
            possible[np.ix_(indices, labels)] = True
        tree_count *= max(1, sum(not choice.is_optional for choice in choices))
        if tree_count > _MAX_TREES_PER_CASE:
            possible[indices] = True
            continue
        for choice in choices:
            values = learner.scorer.apply_attribute_type(choice.attribute, x[choice.attribute, indices]).values
            training_values, is_numeric = learner.scorer.read_rows(choice.attribute, node.cases)
            is_ambiguous = find_ambiguous_values(choice.cut if is_numeric else None, training_values, values)
            possible[indices[is_ambiguous]] = True
            if not choice.is_optional:
                keys = np.where(is_ambiguous, np.nan, learner.assign_branches(choice.attribute, choice.cut, values))
                children = _list_children(learner, node, choice).items()
                stack += [(child, indices[keys == key], tree_count) for key, child in children if key in keys]
    possible[~possible.any(axis=1)] = True  # its tree has no branch for these
    return possible


def _list_distinct_choices(learner: Learner, node: NodeState) -> list[CandidateTest]:
    """For an attribute with two values at `node`, the binary tests on either value count as one test."""
    choices = {}
    for choice in learner.choose_tests(node):
        values = learner.scorer.read_rows(choice.attribute, node.cases).values
        has_two_values = len(np.unique(values[~np.isnan(values)])) == 2
        choices[choice.attribute, None if has_two_values else choice.cut] = choice
    return list(choices.values())


def _list_children(learner: Learner, node: NodeState, choice: CandidateTest) -> dict[float, NodeState]:
    """Return the children by the branch key of the cases that are sent to them."""
    shape = learner.get_shape(choice)
    removed = node.removed | {choice.attribute} if learner.is_removed_after(shape) else node.removed
    children = {}
    for key, cases in learner.split_cases(node, choice).items():
        if len(cases) < len(node.cases) or removed != node.removed:  # otherwise it would recurse for ever
            stored_key = key if shape == SplitShape.MULTIWAY else learner.get_printed_branch(shape, int(key))
            children[stored_key] = NodeState(cases, node.depth + 1, removed, removed)
    return children


def find_order_dependent_classes(learner: Learner, x: Floats) -> Mask:
    """Like `find_mistaken_classes`, for mistakes by which a subtree affects later ones. Any tie allows every class."""
    tree = grow_with_learner(learner)
    nodes = [tree.root]
    for node in nodes:
        nodes += node.children.values()
    labels, is_certain = tree.predict(x)
    is_certain &= not any(node.has_tie for node in nodes)
    return np.eye(len(learner.data.classes), dtype=np.bool_)[labels] | ~is_certain[:, np.newaxis]
