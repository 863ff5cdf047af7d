"""Progress reporting and cancellation for a computation that runs on other threads."""

import numpy as np

from explorer.engine.kernel.compiled import get_compile_fraction
from explorer.engine.kernel.records import define_record
from explorer.language import Text, lazy

PROGRESS = define_record([("fraction", np.float64), ("is_cancelled", np.bool_)], align=True)


class CancelledError(Exception):
    """The computation was cancelled. Not an InputError, which a search catches to skip one candidate."""


class Progress:
    """Has its own stage and fraction. Cancelling `parent` cancels it too, but not the reverse."""

    def __init__(self, parent: Progress | None = None) -> None:
        self.record = np.zeros(1, PROGRESS)  # compiled code reads and writes this record
        self.stage: Text = lazy("Growing the tree")
        self._children: list[Progress] = []
        if parent:
            parent._children.append(self)  # before reading its flag, so that a concurrent cancellation is not lost
            if parent.is_cancelled:
                self.cancel()

    @property
    def is_cancelled(self) -> bool:
        return bool(self.record["is_cancelled"][0])

    @property
    def fraction(self) -> float:
        """The completed fraction of the current stage. While growing, the fraction of the weight that is in leaves."""
        return min(float(self.record["fraction"][0]), 1.0)

    @property
    def status(self) -> tuple[Text, float]:
        """The stage and fraction to display, which are the compiler's while a computation waits for it."""
        if (compile_fraction := get_compile_fraction()) is not None:
            return lazy("Compiling the engine, once for this computer"), compile_fraction
        return self.stage, self.fraction

    def report(self, stage: Text, fraction: float = 0.0) -> None:
        self.raise_if_cancelled()
        self.stage, self.record["fraction"] = stage, fraction

    def cancel(self) -> None:
        self.record["is_cancelled"] = True
        for child in self._children:
            child.cancel()

    def raise_if_cancelled(self) -> None:
        if self.is_cancelled:
            raise CancelledError
