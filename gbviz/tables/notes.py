"""The wording of the reader's account of what it did."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from gbviz.errors import InputError

_SHOWN = 4
MOST_TYPED_ROWS = 10_000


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


def row_ranges(rows: Sequence[int]) -> str:
    """As people type them: 5, 12-14."""
    numbers = np.unique(rows)
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1) if rows else []
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def rows_in(typed: str) -> list[int]:
    """The reverse of `row_ranges`."""
    rows: set[int] = set()
    for part in re.findall(r"[^,;\s]+", re.sub(r"\s*[-–]\s*", "-", typed)):
        found = re.fullmatch(r"([1-9][0-9]{0,6})(?:-([1-9][0-9]{0,6}))?", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError(f"{quoted(part)} is not a row or a range of rows. Write them as in 5, 12-14.")
        rows.update(range(int(found[1]), int(found[2] or found[1]) + 1))
        if len(rows) > MOST_TYPED_ROWS:
            raise InputError(f"That is over {MOST_TYPED_ROWS:,} rows. Delete them in the file instead.")
    return sorted(rows)


def column_notes(remarks: Mapping[str, Mapping[str, str]]) -> list[str]:
    """One note for each thing that was done, naming the columns that it was done to."""
    columns = defaultdict(list)
    for name, done in remarks.items():
        for what, detail in done.items():
            columns[what].append(f"{quoted(name)} ({detail})" if detail else quoted(name))
    return [f"{what}: {listed(names)}." for what, names in columns.items()]
