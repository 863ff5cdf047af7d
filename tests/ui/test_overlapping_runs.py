"""A superseded script run must not clear or overwrite a newer request or its result.

After a reconnection, Streamlit starts a rerun before the previous script thread has stopped. These tests execute the
newer run at the point where the older run waits for its job, so they need no threads of their own.
"""

import pytest

from explorer.errors import InputError
from explorer.state.request_slot import RequestSlot
from explorer.ui.common import downloads
from explorer.ui.common.uploads import render_table_uploader
from explorer.ui.lessons import homework
from explorer.ui.session import results
from explorer.ui.session.session import Session

with_each_old_outcome = pytest.mark.parametrize("old_job_fails", [False, True])


def interleave_newer_run(monkeypatch, session, execute_newer_run, old_job_fails):
    """Make the next `session.jobs.get_result` call `execute_newer_run` before it returns or raises InputError."""
    get_job_result = session.jobs.get_result

    def get_after_newer_run(*arguments, **keywords):
        result = get_job_result(*arguments, **keywords)
        monkeypatch.setattr(session.jobs, "get_result", get_job_result)
        execute_newer_run()
        if old_job_fails:
            raise InputError("The old job failed.")
        return result

    monkeypatch.setattr(session.jobs, "get_result", get_after_newer_run)


def run_grading(session):
    return homework._run_pending_task(session, session.drafts.grading, "grading", "Marking")


def run_upload(session):
    return render_table_uploader(session, session.inputs.test_upload, "test", "Test cases")


def build_weather_files(session, name):
    (content,) = session.source.files.values()
    (original_name,) = session.source.files
    return {f"{name}-{original_name}": content}


@with_each_old_outcome
@pytest.mark.parametrize("newer_run_finishes", [False, True])
def test_old_run_keeps_newer_homework_request(monkeypatch, old_job_fails, newer_run_finishes):
    session = Session()

    def execute_newer_run():
        session.drafts.grading.submit(lambda _: "new")
        if newer_run_finishes:
            run_grading(session)

    session.drafts.grading.submit(lambda _: "old")
    interleave_newer_run(monkeypatch, session, execute_newer_run, old_job_fails)
    assert run_grading(session) != "old"
    assert run_grading(session) == "new"


@with_each_old_outcome
def test_two_runs_finish_the_same_request(monkeypatch, old_job_fails):
    session = Session()
    session.drafts.grading.submit(lambda _: "result")
    interleave_newer_run(monkeypatch, session, lambda: run_grading(session), old_job_fails)
    assert run_grading(session) == "result"
    assert session.drafts.grading.pending is None


@with_each_old_outcome
@pytest.mark.parametrize("newer_run_finishes", [False, True])
def test_old_run_keeps_newer_upload(monkeypatch, old_job_fails, newer_run_finishes):
    session = Session()
    slot, new_files = session.inputs.test_upload, build_weather_files(session, "new")

    def execute_newer_run():
        slot.submit(new_files)
        if newer_run_finishes:
            run_upload(session)

    slot.submit(build_weather_files(session, "old"))
    interleave_newer_run(monkeypatch, session, execute_newer_run, old_job_fails)
    run_upload(session)
    run_upload(session)
    assert slot.result.files == new_files


def test_failed_old_download_keeps_newer_request_and_its_job(monkeypatch):
    session, written_suffixes = Session(), []
    grow_result, slot = results.get_grow_result(session), session.inputs.download
    model_downloads = downloads.ModelDownloads(session)

    def run_download(suffix):
        def write(model, progress):
            written_suffixes.append(suffix)
            return "content"

        model_downloads._render_job_button("Every step", suffix, "text/plain", write)

    def execute_newer_run():
        slot.submit((grow_result, ".csv"))
        run_download(".csv")

    slot.submit((grow_result, ".json"))
    interleave_newer_run(monkeypatch, session, execute_newer_run, old_job_fails=True)
    run_download(".json")
    run_download(".csv")
    assert slot.pending.payload == (grow_result, ".csv")
    assert written_suffixes == [".json", ".csv"]


def test_old_run_does_not_restore_a_cleared_slot():
    slot = RequestSlot()
    slot.submit("payload")
    request = slot.pending
    slot.clear()
    slot.finish(request, "result")
    assert (slot.pending, slot.result) == (None, None)
