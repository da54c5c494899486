"""What a dashboard is made of. player/web/panel.js draws these."""

from dataclasses import dataclass, field
from typing import Any

from gbviz.present.theme import Figure, Trace

TALL = 35  # the height of a panel that has the screen to itself


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]
    rounds: list[int] | None = None  # where a click on each row jumps to


@dataclass
class Branch:
    """A box in a tree diagram, with all that grows from it."""

    condition: str
    rows: str
    value: str  # of a leaf
    colour: str
    branches: list[Branch]


@dataclass
class Tiles:
    """Small charts on one y scale, of which as many show as there is room for."""

    tiles: list[Chart]
    key: list[Trace] = field(default_factory=list)  # traces for the panel's key
    lit: int | None = None  # the entrant to light; by default each round's winner


@dataclass
class Readings:
    """What pointing at a chart of rounds reads out. Such a chart shows the round, and jumps on a click."""

    last: int
    values: dict[str, Any]  # by name, a number or a text for each round from 0
    marked: list[int] = field(default_factory=list)  # rounds that draw the pointer to them


@dataclass
class Chart:
    figure: Figure | Tiles | Table | Branch
    note: str = ""
    label: str = ""  # in the panel's menu, when it has several charts
    entrants: list[int] = field(default_factory=list)  # whose wins it shows, numbered as in `Panel.chosen`
    enlarged: Figure | None = None  # a fuller figure, for when the panel is enlarged
    readings: Readings | None = None
    # From which round the y axis is which, with a remark to put before the note.
    zooms: list[tuple[int, dict[str, Any], str]] = field(default_factory=list)


@dataclass
class Panel:
    title: str
    charts: list[Chart] = field(default_factory=list)
    swatch: str | None = None  # a colour beside the title
    wide: bool = False
    height: float = TALL  # in lines of text; a dashboard that fills the screen ignores it
    follows: bool = False  # show the chart of the round's winner
    chosen: list[int] = field(default_factory=list)  # the winners of rounds 1..M


@dataclass
class Stage:
    """One part of a round: what happens, its formula with this round's numbers, and its pictures."""

    title: str
    story: str
    formula: str
    panels: list[Panel]
    columns: int = 3


def panel(title: str, figure: Figure | Tiles | Table | Branch, note: str = "", **options: Any) -> Panel:
    return Panel(title, [Chart(figure, note)], **options)


def columns_for(panels: int) -> int:
    return 2 if panels == 4 else min(panels, 3)
