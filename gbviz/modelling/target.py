"""The column to predict: a number, or one class against the others."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gbviz.errors import InputError
from gbviz.modelling.features import LARGEST, kind_of
from gbviz.tables.columns import convert
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.labels import SAME_TRUTH, label_key, label_text

MAX_CLASSES = 100
YES_WORDS = {"1", "yes", "y", "true", "t", "positive", "pos", "success", "ja", "oui", "si", "sí", "是"}


@dataclass(frozen=True)
class Target:
    name: str
    positive: str | None = None  # the class being predicted; None for a number
    negative: str | None = None  # the other class, or "not <positive>" when there are several

    @property
    def prediction_name(self) -> str:
        if self.positive is None:
            return f"Predicted {self.name}"
        return f"Chance that {self.name} is {self.positive}"


def check_target(name: str, typed: pd.Series) -> None:
    if kind_of(typed) == "date":
        raise InputError(f"“{name}” holds dates. Pick a column of numbers or classes as the target.")
    if not typed.count():
        raise InputError(f"“{name}” is empty. Pick another column as the target.")
    distinct = typed.nunique()
    if distinct < 2:
        raise InputError(f"“{name}” has the same value in every row. Pick a target that varies.")
    if kind_of(typed) == "number" and typed.abs().max() > LARGEST:
        raise InputError(f"“{name}” has values beyond {LARGEST:g}. Rescale it, or remove those rows.")
    if kind_of(typed) == "category" and (distinct > MAX_CLASSES or distinct == typed.count() > 4):
        raise InputError(
            f"“{name}” has {distinct:,} different labels, too many to be classes. Pick another target."
        )


def holds_classes(typed: pd.Series) -> bool:
    return kind_of(typed) == "category" or (kind_of(typed) == "number" and typed.nunique() == 2)


def classes_of(typed: pd.Series) -> list[str]:
    """The class labels, the default one to predict first: a yes, the rarer of two, or the commonest."""
    if kind_of(typed) == "number":
        return [label_text(value) for value in np.sort(typed.dropna().unique())[::-1]]
    codes, labels = pd.factorize(typed.dropna())
    counts = np.bincount(codes) * (1 if len(labels) == 2 else -1)
    order = sorted(range(len(labels)), key=lambda k: (label_key(labels[k]) not in YES_WORDS, counts[k]))
    return [labels[k] for k in order]


def encode_classes(name: str, typed: pd.Series, positive: object) -> tuple[Target, np.ndarray]:
    """The target and (rows,) values of +1 for the positive class and -1 for the rest."""
    classes = classes_of(typed)
    wanted = classes[0] if positive is None else label_text(positive)
    by_key, key = {label_key(label): label for label in classes}, label_key(wanted)
    label = by_key.get(key) or by_key.get(SAME_TRUTH.get(key, key))
    if label is None:
        raise InputError(f"“{name}” has no class “{wanted}”. Pick one of: {', '.join(classes[:20])}.")
    others = [other for other in classes if other != label]
    is_positive = (convert(typed, ColumnFormat(kind="category")) == label).to_numpy()
    return Target(name, label, others[0] if len(others) == 1 else f"not {label}"), 2.0 * is_positive - 1
