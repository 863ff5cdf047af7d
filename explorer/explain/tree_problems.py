"""Diagnose a tree that is of no use, and propose the changes that would help."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.inspect.importance import compute_importances
from explorer.engine.learn import Model, run_grow_stage
from explorer.engine.prune.methods import DEFAULT_METHOD, NO_PRUNING
from explorer.engine.settings import OPTIONS, Settings
from explorer.engine.tree import Tree
from explorer.engine.value_types import StopReason
from explorer.explain.formatting import format_percent, format_rate
from explorer.language import Message, lazy, quote_text

_MIN_MANY_VALUES = 20
_MIN_CASES_TO_GROUP = 30  # for each value, on average; a group of rarer values only memorises the training cases
_MIN_DOMINANT_SHARE = 0.5
_MIN_MAJORITY_SHARE = 0.75  # from here, the classes count as unbalanced
_MAX_READABLE_LEAVES = 100
_MIN_CASES_TO_JUDGE = 50
# The least restrictive value of each setting that can stop the root from splitting.
_RELAXED_SETTINGS = {"min_split": 0, "min_gain": 0, "min_cases": 1, "mdl": False, "zero_gain": True}


class Remedy(NamedTuple):
    label: Message
    setting_changes: Mapping[str, Any] = {}
    ignored_column: str | None = None


class TreeProblem(NamedTuple):
    key: str  # stored in `View.answered`, so it never changes
    text: Message
    remedies: tuple[Remedy, ...]


_BALANCE = Remedy(lazy("Balance the classes"), {"class_weight": "balanced"})
_GROUP = Remedy(lazy("Group its values"), {"subsets": True})
_SHRINK = Remedy(lazy("Use three levels of two-way tests"), {"subsets": True, "binary": True, "max_depth": 3})


def find_tree_problem(model: Model) -> TreeProblem | None:
    """Diagnose `model` from its training cases. A tree that the user cut short, or one class, is no problem."""
    grown = model.grow_result.grown
    if model.grow_result.forced or grown.get_stop_reason(0) in (StopReason.PURE, StopReason.MAX_DEPTH):
        return None
    if len(grown) == 1:
        return _explain_unsplit_root(grown)
    many_values = _find_dominant_attribute(model.tree if len(model.tree) > 1 else grown)
    if many_values and _GROUP not in many_values.remedies:  # no other change helps while that column stays
        return many_values
    if len(model.tree) == 1:
        return _explain_single_leaf(model, many_values)
    return many_values or _explain_majority_leaves(model)


def find_size_problem(tree: Tree) -> TreeProblem | None:
    """Report a pruned `tree` that is too large for one picture."""
    if len(tree.leaves) <= _MAX_READABLE_LEAVES:
        return None
    text = lazy("Even pruned, the tree has {count} leaves, too many for one picture.", count=len(tree.leaves))
    return TreeProblem("size", text, (_SHRINK,))


def find_accuracy_problem(grown: Tree, settings: Settings, accuracy: float, baseline: float) -> TreeProblem | None:
    """Diagnose a test `accuracy` that does not exceed the majority `baseline`. `grown` is the whole table's tree."""
    if accuracy > baseline + settings.tolerance or settings.class_weight or grown.is_leaf[0]:
        return None
    if grown.case_totals[0] < _MIN_CASES_TO_JUDGE:
        text = lazy("The tree is no better than the majority baseline, but the table has too few cases to judge it.")
        return TreeProblem("baseline", text, ())
    if many_values := _find_dominant_attribute(grown):
        return many_values
    remedies = [] if settings.method else [Remedy(lazy("Turn pruning on"), {"prune": DEFAULT_METHOD.key})]
    text = lazy("The tree is no better than the majority baseline: what it learnt does not hold for new cases.")
    if _is_unbalanced(grown, settings):
        text = lazy("The tree is no better than always predicting {label}, which is right for {share} of the cases.")
        text = text.fill(label=quote_text(grown.get_class_name(0)), share=format_rate(baseline))
        remedies.append(_BALANCE)
    elif grown.height > 2:
        remedies.append(Remedy(lazy("Limit the depth to 2"), {"max_depth": 2}))
    return TreeProblem("baseline", text, tuple(remedies))


def _get_majority_share(tree: Tree) -> float:
    return float(1 - tree.errors[0] / tree.weight[0])


def _is_unbalanced(tree: Tree, settings: Settings) -> bool:
    return not settings.class_weight and _get_majority_share(tree) >= _MIN_MAJORITY_SHARE


