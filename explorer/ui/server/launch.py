"""Server startup."""

import os
import socket
import sys
import threading
import time
import webbrowser
from dataclasses import replace
from pathlib import Path

from explorer.errors import InputError
from explorer.language import format_list, lazy, tr
from explorer.threads import run_in_background
from explorer.ui.server.addresses import (
    LOOPBACK_BY_WILDCARD,
    format_url,
    list_network_urls,
    parse_public_url,
)
from explorer.ui.server_options import PUBLIC_URL_VARIABLE, ServerOptions, get_public_url

DEFAULT_PORT, _MAX_PORT_ATTEMPTS, _START_TIMEOUT_SECONDS = 8501, 100, 60


def find_free_port(host: str, requested_port: int | None) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in [requested_port] if requested_port else range(DEFAULT_PORT, DEFAULT_PORT + _MAX_PORT_ATTEMPTS):
        try:
            socket.create_server((host, port), family=family).close()
            return port
        except OSError as error:
            error_number = error.errno
    if error_number and error_number > 0:
        message = lazy("Cannot listen on {host}, port {port} ({cause}). Choose another --port or --host.")
        message = message.fill(cause=os.strerror(error_number))
    else:
        message = lazy("Cannot listen on {host}, port {port} (unknown address). Choose another --port or --host.")
    raise InputError(message.fill(host=host, port=str(port)))


def _announce_when_ready(host: str, port: int, path: str, network_urls: list[str], open_browser: bool) -> None:
    host = LOOPBACK_BY_WILDCARD.get(host, host)
    deadline = time.monotonic() + _START_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        try:
            socket.create_connection((host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.05)
    url = format_url(host, port) + path
    print(tr("C4.5 Explorer is at {address} (Ctrl+C stops it)", address=url), flush=True)
    if network_urls:
        print(tr("Others can open {addresses}", addresses=format_list(network_urls, use_or=True)), flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _run_streamlit(host: str, port: int, base_path: str) -> None:
    import streamlit as st

    from explorer.ui.server.asgi import build_app_arguments
    from explorer.ui.streamlit_internals import enable_tcp_nodelay

    script = Path(__file__).parents[2] / "app.py"
    sys.argv = [str(script)]  # Streamlit reads the .streamlit directory beside this path
    config = {
        "server.address": host,
        "server.port": port,
        "server.baseUrlPath": base_path,
        "logger.hideWelcomeMessage": True,
    }
    enable_tcp_nodelay()
    st.App(script, **build_app_arguments(base_path)).run(config=config)


def run_server(host: str, port: int | None, open_browser: bool, public_url: str | None, options: ServerOptions) -> None:
    base_path = ""
    if public_url:
        base_path = parse_public_url(public_url, "--public-url").path
        os.environ[PUBLIC_URL_VARIABLE] = public_url
    port = find_free_port(host, port)
    network_urls = [get_public_url()] if get_public_url() else list_network_urls(host, port)
    replace(options, network_url=next(iter(network_urls), None)).write_to_environment()
    run_in_background(lambda: _announce_when_ready(host, port, base_path, network_urls, open_browser))
    _run_streamlit(host, port, base_path)
