"""The result of a settings search."""

from dataclasses import dataclass

from explorer.check.diagnose.candidate_settings import SettingChanges
from explorer.engine.force import ForcedChoice


@dataclass(frozen=True)
class Solution:
    """If `is_applicable`, learning with `changes` and `forced` gives the submitted tree."""

    changes: SettingChanges
    forced: tuple[ForcedChoice, ...]
    has_class_ties: bool = False  # it differs at leaves where classes tie, which cannot be forced
    is_coincidental: bool = False  # the tree is small, and no book or tool has these settings by default
    preset: str | None = None  # the preset that describes it best
    methods: tuple[str, ...] = ()  # every pruning method that matches, if `changes` has one
    min_split_range: range | None = None  # the values that match, if `min_split` was fitted
    drops_first_dummy: bool = False  # each nominal attribute's first value is never tested

    @property
    def needs_tie_breaks(self) -> bool:
        return bool(self.forced) or self.has_class_ties

    @property
    def is_exact(self) -> bool:
        return not self.needs_tie_breaks and not self.is_coincidental

    @property
    def change_count(self) -> int:
        return len(self.changes) + self.drops_first_dummy

    @property
    def is_applicable(self) -> bool:
        """Whether the engine has a setting for each of its changes."""
        return not self.drops_first_dummy
