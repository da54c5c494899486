"""The ways of writing "no value"."""

import numpy as np
import pyarrow as pa

from gbviz.tables.cells import matches

_NEVER_A_LABEL = r"|(?i:#?n/a|n\.a\.?|<na>|#[a-z/0]+[!?]|#nv)|NaN|nan|NAN|NaT|NULL|null|\(null\)|\\N"
_SIGNS = r"[-–—?？*.…_/]+|##+"
# Among numbers or dates, words that could be labels elsewhere also mean "no value".
MISSING = (
    rf"{_NEVER_A_LABEL}|{_SIGNS}|:(?: ?[a-z]{{1,3}})?|\[[a-z]\]|无|缺失|暂无"
    r"|(?i:na|nan|null|none|nil|missing|unknown|n[./]?d\.?|[-+]?(?:inf|infinity|∞))"
)

_NINES = [float(f"{sign}{'9' * n}{end}") for sign in "-+" for n in range(2, 10) for end in ("", ".9", ".99")]
# Surveys put "refused" and "does not know" next to "no answer": 997, 998, 999, or 7777, 8888, 9999.
_NEIGHBOURS = [
    sign * float(code)
    for sign in (-1, 1)
    for n in range(1, 9)
    for d in "78"
    for code in ("9" * n + d, d * (n + 1))
]


def missing_codes(numbers: np.ndarray) -> tuple[float, ...]:
    """Numbers such as -9999 that lie far from all the others."""
    if not len(numbers):
        return ()
    ends = {float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))}
    if ends.isdisjoint(_NINES):
        return ()
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    suspect = np.isin(values, _NINES + _NEIGHBOURS)
    others = values[~suspect]
    if len(others) < 2:
        return ()
    span = others[-1] - others[0]
    below, above = others[0] - values, values - others[-1]
    far = (below > 2 * span) | ((values < 0) & (others[0] >= 0) & (counts > 1))
    if np.mean(np.floor(others) % 10 == 9) < 0.5:  # or they are prices
        far |= (above > 5 * span) & (above > others[-1]) & ((values > 100) | (counts > 1))
    codes = values[suspect & far]
    return tuple(codes.tolist()) if np.isin(codes, _NINES).any() else ()


def missing_labels(labels: pa.Array) -> np.ndarray:
    """Which of a category's labels mean "no value". "NA" and "-" are real among others of their sort."""
    missing = matches(labels, f"{_NEVER_A_LABEL}|{_SIGNS}|NA")
    if missing.any():
        others = labels.filter(~missing)
        if (matches(others, "[A-Z]{2}|EMEA|APAC|LATAM") & ~matches(others, "NO|OK")).any():
            missing = missing & ~matches(labels, "NA")
        if matches(others, r"[+±]+").any():
            missing = missing & ~matches(labels, "-+")
        if matches(labels, r"\*+").sum() > 1:
            missing = missing & ~matches(labels, r"\*+")
    return missing
