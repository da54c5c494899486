"""Letting go of a visitor's data. Streamlit has no public way to, so this file alone uses its internals."""

import asyncio
import ctypes
import gc
import platform
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

SWEEP_SECONDS = 5
_closed_visits: set[str] = set()
_session_of_visit: dict[str, str] = {}


def note_visit(visit: str) -> None:
    if context := get_script_run_ctx():
        _session_of_visit[visit] = context.session_id


def release_upload(file_id: str) -> None:
    """Streamlit would keep its copy of every upload until the session ends."""
    context: Any = get_script_run_ctx()
    context.uploaded_file_mgr.remove_file(context.session_id, file_id)


async def tab_closed(request: Request) -> Response:
    """A session waits hours for a sleeping laptop, but need not wait for a tab that says it is closing."""
    visit = request.query_params.get("visit", "")
    if visit in _session_of_visit:
        _closed_visits.add(visit)
    return Response(status_code=204)


async def sweep() -> None:
    """Streamlit forgets a departed visitor only when the next one leaves, so an idle server would not."""
    manager: Any = Runtime.instance()._session_mgr
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        with manager._storage_lock:
            away = manager._session_storage._cache
            gone = [info for _, info in away.expire()]
            for visit, session_id in list(_session_of_visit.items()):
                if visit in _closed_visits and session_id in away:
                    gone.append(away.pop(session_id))
                if session_id not in away and not manager.is_active_session(session_id):
                    del _session_of_visit[visit]
                    _closed_visits.discard(visit)
        if gone:
            while gone:
                _empty(gone.pop().session)
            return_free_memory()


def _empty(session: Any) -> None:
    """Streamlit's own loop may still point at the session."""
    session.shutdown()
    session._session_state = SessionState()
    session._fragment_storage.clear()


def return_free_memory() -> None:
    """Arrow's allocator and glibc's both keep freed pages until they are asked for them."""
    import pyarrow  # not before the server listens

    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
