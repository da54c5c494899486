"""The order that a reader expects labels in, if they have one."""

import re
from collections.abc import Sequence

import numpy as np

from gbviz.modelling.inputs import MONTHS, WEEKDAYS

_SEQUENCES = (
    WEEKDAYS,
    WEEKDAYS[6:] + WEEKDAYS[:6],
    MONTHS,
    ("Spring", "Summer", "Autumn", "Fall", "Winter"),
    ("None", "Very low", "Low", "Normal", "Medium", "Moderate", "High", "Very high", "Urgent", "Critical"),
    ("Small", "Medium", "Large"),
    ("Very poor", "Poor", "Fair", "Average", "Good", "Very good", "Excellent"),
    ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"),
)


def natural_order(labels: Sequence[str]) -> list[int] | None:
    """For days, months, seasons, grades, and labels that differ in their numbers."""
    words = [label.casefold().rstrip(".") for label in labels]
    for sequence in _SEQUENCES:
        places = [
            next(
                (k for k, name in enumerate(sequence) if len(word) > 1 and name.casefold().startswith(word)),
                None,
            )
            for word in words
        ]
        if None not in places:
            return np.argsort(np.array(places), kind="stable").tolist()
    numbers = [re.search(r"\d+(?:\.\d+)?", word) for word in words]
    starts = {
        word[: found.start()].strip("<>≤≥= $€£") for word, found in zip(words, numbers, strict=True) if found
    }
    if all(numbers) and len(starts) == 1:
        keys = [
            (float(found[0]), word[0] not in "<≤")
            for word, found in zip(words, numbers, strict=True)
            if found
        ]
        return sorted(range(len(keys)), key=keys.__getitem__)
    return None
