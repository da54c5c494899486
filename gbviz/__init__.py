"""Gradient boosting that you can watch. docs/api.md and docs/python.md describe these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gbviz.errors import InputError
from gbviz.modelling.model import Model, load
from gbviz.modelling.training import fit
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.read import read_table

if TYPE_CHECKING:
    from gbviz.estimators import BoostingClassifier as BoostingClassifier
    from gbviz.estimators import BoostingRegressor as BoostingRegressor
    from gbviz.notebook import replay

# Without the estimators, so that `from gbviz import *` needs no scikit-learn.
__all__ = ["ColumnFormat", "InputError", "Model", "fit", "load", "read_table", "replay"]

_LOADED_ON_USE = {"BoostingClassifier": "estimators", "BoostingRegressor": "estimators", "replay": "notebook"}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module 'gbviz' has no attribute {name!r}")
    return getattr(import_module(f"gbviz.{_LOADED_ON_USE[name]}"), name)
