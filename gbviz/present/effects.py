"""Charts that explain a model at one round."""

import numpy as np

from gbviz.analysis.effects import Waterfall
from gbviz.analysis.run import Run
from gbviz.modelling.model import Model
from gbviz.present.axes import FeatureAxis, feature_axis
from gbviz.present.rounds import place, round_axis
from gbviz.present.theme import (
    DATA,
    FIT,
    TALL,
    Figure,
    Panel,
    Trace,
    axis,
    columns_for,
    figure,
    guide,
    line,
    literal,
    panel,
    tint,
)
from gbviz.present.words import count, name_and_unit, number, signed, value_of

MOST_BARS = 12


def effects_caption(model: Model, m: int) -> str:
    start = amount(model, float(model.family.predict(np.array(baseline(model, m)))))
    what = (
        name_and_unit(model.target.name)[0] if model.positive is None else f"the chance of “{model.positive}”"
    )
    kind = "Effects" if is_additive(model) else "Partial dependence (averaged over the other features)"
    return (
        f"{kind} at round {m:,}: how each feature moves {what} from a baseline of {start}, most important "
        "first. The grey bars show where the training rows are."
    )


def effect_panels(run: Run, m: int, features: list[int]) -> list[Panel]:
    model, base = run.model, baseline(run.model, m)
    axes = {j: feature_axis(run, j, 160) for j in features}
    scale, unit = (1, name_and_unit(model.target.name)[1]) if model.positive is None else (100, " points")
    changes = {
        j: scale * (model.family.predict(base + effect) - model.family.predict(np.array(base)))
        for j, effect in effects(model, m, {j: axes[j].grid for j in features}).items()
    }
    everything = np.concatenate([[0], *changes.values()])
    low, high = everything.min(), everything.max()
    y = axis(f"Change ({unit.strip()})" if unit else "Change", (low - 0.25 * (high - low), high))
    density_axis = {"overlaying": "y", "range": [0, 6], "visible": False, "fixedrange": True}
    shares = importance(model, np.array([m]))[0]
    panels = []
    for j, along in axes.items():
        traces = [
            _density(along, run.data.x[j, : run.data.n_train]),
            *along.function(changes[j], feature_colour(j)),
        ]
        if (truth := run.true_curve(j, along.curve)) is not None:
            traces.append(guide(along.curve, truth - model.family.predict(np.array(base)), "Truth"))
        note = f"Removed {max(shares[j], 0):.1%} of the training error" if shares[j] else "Not used so far"
        chart = figure(traces, along.layout(titled=False), y, 52, yaxis2=density_axis)
        panels.append(
            panel(
                model.columns[j].name,
                chart,
                note,
                swatch=feature_colour(j),
                height=max(TALL / -(-len(axes) // columns_for(len(axes))), 14),
            )
        )
    return panels


def _density(along: FeatureAxis, values: np.ndarray) -> Trace:
    positions = along.positions(values)
    centres, counts = np.unique(positions, return_counts=True)
    if len(centres) > 40 and not along.feature.is_category:
        centres, counts = along.cells(36)[0], np.histogram(positions, 36, along.limits)[0]
    bars = {"type": "bar", "x": along.place(centres), "y": counts / max(counts.max(), 1), "yaxis": "y2"}
    width = 0.7 if along.feature.is_category else (along.limits[1] - along.limits[0]) / 40
    return bars | {"width": width, "marker": {"color": tint(DATA, 0.35)}, "hoverinfo": "skip"}


def ranking_figure(model: Model, features: list[int], all_shares: np.ndarray, title: str) -> Figure:
    names, shares = [model.columns[j].name for j in features], all_shares[features]
    colours = [feature_colour(j) for j in features]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": shares,
        "y": list(range(len(names))),
        "marker": {"color": colours},
        "text": [f"{number(100 * share)}%" for share in shares],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    x = axis(title, range=[0, 1.22 * float(shares.max()) or 1], tickformat=".3~%", nticks=5)
    return figure([bars], x, _names_axis(names, 80), 165)


def importance_panels(model: Model, m: int, ranked: list[int]) -> list[Panel]:
    rounds = np.unique(np.linspace(0, 1, 200) ** 2 * m // 1).astype(int)
    shares, top = importance(model, rounds).clip(0), ranked[:MOST_BARS]
    title = "Share of training error removed"
    bars = ranking_figure(model, top, shares[-1], title)
    curves = [
        line(
            place(rounds),
            shares[:, j],
            feature_colour(j),
            width=2.4,
            hovertemplate=f"{literal(model.features[j])}: %{{y:.1%}}<extra></extra>",
        )
        for j in top
    ]
    note = (
        f"The top {len(top)} of {len(ranked)}."
        if len(top) < len(ranked)
        else "What each feature's rounds achieved."
    )
    growth = figure(curves, round_axis(m), axis("Share removed", tickformat=".3~%", rangemode="tozero"))
    return [
        panel(f"Importance at round {m:,}", bars, note),
        panel("How it built up", growth, "Each feature has the colour of its bar."),
    ]


def waterfall_panel(model: Model, m: int, x: np.ndarray, fall: Waterfall) -> Panel:
    shown = fall.features[:MOST_BARS]
    names = [f"{model.features[j]} = {value_of(model.columns[j], x[j])}" for j in shown]
    changes, colours = list(fall.changes[: len(shown)]), [feature_colour(j) for j in shown]
    if rest := len(fall.features) - len(shown):
        names, colours = [*names, count(rest, "other feature")], [*colours, DATA]
        changes.append(fall.changes[len(shown) :].sum())
    levels = np.cumsum([fall.start, *changes])
    scale, unit = (1, "") if model.positive is None else (100, " points")
    steps = np.arange(len(names) + 2)
    bars = {
        "type": "bar",
        "orientation": "h",
        "base": levels[:-1],
        "x": np.array(changes),
        "y": steps[1:-1],
        "marker": {"color": colours},
        "text": [signed(scale * change) + unit for change in changes],
        "textposition": "outside",
        "cliponaxis": False,
    }
    ends = {
        "type": "scatter",
        "mode": "markers+text",
        "x": levels[[0, -1]],
        "y": steps[[0, -1]],
        "marker": {"color": [DATA, FIT], "size": 14, "symbol": "diamond"},
        "text": [literal(amount(model, level, 4)) for level in levels[[0, -1]]],
        "textposition": "middle right",
    }
    joints = line(np.repeat(levels, 2), np.repeat(steps, 2)[1:-1], DATA, width=1)
    air = 0.22 * np.ptp(levels)
    along = axis(model.target.prediction_name, (levels.min() - air, levels.max() + air), zeroline=False)
    along["tickformat"] = "" if model.positive is None else ".3~%"
    chart = figure(
        [joints, bars, ends], along, _names_axis(["Baseline", *names, "Prediction"], 80), 235, hovermode=False
    )
    note = "From the baseline, each feature adds its part; the parts sum to the prediction."
    return panel(
        f"Prediction at round {m:,}: {amount(model, fall.prediction, 4)}",
        chart,
        note,
        height=max(8 + 2.4 * len(steps), 24),
    )


def _names_axis(names: list[str], width: int) -> dict[str, object]:
    labels = [literal(name, width) for name in names]
    limits = [max(len(names), 4) - 0.5, -0.5]
    return axis(
        range=limits,
        tickvals=list(range(len(names))),
        ticktext=labels,
        showgrid=False,
        zeroline=False,
        fixedrange=True,
    )
