"""The cases that a program misclassified, and their paths in the reference tree."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.check.compare.verdicts import describe_attribute_scores
from explorer.check.program.convention import Convention
from explorer.check.program.predictions import ProgramPredictions
from explorer.engine.inspect.node_statistics import compute_node_statistics
from explorer.engine.learn import learn_model
from explorer.engine.predict import trace_case
from explorer.explain import formatting
from explorer.language import tr, trn


class MisclassifiedCase(NamedTuple):
    case_index: int
    cells: dict[str, str]  # by attribute
    predicted: str
    expected: str


def list_misclassified(predictions: ProgramPredictions, convention: Convention) -> list[MisclassifiedCase]:
    classes, cases = predictions.table.data.classes, predictions.cases
    expected = predictions.get_possible_classes(convention).argmax(axis=1)
    return [
        MisclassifiedCase(
            index,
            dict(zip(cases.header, cases.rows[index], strict=True)),
            classes[predictions.labels[index]],
            classes[expected[index]],
        )
        for index in np.flatnonzero(predictions.find_errors(convention)).tolist()
    ]


def describe_misclassified(predictions: ProgramPredictions, convention: Convention) -> Iterator[list[str]]:
    """Yield blocks of a heading and its lines: the first wrong case, and the scores at each test on its path."""
    case, *other_cases = list_misclassified(predictions, convention)
    heading = trn(
        "It gets {count} case wrong: {case}",
        "It gets {count} cases wrong, such as: {case}",
        1 + len(other_cases),
        case=", ".join(f"{name} = {cell}" for name, cell in case.cells.items()),
    )
    yield [
        heading,
        tr("Your prediction: {label}", label=case.predicted),
        tr("Our prediction:  {label}", label=case.expected),
    ]

    model = learn_model(predictions.table.data, convention.apply_changes(predictions.settings))
    tree = model.grow_result.grown
    leaf = int(trace_case(tree, predictions.cases.x[:, case.case_index]).argmax())
    for index in tree.get_path_nodes(leaf)[:-1]:
        node = compute_node_statistics(tree, index)
        scores = [str(describe_attribute_scores(node, attribute)) for attribute in node.ranking]
        path = formatting.format_path(tree.get_path_branches(index))
        yield [tr("Compare your scores at: {path}", path=path), *scores]
