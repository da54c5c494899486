"""Charts that judge a round's predictions."""

import numpy as np

from gbviz.analysis.scores import Scored, calibration
from gbviz.modelling.model import Model
from gbviz.present.ranges import union, window
from gbviz.present.theme import FIT, HELD_OUT, Panel, axis, dot_size, dots, figure, guide, line, panel

MOST_DOTS = 2000


def agreement_panel(model: Model, rows: Scored) -> Panel:
    """Predicted against actual for numbers; calibration for classes."""
    colour, which = (HELD_OUT, "held-out") if rows.held_out else (FIT, "training")
    if model.positive is not None:
        groups = calibration(rows)
        x, y, sizes = (groups[name].to_numpy(float) for name in ("predicted", "actual", "rows"))
        traces = [
            guide([0, 1], [0, 1]),
            line(x, y, colour, width=1.5, hoverinfo="skip"),
            dots(
                x,
                y,
                colour,
                opacity=0.9,
                marker={"size": (7 + 16 * (sizes / sizes.max()) ** 0.5).tolist()},
                customdata=sizes,
                hovertemplate="%{customdata} rows: said %{x}, was %{y}<extra></extra>",
            ),
        ]
        chart = figure(
            traces,
            prediction_axis(model, "Predicted chance", (0, 1)),
            prediction_axis(model, "How often it was so", (0, 1)),
        )
        return panel(
            f"Calibration on {which} rows",
            chart,
            "On the dashed line, a 70% chance comes true 70% of the time.",
        )
    shown = np.random.default_rng(0).permutation(len(rows.y))[:MOST_DOTS]
    limits = union(window(rows.actual), window(rows.predicted))
    traces = [
        guide(list(limits), list(limits)),
        dots(rows.actual[shown], rows.predicted[shown], colour, size=dot_size(len(shown))),
    ]
    chart = figure(traces, axis(f"Actual {model.target.name}", limits), axis("Predicted", limits))
    note = "On the dashed line, the prediction is exact." + f" {MOST_DOTS:,} rows are drawn." * (
        len(rows.y) > MOST_DOTS
    )
    return panel(f"Predicted against actual, on {which} rows", chart, note)
