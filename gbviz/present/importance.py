"""The chart of how much each feature matters."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from gbviz.analysis.assessment import LIKELY
from gbviz.analysis.drivers import Driver, Drivers
from gbviz.present.panels import Panel, panel
from gbviz.present.theme import DATA, FIT, INK, axis, figure
from gbviz.present.ticks import names_axis
from gbviz.present.words import listed, percent


def importance_panel(drivers: Drivers, shown: Sequence[Driver]) -> Panel:
    names = [listed([drivers.model.features[j] for j in driver.features]) for driver in shown]
    sizes, places = np.array([driver.importance for driver in shown]), np.arange(len(shown))
    reach = ndtri((1 + LIKELY) / 2) * np.nan_to_num([driver.standard_error for driver in shown])
    colours = [FIT if driver.is_real else DATA for driver in shown]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": sizes,
        "y": places,
        "width": 0.66,
        "marker": {"color": colours},
    }
    whiskers = {
        "type": "data",
        "array": reach,
        "thickness": 1.3,
        "width": 3,
        "color": INK,
        "visible": bool(reach.any()),
    }
    texts = [f"  {percent(size)}" for size in sizes]
    labels = {"type": "scatter", "mode": "text", "x": (sizes + reach).clip(0), "y": places, "text": texts}
    if drivers.assessment.is_tested:
        title = "Rise in error without it, as a share of one guess’s error"
        twins = " Near twins share a bar." if any(len(driver.features) > 1 for driver in shown) else ""
        note = f"On rows not trained on, with 90% intervals.{twins}"
    else:
        title, note = "Share of training error removed", "No rows are held out, so noise earns a share too."
    limits = [1.1 * min((sizes - reach).min(), 0), 1.18 * (sizes + reach).max().clip(0) or 1]
    chart = figure(
        [bars | {"error_x": whiskers}, labels | {"textposition": "middle right"}],
        axis(title, range=limits, tickformat=".3~%", nticks=6),
        names_axis(names),
        hovermode=False,
    )
    return panel(
        f"Importance at round {drivers.m:,}",
        chart,
        note,
        height=9 + 2 * max(len(shown), 3),
    )
