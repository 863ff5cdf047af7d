"""A node's attribute scores, cuts and case weights as DataFrames."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from explorer.engine.inspect.groupings import Group, Grouping
from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.engine.inspect.split import Split
from explorer.engine.splits.thresholds import compute_thresholds
from explorer.engine.value_types import StepKind
from explorer.explain import verdicts
from explorer.language import ENGLISH, tr, use_language


def build_scores_frame(statistics: NodeStatistics) -> pd.DataFrame:
    """Return every attribute's score and verdict, best first."""
    with use_language(ENGLISH):
        rows = [verdicts.build_score_row(statistics, attribute) for attribute in statistics.ranking]
        known_weights = [verdicts.format_known_weight(statistics, attribute) for attribute in statistics.ranking]
    frame = pd.DataFrame(
        [
            (r.name, r.test, known, r.impurity_after, r.gain, r.split_info, r.ratio, r.threshold, r.verdict)
            for r, known in zip(rows, known_weights, strict=True)
        ],
        columns=["attribute", "test", "known", "after", "gain", "split_info", "gain_ratio", "threshold", "verdict"],
    )
    return frame.astype({"threshold": float}).drop(columns=_list_unused_columns(statistics))


def _list_unused_columns(statistics: NodeStatistics) -> list[str]:
    return ["after"] if statistics.settings.uses_entropy else ["split_info", "gain_ratio"]


def build_cut_columns(statistics: NodeStatistics, attribute: int) -> dict[str, np.ndarray]:
    """Return every cut of a numeric `attribute`, or every binary test of a nominal one. Gains are before any penalty.

    The verdicts are in the current language, since the app shows them too.
    """
    cuts, values = statistics.get_cuts(attribute), statistics.data.attributes[attribute].values
    verdict = np.where(np.isin(cuts.cut, statistics.find_tied_cuts(attribute)), tr("tied"), "").astype(object)
    verdict[cuts.cut == statistics.find_best_cut(attribute)] = tr("best")
    verdict[~cuts.is_admissible] = verdicts.format_cut_verdict(statistics, attribute, np.nan, is_admissible=False)
    columns: dict[str, np.ndarray]
    if values is None:
        thresholds = compute_thresholds(statistics.data, statistics.settings, attribute, cuts.cut)
        columns = {"midpoint": cuts.cut, "threshold": thresholds}
    else:
        columns = {"value": np.array(values, object)[cuts.cut.astype(int)]}
    columns |= {
        "left": cuts.left_weight,
        "right": cuts.right_weight,
        "after": statistics.compute_impurity_after(attribute, cuts.gain),
        "gain": cuts.gain,
        "split_info": cuts.split_info,
        "gain_ratio": cuts.ratio,
        "admissible": cuts.is_admissible,
        "verdict": verdict,
    }
    return {name: column for name, column in columns.items() if name not in _list_unused_columns(statistics)}


def format_grouping_verdict(statistics: NodeStatistics, attribute: int, grouping: Grouping) -> str:
    if grouping.is_chosen:
        return tr("best")
    if grouping.kind == StepKind.REJECTED_MERGE:
        return tr("not merged")
    if statistics.settings.merges_values:
        return tr("same class") if grouping.kind == StepKind.PURE_MERGE else ""
    return verdicts.format_cut_verdict(statistics, attribute, grouping.index, grouping.is_admissible)


def _build_groupings_frame(statistics: NodeStatistics, attribute: int) -> pd.DataFrame:
    """Return each step of the subset search, with its groups as tuples of values."""
    steps, cuts = list(statistics.get_groupings(attribute)), statistics.get_cuts(attribute)
    names = statistics.data.attributes[attribute].values or ()

    def get_names(groups: Iterable[Group]) -> tuple[tuple[str, ...], ...]:
        return tuple(tuple(names[value] for value in group) for group in groups)

    frame = pd.DataFrame(
        {
            "merged": pd.Series([get_names(step.merged or ()) for step in steps], dtype=object),
            "groups": pd.Series([get_names(step.groups) for step in steps], dtype=object),
            "after": statistics.compute_impurity_after(attribute, cuts.gain),
            "gain": cuts.gain,
            "split_info": cuts.split_info,
            "gain_ratio": cuts.ratio,
            "admissible": cuts.is_admissible,
            "verdict": [format_grouping_verdict(statistics, attribute, step) for step in steps],
        }
    )
    return frame.drop(columns=_list_unused_columns(statistics) + ["merged"] * (not statistics.settings.merges_values))


def build_cuts_frame(statistics: NodeStatistics, attribute: int) -> pd.DataFrame:
    if statistics.is_grouped(attribute):
        return _build_groupings_frame(statistics, attribute)
    return pd.DataFrame(build_cut_columns(statistics, attribute))


def build_weights_frame(statistics: NodeStatistics, split: Split) -> pd.DataFrame:
    """Return each case's weight at the node and in each branch of `split`."""
    case_branches, cases = split.case_branches, statistics.cases
    columns = {"row": statistics.data.row_numbers[cases.rows], "known": case_branches >= 0, "weight": cases.weights}
    for index, missing_fraction in enumerate(split.missing_fractions):
        fractions = np.where(case_branches < 0, missing_fraction, case_branches == index)
        columns[split.branches[index].ascii_text] = cases.weights * fractions
    return pd.DataFrame(columns)
