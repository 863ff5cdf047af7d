"""Summaries of how pruning, collapsing or forcing changed a whole tree."""

from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.learn import GrowResult, Model
from explorer.engine.predict import count_correct
from explorer.engine.prune.dropped import count_training_errors
from explorer.engine.prune.estimate import estimate_tree_errors
from explorer.engine.prune.methods import CCP, LOSS, PEP
from explorer.engine.prune.result import PruningAction, PruningResult
from explorer.engine.settings import Settings
from explorer.engine.tree import Tree
from explorer.explain.formatting import format_path
from explorer.explain.prune_narration import build_tree_after_decisions
from explorer.language import Message, Sentence, format_weight, join_sentences, lazy, lazyn, tr, trn


class TreeMetrics(NamedTuple):
    leaf_count: int
    depth: int
    training_errors: float
    estimated_errors: float
    validation_errors: float | None


class _TrendMessages(NamedTuple):
    """One message for each direction in which a metric can change."""

    rises: Sentence
    falls: Sentence
    stays: Sentence


_TRAINING_ERROR_MESSAGES = _TrendMessages(
    rises=lazy("Training errors rise from {before} to {after}."),
    falls=lazy("Training errors fall from {before} to {after}."),
    stays=lazy("Training errors stay at {after}."),
)
_ESTIMATED_ERROR_MESSAGES = _TrendMessages(
    rises=lazy(
        "The errors estimated for new cases rise from {before} to {after}, since a near tie goes to the simpler tree."
    ),
    falls=lazy("The errors estimated for new cases fall from {before} to {after}."),
    stays=lazy("The errors estimated for new cases stay at {after}."),
)


def compute_tree_metrics(tree: Tree, settings: Settings, validation: Dataset | None) -> TreeMetrics:
    correct_weight, total_weight = (0, 0) if validation is None else count_correct(tree, validation)
    return TreeMetrics(
        len(tree.leaves),
        tree.height,
        count_training_errors(tree),
        estimate_tree_errors(tree, settings),
        None if validation is None else total_weight - correct_weight,
    )


def describe_training_rows(grow_result: GrowResult) -> str:
    """Describe how many rows the tree was grown on. Return "" unless some were held out."""
    if not grow_result.holdout_count:
        return ""
    used, total = len(grow_result.grown.data), len(grow_result.data)
    return trn("Grown on {used} of {count} row", "Grown on {used} of {count} rows", total, used=used)


def format_accuracy_fraction(tree: Tree, cases: Dataset) -> str:
    """Return the correct and total weight of `cases`, as in `5/7`."""
    return "/".join(map(format_weight, count_correct(tree, cases)))


def describe_collapsed_leaves(grow_result: GrowResult) -> str:
    """Explain why pruning starts from fewer leaves than were grown. Return "" if it does not."""
    grown_count, remaining_count = len(grow_result.grown.leaves), len(grow_result.collapsed.leaves)
    if grown_count == remaining_count:
        return ""
    leaves = _format_leaf_count(grown_count)
    return tr("The tree grew {leaves}, and collapsing left {left}.", leaves=leaves, left=remaining_count)


def describe_penalized_leaves(pruning: PruningResult) -> str:
    """Describe how many leaves a method with a cost per leaf counts. Return "" if it counts them all."""
    trees = pruning.before, pruning.after
    before, after = (round(tree.count_subtree_leaves()[0]) for tree in trees)
    if pruning.method not in (PEP, CCP, LOSS) or [before, after] == [len(tree.leaves) for tree in trees]:
        return ""
    sentence = tr("This method counts only the leaves that have cases: {before} → {after}.", before=before, after=after)
    has_dropped_cases = pruning.before.dropped_weight[pruning.before.inner_nodes].any()
    dropped_note = tr("The cases dropped at a test count as one more.") if has_dropped_cases else None
    return str(join_sentences(sentence, dropped_note))


def describe_weighted_pruning(tree: Tree) -> str:
    """Explain why the counted errors differ from those that pruning compares. Return "" without class factors."""
    if not tree.has_class_factors:
        return ""
    return tr("Training and validation errors count cases, but pruning and its estimates use the class weights.")


def describe_forced_choices(grow_result: GrowResult, tree: Tree) -> str:
    """Describe which of the user's forced choices remain in the pruned `tree`."""
    grown, pruned_choices = grow_result.grown, []
    tests, leaves = (set(tree.origin[nodes].tolist()) for nodes in (tree.inner_nodes, tree.leaves))
    for choice in grow_result.forced:
        node = grown.find_node(choice.path)
        if node is not None and grown.origin[node] not in (tests if choice.attribute else leaves):
            pruned_choices.append((choice.attribute, format_path(grown.get_path_branches(node), max_parts=3)))
    if not pruned_choices:
        count = len(grow_result.forced)
        sentence = trn("Your forced choice is in this tree.", "Your {count} forced choices are in this tree.", count)
        return sentence if count else ""
    (attribute, path), *others = pruned_choices
    if others:
        return trn(
            "{count} of your forced choices was pruned away.",
            "{count} of your forced choices were pruned away.",
            len(pruned_choices),
        )
    if attribute:
        return tr("Your forced split on {attribute} at {path} was pruned away.", attribute=attribute, path=path)
    return tr("Your forced leaf at {path} was pruned away.", path=path)


