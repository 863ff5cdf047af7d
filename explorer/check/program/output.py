"""The tree that a program printed for one table, and the conventions under which it is correct."""

from functools import cached_property
from math import inf
from typing import override

from explorer.check.budget import SearchBudget
from explorer.check.compare.differences import Difference, TreeComparison
from explorer.check.diagnose.mistakes import CORRECT_PROGRAM, Program
from explorer.check.diagnose.replay import Replay, to_replayable_settings
from explorer.check.diagnose.settings_search import SettingsSearch
from explorer.check.parse.assumptions import Renames
from explorer.check.parse.names.matcher import NameMatcher
from explorer.check.parse.reader import parse_tree
from explorer.check.program.convention import STOPS_AT_ZERO_GAIN, Convention
from explorer.check.program.observation import Observation
from explorer.check.program.runs import RunFailure
from explorer.check.program.small_table import SmallTable
from explorer.engine.learn import learn_model
from explorer.engine.progress import Progress
from explorer.engine.settings import Settings
from explorer.errors import InputError
from explorer.language import lazy


class ProgramOutput(Observation):
    def __init__(self, table: SmallTable, text: str, settings: Settings, renames: Renames = ()) -> None:
        """Raise InputError if `text` cannot be parsed as a tree."""
        super().__init__(table, text, settings)
        self.names = NameMatcher(table.data, renames=renames)
        self._model = learn_model(table.data, settings)
        self.parsed_tree = parse_tree(text, self.names, self._model.tree)
        self._budget = SearchBudget(inf, lazy("Comparing the trees"), Progress())
        self._replays: dict[Settings, Replay] = {}
        self._convention_matches: dict[Convention, bool] = {}

    @property
    def has_misnamed_test(self) -> bool:
        """Whether some test names one attribute and has the values of another."""
        return any(node.named_attribute is not None for node in self.parsed_tree.nodes)

    @cached_property
    def _search(self) -> SettingsSearch:
        return SettingsSearch(self.parsed_tree, self._model, 0, self._budget)

    def _get_replay(self, convention: Convention) -> Replay:
        settings = to_replayable_settings(convention.apply_changes(self.settings))
        if settings not in self._replays:
            self._replays[settings] = Replay(self.parsed_tree, self.table.data, settings, self._budget)
        return self._replays[settings]

    @override
    def matches_convention(self, convention: Convention) -> bool:
        if convention not in self._convention_matches:
            if self.is_replayable(convention):
                self._convention_matches[convention] = self._get_replay(convention).is_grown_by(CORRECT_PROGRAM)
            else:
                solution = self._search.evaluate_changes(dict(convention.changes), allow_irrelevant=True)
                self._convention_matches[convention] = bool(solution)
        return self._convention_matches[convention]

    @override
    def matches_mistake(self, program: Program, convention: Convention) -> bool:
        return self._get_replay(convention + STOPS_AT_ZERO_GAIN).is_grown_by(program)

    @override
    def measure_evidence(self, program: Program, convention: Convention) -> float | None:
        return 1.0 if self.matches_mistake(program, convention) else None  # a replay checks every node

    def compare_trees(self, convention: Convention) -> TreeComparison:
        model = learn_model(self.table.data, convention.apply_changes(self.settings))
        return TreeComparison(self.parsed_tree, model, self._budget)

    def find_difference(self, convention: Convention) -> Difference | None:
        """Return the difference at the replay's first mismatch or, failing that, the first that is not a tie."""
        differences, mismatch_index = self.compare_trees(convention).differences, None
        if self.is_replayable(convention):
            mismatch_index = self._get_replay(convention).find_first_mismatch(CORRECT_PROGRAM)
        return min(differences, key=lambda diff: (diff.submitted_node != mismatch_index, diff.is_tie), default=None)


def parse_output(table: SmallTable, text: str, settings: Settings, renames: Renames = ()) -> ProgramOutput | RunFailure:
    try:
        return ProgramOutput(table, text, settings, renames)
    except InputError as error:
        return RunFailure("unreadable", error.message, text)
