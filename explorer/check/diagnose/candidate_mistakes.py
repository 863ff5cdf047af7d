"""Finding the known mistakes with which a program would grow a submitted tree."""

from collections.abc import Iterator
from itertools import chain, groupby, zip_longest
from operator import attrgetter
from typing import NamedTuple

from explorer.check.budget import SearchBudget
from explorer.check.diagnose.bounds import TreeBounds
from explorer.check.diagnose.candidate_settings import has_scikit_learn_criterion
from explorer.check.diagnose.mistakes import (
    CORRECT_PROGRAM,
    SCORE_ONLY_MISTAKES,
    Mistake,
    Program,
    Removal,
    list_mistaken_programs,
)
from explorer.check.diagnose.replay import Replay, to_replayable_settings
from explorer.check.parse.parsed_tree import ParsedTree
from explorer.data.dataset import Dataset
from explorer.engine.settings import PRESETS, Settings


class CandidateMistake(NamedTuple):
    mistake: Mistake | None  # None if the correct program grows the tree
    settings: Settings  # of the program, apart from its mistake
    is_full_match: bool  # False if it matches only the path to the first difference
    is_required: bool  # no correct textbook program grows the whole tree


def list_distinct_mistakes(programs: list[Program]) -> list[Mistake]:
    """Return each mistake of `programs` once, except those that cannot change a tree."""
    if any(program.mistake in (Mistake.NUMERIC_USED_ONCE, Mistake.BINARY_USED_ONCE) for program in programs):
        # Removal alone gives the tree, so a mistake that fits only together with removal is no evidence.
        programs = [program for program in programs if program.variant.removal != Removal.ALWAYS]
    mistakes = dict.fromkeys(program.mistake for program in programs)
    return [mistake for mistake in mistakes if mistake and mistake not in SCORE_ONLY_MISTAKES]


def find_candidate_mistakes(
    submitted: ParsedTree,
    data: Dataset,
    settings: Settings,
    node_index: int | None,
    budget: SearchBudget,
    is_export_text: bool,
    bounds: TreeBounds,
) -> list[CandidateMistake]:
    """Return the mistakes that reproduce `submitted` or, if none does, its path to `node_index`, if given."""
    nearest_settings = to_replayable_settings(settings)
    base_settings = list(dict.fromkeys([nearest_settings, *(PRESETS[name] for name in ("textbook", "id3", "cart"))]))
    if is_export_text:
        base_settings = [base for base in base_settings if has_scikit_learn_criterion(base)]
    candidates: list[CandidateMistake] = []
    with budget.stop_when_exhausted():
        candidates.extend(_search_mistakes(submitted, data, base_settings, node_index, budget, bounds))
    # The message for "no mistake" names no criterion, so it is reported only for the reference settings.
    return [candidate for candidate in candidates if candidate.mistake or candidate.settings == nearest_settings]


def _search_mistakes(
    submitted: ParsedTree,
    data: Dataset,
    base_settings: list[Settings],
    node_index: int | None,
    budget: SearchBudget,
    bounds: TreeBounds,
) -> Iterator[CandidateMistake]:
    # A textbook program may or may not stop at zero gain.
    replays = [Replay(submitted, data, base.replace(zero_gain=False), budget) for base in base_settings]
    matches_correct = [replay.is_grown_by(CORRECT_PROGRAM) for replay in replays]
    if matches_correct[0]:
        yield CandidateMistake(None, base_settings[0], is_full_match=True, is_required=False)
    attempts: list[tuple[Replay, set[int] | None]] = [(replay, None) for replay in replays]
    if node_index is not None and not any(matches_correct):
        attempts.append((replays[0], _collect_path(submitted, node_index)))
    for replay, node_indices in attempts:
        # If the correct program matches too, a matching mistake is no evidence.
        if replay.is_grown_by(CORRECT_PROGRAM, node_indices):
            return
        if mistakes := list_distinct_mistakes(_list_matching_programs(replay, node_indices, bounds)):
            for mistake in mistakes:
                yield CandidateMistake(mistake, replay.settings, node_indices is None, not any(matches_correct))
            return


def _collect_path(submitted: ParsedTree, node_index: int) -> set[int]:
    """Return `node_index` and the indices of its ancestors."""
    path_indices, parent = {node_index}, submitted.nodes[node_index].parent
    while parent is not None:
        path_indices.add(parent)
        parent = submitted.nodes[parent].parent
    return path_indices


def _list_matching_programs(replay: Replay, node_indices: set[int] | None, bounds: TreeBounds) -> list[Program]:
    """Return the matches in `list_mistaken_programs` order.

    The mistakes are tried round-robin, so that a small budget reaches the first variant of each.
    """
    programs = list_mistaken_programs(replay.data, may_be_binary=replay.settings.binary)
    candidates = [program for program in programs if node_indices or bounds.allows_program(program)]
    programs_by_mistake = [list(group) for _, group in groupby(candidates, key=attrgetter("mistake"))]
    matches: set[Program] = set()
    confirmed_mistakes: set[Mistake | None] = set()
    with replay.budget.stop_when_exhausted():
        for program in chain.from_iterable(zip_longest(*programs_by_mistake)):
            if program and program.mistake not in confirmed_mistakes and replay.is_grown_by(program, node_indices):
                matches.add(program)
                if program.variant.removal != Removal.ALWAYS:  # which `list_distinct_mistakes` may discard
                    confirmed_mistakes.add(program.mistake)
    return [program for program in candidates if program in matches]
