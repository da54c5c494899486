"""A dashboard as bytes: a JSON header, then its arrays. web/deserialize.js reads it."""

import json
import struct
from dataclasses import dataclass, field, is_dataclass, replace
from typing import Any

import numpy as np

from gbviz.present.panels import Panel, Stage

GAP = -32768  # stands for a value that is not drawn


class Frames:
    """Arrays that change with the round, each as int16 with an offset and a scale."""

    def __init__(
        self, values: np.ndarray, limits: tuple[float, float], rounds: list[int] | None = None
    ) -> None:
        """`values` has a row for each round from 0, or for each of `rounds` that shows until the next.

        Values far outside `limits` are left out, to keep precision.
        """
        self.rounds = rounds
        reach = 3 * (limits[1] - limits[0]) or np.inf
        floor, ceiling = limits[0] - reach, limits[1] + reach
        lows, highs = values.min(axis=1), values.max(axis=1)
        far = None
        if not (floor <= lows.min() and highs.max() <= ceiling):
            far = ~((values >= floor) & (values <= ceiling))
            values = np.where(far, limits[0], values)
            lows, highs = values.min(axis=1), values.max(axis=1)
        self.offsets, self.scales = (lows + highs) / 2, (highs - lows) / 65_000
        centred = values - self.offsets[:, None]
        centred /= np.where(self.scales > 0, self.scales, 1)[:, None]
        self.codes = np.rint(centred, out=centred).astype("<i2")
        if far is not None:
            self.codes[far] = GAP

    def view(self, lag: int = 0) -> Moving:
        return Moving(self, 0, self.codes.shape[1], lag)


@dataclass(frozen=True)
class Moving:
    """Stands in a trace for numbers that change with the round."""

    frames: Frames
    start: int
    stop: int
    lag: int = 0  # rounds behind the current one
    across: int | None = None  # the row length, for a heatmap

    def reshape(self, rows: int, across: int) -> Moving:
        """Into as many rows as it takes, like an array's."""
        return replace(self, across=across)

    def __getitem__(self, part: slice) -> Moving:
        start, stop, _ = part.indices(self.stop - self.start)
        return replace(self, start=self.start + start, stop=self.start + stop)


@dataclass
class Timeline:
    best: int | None  # None when nothing is held out
    best_hint: str
    sentences: list[str]  # rounds 0..M
    planned: int = 0  # the slider leaves room for this many rounds
    growing: bool = False  # more rounds are on their way
    complete: bool = True  # the held-out errors are here too


@dataclass
class Dashboard:
    panels: list[Panel]
    columns: int = 2
    timeline: Timeline | None = None  # with a timeline and anything to show, it fills the screen
    stages: list[Stage] = field(default_factory=list)  # in place of panels, for a single round
    lesson: str = ""  # shown in the full screen, which hides the rest of the page


def serialize(dashboard: Dashboard, for_file: bool = False) -> bytes:
    """In a file, frames are stored as changes from the frame before, which compress far better."""
    chunks: list[bytes] = []
    stored: dict[int, tuple[np.ndarray, list[int]]] = {}  # holds each array, so that its id stays its own
    size = 0

    def store(array: np.ndarray, kind: str, as_changes: bool = False) -> list[int]:
        nonlocal size
        if id(array) not in stored:
            data = np.diff(array, axis=0, prepend=0) if as_changes else array
            chunks.append(data.astype(kind, copy=False).tobytes())
            stored[id(array)] = array, [size, size + len(chunks[-1])]
            size += len(chunks[-1])
        return stored[id(array)][1]

    def describe(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return {"$numbers": store(value, "<f8"), "across": value.shape[1] if value.ndim == 2 else None}
        if isinstance(value, Frames):
            parts = {"offsets": value.offsets, "scales": value.scales, "rounds": value.rounds}
            codes = store(value.codes, "<i2", for_file)
            return {"$codes": codes, "width": value.codes.shape[1], "changes": for_file, **parts}
        return vars(value) if is_dataclass(value) else value.item()

    header = json.dumps(dashboard, default=describe, allow_nan=False, separators=(",", ":")).encode()
    return b"".join([struct.pack("<I", len(header)), header, *chunks])
