"""Loads the compiled kernels, or on the first start compiles them, before a visitor needs them."""

from gbviz.analysis.run import Run
from gbviz.examples.samples import OPENING_SAMPLE, sample_bytes
from gbviz.modelling.roles import guess_target
from gbviz.player.dashboards import watch_dashboard
from gbviz.player.effect_tiles import SETTLED_BY
from gbviz.tables.read import read


def warm_up() -> None:
    """By way of the first picture that a visitor sees."""
    table = read(sample_bytes(OPENING_SAMPLE)).table
    run = Run(table, {"target": guess_target(table)})
    run.advance(until=SETTLED_BY)
    watch_dashboard(run)
