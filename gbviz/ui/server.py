"""What runs around the page: the guard on requests, plotly.js, start-up and tidying."""

import asyncio
import gc
import os
import threading
import webbrowser
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from importlib import import_module
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.responses import FileResponse, PlainTextResponse
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from gbviz import limits
from gbviz.player.assets import plotly_script, script
from gbviz.ui import parcels, sessions

LOOPBACK = ("localhost", "127.0.0.1", "::1")
KERNEL_SECONDS = 1.0  # enough to load them; the page does not wait for all to be compiled


_is_warm = threading.Event()


def page() -> None:
    meanwhile = st.empty()
    if not _is_warm.is_set():
        with meanwhile:  # the browser may as well load plotly.js
            st.components.v2.component("gbviz_plotly", js=f"{script('plotly')}export default () => {{}}")()
        with st.spinner("Starting…", show_time=True):
            _is_warm.wait()
        meanwhile.empty()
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
    sweeper = asyncio.create_task(sessions.sweep())
    yield
    sweeper.cancel()


def _warm_up() -> None:
    """Load the engine while the browser loads the page."""
    # Before NumPy loads. Our matrices are small, and its threads spin for each other when a core is busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        with _never_collected():
            import_module("gbviz.ui.page")
        threading.Timer(KERNEL_SECONDS, _is_warm.set).start()
        import_module("gbviz.ui.warm_up").warm_up()
        if not _is_warm.is_set():  # or a visitor's data would never be collected
            gc.freeze()
    finally:
        _is_warm.set()


@contextmanager
def _never_collected() -> Iterator[None]:
    """Libraries stay for good, so searching them for garbage is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


ROUTES = [
    Route(
        "/gbviz/plotly.min.js", lambda request: FileResponse(plotly_script(), headers=parcels.UNCOMPRESSED)
    ),
    Route("/gbviz/parcel/{id}", parcels.fetch),
    Route("/gbviz/closed", sessions.tab_closed, methods=["POST"]),
]
MIDDLEWARE = [Middleware(OwnPagesOnly)]
