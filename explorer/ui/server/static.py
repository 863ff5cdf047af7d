"""Streamlit's scripts and fonts, compressed once and served from memory."""

import gzip
import mimetypes
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from explorer.ui.streamlit_internals import FRONTEND_DIRECTORY

_COMPRESSIBLE_SUFFIXES = (".js", ".css", ".ttf", ".svg")
# The Windows registry can map these suffixes to text/plain, which browsers reject.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css"}


def _build_response(path: Path) -> Response:
    content, headers = path.read_bytes(), {"Cache-Control": "public, immutable, max-age=31536000"}
    if path.suffix in _COMPRESSIBLE_SUFFIXES:
        content, headers = gzip.compress(content, 6), headers | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES.get(path.suffix) or mimetypes.guess_type(path)[0])


class StaticFilesMiddleware:
    def __init__(self, app: ASGIApp, base_path: str) -> None:
        self.app = app
        files = (FRONTEND_DIRECTORY / "static").rglob("*.*")
        self.paths = {f"{base_path}/{path.relative_to(FRONTEND_DIRECTORY).as_posix()}": path for path in files}
        self.responses: dict[Path, Response] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = self.paths.get(scope["path"]) if scope.get("method") == "GET" else None
        if path is None or "gzip" not in Headers(scope=scope).get("accept-encoding", ""):
            await self.app(scope, receive, send)
            return
        if path not in self.responses:
            self.responses[path] = await run_in_threadpool(_build_response, path)
        await self.responses[path](scope, receive, send)
