"""Adding, selecting and closing a session's tables."""

from collections.abc import Collection
from dataclasses import replace

from explorer.data.sources import TableSource
from explorer.data.table import Roles
from explorer.engine.settings import get_default_method
from explorer.language import lazy
from explorer.state.named_tables import get_default_preset, get_default_settings, is_shareable
from explorer.state.snapshot import USER_TABLE_KEY, TableSnapshot, get_original_key
from explorer.state.table_registry import MAX_UPLOADED_TABLES, find_unused_key, register_source, select_keys_to_evict
from explorer.state.view import TABS, View
from explorer.ui.session.session import Session

# The fields of View that survive a change of table.
_RETAINED_FIELDS = (*TABS, "layout", "digits", "quiz", "present", "lesson", "lesson_step")


def allocate_table_key(session: Session, base_key: str) -> str:
    return find_unused_key(base_key, session.sources.keys() | session.store.pending_tables.keys())


def collect_table_snapshots(session: Session) -> dict[str, TableSnapshot]:
    """Return a snapshot of each table that has a source or a view in `session`, by key."""
    tables = {key: TableSnapshot(View(key), source) for key, source in session.sources.items()}
    for key, (view, inputs) in (session.other_views | {session.view.table: (session.view, session.inputs)}).items():
        if key in tables or is_shareable(key):
            tables[key] = TableSnapshot(replace(view), session.sources.get(key), inputs.to_uploads())
    return tables


def evict_surplus_tables(session: Session, protected_keys: Collection[str]) -> None:
    for key in select_keys_to_evict(collect_table_snapshots(session), protected_keys):
        session.other_views.pop(key, None)
        notice = lazy("You have over {limit} tables open, so {title}, which you had not changed, is closed.")
        session.notices.add_info(notice.fill(limit=MAX_UPLOADED_TABLES, title=session.sources.pop(key).title))


def select_table(session: Session, key: str, roles: Roles | None = None) -> None:
    original_key = get_original_key(key)
    preset, settings = get_default_preset(original_key), get_default_settings(original_key)
    default_view = View(key, roles or Roles(), preset, settings, method=get_default_method(preset))
    view, inputs = session.other_views.pop(key, (default_view, None))
    retained_fields = {name: getattr(session.view, name) for name in _RETAINED_FIELDS}
    step = view.step if session.view.step else 0  # step 0, the table of rows, stays selected
    session.switch_view(replace(view, table=key, step=step, **retained_fields), inputs=inputs)
    if any(other != key == get_original_key(other) for other in session.sources):
        session.notices.add_info(lazy("This is the original. Your edited copy is at the top of the list of tables."))


def add_table(session: Session, source: TableSource, roles: Roles) -> None:
    key = allocate_table_key(session, USER_TABLE_KEY)
    register_source(session.sources, key, source)
    select_table(session, key, roles)
    evict_surplus_tables(session, protected_keys=[key])
