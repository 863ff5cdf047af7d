"""The full trace of growing a tree, for comparison with a student's program."""

import math
from collections.abc import Iterator
from functools import cache
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from explorer.engine.inspect.node_statistics import NodeStatistics, iterate_node_statistics
from explorer.engine.learn import GrowResult
from explorer.engine.progress import Progress
from explorer.engine.tree import Tree, format_subset
from explorer.engine.value_types import StepKind
from explorer.errors import InputError
from explorer.explain import formatting, node_narration, verdicts
from explorer.explain.ranking_metric import get_impurity_name
from explorer.explain.settings_text import describe_class_factors
from explorer.export.model_json import format_json_with_list, serialize_class_factors
from explorer.language import format_weight, get_language, lazy, to_display_text, tr

FORMAT, VERSION = "c45-explorer-steps", 1
MAX_BYTES = 500 * 2**20
PROGRESS_LABEL = lazy("Writing out the steps")
_CSV_COLUMNS = (
    "step", "path", "weight", "entropy", "chosen", "class", "attribute", "gain", "split_info", "gain_ratio",
    "threshold", "verdict", "impurity", "after",
)  # fmt: skip
_MAX_PATH_CONDITIONS = 12


class _Step(NamedTuple):
    node: int
    statistics: NodeStatistics
    path: list[str]
    rows: list[verdicts.ScoreRow]  # in column order; empty if growing stopped before scoring
    branch_texts: dict[int, str]  # by child


def estimate_json_bytes(tree: Tree) -> int:
    score_count, condition_count = len(tree.inner_nodes) * len(tree.data.attributes), int(tree.depth[tree.order].sum())
    size = 220 * score_count + 25 * condition_count + len(tree) * (450 + 14 * len(tree.data.classes))
    return size + (_estimate_subset_bytes(tree) if tree.settings.subsets else 0)


def _estimate_subset_bytes(tree: Tree) -> int:
    """A subset is repeated in every path below it. A candidate has all its values, and up to a merge for each."""
    size = sum(int(tree.size[node]) * len(tree.get_branch(node).value_text) for node in tree.order[1:].tolist())
    for values in filter(None, (attribute.values for attribute in tree.data.attributes)):
        size += len(tree.inner_nodes) * sum(len(value) + 4 for value in values)
        if tree.settings.merges_values:
            size += 150 * int(tree.weight[tree.inner_nodes].clip(max=len(values)).sum())
    return size


def check_trace_size(tree: Tree, max_bytes: int = MAX_BYTES) -> None:
    if (size := estimate_json_bytes(tree)) > max_bytes:
        message = lazy(
            "The steps would take about {size} MB, over the limit of {limit} MB. "
            "Raise the minimum cases, or set a maximum depth."
        )
        raise InputError(message.fill(size=size >> 20, limit=max_bytes >> 20))


def _iter_steps(tree: Tree, progress: Progress | None) -> Iterator[_Step]:
    check_trace_size(tree)
    pending_paths: dict[int, list[str]] = {0: []}
    for index, (node, statistics) in enumerate(iterate_node_statistics(tree)):
        if progress:
            progress.report(PROGRESS_LABEL, index / len(tree))
        path = pending_paths.pop(node)
        branch_texts = {child: branch.full_text for child, branch in tree.get_child_branches(node).items()}
        pending_paths |= {child: [*path, text] for child, text in branch_texts.items()}
        scored_attributes = range(len(tree.data.attributes) if statistics.is_scored else 0)
        forced_attribute = verdicts.get_forced_attribute(tree, node)
        rows = [verdicts.build_score_row(statistics, attribute, forced_attribute) for attribute in scored_attributes]
        yield _Step(node, statistics, path, rows, branch_texts)


def _list_groups(statistics: NodeStatistics, attribute: int) -> list[list[str]]:
    """Return the values in each group of a grouped attribute's best test. Empty if there is no such test."""
    if not statistics.is_grouped(attribute) or not (chosen := statistics.get_groupings(attribute).chosen):
        return []
    names = statistics.data.attributes[attribute].values or ()
    return [[names[value] for value in group] for group in chosen.groups]


def _serialize_subset_search(statistics: NodeStatistics, attribute: int) -> dict[str, Any]:
    """A merge names each of its two groups by the first value, so that its size does not depend on theirs."""
    if not statistics.is_grouped(attribute):
        return {}
    names = statistics.data.attributes[attribute].values or ()
    merges = [
        {
            "values": [names[group[0]] for group in step.merged],
            "gain": step.gain,
            "split_info": step.split_info,
            "gain_ratio": step.ratio,
            "accepted": step.kind != StepKind.REJECTED_MERGE,
        }
        for step in statistics.get_groupings(attribute)
        if step.merged
    ]
    return {"groups": _list_groups(statistics, attribute), "merges": merges}


