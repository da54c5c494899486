"""A fitted model, and what it says of a table."""

import os
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
import pandas as pd

from gbviz.boosting.problem import Term
from gbviz.errors import InputError
from gbviz.modelling import model_file
from gbviz.modelling.bands import term_grid
from gbviz.modelling.features import encode_table, warn_of_unknown_values
from gbviz.modelling.findings import Band, Findings
from gbviz.modelling.inputs import Input, expand, find_inputs, term_name
from gbviz.modelling.model_parts import ModelParts
from gbviz.tables.formats import ColumnFormat

UNTESTED = (
    "No row was held out of this model's training, or its file is from gbviz 0.1.0, so it has no {}. "
    "Fit it again with the default validation."
)


@dataclass(eq=False, repr=False)
class Model(ModelParts):
    """docs/api.md describes the methods that take a table. The others take x, which is (inputs, rows)."""

    def __repr__(self) -> str:
        early = f"; stopped because {self.stopped}" if self.stopped else ""
        return f"<gbviz.Model: {self.target.prediction_name}, {self.last_round} rounds{early}>"

    def adopt(self, errors: list[float], spreads: list[float], best_round: int, findings: Findings) -> None:
        """Take on the folds' judgement. The errors come last, since they tell readers that it has arrived."""
        self.picked_round, self.findings, self.validation_spreads = best_round, findings, spreads
        self.validation_errors = errors

    @property
    def features(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def positive(self) -> str | None:
        return self.target.positive

    @property
    def classes(self) -> list[str] | None:
        return list(self.target.classes) or None

    @property
    def focus(self) -> int:
        """The output that `predict` speaks of."""
        return self.target.classes.index(self.positive or "") if len(self.ensemble.start) > 1 else 0

    @property
    def formats(self) -> dict[str, ColumnFormat]:
        """For `read_table`, to read new rows as the training rows were read."""
        return {column.name: column.format for column in self.columns}

    @property
    def stopped(self) -> str | None:
        return self.ensemble.stopped

    @property
    def last_round(self) -> int:
        return len(self.ensemble.steps)

    @property
    def best_round(self) -> int:
        return self.last_round if self.picked_round is None else self.picked_round

    @property
    def beats_baseline(self) -> bool | None:
        verdict = self.findings.verdict
        return None if verdict is None else verdict.beats_baseline

    @property
    def pairs(self) -> list[tuple[str, ...]]:
        """Those that have a part in the model at its best round."""
        return [
            tuple(self.inputs[j].name for j in term)
            for term in self.ensemble.terms(self.best_round)
            if len(term) > 1
        ]

    @property
    def history(self) -> pd.DataFrame:
        ensemble = self.ensemble
        return pd.DataFrame(
            {
                "feature": [
                    None,
                    *(weak.name([one.name for one in self.inputs]) for weak in ensemble.learners),
                ],
                "step": [np.nan, *ensemble.steps],
                "train_error": ensemble.errors,
                "validation_error": self.validation_errors or np.nan,
                "validation_spread": self.validation_spreads or np.nan,
            }
        ).rename_axis("round")

    def term_name(self, term: Term) -> str:
        return term_name(self.inputs, term)

    def expand(self, encoded: np.ndarray) -> np.ndarray:
        """x from (features, rows) encoded values."""
        return expand(self.inputs, encoded)

    def score(self, x: np.ndarray, round: int | None = None) -> np.ndarray:
        """(outputs, rows) F_m."""
        return self.ensemble.score(x, self._round(round))

    def chances(self, f: np.ndarray) -> np.ndarray:
        """(classes, rows) from (outputs, rows) scores."""
        chances = self.family.predict(f)
        if len(chances) == len(self.target.classes):
            return chances
        return np.array(
            [chances[0] if label == self.positive else 1 - chances[0] for label in self.target.classes]
        )

    def raw_score(self, table: pd.DataFrame, round: int | None = None) -> np.ndarray:
        f = self.score(self.expand(self._encode(table)), round)
        return f.T if len(f) > 1 else f[0]

    def predict(self, table: pd.DataFrame, round: int | None = None) -> np.ndarray:
        return self.family.predict(self.score(self.expand(self._encode(table)), round))[self.focus]

    def predict_proba(self, table: pd.DataFrame, round: int | None = None) -> pd.DataFrame:
        if not self.classes:
            raise InputError(
                f"“{self.target.name}” is a number, so it has no chances. Use predict or predict_range."
            )
        chances = self.chances(self.score(self.expand(self._encode(table)), round))
        return pd.DataFrame(chances.T, table.index, self.classes)

    def predict_range(self, table: pd.DataFrame, coverage: float = 0.8) -> pd.DataFrame:
        if self.classes:
            raise InputError(f"“{self.target.name}” holds classes, so it has no ranges. Use predict_proba.")
        if not isinstance(coverage, Real) or not 0 < float(coverage) < 1:
            raise InputError(
                f"coverage cannot be {coverage!r:.40}. Use a number between 0 and 1, such as 0.8."
            )
        if (ranges := self.findings.ranges) is None:
            raise InputError(UNTESTED.format("ranges"))
        encoded = self._encode(table)
        low, high = ranges.around(self.family.predict(self.score(self.expand(encoded)))[0], encoded, coverage)
        return pd.DataFrame({"low": low, "high": high}, table.index)

    def contributions(self, table: pd.DataFrame, round: int | None = None) -> pd.DataFrame:
        x, m = self.expand(self._encode(table)), self._round(round)
        parts = {(j,): np.zeros(x.shape[1]) for j in range(len(x))} | {
            term: part[self.focus] for term, part in self.ensemble.contributions(x, m).items()
        }
        columns = {"baseline": np.full(x.shape[1], self.ensemble.mean(m)[self.focus])}
        for term, part in parts.items():
            name = self.term_name(term)
            while name in columns:
                name += " (feature)"
            columns[name] = part
        return pd.DataFrame(columns, table.index)

    def importance(self) -> pd.Series:
        if (importance := self.findings.importance) is None:
            raise InputError(UNTESTED.format("importance"))
        return pd.Series(importance.rises, self.features, name="importance").sort_values(
            ascending=False, kind="stable"
        )

    def effect(self, feature: str, other: str | None = None) -> pd.DataFrame:
        names = [feature] if other is None else [feature, other]
        asked = [find_inputs(self.inputs, name, self.columns)[0] for name in names]
        term = tuple(sorted(asked))
        band = self.findings.bands.get(term) or Band(
            grid := term_grid(self.inputs, term), np.full(grid.shape[1], np.nan)
        )
        effect = self.ensemble.effects({term: band.grid}, self.best_round)[term][self.focus]
        values = {
            name: _decoded(self.inputs[j], band.grid[term.index(j)])
            for name, j in zip(("value", "other"), asked, strict=False)
        }
        return pd.DataFrame(
            values | {"effect": effect, "low": effect - band.half_widths, "high": effect + band.half_widths}
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        model_file.save(self, path)

    def _encode(self, table: pd.DataFrame) -> np.ndarray:
        encoded = encode_table(self.columns, table)
        warn_of_unknown_values(self.columns, table, encoded)
        return encoded

    def _round(self, round: int | None) -> int:
        m = self.best_round if round is None else round
        if isinstance(m, bool) or not isinstance(m, Integral) or not 0 <= m <= self.last_round:
            raise InputError(f"There is no round {m!r}. Use a whole number from 0 to {self.last_round}.")
        return m


def load(path: str | os.PathLike[str]) -> Model:
    return from_json(model_file.read(path))


def from_json(text: bytes | str) -> Model:
    return Model(**vars(model_file.from_json(text)))


def _decoded(one: Input, values: np.ndarray) -> np.ndarray:
    if one.is_category:
        return np.array(one.levels, object)[values.astype(int)]
    return values.astype("datetime64[ms]") if one.is_date else values
