"""A program's result for one table: a printed tree, or predictions."""

from abc import ABC, abstractmethod

from explorer.check.diagnose.mistakes import Program
from explorer.check.diagnose.replay import is_replayable
from explorer.check.program.convention import Convention
from explorer.check.program.small_table import SmallTable
from explorer.engine.settings import Settings


class Observation(ABC):
    def __init__(self, table: SmallTable, text: str, settings: Settings) -> None:
        self.table, self.text, self.settings = table, text, settings

    def is_replayable(self, convention: Convention) -> bool:
        """Whether the textbook learner, which implements the known mistakes, supports `convention`."""
        return is_replayable(convention.apply_changes(self.settings))

    @abstractmethod
    def matches_convention(self, convention: Convention) -> bool:
        """Whether this result is correct under `convention` with some tie-break."""

    @abstractmethod
    def matches_mistake(self, program: Program, convention: Convention) -> bool:
        """Whether `program` could have produced this result."""

    @abstractmethod
    def measure_evidence(self, program: Program, convention: Convention) -> float | None:
        """Return the fraction of this result's errors that `program` must make too, or None if it cannot make one."""
