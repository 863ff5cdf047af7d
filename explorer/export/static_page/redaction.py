"""Redaction for a page without rows: only the values and thresholds of the final tree are disclosed."""

from dataclasses import replace
from functools import cache
from itertools import count

from explorer.data.dataset import Attribute, Dataset
from explorer.engine.force import ForcedChoice
from explorer.engine.learn import GrowResult, Model
from explorer.engine.tree import Tree
from explorer.engine.value_types import SplitKind
from explorer.language import lazy, tr

REDACTION_NOTE = lazy(
    "The page has no rows. It names only the values, and gives exactly only the thresholds, that its final tree "
    "shows: other values have neutral labels, and other thresholds (≈) two significant digits."
)


def redact_model(model: Model, final_tree: Tree) -> Model:
    """Return `model` on a copy of its data that has only the values and thresholds that `final_tree` shows."""
    tests = [final_tree.get_test(node) for node in final_tree.inner_nodes.tolist()]
    thresholds = frozenset((test.attribute, test.threshold) for test in tests if test.kind == SplitKind.NUMERIC)
    disclosed_values: list[set[int]] = [set() for _ in final_tree.data.attributes]
    for test in tests:
        if test.value_map:
            disclosed_values[test.attribute].update(*test.value_map.groups)
    attributes = tuple(map(_relabel_values, final_tree.data.attributes, disclosed_values, strict=True))

    # Cached, since the screens compare trees and data sets by identity.
    @cache
    def redact_data(data: Dataset) -> Dataset:
        return replace(data, attributes=attributes, row_names=None, disclosed_thresholds=thresholds)

    @cache
    def redact_tree(tree: Tree) -> Tree:
        return Tree(redact_data(tree.data), tree.settings, tree.arrays, tree.nodes)

    grow_result, pruning = model.grow_result, model.pruning
    grown = redact_tree(grow_result.grown)
    forced_nodes = ((choice, grow_result.grown.find_node(choice.path) or 0) for choice in grow_result.forced)
    forced = tuple(ForcedChoice(grown.get_conditions(node), choice.attribute) for choice, node in forced_nodes)
    validation = None if grow_result.validation is None else redact_data(grow_result.validation)
    return Model(
        model.settings,
        GrowResult(redact_data(grow_result.data), validation, grown, redact_tree(grow_result.collapsed), forced),
        pruning and replace(pruning, before=redact_tree(pruning.before), after=redact_tree(pruning.after)),
    )


def _relabel_values(attribute: Attribute, disclosed_indices: set[int]) -> Attribute:
    """Give a neutral label to each value whose index is not in `disclosed_indices`."""
    if attribute.values is None:
        return attribute
    disclosed = {attribute.values[index] for index in disclosed_indices}
    labels = (tr("value {number}", number=str(number)) for number in count(1))
    free_labels = (label for label in labels if label not in disclosed)
    values = tuple(value if value in disclosed else next(free_labels) for value in attribute.values)
    return replace(attribute, values=values)
