"""Widgets that show a value from the state and store changes back. Their labels must be our own text."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st
from streamlit.typing import UploadedFile

from gbviz.modelling.spec import File
from gbviz.ui.sessions import release_upload

type Store = Callable[[Any], object]


def bound(widget: Callable[..., Any], label: str, key: str, value: Any, store: Store, **options: Any) -> None:
    """A widget about a column has the column's name in its `key`, never its position."""
    # A value set from elsewhere gets a new widget, which starts on it. Writing to the old one would race
    # with the browser.
    current, last_values = _current_key(key), st.session_state.setdefault("last values", {})
    if last_values.get(key, value) != value:
        current = _renew(key)
    last_values[key] = value

    def changed() -> None:
        # Streamlit also reports the unchanged value of a widget that has just left the page.
        if current == _current_key(key) and st.session_state[current] != last_values[key]:
            last_values[key] = st.session_state[current]
            store(last_values[key])

    if widget in (st.selectbox, st.radio):
        options["index"] = None if value is None else options["options"].index(value)
    else:
        options["default" if widget in (st.multiselect, st.segmented_control) else "value"] = value
    widget(label, key=current, on_change=changed, **options)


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


def upload(label: str, key: str, store: Callable[[File], object], **options: Any) -> None:
    """A box that hands its file over and is empty again, so it cannot disagree with the file in use."""
    current = _current_key(f"{key}-box")

    def received() -> None:
        # A box that has been emptied reports once more, if no run has finished since.
        if isinstance(file := st.session_state[current], UploadedFile):
            store(File(file.name, file.getvalue()))
            release_upload(file.file_id)
            _renew(f"{key}-box")

    with st.container(key=key):
        st.file_uploader(label, key=current, on_change=received, **options)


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


def switch(label: str, names: Sequence[str], value: str, store: Store) -> None:
    """Like `tabs`, for a choice that is kept in the state."""
    options = {"options": names, "required": True, "label_visibility": "collapsed"}
    bound(st.segmented_control, label, label.lower(), value, store, **options)


def _current_key(key: str) -> str:
    return st.session_state.setdefault("renewed keys", {}).get(key, key)


def _renew(key: str) -> str:
    st.session_state["renewed keys"][key] = f"{key}-{uuid.uuid4().hex}"
    return _current_key(key)
