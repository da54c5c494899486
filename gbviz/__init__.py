"""Gradient boosting that you can watch. docs/api.md and docs/python.md describe these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gbviz.errors import InputError

if TYPE_CHECKING:
    from gbviz.estimators import BoostingClassifier as BoostingClassifier
    from gbviz.estimators import BoostingRegressor as BoostingRegressor
    from gbviz.modelling.model import Model, load
    from gbviz.modelling.training import fit
    from gbviz.notebook import replay
    from gbviz.tables.formats import ColumnFormat
    from gbviz.tables.read import read_table

# Without the estimators, so that `from gbviz import *` needs no scikit-learn.
__all__ = ["ColumnFormat", "InputError", "Model", "fit", "load", "read_table", "replay"]

# So that the command answers, and the server listens, before pandas and Numba have loaded.
_LOADED_ON_USE = {
    "BoostingClassifier": "estimators",
    "BoostingRegressor": "estimators",
    "ColumnFormat": "tables.formats",
    "Model": "modelling.model",
    "fit": "modelling.training",
    "load": "modelling.model",
    "read_table": "tables.read",
    "replay": "notebook",
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'gbviz' has no attribute {name!r}")
    return getattr(import_module(f"gbviz.{_LOADED_ON_USE[name]}"), name)
