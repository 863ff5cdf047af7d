"""Running a program on the tables of each level, and shrinking a table on which it fails."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from explorer.check.diagnose.mistakes import Mistake
from explorer.check.parse.assumptions import Assumption, Renames
from explorer.check.program.convention import NO_CHANGES, STOPS_AT_ZERO_GAIN, Convention
from explorer.check.program.diagnosis import Diagnosis, diagnose_program, list_better_conventions, narrow_diagnosis
from explorer.check.program.observation import Observation
from explorer.check.program.runs import RunFailure, Runner
from explorer.check.program.shrinking import get_table_size, shrink_table
from explorer.check.program.small_table import SmallTable
from explorer.check.program.suite import LEVELS
from explorer.engine.progress import Progress
from explorer.engine.settings import Settings
from explorer.errors import InputError
from explorer.language import lazy

# Runs that shrinking may use. A run that hangs costs its whole timeout.
MAX_SHRINK_RUNS, MAX_HANG_RUNS = 200, 12
_MAX_INITIAL_FAILURES = 3
_MAX_SHRUNK_OBSERVATIONS = 20  # shrunk tables that are also checked against the mistakes


@dataclass
class ProgramOutcome:
    uses_predictions: bool
    observations: Sequence[Observation] = ()  # those that the verdict is based on
    passed_counts: dict[str, int] = field(default_factory=dict)  # the table count of each passed level
    diagnosis: Diagnosis = field(default_factory=lambda: Diagnosis(NO_CHANGES, is_correct=True))
    level: str | None = None  # on which it failed
    table: SmallTable | None = None  # the smallest failing table
    result: Observation | RunFailure | None = None  # for that table
    is_due_to_conflict: bool = False  # the run failure needs equal rows of different classes
    unconfirmed: Sequence[Assumption] = ()  # the assumptions that prevent a verdict

    @property
    def has_verdict(self) -> bool:
        if isinstance(self.result, RunFailure):
            return self.result.kind != "unreadable" and bool(self.observations)
        return not self.unconfirmed


def reject_untestable_settings(settings: Settings) -> None:
    if settings.subsets or settings.class_weight:
        message = lazy(
            "The test tables do not cover value subsets or class weights. "
            "Test without them, or check one tree that your program printed."
        )
        raise InputError(message)
    if settings.needs_validation or settings.holdout or (settings.prune == "ccp" and settings.alpha is None):
        message = lazy(
            "These settings draw rows at random, which no other program can repeat. "
            "Test without holdout and without rep or pre pruning, and give ccp pruning a fixed alpha."
        )
        raise InputError(message)


def _get_signature(failure: RunFailure) -> tuple[str, str]:
    """Return the kind and, for a traceback, the exception's name."""
    name = failure.output.rstrip().rpartition("\n")[2].partition(":")[0]
    return failure.kind, name if failure.kind == "crash" and name.endswith("Error") else ""


