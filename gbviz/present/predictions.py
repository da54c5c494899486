"""Predictions as a list to act on: the columns added to the user's own, and their wording."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from gbviz.analysis.predictions import Predictions
from gbviz.modelling.features import find_columns
from gbviz.modelling.roles import why_unusable
from gbviz.present.tasks import task_of
from gbviz.present.tasks.task import PredictionColumn
from gbviz.present.words import number, value_of
from gbviz.tables.labels import label_key, name_key
from gbviz.tables.read import Reading

HIGHEST, LOWEST, WORST, IN_PLACE = "Highest prediction", "Lowest prediction", "Worst miss", "As in the file"
LONG_NUMBER = 12  # characters


@dataclass(frozen=True, eq=False)
class Listing:
    predictions: Predictions
    reading: Reading
    cells: pd.DataFrame  # as text
    identifier: str | None

    @cached_property
    def actual(self) -> str | None:
        """The column that holds the target, if the rows have one."""
        return _column_named(self.cells, self.predictions.model.target.name)

    @property
    def orders(self) -> list[str]:
        return [HIGHEST, LOWEST, WORST, IN_PLACE] if self.actual else [HIGHEST, LOWEST, IN_PLACE]

    def find(self, order: str, search: str = "") -> np.ndarray:
        """The positions of the rows whose identifier has `search` in it, or whose row number it is."""
        sizes = {HIGHEST: -self.predictions.predicted, LOWEST: self.predictions.predicted}
        if order == WORST and self.actual:
            sizes[WORST] = -self.predictions.misses(self.reading.table[self.actual])
        rows = np.argsort(sizes[order], kind="stable") if order in sizes else np.arange(len(self.cells))
        if not (search := search.strip()):
            return rows
        if not self.identifier:
            return rows[self.reading.rows[rows].astype(str) == search]
        names = self.cells[self.identifier].str.strip().str.lower().take(rows)
        exact, partial = (names == search.lower()).to_numpy(), names.str.contains(search.lower(), regex=False)
        return np.concatenate([rows[exact], rows[partial.to_numpy() & ~exact]])

    def name_of(self, row: int) -> str:
        name = self.cells[self.identifier].iloc[row].strip() if self.identifier else ""
        return f"{self.identifier}: {name}" if name else f"Row {self.reading.rows[row]:,} of the file"

    def values(self, rows: np.ndarray, j: int) -> pd.Series:
        """Input j of these rows as the file has it, or in words for a part of a date."""
        model, x = self.predictions.model, self.predictions.x[j, rows]
        one = model.inputs[j]
        if one.part not in (None, "trend"):
            distinct, places = np.unique(x, return_inverse=True)
            return pd.Series(
                np.array([value_of(one, value) for value in distinct], object)[places], dtype="str"
            )
        text = self._features[one.source].take(rows).reset_index(drop=True).str.strip()
        if (
            one.format.kind == "number"
            and (long := (text.str.len() > LONG_NUMBER).to_numpy() & ~np.isnan(x)).any()
        ):
            text[long] = [number(value, 6) for value in x[long]]
        return text.mask(np.isnan(x), "missing")

    def reasons(self, rows: np.ndarray) -> dict[str, pd.Series]:
        """Such as "▲ Calls: 5". A pair names both of its values."""
        model, found, columns = self.predictions.model, self.predictions.reasons(rows), {}
        names = [model.features[one.source] if one.part == "trend" else one.name for one in model.inputs]
        for k, (picks, raises) in enumerate(zip(found.picks, found.raises, strict=True), 1):
            texts = np.full(len(rows), "", object)
            for pick in np.unique(picks[picks >= 0]):
                own = picks == pick
                first, *second = (f"{names[j]}: " + self.values(rows[own], j) for j in found.terms[pick])
                said = first + " with " + second[0] if second else first
                texts[own] = np.where(raises[own], "▲ ", "▼ ").astype(object) + said.to_numpy(object)
            if (picks >= 0).any():
                columns[f"Reason {k}"] = pd.Series(texts, dtype="str")
        return columns

    def download(self, rows: np.ndarray) -> pd.DataFrame:
        """The file's own cells, then the predictions under names that the file does not use."""
        predictions = self.predictions
        added = prediction_table(predictions).iloc[rows].reset_index(drop=True)
        added["Rank"] = pd.array(predictions.ranks[rows], "Int64")
        if predictions.trained_on.any():
            added["Trained on this row"] = np.where(predictions.trained_on[rows], "Yes", "No")
        own = self.reading.stored_cells() if self.reading.sheets else self.cells
        return beside(own.iloc[rows].reset_index(drop=True), added.assign(**self.reasons(rows)))

    @cached_property
    def _features(self) -> list[pd.Series]:
        return find_columns(self.cells, self.predictions.model.features)


def prediction_columns(predictions: Predictions) -> list[PredictionColumn]:
    model, m = predictions.predictors[0]
    return task_of(model).columns(predictions, m)


def prediction_table(predictions: Predictions) -> pd.DataFrame:
    return pd.DataFrame({column.name: column.values for column in prediction_columns(predictions)})


def beside(own: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    taken, names = {label_key(name) for name in own.columns}, []
    for name in added.columns:
        while label_key(name) in taken:
            name += " new"
        names.append(name)
    return pd.concat([own, added.set_axis(names, axis=1)], axis=1)


def find_identifier(table: pd.DataFrame, used: list[str], known: str | None = None) -> str | None:
    """The column that names the rows: one called `known`, or the first unused one that reads like it."""
    keys = set(map(name_key, used))
    others = [name for name in table.columns if name_key(name) not in keys]
    named = (name for name in others[:50] if why_unusable(name, table[name]) == "identifier")
    return (_column_named(table, known) if known else None) or next(named, None)


def provenance(predictions: Predictions) -> str:
    """Which of the table's own rows were predicted fairly."""
    trained, total = int(predictions.trained_on.sum()), len(predictions.by)
    if not trained:
        return "Each row is predicted by a run that did not train on it, as a new row would be."
    if trained == total:
        return "The model trained on these rows, so it knows them better than it will know new ones."
    return (
        f"Of {total:,} rows, a run that did not train on them predicts {total - trained:,}. "
        "The others are marked: the model knows them better than it will know new ones."
    )


def _column_named(table: pd.DataFrame, wanted: str) -> str | None:
    return next((name for name in table.columns if name_key(name) == name_key(wanted)), None)
