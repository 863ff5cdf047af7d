"""Middleware that rejects cross-origin requests and unknown hosts before Streamlit receives them."""

import logging
from fnmatch import fnmatch
from functools import cache
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from explorer.errors import InputError
from explorer.language import tr
from explorer.ui.server.addresses import LOOPBACK_HOSTS, format_origin, is_loopback, parse_public_url
from explorer.ui.server_options import PUBLIC_URL_VARIABLE, get_public_url


def _is_trusted_host(host: str) -> bool:
    """A server on a loopback address accepts only loopback names, to prevent DNS rebinding."""
    address = st.get_option("server.address") or ""
    patterns = st.get_option("server.allowedHosts") or ([*LOOPBACK_HOSTS, address] if is_loopback(address) else ["*"])
    return any(fnmatch(urlsplit(f"//{host}").hostname or "", pattern.lower()) for pattern in patterns)


def _get_page_origin(headers: Headers) -> str | None:
    """Return the origin of the page that sent the request, if the headers state it."""
    # A frame's document has no Origin header, and is the only response in which a rejection is visible.
    if (headers.get("sec-fetch-dest"), headers.get("sec-fetch-site")) == ("iframe", "same-origin"):
        return format_origin(urlsplit(headers["referer"])) if "referer" in headers else None
    return headers.get("origin")


def is_request_allowed(headers: Headers) -> bool:
    """Raises InputError if the public URL is malformed."""
    public_url = get_public_url()
    public_origin = public_url and format_origin(parse_public_url(public_url, PUBLIC_URL_VARIABLE))
    try:
        host, origin = headers.get("host", ""), _get_page_origin(headers)
        # A proxy can forward any Host. A session starts with a WebSocket, whose Origin a browser always sends.
        if public_origin and origin in (None, public_origin):
            return True
        allowed_origins = st.get_option("server.corsAllowedOrigins")
        return (not origin or urlsplit(origin).netloc == host or origin in allowed_origins) and _is_trusted_host(host)
    except ValueError:
        return False


def _find_rejection_reason(headers: Headers) -> str | None:
    try:
        if is_request_allowed(headers):
            return None
    except InputError as error:
        return str(error.message)
    return tr(
        "The app does not answer at this address. If it is your app, set the secret or environment variable "
        "{variable} to the address that users open, or start it with {flag}.",
        variable=PUBLIC_URL_VARIABLE,
        flag="--public-url",
    )


@cache
def _log_once(text: str) -> None:
    logging.getLogger(__name__).warning(text)


class OriginCheckMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_websocket = scope["type"] == "websocket"
        if scope["type"] != "lifespan" and (reason := _find_rejection_reason(Headers(scope=scope))):
            _log_once(reason)  # a browser does not display the rejection of a script or a WebSocket
            response = WebSocketClose(1008) if is_websocket else PlainTextResponse(reason, 403)
            await response(scope, receive, send)
            return
        if is_websocket:
            # For an Origin other than the Host, Streamlit would query an internet service for this server's address.
            del MutableHeaders(scope=scope)["origin"]
        await self.app(scope, receive, send)
