"""The column to predict: a number, or classes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gbviz.errors import InputError
from gbviz.modelling.features import LARGEST, kind_of
from gbviz.tables.columns import convert
from gbviz.tables.formats import ColumnFormat, formats_of
from gbviz.tables.labels import label_key, label_text, match_labels

MAX_CLASSES = 100
YES_WORDS = {"1", "yes", "y", "true", "t", "positive", "pos", "success", "ja", "oui", "si", "sí", "是"}


@dataclass(frozen=True)
class Target:
    name: str
    positive: str | None = None  # the class being predicted; None for a number
    classes: tuple[str, ...] = ()  # those told apart; for one against the rest, it and "not <positive>"
    unit: str | None = None  # that a number's cells were written in

    @property
    def negative(self) -> str | None:
        """The name of all that is not the positive class."""
        others = [label for label in self.classes if label != self.positive]
        return None if not others else others[0] if len(others) == 1 else f"not {self.positive}"

    @property
    def rest(self) -> int | None:
        """The place of the class that stands for all other labels, if there is one."""
        return 1 if self.classes[1:] == (f"not {self.positive}",) else None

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


def number_target(name: str, typed: pd.Series) -> Target:
    return Target(name, unit=formats_of(typed).get(name, ColumnFormat()).unit)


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


def encode_classes(
    name: str, typed: pd.Series, positive: object, every_class: bool
) -> tuple[Target, np.ndarray]:
    """The target, and (rows,) each row's place in its classes."""
    classes = classes_of(typed)
    wanted = classes[0] if positive is None else label_text(positive)
    if (focus := match_labels([wanted], classes)[0]) is None:
        raise InputError(f"“{name}” has no class “{wanted}”. Pick one of: {', '.join(classes[:20])}.")
    positive = classes[focus]
    classes = classes[::-1] if kind_of(typed) == "number" else sorted(classes, key=label_key)
    labels = convert(typed, ColumnFormat(kind="category", merged=()))
    codes = pd.Index(classes).get_indexer(labels.cat.categories)[labels.cat.codes.to_numpy()]
    if every_class or len(classes) == 2:
        return Target(name, positive, tuple(classes)), codes
    return Target(name, positive, (positive, f"not {positive}")), 1 * (codes != classes.index(positive))
