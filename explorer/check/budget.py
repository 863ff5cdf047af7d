"""Search budget measured in estimated cost, not time, so that a search stops at the same candidate on any machine."""

from contextlib import suppress

from explorer.engine.progress import Progress
from explorer.language import Message


class BudgetExhaustedError(Exception):
    pass


class SearchBudget:
    """`max_cost` is in the units of `costs.py`; `math.inf` is unlimited. The caller cancels through `progress`."""

    def __init__(self, max_cost: float, stage: Message, progress: Progress) -> None:
        self.max_cost, self.stage, self.progress = max_cost, stage, progress
        self.used_cost = 0.0
        self.is_incomplete = False  # a candidate was skipped for lack of budget

    @property
    def remaining_cost(self) -> float:
        return self.max_cost - self.used_cost

    def limit_remaining_cost(self, cost: float) -> None:
        self.max_cost = min(self.max_cost, self.used_cost + cost)

    def record_cost(self, cost: float) -> None:
        """Add `cost` and report progress. Raises CancelledError if the caller has cancelled."""
        self.used_cost += cost
        self.progress.report(self.stage, self.used_cost / self.max_cost if self.max_cost else 1.0)

    def try_charge(self, cost: float) -> bool:
        """Record the `cost` of a step before it runs. Return False if it exceeds the budget."""
        self.record_cost(cost)
        self.is_incomplete |= self.remaining_cost < 0
        return self.remaining_cost >= 0

    def charge(self, cost: float) -> None:
        if not self.try_charge(cost):
            raise BudgetExhaustedError

    def stop_when_exhausted(self) -> suppress:
        """Return a context manager that exits its block at the first `charge` that exceeds the budget."""
        return suppress(BudgetExhaustedError)
