"""The routes, middleware and lifespan that the app adds to Streamlit's ASGI server."""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import pyarrow as pa
import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware

from explorer.data.limits import MAX_BYTES
from explorer.engine.warm_up import load_compiled_code
from explorer.threads import run_in_background
from explorer.ui.server.clients import first_run_finished, run_cleanup_loop
from explorer.ui.server.origin_check import OriginCheckMiddleware
from explorer.ui.server.routes import build_routes
from explorer.ui.server.static import StaticFilesMiddleware

_FIRST_RUN_TIMEOUT_SECONDS, _FIRST_PAINT_SECONDS = 15, 1


def get_base_path() -> str:
    """Return "" or a path such as "/trees"."""
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def _warm_up_after_first_page() -> None:
    """Until then the engine runs as plain Python. Compiling any earlier would compete with the page for the GIL."""
    first_run_finished.wait(_FIRST_RUN_TIMEOUT_SECONDS)
    time.sleep(_FIRST_PAINT_SECONDS)
    load_compiled_code()


@asynccontextmanager
async def _manage_lifespan(app: object) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 2 * MAX_BYTES  # otherwise a large upload is spooled to a temporary file
    pa.set_memory_pool(pa.system_memory_pool())  # Arrow's default pool never frees memory of finished threads
    gc.freeze()  # scanning the libraries' objects would make each full collection pause every session
    run_in_background(_warm_up_after_first_page)
    cleanup_task = asyncio.create_task(run_cleanup_loop())
    yield
    cleanup_task.cancel()


def build_app_arguments(base_path: str) -> dict[str, Any]:
    middleware = [Middleware(OriginCheckMiddleware), Middleware(StaticFilesMiddleware, base_path)]
    return {"routes": build_routes(base_path), "middleware": middleware, "lifespan": _manage_lifespan}
