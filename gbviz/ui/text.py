"""Text on the page. Streamlit reads Markdown nearly everywhere, so anything from a user goes through here."""

import re
from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

PREVIEW_ROWS = 200
PREVIEW_COLUMNS = 200


def _unbroken(text: str) -> str:
    """As HTML. A browser would break the line within −$5, and leave a gain on the next."""
    return re.sub(r"([−+])(?=[A-Z]{0,2}[$€£¥₹₩])", "\\1&NoBreak;", escape(text))


def say(text: str, kind: str = "plain", lead: str = "") -> None:
    """`kind` is a class in page.css: plain, muted, heading, formula, note, good, warning or problem."""
    role = ' role="alert"' if kind == "problem" else ""
    bold = f"<b>{escape(lead)}</b> " if lead else ""
    st.html(f'<div class="gb-text gb-{kind}"{role}>{bold}{_unbroken(text)}</div>')


def bullets(items: Iterable[str]) -> None:
    st.html(f'<ul class="gb-text">{"".join(f"<li>{_unbroken(item)}</li>" for item in items)}</ul>')


def grid(header: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "numbers") -> None:
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in rows)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    st.html(f'<div class="gb-table gb-{kind}">{table}</div>')


def bars(heights: Sequence[float]) -> None:
    """A small histogram, for heights from 0 to 1."""
    parts = "".join(
        f'<i style="height: {max(100 * height, 4 if height else 0):.0f}%"></i>' for height in heights
    )
    st.html(f'<div class="gb-bars" role="img" aria-label="Distribution">{parts}</div>')
