"""Blank worksheet tables. They do not depend on the tree, so not even their number reveals the solution."""

from collections.abc import Iterable, Iterator

import numpy as np

from explorer.data.dataset import Dataset
from explorer.engine.prune.methods import PruningMethod
from explorer.engine.settings import Settings
from explorer.engine.splits.criteria import CRITERIA
from explorer.export.printed_table import MAX_ATTRIBUTES
from explorer.language import tr
from explorer.render.html.escape import Html
from explorer.render.html.markup import build_tag, render_note, render_simple_table

_NODE_BLOCK_COUNT, _PRUNING_ROW_COUNT, _MAX_MISSING_ROWS, _CUT_COLUMN_COUNT = 5, 10, 6, 8


def _render_blank_table(head: list[str], row_names: Iterable[str]) -> Html:
    rows = ([name] + [""] * (len(head) - 1) for name in row_names)
    return build_tag("div.blank", render_simple_table(head, rows, "l" * len(head)))


def _render_node_tables(data: Dataset, settings: Settings) -> Iterator[Html]:
    impurity = tr("Entropy") if settings.uses_entropy else str(CRITERIA[settings.criterion].title)
    summary = tr(
        "Class weights {weights}  {impurity} {value}  Chosen test {test}",
        weights="_" * 26,
        impurity=impurity,
        value="_" * 10,
        test="_" * 18,
    )
    yield build_tag("p", summary)
    scores = [tr("Gain"), tr("Split info"), tr("Gain ratio")] if settings.by_ratio else [tr("Gain")]
    if not settings.uses_entropy:
        scores.insert(0, impurity)
    names = [attribute.name for attribute in data.attributes[:MAX_ATTRIBUTES]]
    incomplete_count = int(np.isnan(data.x).any(axis=0).sum())
    known_headings = [tr("Known (ρ)")] if incomplete_count else []
    yield _render_blank_table([tr("Attribute"), tr("Test"), *known_headings, *scores], names)
    if any(attribute.is_numeric for attribute in data.attributes):
        yield _render_blank_table([tr("Cut"), *[""] * _CUT_COLUMN_COUNT], scores[:1])
    if settings.merges_values:
        yield _render_blank_table([tr("Merge"), *[""] * _CUT_COLUMN_COUNT], scores)
    elif settings.subsets:
        yield _render_blank_table([tr("Group against the rest"), *[""] * _CUT_COLUMN_COUNT], scores[:1])
    elif settings.binary:
        yield _render_blank_table([tr("Value against the rest"), *[""] * _CUT_COLUMN_COUNT], scores[:1])
    if incomplete_count:
        head = [tr("Case with a missing value"), tr("Weight in"), tr("Weight to each branch")]
        yield _render_blank_table(head, [""] * min(incomplete_count, _MAX_MISSING_ROWS))


def _render_pruning_table(method: PruningMethod, settings: Settings) -> Html:
    option_headings = [tr("As a leaf"), tr("As a subtree")]
    if method.compares_alpha:
        option_headings += [tr("Leaves"), "g"]
    if settings.raising and settings.is_active("raising"):
        option_headings.append(tr("As its largest branch"))
    head = [tr("Node"), tr("Weight"), tr("Errors"), *option_headings, tr("Decision")]
    if method.tests_significance:
        head[1:-1] = tr("Observed"), tr("Expected"), tr("Statistic (Δ)"), tr("Degrees of freedom"), tr("Critical value")
    table = _render_blank_table(head, [""] * _PRUNING_ROW_COUNT)
    return build_tag("div.block", build_tag("h2", tr("Pruning: {method}", method=method.title)), table)


def render_worksheet(data: Dataset, settings: Settings) -> Iterator[Html]:
    yield build_tag("h2", tr("Growing"))
    yield render_note(
        tr(
            "Fill in one set of tables for each node that makes a test, depth first. Every worksheet has the same "
            "amount of room, so leave what you do not need, or continue on other paper."
        )
    )
    tables = list(_render_node_tables(data, settings))
    for number in range(1, _NODE_BLOCK_COUNT + 1):
        path = tr("root") if number == 1 else tr("path {underscores}", underscores="_" * 44)
        yield build_tag("div.block", build_tag("h3", tr("Node {number}: {path}", number=number, path=path)), tables)
    if settings.method:
        yield _render_pruning_table(settings.method, settings)
    yield build_tag("div.block", build_tag("h2", tr("Draw the final tree")), build_tag("div.answer-space"))
