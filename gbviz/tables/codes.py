"""Digits that name something and measure nothing: postcodes, phone numbers, store numbers, and 94E5."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from gbviz.tables.cells import Cells, sample
from gbviz.tables.parsed import Parsed

AS_CODES = "Kept as labels, being codes or phone numbers"
AS_NUMBERED = "Taken for codes, so kept as labels"
_ENDING = r"[ _.-]*(?:code|no|nr|number|nummer)?\.?$"
# A column's name, and what all of its cells look like. Under "Mobile" there may as well be sales.
_SORTS = (
    (rf"(?i)(?:(?<![a-z])(?:zip|postal|plz)|post ?code|postleitzahl){_ENDING}|邮编", r"\d{3,9}(?:\.0)?"),
    (
        rf"(?i)(?:(?<![a-z])(?:tel|fax|mobile)|phone|telefon){_ENDING}|电话|手机号",
        r"\+?\d(?: ?\d){8,}(?:\.0)?",
    ),
    ("", r"(?:\+|00?)[1-9](?: ?\d){8,}"),
)
_LETTERED = r"\d{2,}E\d+"  # a program would write 9.4E+06
# The whole name, and singular: "Stores" and "Distance to store" are amounts.
_NUMBERED_THING = re.compile(
    r"(?i)(?:store|shop|branch|outlet|dept|department|warehouse|plant|site|station|route|clinic|hospital|"
    r"supplier|vendor|brand|category|segment|channel|region|zone|district|county|state|country|subject|"
    r"firm|company|sector|industry|farm|restaurant|machine|operator|location|territory|"
    r"item|product|article|artikel|sku|"
    r"(?:school|city|team|office|hotel)(?=.*\w|.*#)|"  # bare, these may be years of school or miles a gallon
    r"filiale|tienda|magasin|门店)[ _.-]*(?P<numbered>id|no|nr|nbr|num|number|code|#|编号)?\.?"
)
_ANY_ID = re.compile(
    r"(?:\w[ _.-]+(?i:id)|[a-z]I[dD]|"
    r"(?i:(?:account|client|contract|customer|loan|meter|policy)[ _.-]*(?:no|nr|number)\.?))\s*$"
)
RECURRING = 8  # rows
FEW_CODES = 30  # so few of any kind of ID are plans or grades, and not cases


def are_codes(cells: Cells, name: str) -> bool:
    seen = [cell.strip() for cell in sample(cells.text) if re.search(r"\d", cell)]

    def all_like(pattern: str) -> bool:
        return bool(seen) and all(re.fullmatch(pattern, cell) for cell in seen)

    if all_like(r"\d+(?:E\d+)?") and any(re.fullmatch(_LETTERED, cell) for cell in seen):
        return True
    return any(all_like(cell) and re.search(named, name) for named, cell in _SORTS)


def numbers_things(parsed: Parsed, name: str, dates: Sequence[np.ndarray]) -> bool:
    """Such as Store 1 to 45, where store 7 is no more like store 8 than like any other.

    `dates` are the table's columns of them.
    """
    named = _NUMBERED_THING.fullmatch(name.strip())
    if not (named or _ANY_ID.search(name)) or parsed.format.kind != "number" or parsed.format.unit:
        return False
    values = np.asarray(parsed.values, float)
    distinct, counts = np.unique(known := values[~np.isnan(values)], return_counts=True)
    if not 2 <= len(distinct) <= len(known) / 2 or (distinct % 1).any():
        return False
    recur = np.quantile(counts, 0.25) >= RECURRING
    if not named:
        is_few = len(distinct) < min(FEW_CODES, len(known) / 5)
        return is_few or bool(recur and any(_names_series(values, own) for own in dates))
    # Under a bare "Store" there may as well be sales, but those start at 0, or are sparse and round or rare.
    is_dense = np.ptp(distinct) < 3 * len(distinct)
    return bool(named["numbered"] or (distinct[0] >= 1 and (is_dense or (recur and (distinct % 5).any()))))


def _names_series(ids: np.ndarray, dates: np.ndarray) -> bool:
    """As a loan has one row a month. Left out as an identifier, it would leave that job to its income."""
    rows = pd.DataFrame({"id": ids, "date": dates})
    return bool(len(rows) >= rows.nunique().prod() / 5 and rows.duplicated().mean() <= 0.01)
