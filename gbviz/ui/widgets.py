"""Widgets that show a value from the state and store changes back. Their labels must be our own text."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from gbviz.ui.state import File

Store = Callable[[Any], object]


def bound(widget: Callable[..., Any], label: str, key: str, value: Any, store: Store, **options: Any) -> None:
    # A value set from elsewhere gets a new widget. Writing to the old one would race with the browser,
    # whose stale value would then come back looking like a change.
    renewals = st.session_state.setdefault("renewals", {})
    current = renewals.get(key, key)
    if current in st.session_state and st.session_state[current] != value:
        current = renewals[key] = f"{key}-{uuid.uuid4().hex}"
    if current not in st.session_state:
        st.session_state[current] = value
    widget(label, key=current, on_change=lambda: store(st.session_state[current]), **options)


def pick(
    label: str,
    key: str,
    labels: Mapping[Any, str],
    value: Any,
    store: Store,
    slider: bool = False,
    **options: Any,
) -> None:
    """A choice among `labels`, which may be user text unless `slider` is set."""
    values = {text: value for value, text in labels.items()}
    widget: Any = st.select_slider if slider else st.selectbox
    bound(
        widget,
        label,
        key,
        labels[value],
        lambda text: text in values and store(values[text]),
        options=list(values),
        **options,
    )


def setter(owner: object, name: str) -> Callable[[Any], None]:
    return lambda value: setattr(owner, name, value)


def upload(label: str, key: str, store: Callable[[File | None], object], **options: Any) -> None:
    """Stores the uploaded file, or None when it is taken away."""

    def changed() -> None:
        file = st.session_state[key]
        store(file and File(file.name, file.getvalue()))

    st.file_uploader(label, key=key, on_change=changed, **options)


def page_of(label: str, items: int, per_page: int) -> int:
    """Which page of ranked items to show, from 0. There is no control if one page holds them all."""
    if items <= per_page:
        return 0
    pages = [
        f"{first + 1} to {min(first + per_page, items)} of {items}" for first in range(0, items, per_page)
    ]
    return pages.index(st.selectbox(label, pages, width=220))


def tabs(label: str, names: Sequence[str], **options: Any) -> str:
    """A row of parts, of which only the chosen one is computed."""
    fixed: dict[str, Any] = {"required": True, "persist_state": "session", "label_visibility": "collapsed"}
    return str(st.segmented_control(label, names, default=names[0], key=label, **fixed, **options))
