"""How a cell is spelt as a label, and when two spellings are the same label."""

import datetime as dt
import re
import unicodedata
from decimal import Decimal

import numpy as np

# Controls, zero-width characters and byte-order marks: they cannot be seen in a cell.
_INVISIBLE = "\0\x1a\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"
PADDING = " \t\r\n\v\f\xa0\u2009\u202f\u3000" + _INVISIBLE
_IGNORED = re.compile(rf"[{_INVISIBLE}]|(?<=[^\W\d]{{2}})\.$")
SAME_TRUTH = {"true": "1", "false": "0", "1": "true", "0": "false"}  # keys that programs write for each other


def label_key(text: str) -> str:
    """The same for spellings that differ only by case, spacing, Unicode form or a final full stop."""
    folded = unicodedata.normalize("NFKC", text).casefold().strip(PADDING)
    return " ".join(_IGNORED.sub("", folded).split())


def label_text(value: object) -> str:
    """Any cell value as a label: 3.0 is "3", True is "True", and text is trimmed."""
    if isinstance(value, Decimal) and value.is_finite():
        return f"{value:f}".rstrip("0").rstrip(".") if "." in f"{value:f}" else f"{value:f}"
    if isinstance(value, float | np.floating):
        return str(int(value)) if float(value).is_integer() and abs(float(value)) < 1e16 else str(value)
    if isinstance(value, dt.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return str(value).strip(PADDING)
