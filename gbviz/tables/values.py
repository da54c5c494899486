"""Telling one cell of data from a word, before any column has a type."""

import re
import unicodedata
from functools import lru_cache

from gbviz.tables.dates import looks_like_date
from gbviz.tables.numbers import is_number


@lru_cache(maxsize=512)  # the first rows are asked about many times
def is_value(cell: str) -> bool:
    """Whether a cell is a number or a date, as opposed to a word."""
    if len(cell) > 50 or not re.search(r"\d", cell):
        return False
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
    return is_number(cell) or looks_like_date(cell)
