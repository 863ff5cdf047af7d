"""The scope of a session's inputs, and their keys in saved work."""

from explorer.state.named_tables import load_source
from explorer.state.snapshot import DRAFT_KEYS, UPLOAD_KEYS, SessionSnapshot, TableSnapshot
from explorer.state.view import View
from explorer.ui.session.saved_work import build_snapshot, merge_snapshot
from explorer.ui.session.session import Session
from explorer.ui.session.tables import select_table


def test_every_stored_draft_and_upload_key_round_trips():
    drafts = {key: f"text of {key}" for key in DRAFT_KEYS}
    uploads = dict(zip(UPLOAD_KEYS, map(load_source, ("golf", "weather")), strict=True))
    session = Session()
    merge_snapshot(
        session, SessionSnapshot({"golf": TableSnapshot(View("golf"), uploads=uploads)}, "golf", drafts=drafts)
    )
    snapshot = build_snapshot(session)
    assert (snapshot.drafts, snapshot.tables["golf"].uploads) == (drafts, uploads)
    assert (session.drafts.tree_text, session.inputs.test_upload.result) == (drafts["draft-tree"], uploads["test"])


def test_merging_a_snapshot_keeps_the_drafts_that_it_omits():
    session = Session()
    session.drafts.submission_json = "submission"
    merge_snapshot(
        session, SessionSnapshot({"golf": TableSnapshot(View("golf"))}, "golf", drafts={"draft-tree": "tree"})
    )
    assert (session.drafts.submission_json, session.drafts.tree_text) == ("submission", "tree")


def test_inputs_belong_to_a_table_and_drafts_to_the_session():
    session = Session(View("golf"))
    session.drafts.tree_text, session.inputs.number_text = "tree", "0.5"
    select_table(session, "iris")
    assert (session.drafts.tree_text, session.inputs.number_text) == ("tree", "")
    select_table(session, "golf")
    assert (session.drafts.tree_text, session.inputs.number_text) == ("tree", "0.5")
