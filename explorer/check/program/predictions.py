"""The cases that a program is asked to classify, and the classes that it printed for them."""

import random
from functools import lru_cache
from itertools import product
from typing import NamedTuple, override

import numpy as np

from explorer.check.diagnose.factory import LearnerFactory
from explorer.check.diagnose.mistakes import PRINT_ONLY_MISTAKES, Mistake, Program
from explorer.check.diagnose.replay import to_replayable_settings
from explorer.check.parse.assumptions import Renames
from explorer.check.parse.normalization import NameLookup
from explorer.check.program.choices import Mask
from explorer.check.program.convention import Convention
from explorer.check.program.mistaken_classes import find_mistaken_classes, find_order_dependent_classes
from explorer.check.program.observation import Observation
from explorer.check.program.possible_classes import find_possible_classes, is_pruned
from explorer.check.program.small_table import MISSING_MARKER, SmallTable, TextRow, format_csv
from explorer.data.dataset import Floats, Ints
from explorer.engine.settings import Settings
from explorer.errors import InputError
from explorer.language import format_list, lazy, lazyn, quote_text

_MAX_UNSEEN_CASES = 150
_MAX_SAMPLED_ERRORS = 3  # enough to rule most mistakes out, without growing their whole trees


class CaseSet(NamedTuple):
    header: TextRow
    rows: tuple[TextRow, ...]
    x: Floats  # [attribute, case], coded like the table's data

    def to_csv(self) -> str:
        return format_csv((self.header, *self.rows))


class NotAClassError(InputError):
    """The output has a line for each case, but one of them names no class."""


def _resolve_settings(settings: Settings, convention: Convention) -> Settings:
    """Without pruning, a correct program may split or stop at zero gain. `zero_gain=True` allows both."""
    settings = convention.apply_changes(settings)
    return settings if is_pruned(settings) else settings.replace(zero_gain=True)


@lru_cache(256)
def select_cases(table: SmallTable, settings: Settings, convention: Convention) -> CaseSet:
    """Return the complete rows of `table` and unseen combinations of its values, on which all correct trees agree."""
    columns = [sorted(set(cells) - {MISSING_MARKER}) for cells in list(zip(*table.rows, strict=True))[:-1]]
    seen_rows = dict.fromkeys(row[:-1] for row in table.rows if MISSING_MARKER not in row)
    unseen_rows = [row for row in product(*columns) if row not in seen_rows]
    # Only random() is the same in every version of Python.
    generator = random.Random(0)
    unseen_rows.sort(key=lambda _: generator.random())
    rows = sorted([*seen_rows, *unseen_rows[:_MAX_UNSEEN_CASES]], key=lambda _: generator.random())

    x = np.empty((len(columns), len(rows)))
    for index, attribute in enumerate(table.data.attributes):
        encode = float if attribute.values is None else attribute.values.index
        x[index] = [encode(row[index]) for row in rows]
    possible = find_possible_classes(table.data, _resolve_settings(settings, convention), x)
    unambiguous_indices = np.flatnonzero(possible.sum(axis=1) == 1).tolist()
    # NumPy reads a file of one row with another shape. Any tree has a leaf for a training row.
    if len(unambiguous_indices) < 2:
        unambiguous_indices += [index for index, row in enumerate(rows) if row in seen_rows][:1] * 2
    return CaseSet(table.header[:-1], tuple(rows[index] for index in unambiguous_indices), x[:, unambiguous_indices])


def parse_labels(text: str, classes: TextRow, case_count: int, renames: Renames) -> Ints:
    """Return the index into `classes` for each of the last `case_count` lines that are not blank."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) < case_count:
        message = lazyn(
            "It printed {count} line for {case_count} cases.",
            "It printed {count} lines for {case_count} cases.",
            len(lines),
            case_count=case_count,
        )
        raise InputError(message)
    lookup, rename_map, labels = NameLookup(classes), dict(renames), []
    for line in reversed(lines[-case_count:]):
        if (label := lookup.find_index(rename_map.get(line, line.strip("[]")))) is None:
            message = lazy(
                "{line} is among the last {case_count} lines, but the classes are {classes}.",
                line=quote_text(line),
                case_count=case_count,
                classes=format_list(sorted(classes)),
            )
            raise NotAClassError(message)
        labels.append(label)
    return np.array(labels[::-1], np.int32)


class ProgramPredictions(Observation):
    def __init__(self, table: SmallTable, text: str, settings: Settings, cases: CaseSet, renames: Renames = ()) -> None:
        """Raise InputError unless `text` ends with one class for each case."""
        super().__init__(table, text, settings)
        self.cases = cases
        self.labels = parse_labels(text, table.data.classes, len(cases.rows), renames)
        self._case_indices: Ints = np.arange(len(self.labels), dtype=np.int32)
        self._possible: dict[Settings, Mask] = {}
        self._factories: dict[Settings, LearnerFactory] = {}
        self._mistake_matches: dict[tuple[Program, Convention], bool] = {}

    def get_possible_classes(self, convention: Convention) -> Mask:
        """Return a [case, class] mask of what a correct program may predict."""
        settings = _resolve_settings(self.settings, convention)
        if settings not in self._possible:
            self._possible[settings] = find_possible_classes(self.table.data, settings, self.cases.x)
        return self._possible[settings]

    def find_errors(self, convention: Convention) -> Mask:
        return ~self.get_possible_classes(convention)[self._case_indices, self.labels]

    @override
    def matches_convention(self, convention: Convention) -> bool:
        return not self.find_errors(convention).any()

    def _find_mistaken_classes(self, program: Program, convention: Convention, indices: Ints) -> Mask:
        """Return a [case, class] mask of what `program` may predict for the cases at `indices`."""
        settings = to_replayable_settings(convention.apply_changes(self.settings))
        if settings not in self._factories:
            self._factories[settings] = LearnerFactory(self.table.data, settings)
        learner = self._factories[settings].create_learner(program)
        if program.mistake == Mistake.CLASSES_SWAPPED:  # any permutation, so it is fitted to the predictions
            expected = [np.flatnonzero(row).tolist() for row in self.get_possible_classes(convention)]
            relabelled = learner.relabel_leaves(expected, self.labels.tolist())
            return np.array([np.isin(range(len(learner.data.classes)), relabelled[index]) for index in indices])
        find_classes = find_order_dependent_classes if program.mistake == Mistake.SHARED_LIST else find_mistaken_classes
        return find_classes(learner, self.cases.x[:, indices])

    @override
    def matches_mistake(self, program: Program, convention: Convention) -> bool:
        if (key := (program, convention)) not in self._mistake_matches:
            possible = self._find_mistaken_classes(program, convention, self._case_indices)
            self._mistake_matches[key] = bool(possible[self._case_indices, self.labels].all())
        return self._mistake_matches[key]

    @override
    def measure_evidence(self, program: Program, convention: Convention) -> float | None:
        if program.mistake in PRINT_ONLY_MISTAKES:
            return None
        indices = self._case_indices[self.find_errors(convention)][:_MAX_SAMPLED_ERRORS]
        possible = self._find_mistaken_classes(program, convention, indices)
        if not possible[np.arange(len(indices)), self.labels[indices]].all():
            return None
        return float(np.mean(possible.sum(axis=1) == 1))
