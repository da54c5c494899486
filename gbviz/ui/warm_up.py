"""Loads the compiled kernels, or on the first start compiles them, before a visitor needs them."""

from gbviz.analysis.run import Run
from gbviz.examples.toys import TOYS
from gbviz.tables.read import read


def warm_up() -> None:
    Run(read(TOYS["wave"].csv(40, 0.1)).table, {"target": "y", "rounds": 60}).advance()
