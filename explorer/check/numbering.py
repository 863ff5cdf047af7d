"""Comparison of a tree with numbered names under a non-default numbering."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.check.compare.differences import TreeComparison
from explorer.check.diagnose.diagnosis import compare_trees, explain_differences
from explorer.check.diagnose.explanations import DifferenceExplanation
from explorer.check.parse.assumptions import VALUE_ORDER, VALUE_ORDERS
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.reader import is_export_text, parse_tree
from explorer.data.dataset import Attribute, Dataset
from explorer.engine.learn import Model, learn_model
from explorer.engine.progress import Progress
from explorer.engine.settings import PRESETS
from explorer.errors import InputError
from explorer.language import Message, join_sentences, lazy

_CODED_IN_ORDER_OF_APPEARANCE = lazy(
    "This is scikit-learn's tree on categories coded as numbers in order of appearance, as pandas' factorize codes "
    "them. It cuts the codes like numbers, so the tests that it can make depend on their order."
)


class AlternativeNumbering(NamedTuple):
    names: NameMatcher
    comparison: TreeComparison

    def list_warnings(self) -> list[Message]:
        heading = lazy("Your tree is shown with the numbering under which scikit-learn grows it.")
        texts = (assumption.text for assumption in self.names.assumptions)
        return [*self.names.warnings, join_sentences(heading, *texts)]


def compare_with_other_numbering(
    text: str, names: NameMatcher, model: Model, progress: Progress
) -> AlternativeNumbering | None:
    """Reparse `text` with the numbering that best fits the cases. The result is only ever a proposal."""
    other_names = names.copy_without_numbering()
    try:
        tree = parse_tree(text, other_names, model.tree)
    except InputError:
        return None
    return AlternativeNumbering(other_names, compare_trees(tree, model, progress)) if other_names.assumptions else None


def explain_coded_tree(text: str, names: NameMatcher, model: Model, progress: Progress) -> DifferenceExplanation | None:
    """Explain `text` if its values are coded in order of appearance and scikit-learn grows it on those codes."""
    renames = [*names.renames, *((assumption.submitted, assumption.reference) for assumption in names.assumptions)]
    if not is_export_text(text) or (VALUE_ORDER, VALUE_ORDERS[1]) not in renames:
        return None
    coded_model = learn_model(_encode_in_order_of_appearance(names), PRESETS["cart"], progress=progress)
    try:
        tree = parse_tree(text, NameMatcher(coded_model.tree.data, names.excluded_columns, renames))
    except InputError:
        return None
    comparison = compare_trees(tree, coded_model, progress)
    if comparison.differences:
        explanations, _ = explain_differences(comparison, True, progress, False)
        if explanations[0].kind not in ("tie", "convention"):
            return None
    return DifferenceExplanation("convention", _CODED_IN_ORDER_OF_APPEARANCE)


def _encode_in_order_of_appearance(names: NameMatcher) -> Dataset:
    data, x = names.data, names.data.x.copy()
    for index, attribute in enumerate(data.attributes):
        if attribute.values:
            is_known = ~np.isnan(x[index])
            x[index, is_known] = np.take(names.list_codes(index, VALUE_ORDERS[1]), x[index, is_known].astype(int))
    return replace(data, attributes=tuple(Attribute(attribute.name) for attribute in data.attributes), x=x)
