"""Finding the convention or mistake that fits all of a program's trees or predictions."""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from explorer.check.diagnose.candidate_mistakes import list_distinct_mistakes
from explorer.check.diagnose.mistakes import Mistake, Program, list_mistaken_programs
from explorer.check.program.convention import NO_CHANGES, STOPS_AT_ZERO_GAIN, Convention
from explorer.check.program.observation import Observation
from explorer.engine.settings import MISSING_GROUP, NUMERIC_GROUP, OPTIONS, PRESETS, Settings
from explorer.language import Message

# The values that textbooks and tools use, likeliest first.
_COMMON_VALUES: dict[str, tuple[Any, ...]] = {
    "zero_gain": (False, True),
    "cut_by": ("gain", "ratio"),
    "unknown_outcome": (False, True),
    "criterion": ("gain", "ratio", "gini"),
    "binary": (False, True),
    "max_depth": (2, 3, 4, 5, 6),
    "missing_scoring": ("discount", "ignore", "fill"),
    "missing_split": ("fractional", "fill", "drop", "branch"),
    "min_cases": (0, 1, 2),
    "min_gain": (0.001, 0.01, 0.05, 0.1),
    "average_gain": (False, True),
    "mdl": (False, True),
    "side_minimum": (False, True),
    "collapse": (False, True),
    "prune": ("none", "ebp", "pep", "mep", "chi2"),
    "min_split": (0, 3, 4, 5, 6),
}
_SELECTION_SETTINGS = {"criterion", "binary", "cut_by", "unknown_outcome", "missing_scoring"}
# A mistake whose ties leave most predictions undetermined would fit almost any program.
_MIN_EVIDENCE, _EVIDENCE_TABLE_COUNT = 0.15, 4


class Diagnosis(NamedTuple):
    convention: Convention  # what the program follows apart from any mistake
    mistakes: tuple[Mistake, ...] = ()  # alternatives, any one of which fits
    is_correct: bool = False
    equivalent_convention: Convention | None = None  # fits as well as `mistakes` do


def _list_single_changes(observations: Sequence[Observation]) -> list[Convention]:
    settings, tables = observations[0].settings, [observation.table.data for observation in observations]
    is_relevant: dict[Message, bool] = {
        NUMERIC_GROUP: any(attribute.is_numeric for data in tables for attribute in data.attributes),
        MISSING_GROUP: any(np.isnan(data.x).any() for data in tables),
    }
    changes = [
        Convention(((name, value),))
        for name, values in _COMMON_VALUES.items()
        for value in values
        if value != getattr(settings, name) and is_relevant.get(OPTIONS[name].group, True)
    ]
    # Without fractional cases, a node with a weight under 2 is pure anyway.
    sizes = [size for size in (1, 2) if is_relevant[MISSING_GROUP] and size != settings.min_split]
    return changes + [Convention((("min_split", size),)) for size in sizes]


def _matches_all(observations: Iterable[Observation], convention: Convention) -> bool:
    return all(observation.matches_convention(convention) for observation in observations)


def _list_preset_conventions(settings: Settings) -> list[Convention]:
    return [Convention(tuple(preset.diff_from(settings).items())) for preset in PRESETS.values()]


def _generate_conventions(observations: Sequence[Observation]) -> Iterator[Convention]:
    """Yield the conventions with the fewest changes first."""
    single_changes, presets = _list_single_changes(observations), _list_preset_conventions(observations[0].settings)
    yield from single_changes
    yield from presets
    pairs = [first + second for first, second in combinations(single_changes, 2)]
    yield from pairs
    yield from (preset + single for preset in presets for single in single_changes)
    yield from (STOPS_AT_ZERO_GAIN + pair for pair in pairs)


def _find_mistakes(
    observations: Sequence[Observation], convention: Convention, allowed: Container[Mistake | None] = tuple(Mistake)
) -> tuple[Mistake, ...]:
    if not observations[0].is_replayable(convention):
        return ()
    lenient_convention = convention + STOPS_AT_ZERO_GAIN
    failures = [observation for observation in observations if not observation.matches_convention(lenient_convention)]
    if not failures:  # a mistake that changes nothing is no evidence
        return ()

    evidence: dict[Program, float] = {}
    for program in list_mistaken_programs(*(observation.table.data for observation in observations)):
        if program.mistake in allowed and (fraction := _measure_evidence(program, failures, convention)) is not None:
            is_any_column = program.mistake == Mistake.MATCHED_IN_ANY_COLUMN
            evidence[program] = 1.0 if is_any_column and _needs_shared_values(observations, failures) else fraction

    def is_match(program: Program) -> bool:
        return all(observation.matches_mistake(program, convention) for observation in observations)

    supported = [program for program, fraction in evidence.items() if fraction >= _MIN_EVIDENCE and is_match(program)]
    if not supported:
        return ()
    supported_mistakes = {program.mistake for program in supported}
    compatible = [program for program in evidence if program.mistake not in supported_mistakes and is_match(program)]
    return tuple(list_distinct_mistakes(supported + compatible))


