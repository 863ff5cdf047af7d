"""Testing a program by the classes that it predicts for new cases."""

from collections.abc import Sequence
from dataclasses import replace
from typing import override

from explorer.check.diagnose.mistakes import Mistake
from explorer.check.program.convention import Convention
from explorer.check.program.diagnosis import Diagnosis, diagnose_program, list_other_algorithms
from explorer.check.program.possible_classes import is_pruned
from explorer.check.program.prediction_tables import find_tied_rows, list_prediction_tables
from explorer.check.program.predictions import CaseSet, NotAClassError, ProgramPredictions, select_cases
from explorer.check.program.runs import RunFailure, RunRequest
from explorer.check.program.small_table import SmallTable
from explorer.check.program.tester import ProgramTester
from explorer.errors import InputError
from explorer.language import lazy


class PredictionTester(ProgramTester[ProgramPredictions]):
    """An unexpected tree may have no branch for a case, and many programs then crash or print None.

    After such a failure, the program is rerun on the cases of the other trees that it may have grown.
    """

    uses_predictions = True
    _has_missing_lines = False  # some output had fewer lines than cases
    _is_all_nominal = False  # its predictions are correct if numbers are treated as categories

    @override
    def _list_tables(self, level: str) -> list[SmallTable]:
        settings = self.outcome.diagnosis.convention.apply_changes(self.settings)
        return list_prediction_tables(level, settings, self.is_numeric_only)

    def _get_cases(self, table: SmallTable, convention: Convention | None = None) -> CaseSet:
        return select_cases(table, self.settings, convention or self.outcome.diagnosis.convention)

    @override
    def _is_testable(self, table: SmallTable) -> bool:
        settings = self.outcome.diagnosis.convention.apply_changes(self.settings)
        # With pruning, a tie anywhere can change any prediction.
        if is_pruned(settings) and next(find_tied_rows(table, settings), None) is not None:
            return False
        return bool(self._get_cases(table).rows)

    @override
    def _observe_table(self, table: SmallTable, has_short_timeout: bool = False) -> ProgramPredictions | RunFailure:
        return self._request_predictions(table, self._get_cases(table), has_short_timeout)

    def _request_predictions(
        self, table: SmallTable, cases: CaseSet, has_short_timeout: bool = False
    ) -> ProgramPredictions | RunFailure:
        output = self._run_program(RunRequest(table, cases.to_csv(), has_short_timeout))
        if isinstance(output, RunFailure):
            return replace(output, cases_csv=cases.to_csv())
        try:
            return ProgramPredictions(table, output, self.settings, cases, self.renames)
        except InputError as error:
            self._has_missing_lines |= not isinstance(error, NotAClassError)
            return RunFailure("unreadable", error.message, output, cases.to_csv())

    def _retry_tables(
        self, tables: Sequence[SmallTable], convention: Convention
    ) -> dict[SmallTable, ProgramPredictions] | None:
        """Return the predictions for the cases of `convention`, or None unless they are correct on all `tables`."""
        results = {}
        for table in tables:
            self.progress.report(lazy("Looking for the cause"))
            result = self._request_predictions(table, self._get_cases(table, convention))
            if isinstance(result, RunFailure) or not result.matches_convention(convention):
                return None
            results[table] = result
        return results

    @override
    def _diagnose_level(self, level: str) -> Diagnosis:
        diagnosis = super()._diagnose_level(level)
        if any(failure.kind in ("hang", "flood") for failure in self._run_failures.values()):
            return diagnosis
        previous_convention = self.outcome.diagnosis.convention
        has_failed = self._run_failures or not diagnosis.is_correct
        if level == "numeric" and has_failed and self._test_numbers_as_categories():
            return Diagnosis(previous_convention, (Mistake.BRANCH_PER_NUMBER,))
        if diagnosis.is_correct and self._run_failures and self.observations:
            failed_tables = list(self._run_failures)
            for convention in (diagnosis.convention, *list_other_algorithms(self.observations, diagnosis.convention)):
                if convention != previous_convention and (results := self._retry_tables(failed_tables, convention)):
                    self._results |= results
                    return diagnose_program(self.observations, convention)
        return diagnosis

    def _test_numbers_as_categories(self) -> bool:
        tables = [replace(table, is_all_nominal=True) for table in self._list_tables("numeric")]
        self._is_all_nominal = self._retry_tables(tables, self.outcome.diagnosis.convention) is not None
        return self._is_all_nominal

    @override
    def _is_nominal_only(self, diagnosis: Diagnosis) -> bool:
        return self._is_all_nominal

    @override
    def _shrink_wrong_result(self) -> SmallTable:
        diagnosis, smallest_table = self.outcome.diagnosis, super()._shrink_wrong_result()
        if self._is_all_nominal:  # the shrunk tables' cases cannot confirm that diagnosis
            self.outcome.diagnosis = diagnosis
        return smallest_table

    @override
    def _find_blocking_table(self, diagnosis: Diagnosis) -> SmallTable | None:
        """A wrong tree may print None for a case, and the other tables can still show that it is wrong."""
        if not diagnosis.is_correct and not self._has_missing_lines:
            return None
        return next((table for table, result in self._run_failures.items() if result.kind == "unreadable"), None)