def summarize_unpruned_tree(grow_result: GrowResult) -> str:
    text = trn(
        "Pruning is off: this is the tree as grown, with {count} leaf.",
        "Pruning is off: this is the tree as grown, with {count} leaves.",
        len(grow_result.collapsed.leaves),
    )
    if collapsed := describe_collapsed_leaves(grow_result):
        text = str(join_sentences(tr("Pruning is off."), collapsed))
    if grow_result.validation is None:
        return text
    accuracy = format_accuracy_fraction(grow_result.collapsed, grow_result.validation)
    return str(join_sentences(text, tr("It gets {accuracy} of the validation cases right.", accuracy=accuracy)))


def summarize_pruning(model: Model, before: TreeMetrics, after: TreeMetrics) -> str:
    pruning = model.pruning
    if pruning is None or not len(pruning.decisions):
        return tr("The tree is a single leaf, so there is nothing to prune.")
    if pruning.after.size[0] == pruning.before.size[0]:
        sentence = trn(
            "Nothing is pruned, and the tree keeps its {count} leaf.",
            "Nothing is pruned, and the tree keeps its {count} leaves.",
            before.leaf_count,
        )
        return str(join_sentences(sentence, pruning.method.unpruned_message))
    if (cases := model.grow_result.validation) is not None:
        new_cases_change = _describe_accuracy_change(pruning, cases)
    elif pruning.method.estimates_errors and not pruning.after.has_class_factors:  # else a weight, not a count
        new_cases_change = _describe_change(_ESTIMATED_ERROR_MESSAGES, before.estimated_errors, after.estimated_errors)
    else:
        new_cases_change = lazy("The Evaluate page shows what it does for new cases.")
    training_change = _describe_change(_TRAINING_ERROR_MESSAGES, before.training_errors, after.training_errors)
    size_change = _describe_size_change(pruning, before.leaf_count, after.leaf_count)
    return str(join_sentences(size_change, training_change, new_cases_change))


def _format_leaf_count(count: int) -> Message:
    return lazyn("{count} leaf", "{count} leaves", count)


def _describe_size_change(pruning: PruningResult, before: int, after: int) -> str:
    if raise_count := int(np.count_nonzero(pruning.decisions.actions == PruningAction.RAISE)):
        return trn(
            "Pruning takes the tree from {leaves} to {after}, raising {count} branch.",
            "Pruning takes the tree from {leaves} to {after}, raising {count} branches.",
            raise_count,
            leaves=_format_leaf_count(before),
            after=after,
        )
    return tr("Pruning takes the tree from {leaves} to {after}.", leaves=_format_leaf_count(before), after=after)


def _describe_change(messages: _TrendMessages, old: float, new: float) -> Message:
    before, after = format_weight(old), format_weight(new)
    if before == after:
        return messages.stays.fill(after=after)
    return (messages.rises if new > old else messages.falls).fill(before=before, after=after)


def _describe_accuracy_change(pruning: PruningResult, cases: Dataset) -> Message:
    before, after = format_accuracy_fraction(pruning.before, cases), format_accuracy_fraction(pruning.after, cases)
    if before == after:
        return lazy("Validation accuracy stays at {after}.", after=after)
    return lazy("Validation accuracy goes from {before} to {after}.", before=before, after=after)


def describe_forcing_cost(unforced_tree: Tree, forced_tree: Tree) -> str:
    def format_size(tree: Tree) -> dict[str, Message]:
        errors = lazyn("{count} training error", "{count} training errors", count_training_errors(tree))
        return {"leaves": _format_leaf_count(len(tree.leaves)), "errors": errors}

    forced_sentence = tr("Your tree has {leaves} and {errors}.", **format_size(forced_tree))
    unforced_sentence = tr("The algorithm's own has {leaves} and {errors}.", **format_size(unforced_tree))
    return str(join_sentences(forced_sentence, unforced_sentence))


def describe_validation_change(pruning: PruningResult, decision_index: int, cases: Dataset) -> str:
    """Describe the accuracy on all the validation `cases` before and after one decision."""
    trees = (build_tree_after_decisions(pruning, count) for count in (decision_index, decision_index + 1))
    before, after = (format_accuracy_fraction(tree, cases) for tree in trees)
    if before == after:
        return tr("The whole tree's validation accuracy stays at {after}.", after=after)
    return tr("The whole tree's validation accuracy goes from {before} to {after}.", before=before, after=after)