def _serialize_candidate(statistics: NodeStatistics, row: verdicts.ScoreRow) -> dict[str, Any]:
    return {
        "attribute": row.name,
        "test": row.test,
        "gain": None if math.isnan(row.gain) else row.gain,
        "split_info": None if math.isnan(row.split_info) else row.split_info,
        "gain_ratio": None if math.isnan(row.ratio) else row.ratio,
        "after": None if math.isnan(row.impurity_after) else row.impurity_after,
        "threshold": row.threshold,
        "verdict": row.verdict,
        **_serialize_subset_search(statistics, row.attribute),
    }


def iter_step_records(tree: Tree, progress: Progress | None = None) -> Iterator[dict[str, Any]]:
    """Yield a record for each node, in growing order. Its candidates are in column order."""
    for node, statistics, path, rows, branch_texts in _iter_steps(tree, progress):
        yield {
            "path": path,
            "weight": statistics.weight,
            "class_weights": dict(zip(tree.data.classes, statistics.class_weights.tolist(), strict=True)),
            "entropy": statistics.entropy,
            "impurity": statistics.impurity,
            "chosen": None if tree.is_leaf[node] else tree.get_attribute_name(node),
            "class": tree.get_class_name(node),
            "reason": node_narration.describe_node(tree, node, statistics),
            "candidates": [_serialize_candidate(statistics, row) for row in rows],
            "branches": [
                {"condition": text, "share": float(tree.share[child]), "weight": float(tree.weight[child])}
                for child, text in branch_texts.items()
            ],
        }


def format_steps_json(grow_result: GrowResult, progress: Progress | None = None) -> str:
    with formatting.use_machine_format():
        records = iter_step_records(grow_result.grown, progress)
        header = {"format": FORMAT, "version": VERSION, **serialize_class_factors(grow_result.grown.data)}
        return format_json_with_list(header, "steps", records)


def format_steps_csv(grow_result: GrowResult, progress: Progress | None = None) -> bytes:
    """One row for each attribute scored at each node, and one for a node with no scored attribute."""
    import pandas as pd

    from explorer.data.write import to_csv

    columns = _CSV_COLUMNS + ("groups",) * grow_result.grown.settings.subsets
    lines, get_cells = [], itemgetter(*columns)
    with formatting.use_machine_format():
        for step, record in enumerate(iter_step_records(grow_result.grown, progress), 1):
            node_fields = dict.fromkeys(columns) | record | {"step": step, "path": str(record["path"])}
            lines += [get_cells(node_fields | candidate) for candidate in record["candidates"] or [{}]]
    return to_csv(pd.DataFrame(lines, columns=columns))


def _pad_cell(text: str) -> str:
    return " " * (formatting.get_digits() + 5 - formatting.measure_terminal_width(text)) + text


def format_steps_text(grow_result: GrowResult, progress: Progress | None = None) -> str:
    blocks, tree, digits = [], grow_result.grown, formatting.get_digits()
    separator = tr(", ").replace(",", get_language().list_separator)
    headings = {"gain": tr("gain"), "split_info": tr("split"), "ratio": tr("ratio")}
    if not tree.settings.uses_entropy:
        headings = {"impurity_after": tr("after"), "gain": tr("gain")}
    heading_line = f"  {''.join(map(_pad_cell, headings.values()))}  {tr('attribute')}"
    get_scores = attrgetter(*headings)

    @cache  # there are few distinct rounded scores
    def format_cell(score: float) -> str:
        return _pad_cell(formatting.format_score(score))

    if tree.has_class_factors:
        blocks.append(describe_class_factors(tree))
    for step, (node, statistics, conditions, rows, _) in enumerate(_iter_steps(tree, progress), 1):
        class_weights = zip(tree.data.classes, statistics.class_weights.tolist(), strict=True)
        classes = separator.join(
            f"{to_display_text(name)} {format_weight(weight)}" for name, weight in class_weights if weight
        )
        if len(conditions) > _MAX_PATH_CONDITIONS:
            conditions = ["…", *conditions[-_MAX_PATH_CONDITIONS:]]
        path = " AND ".join(conditions) or tr("root")
        lines = [tr("Step {step} of {steps}: {path}", step=str(step), steps=str(len(tree)), path=path)]
        summary = tr(
            "Weight {weight} ({classes}), {impurity} {value}",
            weight=format_weight(statistics.weight),
            classes=classes or tr("no cases"),
            impurity=get_impurity_name(tree.settings),
            value=formatting.format_score(statistics.impurity),
        )
        lines.append(f"  {summary}")
        if rows:
            lines.append(heading_line)
        for row in rows:
            # As a cache key, a NaN matches only the same object.
            cells = "".join([format_cell(math.nan if math.isnan(x) else round(x, digits)) for x in get_scores(row)])
            label = tr("{name} ({test}): {verdict}", name=row.name, test=row.test, verdict=row.verdict)
            lines.append(f"  {cells}  {label}")
            lines += [
                f"{' ' * (len(cells) + 6)}{to_display_text(format_subset(g))}"
                for g in _list_groups(statistics, row.attribute)
            ]
        blocks.append("\n".join([*lines, f"  {node_narration.describe_node(tree, node, statistics)}"]))
    if grow_result.collapsed is not tree:
        blocks.append(node_narration.describe_collapse(tree, grow_result.collapsed))
    return "\n\n".join(blocks) + "\n"
