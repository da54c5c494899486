"""Results worth keeping between clicks. They are one visitor's, and go when the connection does."""

from collections.abc import Callable
from typing import Any

import streamlit as st


@st.cache_resource(scope="session", show_spinner=False)
def _shelves() -> dict[str, list[tuple[object, Any]]]:
    return {}


def remember[T](name: str, key: object, build: Callable[[], T], most: int = 1) -> T:
    """The result of `build`, made again only for a new `key`. The latest `most` are kept under each name."""
    shelf = _shelves().setdefault(name, [])
    for k in range(len(shelf)):
        if shelf[k][0] == key:
            shelf.append(shelf.pop(k))
            return shelf[-1][1]
    del shelf[: max(len(shelf) + 1 - most, 0)]  # free the old one first
    result = build()
    for other_key, other in shelf:  # a run of the page that this one overtook may have made it meanwhile
        if other_key == key:
            return other
    shelf.append((key, result))
    return result


def kept(name: str) -> list[Any]:
    return [result for _, result in _shelves().get(name, [])]


def keep_only(name: str, is_wanted: Callable[[Any, Any], bool]) -> None:
    """`is_wanted` is given each key and its result."""
    shelf = _shelves().get(name, [])
    shelf[:] = [entry for entry in shelf if is_wanted(*entry)]
