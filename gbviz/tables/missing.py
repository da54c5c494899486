"""The ways of writing "no value"."""

import numpy as np
import pyarrow as pa

from gbviz.tables.cells import matches

_NEVER_A_LABEL = r"|(?i:#?n/a|n\.a\.?|<na>|#[a-z/0]+[!?]|#nv)|NaN|nan|NAN|NaT|NULL|null|\(null\)|\\N"
_SIGNS = r"[-–—?？*.…_/]+|##+"
# Among numbers or dates, words that could be labels elsewhere also mean "no value".
MISSING = (
    rf"{_NEVER_A_LABEL}|{_SIGNS}|:|无|缺失|暂无"
    r"|(?i:na|nan|null|none|nil|missing|unknown|n[./]?d\.?|[-+]?(?:inf|infinity|∞))"
)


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
