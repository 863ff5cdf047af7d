"""Testing a program by the trees that it prints."""

from typing import override

from explorer.check.parse.assumptions import Assumption
from explorer.check.program import assumption_checks
from explorer.check.program.convention import NO_CHANGES
from explorer.check.program.diagnosis import Diagnosis
from explorer.check.program.generation import separate_from_classes
from explorer.check.program.output import ProgramOutput, parse_output
from explorer.check.program.runs import RunFailure, RunRequest
from explorer.check.program.small_table import SmallTable
from explorer.check.program.suite import list_numeric_only_tables, list_tables
from explorer.check.program.tester import ProgramTester


class TreeTester(ProgramTester[ProgramOutput]):
    _supported_assumptions: tuple[Assumption, ...] = ()  # those that a verdict may be based on

    @override
    def _list_tables(self, level: str) -> list[SmallTable]:
        return list_numeric_only_tables() if self.is_numeric_only else list_tables(level)

    @override
    def _observe_table(self, table: SmallTable, has_short_timeout: bool = False) -> ProgramOutput | RunFailure:
        output = self._run_program(RunRequest(table, has_short_timeout=has_short_timeout))
        return output if isinstance(output, RunFailure) else parse_output(table, output, self.settings, self.renames)

    @override
    def _run_tables(self, level: str) -> int:
        """Some layouts are ambiguous if a value is also a class name, so rerun unreadable tables with other values."""
        table_count = super()._run_tables(level)
        for table, failure in self._run_failures.items():
            if failure.kind == "unreadable" and (replacement := separate_from_classes(table)) != table:
                del self._results[table]
                self._get_result(replacement)
        return table_count

    @property
    @override
    def observations(self) -> list[ProgramOutput]:
        return assumption_checks.exclude_ambiguous(super().observations)

    def _find_unreadable_table(self) -> SmallTable | None:
        tables = [table for table, failure in self._run_failures.items() if failure.kind == "unreadable"]
        if assumption_checks.has_misnamed_tests(self.observations):
            tables = [table for table in tables if not table.has_shared_values]
        return min(tables, key=lambda table: len(table.rows), default=None)

    @override
    def _find_blocking_table(self, diagnosis: Diagnosis) -> SmallTable | None:
        outputs = self.observations
        self._supported_assumptions = tuple(assumption_checks.list_supported_assumptions(outputs, diagnosis))
        self.outcome.unconfirmed = assumption_checks.find_unconfirmed(outputs, diagnosis)
        if table := self._find_unreadable_table():
            return table
        pairs = {assumption[:2] for assumption in self.outcome.unconfirmed}
        for output in outputs:
            if any(assumption[:2] in pairs for assumption in output.names.assumptions):
                return output.table
        return None

    @override
    def _is_evidence(self, observation: ProgramOutput) -> bool:
        return assumption_checks.has_only_assumptions(observation, self._supported_assumptions)

    @override
    def _list_likely_failures(self, table: SmallTable) -> list[SmallTable]:
        """Return a table of the cases at the first wrong node."""
        result, convention = self._get_result(table), self.outcome.diagnosis.convention
        difference = result.find_difference(convention) if isinstance(result, ProgramOutput) else None
        return [table.select_rows(sorted(difference.statistics.cases.rows.tolist()))] if difference else []

    @override
    def _shrink_wrong_result(self) -> SmallTable:
        smallest_table = super()._shrink_wrong_result()
        # If some output cannot be read, the trees that seem wrong may have been misread.
        unreadable = self._find_unreadable_table()
        if unreadable and not assumption_checks.is_parse_confirmed(self.outcome.diagnosis):
            self.outcome.diagnosis = Diagnosis(NO_CHANGES)
            return unreadable
        return smallest_table
