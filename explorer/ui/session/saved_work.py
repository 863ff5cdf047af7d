"""Conversion between a Session and a SessionSnapshot. The string keys are stored data: see DRAFT_KEYS."""

from dataclasses import replace

from explorer.state.snapshot import SessionSnapshot
from explorer.state.table_registry import register_source
from explorer.ui.session.session import Session
from explorer.ui.session.table_inputs import TableInputs
from explorer.ui.session.tables import allocate_table_key, collect_table_snapshots, evict_surplus_tables

# Storage key -> field of Drafts.
_DRAFT_FIELDS = {
    "draft-tree": "tree_text",
    "draft-table": "table_text",
    "draft-cause": "diagnosis_json",
    "draft-renames": "renames_json",
    "draft-ladder": "submission_json",
}


def build_snapshot(session: Session) -> SessionSnapshot:
    texts = {key: getattr(session.drafts, name) for key, name in _DRAFT_FIELDS.items()}
    texts["number"] = session.inputs.number_text
    return SessionSnapshot(collect_table_snapshots(session), session.view.table, session.page, texts)


def merge_snapshot(session: Session, snapshot: SessionSnapshot, keep_keys: bool = False) -> None:
    """Add the tables of `snapshot` to `session` and switch to its view. They get new keys unless `keep_keys`."""
    keys = {key: key for key in snapshot.tables}
    for key, table in snapshot.tables.items():
        if table.source:
            keys[key] = key if keep_keys else allocate_table_key(session, key)
            register_source(session.sources, keys[key], table.source)
    views = {
        keys[key]: (replace(table.view, table=keys[key]), TableInputs.from_uploads(table.uploads))
        for key, table in snapshot.tables.items()
    }
    view, inputs = views.pop(keys[snapshot.table_key])
    session.switch_view(view, inputs=inputs)
    prefer_existing = session.run_count and not keep_keys
    session.other_views = views | session.other_views if prefer_existing else session.other_views | views
    for key in _DRAFT_FIELDS.keys() & snapshot.drafts.keys():
        setattr(session.drafts, _DRAFT_FIELDS[key], snapshot.drafts[key])
    session.inputs.number_text = snapshot.drafts.get("number", "")
    evict_surplus_tables(session, protected_keys=keys.values())
