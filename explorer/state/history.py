"""Undo and redo stacks for edits to a table."""

from dataclasses import dataclass, field

from explorer.data.table import Table

_MAX_UNDO_STEPS, _MAX_CELLS = 200, 50_000_000


@dataclass
class EditHistory:
    undo_stack: list[Table] = field(default_factory=list)
    redo_stack: list[Table] = field(default_factory=list)

    def record_table(self, table: Table) -> None:
        """Push `table` before it is edited. A larger table gets fewer undo steps."""
        max_steps = max(1, min(_MAX_UNDO_STEPS, _MAX_CELLS // table.cell_count))
        self.undo_stack, self.redo_stack = [*self.undo_stack, table][-max_steps:], []

    def undo(self, table: Table) -> Table:
        return _swap_table(table, self.undo_stack, self.redo_stack)

    def redo(self, table: Table) -> Table:
        return _swap_table(table, self.redo_stack, self.undo_stack)


def _swap_table(table: Table, source: list[Table], destination: list[Table]) -> Table:
    if not source:  # a second click can arrive before the button is disabled
        return table
    destination.append(table)
    return source.pop()