def _needs_shared_values(observations: Sequence[Observation], failures: Sequence[Observation]) -> bool:
    """Whether at least three tables with shared values fail, and at least three without them all pass."""
    distinct_count = sum(not observation.table.has_shared_values for observation in observations)
    return min(len(failures), distinct_count) >= 3 and all(failure.table.has_shared_values for failure in failures)


def _measure_evidence(program: Program, failures: Sequence[Observation], convention: Convention) -> float | None:
    """Return the mean evidence of the first few `failures`, or None if one of them rules out `program`."""
    fractions = []
    for observation in failures[:_EVIDENCE_TABLE_COUNT]:
        if (fraction := observation.measure_evidence(program, convention)) is None:
            return None
        fractions.append(fraction)
    return fmean(fractions)


def _find_equivalent(observations: Sequence[Observation], base: Convention) -> Convention | None:
    changes = _list_single_changes(observations)
    return next((change for change in changes if _matches_all(observations, base + change)), None)


def list_other_algorithms(observations: Sequence[Observation], base: Convention) -> list[Convention]:
    """Return the conventions that choose other tests than `base` does, and fit all of `observations`."""
    single_changes = _list_single_changes(observations)
    changes = [change for change in single_changes if dict(change.changes).keys() & _SELECTION_SETTINGS]
    candidates = (*(base + change for change in changes), *_list_preset_conventions(observations[0].settings))
    return [other for other in candidates if other != base and _matches_all(observations, other)]


def list_better_conventions(
    observations: Sequence[Observation], base: Convention, min_fixed_count: int = 1
) -> list[Convention]:
    """Return the extensions of `base` that fix at least `min_fixed_count` observations and break none, best first."""
    passes = [observation for observation in observations if observation.matches_convention(base)]
    candidates = (base + change for change in _list_single_changes(observations))
    counts = {
        convention: sum(observation.matches_convention(convention) for observation in observations)
        for convention in candidates
        if _matches_all(passes, convention)
    }
    improvements = [convention for convention, count in counts.items() if count >= len(passes) + min_fixed_count]
    return sorted(improvements, key=lambda convention: -counts[convention])


def narrow_diagnosis(diagnosis: Diagnosis, observations: Sequence[Observation]) -> Diagnosis:
    """Keep only the mistakes of `diagnosis` that also fit `observations`."""
    mistakes = _find_mistakes(observations, diagnosis.convention, allowed=diagnosis.mistakes)
    equivalent = _find_equivalent(observations, diagnosis.convention) if mistakes else None
    return diagnosis._replace(mistakes=mistakes, equivalent_convention=equivalent)


def diagnose_program(observations: Sequence[Observation], base: Convention = NO_CHANGES) -> Diagnosis:
    """`base` is the convention that was inferred from the earlier levels."""
    if _matches_all(observations, base):
        return Diagnosis(base, is_correct=True)
    # Failures first, to reject candidates early.
    observations = sorted(observations, key=lambda observation: observation.matches_convention(base))
    # Mistakes come before conventions: omitting ρ is more often a mistake than a decision to ignore missing values.
    if mistakes := _find_mistakes(observations, base):
        return Diagnosis(base, mistakes, equivalent_convention=_find_equivalent(observations, base))
    for convention in dict.fromkeys(_generate_conventions(observations)):
        if _matches_all(observations, convention):
            return Diagnosis(convention, is_correct=True)
    extensions = [base + change for change in _list_single_changes(observations)]
    for convention in extensions + _list_preset_conventions(observations[0].settings):
        if mistakes := _find_mistakes(observations, convention):
            return Diagnosis(convention, mistakes)
    return Diagnosis(next(iter(list_better_conventions(observations, base, min_fixed_count=3)), base))
