"""Gradient boosting that you can watch. docs/api.md describes these names."""

from gbviz.errors import InputError
from gbviz.modelling.model import Model, load
from gbviz.modelling.training import fit
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.read import read_table

__all__ = ["ColumnFormat", "InputError", "Model", "fit", "load", "read_table"]
