"""How a cell is spelt as a label, and when two spellings are the same label."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal

import numpy as np
import pandas as pd

# Controls, zero-width characters and byte-order marks: they cannot be seen in a cell.
_INVISIBLE = "\0\x1a\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"
PADDING = " \t\r\n\v\f\xa0\u2009\u202f\u3000" + _INVISIBLE
_FLOATS = (float, np.floating)
_IGNORED = re.compile(rf"[{_INVISIBLE}]|(?<=[^\W\d]{{2}})\.$")

# Answers that people and programs write in several ways. The letters are safe only among their own kind.
_ANSWERS = (
    ("yes y true t 1 ja oui sí si sim 是", "no n false f 0 nein nee non não 否"),
    ("male m", "female f"),
)
_SIDES = [{word: side for side, words in enumerate(pair) for word in words.split()} for pair in _ANSWERS]


def label_key(text: str) -> str:
    """The same for spellings that differ only by case, spacing, Unicode form or a final full stop."""
    folded = unicodedata.normalize("NFKC", text).casefold().strip(PADDING)
    return " ".join(_IGNORED.sub("", folded).split())


def name_key(text: str) -> str:
    """The same for a column's name as a database would spell it: Signup date, signup_date, SignupDate."""
    return re.sub(r"(?<!\d)[ _]|[ _](?!\d)", "", label_key(text)).replace("_", " ")


def label_text(value: object) -> str:
    """Any cell value as a label: 3.0 is "3", True is "True", and text is trimmed."""
    if isinstance(value, _FLOATS):
        return str(int(value)) if float(value).is_integer() and abs(float(value)) < 1e16 else str(value)
    if isinstance(value, Decimal) and value.is_finite():
        return f"{value:f}".rstrip("0").rstrip(".") if "." in f"{value:f}" else f"{value:f}"
    if isinstance(value, dt.datetime):
        return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    if isinstance(value, dt.timedelta):
        return str(pd.Timedelta(value))  # with its days, even if none: 20:00:00 would be a time of day
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return str(value).strip(PADDING)


def same_answers(labels: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """Pairs such as ("Y", "Yes"): each label that means the same as a longer one, and that one."""
    sides = _sides([label_key(label) for label in labels])
    pairs = []
    for side in (0, 1):
        spellings = [label for label in labels if sides.get(label_key(label)) == side]
        fullest = max(spellings, key=len, default="")
        pairs += [(label, fullest) for label in spellings if label != fullest]
    is_third_code = len(pairs) == 1 and len(pairs[0][1]) == 1  # as T is beside Y and N
    return () if is_third_code else tuple(pairs)


def match_labels(labels: Iterable[str], known: Sequence[str]) -> list[int | None]:
    """For each label, the position of the known one that it stands for.

    Failing the same spelling, that is the only one with the same meaning: 1067 for 01067, or True for yes.
    """
    keys = [label_key(label) for label in known]
    exact = {key: position for position, key in enumerate(keys)}
    sides = _sides(keys)
    by_meaning: dict[str | int, int | None] = {}
    for key, position in exact.items():
        meaning = sides.get(key, _bare_number(key))
        by_meaning[meaning] = None if meaning in by_meaning else position

    def find(key: str) -> int | None:
        bare = _bare_number(key)
        return exact.get(key, by_meaning.get(sides.get(bare, bare)))

    spelt = {label: position for position, label in enumerate(known)}
    return [spelt[label] if label in spelt else find(label_key(label)) for label in labels]


def _sides(keys: Sequence[str]) -> dict[str, int]:
    """The words for the two answers that these labels are about. One other word may be among them."""
    for sides in _SIDES:
        others = [key for key in keys if key not in sides]
        if not others or (len(others) == 1 and len(keys) > 2 and re.match(r"\D{3}", others[0])):
            return sides
    return {}


def _bare_number(key: str) -> str:
    """A code as it is after being stored as a number: 007 and 7.0 are 7, and 1.50 is 1.5."""
    found = re.fullmatch(r"0*(\d+)(?:\.0*|(\.\d*[1-9])0*)?", key) if len(key) < 50 else None
    return found[1] + (found[2] or "") if found else key
