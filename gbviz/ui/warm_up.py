"""Loads the compiled kernels, or on the first start compiles them, before a visitor needs them."""

from gbviz.explain.run import Run
from gbviz.tables.read import read
from gbviz.tables.toys import TOYS


def warm_up() -> None:
    Run(read(TOYS["wave"].csv(40, 0.1)).table, {"target": "y", "rounds": 60}).advance()
