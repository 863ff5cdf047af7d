import gzip
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from explorer.ui.server.launch import find_free_port
from tests.browser.test_persistence import FRUIT, read_screen_text
from tests.support import browser as support
from tests.support.browser import ROOT, run_server

pytestmark = pytest.mark.slow

SAMPLE_ARCHIVE = ROOT / "tests" / "state" / "class-v1.c45"
# Streamlit's look-ups of this computer's addresses are replaced, so that no test can reach the internet.
STUBBED_SERVER_SCRIPT = """
import sys
from streamlit import net_util
from streamlit.web import cli
net_util.get_external_ip = net_util.get_internal_ip = lambda: print("asked", file=open({log!r}, "a"))
sys.argv = ["streamlit", "run", {app!r}, "--server.port", "{{port}}"]
cli.main()
"""
# A stand-in for a hosting service. It forwards its own Host, and frames the app at /framed.
HOST_SERVER_BLOCK = """server {{
    listen 127.0.0.1:{port};
    location = /framed {{ default_type text/html; return 200 '<iframe src="/" width="900" height="600"></iframe>'; }}
    location / {{
        proxy_pass {address};
        proxy_http_version 1.1;
        proxy_set_header Host {host};
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection $http_connection;
    }}
}}"""


def send_get_request(url, **headers):
    with requests.Session() as session:
        session.trust_env = False
        return session.get(url, headers=headers, allow_redirects=False, stream=True, timeout=30)


def test_streamlit_run_works_from_any_directory_with_the_safe_settings(open_app, tmp_path):
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "explorer" / "app.py", "--server.port", "{port}"]
    with run_server(command=command, directory=tmp_path) as server:
        open_app("prune", address=server.address).assert_text_visible("Pruning is off")
        if (sockets := Path("/proc/net/tcp")).exists():
            port = int(server.address.rsplit(":", 1)[1])
            assert f"0100007F:{port:04X} 00000000:0000 0A" in sockets.read_text()  # listening on loopback


def test_the_server_opens_no_connection_to_another_host(open_app, tmp_path):
    log = tmp_path / "addresses"
    log.touch()
    audit_script = f"""
import sys
def note(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        print(arguments[1][0] if event == "socket.connect" else arguments[0], file=open({str(log)!r}, "a"))
sys.addaudithook(note)
from explorer.cli import main
main(["--no-browser", "--port", "{{port}}"])
"""
    with run_server(command=[sys.executable, "-c", audit_script]) as server:
        app = open_app(address=server.address)
        for page in ("Prune", "Predict", "Evaluate", "Check", "Lessons", "Data"):
            app.go_to_page(page)
    assert set(log.read_text().split()) == {"127.0.0.1"}


def test_a_busy_port_is_an_error_if_requested_and_otherwise_skipped():
    with socket.create_server(("127.0.0.1", find_free_port("127.0.0.1", None))) as busy_socket:
        port = busy_socket.getsockname()[1]
        assert find_free_port("127.0.0.1", None) > port
        command = [sys.executable, "-m", "explorer", "--port", str(port)]
        result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1 and f"port {port}" in result.stderr


def test_unknown_hosts_and_origins_are_rejected_before_any_address_lookup(tmp_path):
    log = tmp_path / "look-ups"
    script = STUBBED_SERVER_SCRIPT.format(log=str(log), app=str(ROOT / "explorer" / "app.py"))
    with run_server(command=[sys.executable, "-c", script]) as server:
        stream = server.address.replace("http", "ws") + "/_stcore/stream"
        assert send_get_request(server.address).status_code == 200
        log.unlink(missing_ok=True)
        with connect(stream, origin=server.address, proxy=None) as websocket:
            assert websocket.ping().wait(30)
        for origin in ("http://elsewhere.invalid", "null", "http://127.0.0.1:1", "http://["):
            with pytest.raises(InvalidStatus, match="403"), connect(stream, origin=origin, proxy=None):
                pass
        assert send_get_request(server.address, Host="elsewhere.invalid").status_code == 403
        assert send_get_request(server.address, Host="localhost:1").status_code == 200
    assert not log.exists()


def test_a_first_load_is_small_and_compression_preserves_its_scripts(browser, server):
    page, sizes = browser.new_page(), []
    page.on("requestfinished", lambda request: sizes.append(request.sizes()["responseBodySize"]))
    page.goto(server.address)
    page.locator(".tree .node").first.wait_for()
    page.wait_for_load_state("networkidle")
    script = page.locator("script[type=module]").first.evaluate("script => script.src")
    page.close()
    assert 500_000 < sum(sizes) < 1_500_000
    compressed, uncompressed = (
        send_get_request(script, **{"Accept-Encoding": encoding}).raw.read() for encoding in ("gzip", "identity")
    )
    assert gzip.decompress(compressed) == uncompressed


