"""One look for every chart. Figures are Plotly's plain dicts, which build far faster than its classes."""

import html
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

type Figure = dict[str, Any]
type Trace = dict[str, Any]
type Limits = tuple[float, float]

# Hues after Okabe and Ito, at a lightness that holds on both backgrounds.
DATA = "#8b95a5"
FIT = "#2a7fdb"
HELD_OUT = "#0fa47f"
RESIDUAL = "#e69f00"
LEARNER = "#c2409a"
OTHER_CLASS = "#dc6b1f"
CLASSES = (
    FIT,
    OTHER_CLASS,
    "#0fa47f",
    "#9467d8",
    "#c9a400",
    "#e0609a",
    "#2bb0c4",
    "#8f5a3c",
    "#7f9a2a",
    "#6b7a99",
)
LEVELS = ("#1b9aaa", "#e2574c", "#7b6fe0", "#c9a400", "#6b7a99")  # of one input in a pair
INK = "ink"  # the player swaps this for the page's text colour
FEATURES = (
    *(
        "#7b6fe0",
        "#2bb0c4",
        "#d6604d",
        "#8fa531",
        "#b07d4f",
        "#e588b0",
        "#4f7f9f",
        "#c9b03c",
        "#5fae7d",
        "#9c5f8f",
    ),
    *(
        "#b3a2f0",
        "#1b8080",
        "#f0a080",
        "#5c7f2a",
        "#8f5a3c",
        "#b8456b",
        "#86b6e8",
        "#96802a",
        "#9ccf9a",
        "#c77fd9",
    ),
)


def term_colour(term: tuple[int, ...]) -> str:
    """An input has its own. A pair takes one from the far end of the list."""
    return FEATURES[(term[0] if len(term) == 1 else -1 - (3 * term[0] + 7 * term[1]) % 11) % len(FEATURES)]


def tint(colour: str, opacity: float) -> str:
    return f"rgba({', '.join(str(part) for part in bytes.fromhex(colour[1:]))}, {opacity})"


def literal(text: str, width: int = 80) -> str:
    """User text that Plotly will show as typed, cut to a width in which a Chinese character counts twice."""
    if text.isascii() and len(text) <= width:
        return _escaped(text)
    used = np.cumsum([1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text])
    if len(text) and used[-1] > width:
        text = text[: np.searchsorted(used, width)] + "…"
    return _escaped(text)


def _escaped(text: str) -> str:
    return html.escape(text, quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def axis(title: str = "", limits: tuple[float, float] | None = None, **more: Any) -> dict[str, Any]:
    """A linear axis. `limits` get a little air."""
    layout: dict[str, Any] = {"type": "linear", "title": {"text": literal(title)}}
    if limits:
        low, high = map(float, limits)
        air = 0.05 * (high - low) or 0.05 * abs(low) or 1
        layout["range"] = [low - air, high + air]
    return layout | more


def figure(
    traces: list[Trace], x: dict[str, Any], y: dict[str, Any], left: int = 66, **layout: Any
) -> Figure:
    """Margins are fixed, so that axes do not jump when their labels change."""
    margin = {"l": left, "r": 12, "t": 6, "b": 42 if x.get("title", {}).get("text") else 24}
    return {"data": traces, "layout": {"xaxis": x, "yaxis": y, "margin": margin, **layout}}


def tile(traces: list[Trace], x: dict[str, Any], y: dict[str, Any]) -> Figure:
    """A figure for `Tiles`. Its axes must list their ticks."""
    return figure(traces, x | {"showgrid": False}, y, margin={"l": 0, "r": 6, "t": 6, "b": 19})


def dots(
    x: Any, y: Any, colour: str, name: str = "", size: float = 6, opacity: float = 0.7, **more: Any
) -> Trace:
    """`name` goes in the panel's key, as plain text."""
    marker = {"color": colour, "size": size, "opacity": opacity} | more.pop("marker", {})
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": marker, **more}


def line(
    x: Any, y: Any, colour: str, name: str = "", width: float = 3, dash: str = "solid", **more: Any
) -> Trace:
    style = {"color": colour, "width": width, "dash": dash, "simplify": False}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "name": name, "line": style, **more}


def bands(colours: Sequence[str], faint: float, full: float) -> dict[str, Any]:
    """Heatmap options under which a value from k to k + 1 has colour k, from faint to full."""
    scale = [
        [(k + end) / len(colours), tint(colour, (faint, full)[end])]
        for k, colour in enumerate(colours)
        for end in (0, 1)
    ]
    return {"zmin": 0, "zmax": len(colours), "colorscale": scale, "zsmooth": False}


def coloured_dots(codes: np.ndarray, colours: Sequence[str]) -> dict[str, Any]:
    """Marker options that give each dot the colour that its code picks."""
    return {
        "color": codes + 0.5,
        "cmin": 0,
        "cmax": len(colours),
        "colorscale": bands(colours, 1, 1)["colorscale"],
    }


def two_colour_map(limits: Limits, full: float = 0.6) -> dict[str, Any]:
    """Heatmap options: orange for low, clear in the middle and blue for high."""
    scale = [
        [0, tint(OTHER_CLASS, full)],
        [0.5, tint(OTHER_CLASS, 0)],
        [0.5, tint(FIT, 0)],
        [1, tint(FIT, full)],
    ]
    return {"zmin": limits[0], "zmax": limits[1], "colorscale": scale}


def two_colour_dots(values: Any, limits: Limits, bar: str | None = None) -> dict[str, Any]:
    """The same for markers. `bar` is the tick format of a colour bar, if there is to be one."""
    scale = [[0, OTHER_CLASS], [0.5, "#b9bec7"], [1, FIT]]
    marker = {"color": values, "colorscale": scale, "cmin": limits[0], "cmax": limits[1]}
    if bar is not None:
        marker["colorbar"] = {"thickness": 9, "outlinewidth": 0, "xpad": 4, "ypad": 6, "tickformat": bar}
    return marker


def guide(x: Any, y: Any, name: str = "") -> Trace:
    """A dashed line to judge the data by."""
    return line(x, y, INK, name, 1.2, "dash", opacity=0.6, hoverinfo="skip")


def dot_size(rows: int) -> float:
    return 7 if rows <= 200 else 5.5 if rows <= 600 else 4.5
