"""`gbviz.fit` as scikit-learn estimators. docs/python.md describes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gbviz.boosting.families import FAMILIES
from gbviz.boosting.settings import Settings
from gbviz.errors import InputError
from gbviz.modelling.training import fit

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import Tags, check_array, check_consistent_length, column_or_1d
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "BoostingRegressor and BoostingClassifier need scikit-learn 1.6 or later. "
        'Install it with: pip install "scikit-learn>=1.6"'
    ) from error

LOSSES_FOR_NUMBERS = (None, *(name for name, family in FAMILIES.items() if not family.for_classes))


@dataclass(kw_only=True, eq=False, repr=False)
class _Boosting(BaseEstimator):
    learner: str = Settings.learner
    knots: int = Settings.knots
    degree: int = Settings.degree
    df: float | str | None = Settings.df
    knot_placement: str = Settings.knot_placement
    depth: int = Settings.depth
    rounds: int = Settings.rounds
    step: str = Settings.step
    learning_rate: float = Settings.learning_rate
    validation: float | str = Settings.validation
    holdout: str = Settings.holdout
    seed: int = Settings.seed
    pairs: object = "auto"
    monotone: Mapping[str, str] | None = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _table(self, X: Any, reset: bool) -> pd.DataFrame:
        """A frame keeps its types. Columns without names are called x0, x1 and so on."""
        if not isinstance(X, pd.DataFrame):
            cells = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        validate_data(self, X, reset=reset, skip_check_array=True)
        table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(cells).infer_objects()
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(table.shape[1])])
        return table.set_axis(list(names), axis="columns")

    def _target(self, y: ArrayLike, dtype: type | None) -> np.ndarray:
        if y is None:
            raise InputError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = check_array(y, dtype=dtype, ensure_2d=False, ensure_min_samples=2, input_name="y")
        return column_or_1d(y, warn=True)

    def _fit(
        self,
        table: pd.DataFrame,
        y: np.ndarray,
        weights: ArrayLike | None,
        groups: ArrayLike | None,
        **options: Any,
    ) -> Self:
        check_consistent_length(table, y, weights, groups)
        features, table = list(table.columns), table.copy(deep=False)
        roles = ("target", "y", y), ("weights", "sample_weight", weights), ("groups", "groups", groups)
        for role, name, values in roles:
            if values is not None:
                while name in table.columns:
                    name += "_"
                table[name], options[role] = column_or_1d(values), name
        self.model_ = fit(table, features=features, **self.get_params() | options)
        return self

    def _new_rows(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return self._table(X, reset=False)


@dataclass(kw_only=True, eq=False, repr=False)
class BoostingRegressor(RegressorMixin, _Boosting):
    """Predicts a number. The parameters are those of `gbviz.fit`, and `model_` is the model that it gives."""

    loss: str | None = None
    quantile: float = Settings.quantile

    def fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        if self.loss not in LOSSES_FOR_NUMBERS:
            raise InputError(
                f"loss cannot be {self.loss!r:.40}. Use one of {LOSSES_FOR_NUMBERS}, or BoostingClassifier."
            )
        table, numbers = self._table(X, reset=True), self._target(y, float)
        # Left to choose, `fit` would take two distinct numbers for classes.
        loss = "squared" if self.loss is None and len(_counted(numbers, sample_weight)) == 2 else self.loss
        return self._fit(table, numbers, sample_weight, groups, loss=loss)

    def predict(self, X: Any) -> np.ndarray:
        table = self._new_rows(X)
        return self.model_.predict(table)


@dataclass(kw_only=True, eq=False, repr=False)
class BoostingClassifier(ClassifierMixin, _Boosting):
    """Predicts a class. The parameters are those of `gbviz.fit`, and `model_` is the model that it gives,
    with each class named by its place in `classes_`."""

    positive: object = None

    def fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, groups: ArrayLike | None = None
    ) -> Self:
        table, labels = self._table(X, reset=True), self._target(y, None)
        check_classification_targets(labels)
        # Places, since `fit` would tidy labels as it does a file's: "a" and "A" are one, and "NA" is none.
        self.classes_, places = np.unique(labels, return_inverse=True)
        classes = self.classes_.tolist()
        counted = _counted(places, sample_weight)
        if len(counted) < 2:
            raise InputError("Only one class of y has rows that count. Add rows of another.")
        if self.positive is not None and self.positive not in classes:
            raise InputError(f"y has no class {self.positive!r:.40}. Pick one of {classes[:20]}.")
        positive = counted[-1] if self.positive is None else classes.index(self.positive)
        loss = "logistic" if len(counted) == 2 else "multinomial"
        return self._fit(table, places, sample_weight, groups, loss=loss, positive=int(positive))

    def predict_proba(self, X: Any) -> np.ndarray:
        table = self._new_rows(X)
        places = [str(place) for place in range(len(self.classes_))]
        return self.model_.predict_proba(table).reindex(columns=places, fill_value=0.0).to_numpy(copy=True)

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


def _counted(y: np.ndarray, weights: ArrayLike | None) -> np.ndarray:
    """The distinct values of y in rows that have some weight."""
    if weights is not None:
        check_consistent_length(y, weights)
        y = y[column_or_1d(weights) != 0]
    if not len(y):
        raise InputError("Every sample_weight is zero, so no row would count. Give some rows more.")
    return np.unique(y)
