"""Dashboards on their way to the browser. player/web/parcels.js opens them.

Streamlit copies and hashes a component's data on every rerun, so the browser fetches large ones for itself.
"""

import json
import secrets
import struct
import weakref
from collections.abc import Sequence
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

ENCLOSED_UP_TO = 2_000_000  # bytes; for less, a request would take longer than it saves
UNCOMPRESSED = {"Content-Encoding": "identity"}  # Streamlit would take longer to compress than to send


class Parcel:
    """Only the visitor whose cache holds it is told its id, and it can be fetched only while it is held."""

    def __init__(self, content: bytes) -> None:
        self.id, self.content = secrets.token_hex(16), content
        _held[self.id] = self


_held = weakref.WeakValueDictionary[str, Parcel]()


def message(parcels: Sequence[Parcel], **notes: Any) -> bytes:
    """A JSON header, then the parcels that are small enough to enclose."""
    enclosed = [one.content if len(one.content) <= ENCLOSED_UP_TO else b"" for one in parcels]
    listed = [{"id": one.id, "size": len(content)} for one, content in zip(parcels, enclosed, strict=True)]
    header = json.dumps({"parcels": listed, **notes}).encode()
    return b"".join([struct.pack("<I", len(header)), header, *enclosed])


async def fetch(request: Request) -> Response:
    if (parcel := _held.get(request.path_params["id"])) is None:
        return Response(status_code=404)
    headers = {"Cache-Control": "no-store", **UNCOMPRESSED}
    return Response(parcel.content, headers=headers, media_type="application/octet-stream")