def _can_split_root(data: Dataset, settings: Settings) -> bool:
    return len(run_grow_stage(data, settings.replace(max_depth=1, holdout=False)).grown) > 1


def _explain_unsplit_root(grown: Tree) -> TreeProblem:
    """Name the first setting whose relaxed value lets the root split."""
    for name, value in _RELAXED_SETTINGS.items():
        relaxed = grown.settings.replace(**{name: value})
        if relaxed != grown.settings and _can_split_root(grown.data, relaxed):
            label = lazy("Set it to {value}", value=value)
            text = lazy("The tree is one leaf, because {setting} rules out every test.")
            if name == "mdl":
                label = lazy("Turn it off")
            elif name == "zero_gain":
                label = lazy("Allow zero-gain splits")
                text = lazy("The tree is one leaf, because no attribute gains anything by itself.")
            text = text.fill(setting=lazy('"{text}"', text=OPTIONS[name].label))
            return TreeProblem("unsplit", text, (Remedy(label, {name: value}),))
    return TreeProblem("unsplit", lazy("The tree is one leaf, because no attribute separates the classes."), ())


def _explain_single_leaf(model: Model, many_values: TreeProblem | None) -> TreeProblem:
    """The tree grew tests, and collapsing or pruning removed them all."""
    grown = model.grow_result.grown
    grouping = (_GROUP._replace(label=lazy("Use value subsets")),) if many_values else ()
    if _is_unbalanced(grown, model.settings):
        text = lazy("The tree ends as one leaf: {share} of the cases are {label}, and no test saves enough errors.")
        text = text.fill(share=format_percent(_get_majority_share(grown)), label=quote_text(grown.get_class_name(0)))
        return TreeProblem("one-leaf", text, (_BALANCE, *grouping))
    if len(model.grow_result.collapsed) == 1:
        text = lazy("Collapsing leaves one leaf, because no test lowers the training errors.")
        return TreeProblem("collapsed", text, (Remedy(lazy("Turn collapsing off"), {"collapse": False}),))
    text = lazy("Pruning leaves one leaf, because no subtree does enough better than the majority class.")
    return TreeProblem("pruned", text, (*grouping, Remedy(lazy("Turn pruning off"), {"prune": NO_PRUNING})))


def _explain_majority_leaves(model: Model) -> TreeProblem | None:
    tree = model.tree
    if model.settings.class_weight or (tree.label[tree.leaves] != tree.label[0]).any():
        return None
    text = lazy("Every leaf predicts {label}, so the tree is no better than the majority baseline.")
    remedies = [_BALANCE]
    if model.settings.max_depth is not None:
        remedies.append(Remedy(lazy("Allow one more level"), {"max_depth": model.settings.max_depth + 1}))
    return TreeProblem("majority", text.fill(label=quote_text(tree.get_class_name(0))), tuple(remedies))


def _find_dominant_attribute(tree: Tree) -> TreeProblem | None:
    """Report a many-valued attribute that has the root, or most of the branches or of the importance."""
    attributes = tree.data.attributes
    value_counts = np.array([len(attribute.values or ()) for attribute in attributes])
    is_sparse = _MIN_CASES_TO_GROUP * value_counts > tree.case_totals[0]
    is_grouped = tree.settings.subsets or tree.settings.binary
    is_eligible = (value_counts >= _MIN_MANY_VALUES) & (is_sparse | (not is_grouped))
    if not is_eligible.any():
        return None
    branch_counts = np.bincount(tree.attribute[tree.parent[tree.order[1:]]], minlength=len(attributes))
    shares = np.maximum(branch_counts / branch_counts.sum(), compute_importances(tree))
    shares[tree.attribute[0]] = 1
    index = int(np.argmax(shares * is_eligible))
    if shares[index] < _MIN_DOMINANT_SHARE or not is_eligible[index]:
        return None
    name = attributes[index].name
    remedies = [Remedy(lazy("Ignore it"), ignored_column=name)] if len(attributes) > 1 else []
    text = lazy("{name} dominates the tree, and its {count} values have too few cases each to learn from.")
    if not is_sparse[index]:
        text = lazy("{name} dominates the tree, with a branch for each of its {count} values.")
        remedies.insert(0, _GROUP)
    return TreeProblem(f"values {name}", text.fill(name=quote_text(name), count=int(value_counts[index])), (*remedies,))
