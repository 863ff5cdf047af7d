"""Isolation between sessions, and the resources that they share."""

import gc
import shutil
import subprocess
import sys
import threading
import weakref
from types import SimpleNamespace

import pytest

from explorer.data.table import Layout
from explorer.paths import ROOT
from explorer.state.view import View
from explorer.ui.common.uploads import read_uploaded_table
from explorer.ui.grow.player import GrowPlayer
from explorer.ui.server import addresses
from explorer.ui.server_options import ServerOptions
from explorer.ui.session import frames, memory
from explorer.ui.session.editing import apply_edit, change_source
from explorer.ui.session.jobs import JobCache, JobCancelledError
from explorer.ui.session.session import Session


def create_grow_session(table):
    session = Session()
    session.switch_view(View(table))
    session.begin_run("grow")
    session.player = GrowPlayer(session)
    return session


def test_sessions_share_a_bundled_tables_tree_and_frames_but_not_its_edits():
    session, other_session = create_grow_session("golf"), create_grow_session("golf")
    assert frames.get_current_frame(session) is frames.get_current_frame(other_session)
    apply_edit(session, type(session.source.table)("edited", session.source.table.cells[:6]))
    session.player = GrowPlayer(session)
    assert (
        session.player.grow_result.grown.weight[0],
        create_grow_session("golf").player.grow_result.grown.weight[0],
    ) == (6, 14)


def test_a_prefetched_frame_equals_the_frame_of_the_move():
    session = create_grow_session("labor")
    change_source(session)  # a copy, whose frames are not cached
    batch = frames.handle_prefetch_request(session, {"step": 1, "cachedKeys": []})["frames"]
    assert "2" in batch and session.view.step == 1
    for step, frame in batch.items():
        assert (
            frames.handle_move_request(session, {"moves": ["attribute:3", f"to:{step}"], "needsFrame": True})["frame"]
            == frame
        )
        assert frame["counter"]["step"] == int(step)


def test_tables_over_the_budget_are_rejected_until_one_is_freed(monkeypatch):
    monkeypatch.setattr(memory, "read_server_options", lambda: ServerOptions(memory_mb=7))
    monkeypatch.setattr(memory, "_charges", weakref.WeakKeyDictionary())
    files = {"a.csv": b"x,y\n" + b"1.5,a\n2.5,b\n" * 15_000}  # charged about 3 MB
    tables = [read_uploaded_table(files, Layout()), read_uploaded_table(files, Layout())]
    with pytest.raises(memory.MemoryBudgetError, match=r"low on memory.*7 MB"):
        read_uploaded_table(files, Layout())
    assert read_uploaded_table({"small.csv": b"x,y\n1,a\n2,b\n"}, Layout()).names == ("x", "y")
    tables.pop()
    gc.collect()
    assert len(read_uploaded_table(files, Layout()).cells) == 30_000


def test_a_cancelled_job_stops_and_stays_cancelled_until_restarted(monkeypatch):
    jobs, stopped = JobCache(), threading.Event()

    def run_until_cancelled(progress):
        try:
            while not stopped.wait(0.001):
                progress.raise_if_cancelled()
        finally:
            stopped.set()

    def press_cancel(job):
        job.cancel()
        raise InterruptedError  # as the next script run does

    with monkeypatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr("explorer.ui.session.jobs._wait_with_progress", press_cancel)
        jobs.get_result("test", "", 1, run_until_cancelled)
    assert stopped.wait(30)
    jobs.cancel_unfinished()
    with pytest.raises(JobCancelledError):
        jobs.get_result("test", "", 1, lambda progress: "done")
    jobs.discard_cancelled()
    assert jobs.get_result("test", "", 1, lambda progress: "done") == "done"


def test_cancelling_a_finished_job_keeps_its_result(monkeypatch):
    def cancel_after_completion(job):
        job.future.result(30)
        job.cancel()

    monkeypatch.setattr("explorer.ui.session.jobs._wait_with_progress", cancel_after_completion)
    jobs = JobCache()
    assert [jobs.get_result("test", "", 1, lambda progress: "done") for _ in range(2)] == ["done", "done"]


def test_network_urls_list_physical_adapters_first(monkeypatch):
    ips_by_adapter = {
        "lo": ["127.0.0.1"],
        "docker0": ["172.17.0.1"],
        "eth0": ["169.254.3.4"],
        "wlan0": [("fe80::1", 0, 3), "10.1.2.3"],
    }
    adapters = [
        SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip) for ip in ips])
        for name, ips in ips_by_adapter.items()
    ]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    assert addresses.list_network_urls("0.0.0.0", 80) == ["http://10.1.2.3:80", "http://172.17.0.1:80"]
    assert addresses.list_network_urls("10.1.2.3", 80) == ["http://10.1.2.3:80"]
    assert addresses.list_network_urls("localhost", 80) == []


def test_an_unrelated_file_among_the_scripts_is_ignored(tmp_path):
    shutil.copytree(ROOT / "explorer", tmp_path / "explorer", ignore=shutil.ignore_patterns("*.nb?"))
    shutil.copytree(ROOT / "datasets", tmp_path / "datasets")
    for directory in ("ui/static", "render/static"):
        (tmp_path / "explorer" / directory / ".DS_Store").write_bytes(b"\0\0\0\1Bud1\xff\xfe")
    subprocess.run([sys.executable, "-c", "import explorer.ui.main"], cwd=tmp_path, check=True)
