"""Requests from the page's script, and their HTTP routes. They bypass Streamlit, since a script run takes far longer.

ui/channel.py carries the same requests where a host does not forward these routes.
"""

import json
import logging
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from explorer.errors import InputError
from explorer.explain.class_rates import use_class_of_interest
from explorer.explain.formatting import use_digits
from explorer.language import use_language
from explorer.state.pages import DEFAULT_PAGE
from explorer.ui.server.clients import find_session
from explorer.ui.session import frames
from explorer.ui.session.browser_store import MAX_STORED_BYTES
from explorer.ui.session.session import Session

_RESPONDERS: dict[str, Callable[[Session, Any], object]] = {
    "move": frames.handle_move_request,
    "prefetch": frames.handle_prefetch_request,
    "work": lambda session, message: session.store.receive_state(message),
    "ping": lambda session, message: None,
}


def _get_max_body_bytes(method: str) -> int:
    return MAX_STORED_BYTES + 2**20 if method == "PUT" else 5 * 2**20


def _dispatch_request(session: Session, method: str, path: str, body: bytes) -> Response:
    match method, path.split("/"):
        case "POST", [name] if name in _RESPONDERS:
            return JSONResponse(_RESPONDERS[name](session, json.loads(body)))
        case "PUT", ["file", name]:
            session.store.receive_file(name, body)
            return Response()
        case "GET", ["file", name]:
            headers = {"Cache-Control": "no-store", "Content-Encoding": "identity"}
            return Response(session.store.encrypt_file(name), headers=headers)
    return Response(status_code=404)


def handle_request(session: Session, method: str, path: str, body: bytes) -> Response:
    """Handle a request from either transport. Any error becomes a status code."""
    if len(body) > _get_max_body_bytes(method):
        return Response(status_code=413)
    try:
        view = session.view
        with use_language(session.language), use_digits(view.digits), use_class_of_interest(view.class_of_interest):
            return _dispatch_request(session, method, path, body)
    except InputError, LookupError, TypeError, ValueError, AttributeError:
        return Response(status_code=400)
    except Exception:
        logging.getLogger(__name__).exception("%s %r failed.", method, path)
        return Response(status_code=500)


async def _build_http_response(request: Request) -> Response:
    if (session := find_session(request.headers.get("c45-client", ""))) is None:
        return Response(status_code=410)
    try:
        if request.method != "GET" and int(request.headers["content-length"]) > _get_max_body_bytes(request.method):
            return Response(status_code=413)
        with session.store.suspend_timeout() if request.method == "PUT" else nullcontext():
            body = b"" if request.method == "GET" else await request.body()
    except KeyError, ValueError, ClientDisconnect:
        return Response(status_code=400)
    return await run_in_threadpool(handle_request, session, request.method, request.path_params["path"], body)


async def _handle_http_request(request: Request) -> Response:
    response = await _build_http_response(request)
    response.headers["C45-Server"] = "1"  # distinguishes it from a proxy's response, whatever the status
    return response


async def _redirect_default_page(request: Request) -> Response:
    """Streamlit serves the default page only at the base URL. A relative URL keeps any prefix that a proxy strips."""
    return RedirectResponse(f"./?{request.url.query}".rstrip("?"))


def build_routes(base_path: str) -> list[Route]:
    return [
        Route(f"{base_path}/_c45/{{path:path}}", _handle_http_request, methods=["GET", "POST", "PUT"]),
        Route(f"{base_path}/{DEFAULT_PAGE}", _redirect_default_page),
    ]
