"""The origin check, the configuration and the memory limit on a hosting service."""

import asyncio
import tomllib
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from starlette.datastructures import Headers

from explorer.paths import ROOT
from explorer.ui.server import origin_check
from explorer.ui.session import memory_limit

PUBLIC_URL = "https://trees.example.edu"
FRAME_HEADERS = {"sec-fetch-dest": "iframe", "sec-fetch-site": "same-origin", "referer": f"{PUBLIC_URL}/grow"}


@pytest.fixture
def streamlit_options(monkeypatch):
    options = {"server.address": "127.0.0.1"}
    monkeypatch.setattr(origin_check.st, "get_option", lambda name: options.get(name, []))
    return options


@pytest.mark.parametrize(
    ("public_url", "headers", "is_allowed"),
    [
        ("", {"host": "localhost:8501", "origin": "http://localhost:8501"}, True),
        ("", {"host": "[::1]:8501"}, True),
        ("", {"host": "app.internal"}, False),
        ("", {"host": "localhost:8501", "origin": PUBLIC_URL}, False),
        ("", {"host": "localhost:8501", **FRAME_HEADERS}, False),
        (PUBLIC_URL, {"host": "app.internal"}, True),
        (PUBLIC_URL, {"host": "app.internal", **FRAME_HEADERS}, True),
        (PUBLIC_URL, {"host": "localhost:8501", "origin": PUBLIC_URL}, True),
        (PUBLIC_URL, {"host": "localhost:8501", "origin": "http://localhost:8501"}, True),
        (PUBLIC_URL, {"host": "trees.example.edu", "origin": "https://elsewhere.invalid"}, False),
        (PUBLIC_URL, {"host": "elsewhere.invalid", "origin": "http://elsewhere.invalid"}, False),
        ("https://Trees.example.edu:443/path/", {"host": "app.internal", "origin": PUBLIC_URL}, True),
    ],
)
def test_the_public_origin_is_allowed_with_any_host(public_url, headers, is_allowed, streamlit_options, monkeypatch):
    monkeypatch.setenv("C45_PUBLIC_URL", public_url)
    assert origin_check.is_request_allowed(Headers(headers)) == is_allowed


def test_allowed_hosts_replace_the_loopback_names(streamlit_options):
    streamlit_options["server.allowedHosts"] = ["*.Example.edu"]
    assert origin_check.is_request_allowed(Headers({"host": "trees.example.edu:8501"}))
    assert not origin_check.is_request_allowed(Headers({"host": "localhost"}))


def test_a_malformed_public_url_is_explained_in_the_response(streamlit_options, monkeypatch):
    monkeypatch.setenv("C45_PUBLIC_URL", "trees.example.edu")
    messages = []

    async def send(message):
        messages.append(message)

    request = origin_check.OriginCheckMiddleware(None)({"type": "http", "headers": []}, None, send)
    with ThreadPoolExecutor() as pool:  # Playwright may have an event loop running on this thread
        pool.submit(asyncio.run, request).result()
    assert messages[0]["status"] == 403
    assert b"C45_PUBLIC_URL takes a full URL" in messages[1]["body"]


@pytest.mark.skipif((ROOT / ".streamlit").is_file(), reason="this checkout has no symbolic links")
def test_the_root_has_the_same_configuration_file():
    path = ROOT / ".streamlit" / "config.toml"
    assert path.samefile(ROOT / "explorer" / ".streamlit" / "config.toml")
    assert tomllib.loads(path.read_text("utf-8"))["browser"]["serverAddress"]  # or Streamlit looks the address up


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"memory.max": "700\n"}, [700]),
        ("0::/a/b", {"a/b/memory.max": "max\n", "a/memory.max": "800\n"}, [800]),
        ("5:cpu:/docker/1\n4:memory:/docker/1", {"memory/memory.limit_in_bytes": "900\n"}, [900]),
        (None, {}, []),
    ],
)
def test_cgroup_limits_are_read(membership, files, expected, tmp_path):
    contents = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (contents | ({"proc/self/cgroup": membership} if membership else {})).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert sorted(set(memory_limit.read_cgroup_limits(tmp_path))) == expected


@pytest.mark.parametrize(
    ("cgroup_limits_mb", "budget_mb", "cache_size"), [([256], 66, 1), ([690, 2048], 93, 1), ([], 2364, 16)]
)
def test_the_budget_and_caches_follow_the_lowest_limit(cgroup_limits_mb, budget_mb, cache_size, monkeypatch):
    monkeypatch.setattr(memory_limit, "_get_spare_mb", memory_limit._get_spare_mb.__wrapped__)
    monkeypatch.setattr(memory_limit.psutil, "virtual_memory", lambda: SimpleNamespace(total=4096 << 20))
    monkeypatch.setattr(memory_limit, "read_cgroup_limits", lambda: [limit << 20 for limit in cgroup_limits_mb])
    assert memory_limit.get_default_budget_mb() == budget_mb
    assert memory_limit.scale_cache_size(16) == cache_size