def run_nginx(directory, port, server_block):
    paths = "".join(f"{kind}_temp_path {directory};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    http_block = f"http {{ access_log off; {paths} {server_block} }}"
    config = directory / "nginx.conf"
    config.write_text(f"daemon off; master_process off; pid {directory}/pid; events {{}} {http_block}")
    return run_server(command=["nginx", "-e", "stderr", "-c", config], port=port)


def read_documented_server_block(port, server_ports):
    """Use the configuration in docs/hosting.md, with only its addresses changed."""
    server_block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text("utf-8"), re.DOTALL)[1]
    for default_port, server_port in zip((8501, 8502), server_ports, strict=True):
        server_block = server_block.replace(f"127.0.0.1:{default_port}", f"127.0.0.1:{server_port}")
    return re.sub(r"listen .*;", f"listen 127.0.0.1:{port};", re.sub(r" *ssl_certificate.*\n", "", server_block))


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_two_servers_behind_nginx_under_a_path(open_app, tmp_path):
    port = support.find_free_port()
    public_url = f"http://127.0.0.1:{port}/trees"
    with (
        run_server(SAMPLE_ARCHIVE, "--public-url", public_url) as first_server,
        run_server(SAMPLE_ARCHIVE, "--public-url", public_url) as second_server,
    ):
        servers = [first_server, second_server]
        server_block = read_documented_server_block(port, [server.address.rsplit(":", 1)[1] for server in servers])
        with run_nginx(tmp_path, port, server_block):
            app = open_app("grow?table=iris&step=2&present=1", address=public_url)
            app.assert_text_visible("Step 2 of 14")
            app.page.keyboard.press("q")
            expect(app.page.locator(".qr-code")).to_contain_text(f"127.0.0.1:{port}/trees")
            assert all(send_get_request(f"{server.address}/trees/").status_code == 200 for server in servers)

            app = open_app(address=public_url)
            app.assert_text_visible("Step 3 of", "size > 4")  # from SAMPLE_ARCHIVE
            app.upload_and_use_table("mine.csv", FRUIT)
            assert app.download_file("Download the table") == FRUIT
            app.go_to_page("Grow")
            app.press_keys("ArrowRight")
            screen = read_screen_text(app)
            with app.page.expect_request("**/ping") as ping:
                app.page.evaluate("dispatchEvent(new Event('online'))")
            token = {"C45-Client": ping.value.headers["c45-client"]}
            with requests.Session() as session:
                session.trust_env = False
                owners = [s for s in servers if session.post(f"{s.address}/trees/_c45/ping", "0", headers=token).ok]
            assert len(owners) == 1
            with app.expect_rerun():
                owners[0].process.kill()
            assert read_screen_text(app) == screen


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_a_hosted_app_asks_for_its_public_url_and_works_once_that_is_a_secret(browser, open_app, tmp_path):
    port, log, secrets = support.find_free_port(), tmp_path / "look-ups", tmp_path / "secrets.toml"
    public_url = f"http://trees.localhost:{port}"  # Chromium resolves *.localhost to the loopback address
    script = STUBBED_SERVER_SCRIPT.format(log=str(log), app="explorer/app.py")
    options = {"command": [sys.executable, "-c", script], "environment": {"STREAMLIT_SECRETS_FILES": str(secrets)}}

    def run_proxy(server, host):
        return run_nginx(tmp_path, port, HOST_SERVER_BLOCK.format(port=port, address=server.address, host=host))

    with run_server(**options) as server, browser.new_page() as page:
        for host in ("$http_host", "app.internal", "localhost:8501"):
            with run_proxy(server, host):
                page.goto(f"{public_url}/framed")
                expect(page.frame_locator("iframe").locator("body")).to_contain_text("C45_PUBLIC_URL")

    secrets.write_text(f'C45_PUBLIC_URL = "{public_url}/"')
    with run_server(**options) as server, run_proxy(server, "app.internal"):
        app = open_app("?table=iris&step=1&present=1", address=public_url)
        app.press_keys("ArrowRight")
        app.assert_text_visible("Step 2 of 14")
        app.page.keyboard.press("q")
        expect(app.page.locator(".qr-code")).to_contain_text(f"trees.localhost:{port}")

        app = open_app("data", address=public_url)
        app.upload_file("mine.csv", FRUIT)
        app.click_target("Use this table")
        assert app.download_file("Download the table") == FRUIT

        app = open_app("data", address=server.address)  # a link has the public URL, wherever it was made
        app.upload_file("mine.csv", FRUIT)
        app.click_target("Use this table")
        app.open_download_menu()
        app.click_target("Make a link that carries the table")
        expect(app.page.get_by_test_id("stPopoverBody")).to_contain_text(f"{public_url}/?")
    assert not log.exists()
