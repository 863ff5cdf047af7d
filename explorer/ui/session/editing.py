"""Changes to the current table, with undo and redo."""

from dataclasses import replace
from typing import Any

from explorer.data.table import Table
from explorer.state.named_tables import is_shareable, load_source
from explorer.state.snapshot import get_original_key
from explorer.state.table_registry import register_source
from explorer.ui.session.session import Session
from explorer.ui.session.tables import allocate_table_key


def change_source(session: Session, **changes: Any) -> None:
    """Apply `changes` to `session.source`. A bundled table is copied first, so lessons and links get the original."""
    source, key = replace(session.source, is_shared=False, **changes), session.view.table
    session.view.table, session.view.decision = allocate_table_key(session, key) if is_shareable(key) else key, 0
    register_source(session.sources, session.view.table, source)
    session.view.rule_step, session.answers = 0, {}


def change_or_revert_source(session: Session, **changes: Any) -> None:
    """Like `change_source`, but a copy that equals its bundled table again is replaced by that table."""
    source, key = replace(session.source, **changes), get_original_key(session.view.table)
    bundled = load_source(key) if is_shareable(key) else None
    if bundled and (bundled.table, bundled.validation_files) == (source.table, source.validation_files):
        session.sources.pop(session.view.table, None)
        session.view.table, session.view.decision, session.view.rule_step, session.answers = key, 0, 0, {}
    else:
        change_source(session, **changes)


def apply_edit(session: Session, table: Table) -> None:
    if table is not session.source.table:
        session.inputs.history.record_table(session.source.table)
        change_or_revert_source(session, table=table)


def undo_edit(session: Session) -> None:
    change_or_revert_source(session, table=session.inputs.history.undo(session.source.table))


def redo_edit(session: Session) -> None:
    change_or_revert_source(session, table=session.inputs.history.redo(session.source.table))
