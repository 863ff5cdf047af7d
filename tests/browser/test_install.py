"""The wheel, in a fresh environment outside the checkout. It downloads every dependency, so it is opt-in."""

import stat
import subprocess
import sys

import pytest

from explorer import __version__
from tests.support.browser import ROOT, run_server

pytestmark = pytest.mark.slow


def run_process(*run_cli, **options):
    return subprocess.run([*map(str, run_cli)], check=True, stdout=subprocess.PIPE, **options).stdout


def test_the_wheel_works_read_only_and_without_graphviz(open_app, tmp_path):
    run_process(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)  # by way of the source archive
    run_process(sys.executable, "-m", "venv", "--without-pip", tmp_path / "env")
    bin_directory = tmp_path / "env" / "bin"
    wheel = next(tmp_path.glob("*.whl"))
    run_process(
        sys.executable, "-m", "pip", "--python", bin_directory / "python", "install", "--quiet", "--no-compile", wheel
    )

    # Root ignores permissions, so a file also blocks each path where a cache directory would be created.
    package = next(tmp_path.glob("env/lib/*/site-packages/explorer"))
    for directory in {path.parent for path in package.rglob("*.py")}:
        (directory / "__pycache__").touch()
        directory.chmod(stat.S_IRUSR | stat.S_IXUSR)
    environment = {"PATH": str(bin_directory), "HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}

    def run_cli(*arguments):
        return run_process(bin_directory / "c45-explorer", *arguments, cwd=tmp_path, env=environment)

    assert run_cli("--version").decode().split() == ["c45-explorer", __version__]
    assert b"outlook = overcast: yes (3.23)" in run_cli("tree", "weather")
    assert run_cli("tree", "weather", "--format", "png").startswith(b"\x89PNG")
    assert b"5/13" in run_cli("steps", "weather", "--format", "html")
    assert run_cli("steps", "weather", "--format", "xlsx").startswith(b"PK")
    assert not list((tmp_path / "cache").rglob("*.nbi"))
    # Enough cases to compile prediction, which is much quicker to compile than growing.
    (tmp_path / "cases.csv").write_text("outlook,humidity,windy\n" + "sunny,70,true\n" * 70_000)
    assert run_cli("predict", "weather", "--cases", "cases.csv").count(b"\nyes,") == 70_000
    assert list((tmp_path / "cache").rglob("*.nbi"))

    server_command = [bin_directory / "c45-explorer", "--no-browser", "--port", "{port}"]
    with run_server(command=server_command, directory=tmp_path, environment=environment) as server:
        app = open_app(address=server.address)
        app.assert_text_visible("Step 1 of 12", "0.110")
        next_button = app.page.get_by_role("button", name="Next", exact=True)
        assert next_button.evaluate("button => getComputedStyle(button).backgroundColor") == "rgb(116, 64, 221)"
        app.go_to_page("Lessons")
        app.assert_text_visible("Entropy and gain")
