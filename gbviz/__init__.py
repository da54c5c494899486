"""Gradient boosting that you can watch. docs/api.md describes these names."""

from gbviz.boosting.model import Model
from gbviz.boosting.model_file import load
from gbviz.boosting.training import fit
from gbviz.errors import InputError
from gbviz.tables.formats import ColumnFormat
from gbviz.tables.read import read_table

__all__ = ["ColumnFormat", "InputError", "Model", "fit", "load", "read_table"]