class ProgramTester[T: Observation](ABC):
    """Tests one program. A subclass defines the program's input and parses its output."""

    uses_predictions = False

    def __init__(
        self,
        run_program: Runner,
        settings: Settings,
        progress: Progress,
        renames: Renames = (),
        is_numeric_only: bool = False,
    ) -> None:
        reject_untestable_settings(settings)
        self.settings, self.progress, self.renames, self.is_numeric_only = settings, progress, renames, is_numeric_only
        self.outcome = ProgramOutcome(self.uses_predictions)
        self._run_program = run_program
        self._results: dict[SmallTable, T | RunFailure] = {}

    @abstractmethod
    def _list_tables(self, level: str) -> list[SmallTable]: ...

    @abstractmethod
    def _observe_table(self, table: SmallTable, has_short_timeout: bool = False) -> T | RunFailure:
        """Run the program on `table`, and read its output."""

    @abstractmethod
    def _find_blocking_table(self, diagnosis: Diagnosis) -> SmallTable | None:
        """Return a table whose output prevents any verdict."""

    def _is_testable(self, table: SmallTable) -> bool:
        return True

    def _list_likely_failures(self, table: SmallTable) -> list[SmallTable]:
        """Return smaller tables that are likely to be wrong, given that `table` is."""
        return []

    @property
    def observations(self) -> list[T]:
        return [result for result in self._results.values() if not isinstance(result, RunFailure)]

    @property
    def _run_failures(self) -> dict[SmallTable, RunFailure]:
        return {table: result for table, result in self._results.items() if isinstance(result, RunFailure)}

    def _get_result(self, table: SmallTable) -> T | RunFailure:
        if table not in self._results:
            self._results[table] = self._observe_table(table)
        return self._results[table]

    def _diagnose_level(self, level: str) -> Diagnosis:
        return diagnose_program(self.observations, self.outcome.diagnosis.convention)

    def _is_nominal_only(self, diagnosis: Diagnosis) -> bool:
        """Whether the program is certainly correct, except that it treats numbers as categories."""
        is_certain = not self._run_failures and not self.outcome.unconfirmed
        return is_certain and Mistake.BRANCH_PER_NUMBER in diagnosis.mistakes

    def run_levels(self, levels: Sequence[str], allow_nominal_only: bool = False) -> ProgramOutcome:
        """With `allow_nominal_only`, a program without numeric tests, like the original ID3, passes at that point."""
        outcome = self.outcome
        for level in levels:
            table_count = self._run_tables(level)
            diagnosis = self._diagnose_level(level)
            outcome.observations = self.observations
            blocking_table = self._find_blocking_table(diagnosis)
            if allow_nominal_only and self._is_nominal_only(diagnosis):
                outcome.diagnosis = diagnosis._replace(is_correct=True)
                break
            if blocking_table:
                outcome.diagnosis = Diagnosis(NO_CHANGES)
                self._record_failure(level, blocking_table)
                break
            outcome.diagnosis = diagnosis
            if any(not observation.matches_convention(diagnosis.convention) for observation in self.observations):
                self._record_failure(level, self._shrink_wrong_result())
                break
            if self._run_failures:
                self._record_failure(level, self._shrink_run_failure())
                break
            outcome.passed_counts[level] = table_count
        return outcome

    def _record_failure(self, level: str, table: SmallTable) -> None:
        self.outcome.level, self.outcome.table, self.outcome.result = level, table, self._get_result(table)

    def _run_tables(self, level: str) -> int:
        """Return the level's table count. Stop after a hang or excessive output, or if the first tables all fail."""
        tables = [table for table in self._list_tables(level) if self._is_testable(table)]
        for index, table in enumerate(tables):
            self.progress.report(LEVELS[level], index / len(tables))
            result = self._get_result(table)
            if isinstance(result, RunFailure) and result.kind in ("hang", "flood"):
                break
            if len(self._results) == len(self._run_failures) == _MAX_INITIAL_FAILURES:
                break
        return len(tables)

    def _limit_runs(self, results: dict[SmallTable, T | RunFailure], max_runs: int) -> Callable[[], bool]:
        """Return a function that is true until `results` has grown by `max_runs`."""
        initial_count = len(results)

        def can_continue() -> bool:
            run_count = len(results) - initial_count
            self.progress.report(lazy("Looking for a smaller table"), run_count / max_runs)
            return run_count < max_runs

        return can_continue

    def _shrink_run_failure(self) -> SmallTable:
        first_table, first_failure = next(iter(self._run_failures.items()))
        if not self.observations or first_failure.kind == "unreadable":
            return first_table
        is_hang, results = first_failure.kind == "hang", dict(self._results)

        def is_same_failure(result: T | RunFailure) -> bool:
            return isinstance(result, RunFailure) and _get_signature(result) == _get_signature(first_failure)

        failing_tables = [table for table, result in results.items() if is_same_failure(result)]
        control_table = first_table.resolve_conflicts()
        is_due_to_conflict = self.outcome.is_due_to_conflict = (
            all(table.find_conflict() for table in failing_tables)
            and self._is_testable(control_table)
            and not is_same_failure(self._get_result(control_table))
        )

        def is_failing(table: SmallTable) -> bool:
            if not self._is_testable(table) or (is_due_to_conflict and not table.find_conflict()):
                return False
            if table not in results:
                results[table] = self._observe_table(table, has_short_timeout=is_hang)
            return is_same_failure(results[table])

        def list_conflicts(table: SmallTable) -> list[SmallTable]:
            return [table.select_rows(conflict)] if (conflict := table.find_conflict()) else []

        can_continue = self._limit_runs(results, MAX_HANG_RUNS if is_hang else MAX_SHRINK_RUNS)
        smallest_table = shrink_table(failing_tables, is_failing, can_continue, list_conflicts)
        # Under the full timeout, a run that was only slow finishes.
        return smallest_table if is_same_failure(self._get_result(smallest_table)) else first_table

    def _is_evidence(self, observation: T) -> bool:
        """Whether a verdict may be based on the way in which `observation` was parsed."""
        return True

    def _shrink_wrong_result(self) -> SmallTable:
        """Shrink a table with a wrong result. A result that a plausible convention explains does not count as wrong."""
        diagnosis, initial_observations = self.outcome.diagnosis, self.observations
        convention = diagnosis.convention
        allowed: list[Convention] = [convention, NO_CHANGES, convention + STOPS_AT_ZERO_GAIN]
        if not diagnosis.mistakes:
            allowed += list_better_conventions(initial_observations, convention)

        def is_failing(table: SmallTable) -> bool:
            if not self._is_testable(table) or isinstance(result := self._get_result(table), RunFailure):
                return False
            return self._is_evidence(result) and not any(map(result.matches_convention, allowed))

        def get_min_size(table: SmallTable) -> tuple[int, int]:
            return min(map(get_table_size, [table, *self._list_likely_failures(table)]))

        evidence = list(filter(self._is_evidence, initial_observations))
        wrong_tables = [observation.table for observation in evidence if not observation.matches_convention(convention)]
        failing_tables = sorted(filter(is_failing, wrong_tables), key=get_min_size)
        if not failing_tables:
            return wrong_tables[0]
        can_continue = self._limit_runs(self._results, MAX_SHRINK_RUNS)
        smallest_table = shrink_table(failing_tables, is_failing, can_continue, self._list_likely_failures)
        evidence = list(filter(self._is_evidence, self.observations))
        max_count = len(initial_observations) + _MAX_SHRUNK_OBSERVATIONS
        smallest_evidence = [observation for observation in evidence[max_count:] if observation.table == smallest_table]
        self.outcome.observations = evidence[:max_count] + smallest_evidence
        if diagnosis.mistakes:  # the small tables are evidence too
            self.outcome.diagnosis = narrow_diagnosis(diagnosis, self.outcome.observations)
        return smallest_table
