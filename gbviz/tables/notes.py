"""The wording of the reader's account of what it did."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

_SHOWN = 4


def quoted(text: str, longest: int = 40) -> str:
    text = " ".join(text[: 4 * longest].split())
    return f"“{text}”" if len(text) <= longest else f"“{text[: longest - 1]}…”"


def listed(items: Sequence[str], total: int | None = None) -> str:
    """A few of the items, and how many more there are."""
    more = (total or len(items)) - _SHOWN
    shown = [*items[:_SHOWN], f"{more:,} more"] if more > 0 else list(items)
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else shown[0]


def row_numbers(positions: Sequence[int] | np.ndarray) -> str:
    """Rows as the user counts them in the file, from 1."""
    numbers = listed([str(position + 1) for position in positions[:_SHOWN]], len(positions))
    return f"row {numbers}" if len(positions) == 1 else f"rows {numbers}"


def column_notes(remarks: Mapping[str, Mapping[str, str]]) -> list[str]:
    """One note for each thing that was done, naming the columns that it was done to."""
    columns = defaultdict(list)
    for name, done in remarks.items():
        for what, detail in done.items():
            columns[what].append(f"{quoted(name)} ({detail})" if detail else quoted(name))
    return [f"{what}: {listed(names)}." for what, names in columns.items()]
