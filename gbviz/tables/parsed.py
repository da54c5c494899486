"""What reading a column gives, and how to choose between two ways of reading it."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gbviz.tables.formats import ColumnFormat


@dataclass(frozen=True)
class Parsed:
    values: np.ndarray | pd.Categorical
    format: ColumnFormat
    remarks: dict[str, str] = field(default_factory=dict)  # what was done -> a detail, which may be empty
    doubt: str | None = None  # a cell that reads two ways, when nothing in the column says which
    is_marked: bool = False  # whether some number has a decimal or thousands mark
    units: tuple[str, ...] = ()  # those that the cells name, the commonest first
    foreign: np.ndarray | None = None  # of the distinct cells, those in another unit than the format's
    anchor: str | None = None  # the column that dates its bare months or hours


def choose(
    only_this: np.ndarray, only_that: np.ndarray, counts: np.ndarray, told: bool | None
) -> bool | None:
    """Whether to read this way, given the cells that only one way can read. None without evidence.

    What we were told stands against a few cells, but not against a file plainly written the other way.
    """
    this, that = int(counts[only_this].sum()), int(counts[only_that].sum())
    if this == that or (told is not None and abs(this - that) <= counts.sum() / 10):
        return told if told is not None or not this else True
    return this > that
