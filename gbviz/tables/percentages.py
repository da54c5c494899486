"""A workbook stores 45% as 0.45, and the same sheet saved as text holds 45%. Both are read as 45."""

from decimal import Decimal

import numpy as np

from gbviz.tables.cells import Cells
from gbviz.tables.notes import quoted

AS_SHOWN = "Percent signs removed, so that 45% is 45"


class Percentage(float):
    """The stored value of a cell that is shown as a percentage."""


def as_shown(cells: Cells) -> Cells | None:
    """None if no cell is a Percentage."""
    if cells.values is None or Percentage not in set(map(type, cells.values)):
        return None
    # By moving the point, since 0.07 × 100 is not quite 7.
    return Cells.of([Decimal(repr(v)).scaleb(2) if isinstance(v, Percentage) else v for v in cells.values])


def scale_warning(name: str, unit: str | None, low: float, high: float, values: np.ndarray) -> str | None:
    """For new values that look 100 times off the training range. Bare numbers do not say which they are."""
    sizes, trained = np.abs(values[np.abs(values) > 0]), max(abs(low), abs(high))
    if not len(sizes):
        return None
    if unit == "%" and 100 * sizes.max() <= 1.5 * trained:
        then, now, mend = "percentages, with 45 for 45%", "fractions such as 0.45", "multiply"
    elif unit != "%" and 0 < trained <= 1.5 and 3 * trained < np.median(sizes) <= 150 * trained:
        then, now, mend = "fractions such as 0.45", "percentages, with 45 for 45%", "divide"
    else:
        return None
    return (
        f"In training {quoted(name)} held {then}, but these rows look like {now}. If so, {mend} them by 100."
    )
