"""Digits that name something and measure nothing: postcodes, phone numbers, and codes such as 94E5."""

import re

from gbviz.tables.cells import Cells, sample

AS_CODES = "Kept as labels, being codes or phone numbers"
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


def are_codes(cells: Cells, name: str) -> bool:
    seen = [cell.strip() for cell in sample(cells.text) if re.search(r"\d", cell)]

    def all_like(pattern: str) -> bool:
        return bool(seen) and all(re.fullmatch(pattern, cell) for cell in seen)

    if all_like(r"\d+(?:E\d+)?") and any(re.fullmatch(_LETTERED, cell) for cell in seen):
        return True
    return any(all_like(cell) and re.search(named, name) for named, cell in _SORTS)
