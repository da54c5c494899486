"""What runs around the page: the guard on requests, plotly.js, start-up and tidying."""

import asyncio
import ctypes
import gc
import platform
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

import pyarrow
import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.responses import FileResponse, PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState

from gbviz import limits
from gbviz.player.assets import plotly_script

LOOPBACK = ("localhost", "127.0.0.1", "::1")
SWEEP_SECONDS = 10


def page() -> None:
    import_module("gbviz.ui.page").draw()


class OwnPagesOnly:
    """Refuses requests made for another site, which could otherwise read the visitor's table.

    It also keeps a foreign Origin from Streamlit, which would ask the internet for this machine's address.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_own(Headers(scope=scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse("gbviz answers only at the address it printed.", 403)(
                scope, receive, send
            )


def _is_own(headers: Headers) -> bool:
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        is_foreign = (
            st.get_option("server.address") in LOOPBACK and urlsplit(f"//{host}").hostname not in LOOPBACK
        )
        return not is_foreign and (origin is None or urlsplit(origin).netloc == host)
    except ValueError:
        return False


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = 2 * limits.FILE_BYTES  # or uploads would pass through a temporary file
    threading.Thread(target=_warm_up, daemon=True).start()
    if not st.get_option("server.headless"):
        url = f"http://{st.get_option('browser.serverAddress')}:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    sweeper = asyncio.create_task(_sweep())
    yield
    sweeper.cancel()


def _warm_up() -> None:
    """Load the engine while the browser loads the page."""
    import_module("gbviz.ui.warm_up").warm_up()
    gc.freeze()  # Streamlit collects garbage after every click, and need not search the libraries


async def _sweep() -> None:
    """Streamlit forgets a departed visitor only when the next one leaves, so an idle server would not."""
    sessions: Any = Runtime.instance()._session_mgr
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        with sessions._storage_lock:
            expired = sessions._session_storage._cache.expire()
        if expired:
            while expired:
                _forget(expired.pop()[1].session)
            return_free_memory()


def _forget(session: AppSession) -> None:
    """Streamlit's own loop may still point at the session, so empty it."""
    session.shutdown()
    session._session_state = SessionState()
    session._fragment_storage.clear()


def return_free_memory() -> None:
    """Arrow's allocator and glibc's both keep freed pages until they are asked for them."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


ROUTES = [Route("/gbviz/plotly.min.js", lambda request: FileResponse(plotly_script()))]
MIDDLEWARE = [Middleware(OwnPagesOnly)]
