"""Quiz questions at a node, and their grading. Any tied answer is correct."""

import numpy as np

from explorer.engine.inspect.node_statistics import NodeStatistics
from explorer.explain import verdicts
from explorer.explain.formatting import format_cut
from explorer.language import join_sentences, tr

LEAF_ANSWER = -1
_MAX_CUT_CHOICES = 16


def list_cut_choices(statistics: NodeStatistics, attribute: int) -> list[float]:
    """Return up to `_MAX_CUT_CHOICES` evenly spaced cuts. The best cut replaces the one nearest to it."""
    cuts, best_cut = statistics.get_cuts(attribute).cut, statistics.find_best_cut(attribute)
    choices = cuts[np.unique(np.linspace(0, len(cuts) - 1, _MAX_CUT_CHOICES).round().astype(int))]
    choices[np.abs(choices - best_cut).argmin()] = best_cut
    return [float(cut) for cut in choices]


def is_correct_attribute(statistics: NodeStatistics, attribute: int) -> bool:
    best = statistics.best_attribute
    return attribute in ([LEAF_ANSWER] if best is None else [best, *statistics.tied_attributes])


def needs_cut_question(statistics: NodeStatistics, attribute: int) -> bool:
    if attribute == LEAF_ANSWER or not (is_correct_attribute(statistics, attribute) and statistics.has_cuts(attribute)):
        return False
    # Either of two values against the rest is the same test.
    return statistics.scores[attribute].cut_count > (1 if statistics.data.attributes[attribute].is_numeric else 2)


def grade_split_answer(
    statistics: NodeStatistics, attribute: int, cut: float | None, has_cut_question: bool = False
) -> tuple[bool, str]:
    """Return whether the answer is correct, and feedback. With `has_cut_question`, a `cut` of None is wrong."""
    is_correct = is_correct_attribute(statistics, attribute)
    if attribute == LEAF_ANSWER:
        return is_correct, tr("Right: a leaf.") if is_correct else tr("Not a leaf.")
    name = statistics.data.attributes[attribute].name
    if not is_correct:
        reason = None if statistics.best_attribute is None else verdicts.describe_verdict(statistics, attribute)
        return False, str(join_sentences(tr("Not {name}.", name=name), reason))
    if cut is None and has_cut_question:
        return False, tr("{name} is right, but you chose no cut.", name=name)
    if cut is not None and cut not in statistics.find_tied_cuts(attribute):
        cut_text = format_cut(statistics.data, attribute, cut)
        return False, tr("{name} is right, but not the cut at {cut}.", name=name, cut=cut_text)
    if attribute == statistics.best_attribute and cut in (None, statistics.find_best_cut(attribute)):
        return True, tr("Right: {name}.", name=name)
    return True, tr("Right: your answer, {name}, ties with the algorithm's.", name=name)
