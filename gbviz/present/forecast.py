"""A series' history, and what is predicted after it."""

import numpy as np

from gbviz.analysis.future import Future
from gbviz.analysis.predictions import COVERAGE, Predictions
from gbviz.analysis.run import Run
from gbviz.modelling.dataset import Dataset
from gbviz.modelling.series import FEWEST_DATES, Series
from gbviz.present.panels import Panel, panel
from gbviz.present.theme import DATA, FIT, axis, figure, line, tint
from gbviz.present.ticks import number_axis
from gbviz.present.words import count, listed, number, percent, value_of

IF_GAPS_ARE_0 = "Expected, if no row means 0"
HISTORY = 5  # times the forecast's length, or it would be a sliver
FEWEST_PAST, MOST_PAST = 200, 3000


def members(run: Run, series: Series, predictions: Predictions) -> dict[str, np.ndarray]:
    """Each series among the predicted rows by its name, with the values of its keys."""
    keys = np.unique(predictions.encoded[list(series.keys)][:, predictions.by >= 0], axis=1).T
    return {_name(run.data, own): own for own in keys} if series.keys else {"": np.empty(0)}


def _name(data: Dataset, key: np.ndarray) -> str:
    assert data.series
    return ", ".join(value_of(data.features[j], x) for j, x in zip(data.series.keys, key, strict=True))


def about_closed(future: Future) -> str:
    """Which series get no forecast."""
    names = [_shop(future, k) for k in np.flatnonzero(future.is_named & ~future.is_open).tolist()]
    return f"No forecast for {listed(names, 6)}, with no rows or only zeros at the end." if names else ""


def about_idle(future: Future) -> str:
    date, rows = future.data.features[future.series.date], count(len(future.data.idle), "row")
    spells = [
        f"{_shop(future, one.member)} "
        + (f"from {value_of(date, one.first)} on" if one.is_end else f"up to {value_of(date, one.last)}")
        for one in future.spells
    ]
    return (
        f"{future.run.model.target.name} is 0 for {listed(spells, 4)}. "
        f"Left out: {rows} of those zeros, which would bend every series’ trend."
    )


def about_gaps(future: Future) -> str:
    if not len(sparse := np.flatnonzero(future.filled < 1)):
        return ""
    worst = sparse[future.filled[sparse].argmin()]
    who = _shop(future, worst) if future.keys else "The file"
    others = f" In all, {len(sparse):,} series have such gaps." if len(sparse) > 1 else ""
    return (
        f"{who} has a row on only {percent(future.filled[worst])} of its latest dates.{others} A prediction "
        f"is for a date that has a row. If the others were 0, add up “{IF_GAPS_ARE_0}” instead."
    )


def _shop(future: Future, member: int) -> str:
    return f"“{_name(future.data, future.data.encoded[list(future.series.keys), future.last_rows[member]])}”"


def forecast_panel(run: Run, series: Series, predictions: Predictions, name: str, key: np.ndarray) -> Panel:
    future = _rows_of(predictions.encoded, series, key)
    past = _rows_of(run.data.encoded, series, key)[
        -int(np.clip(HISTORY * len(future), FEWEST_PAST, MOST_PAST)) :
    ]
    before, after = (
        np.datetime_as_string(stamps.astype("datetime64[ms]")).tolist()
        for stamps in (run.data.encoded[series.date, past], predictions.encoded[series.date, future])
    )
    actual, predicted = run.problem.y[0, past], predictions.predicted[future]
    traces = [
        line(before, actual, DATA, "History", 1.6 if len(past) <= FEWEST_PAST else 1),
        line(after, predicted, FIT, "Forecast", 2.2 if len(future) <= 60 else 1.4),
    ]
    if len(future) <= 24:
        traces[1] |= {"mode": "lines+markers", "marker": {"color": FIT, "size": 5}}
    heights, note = [actual, predicted], "It foresees nothing that the history has not shown."
    if len(past) < min(FEWEST_DATES, len(series.dates) / 2):
        note = f"With only {count(len(past), 'date')} behind it, this one is less sure than it looks."
    if (held := predicted[np.isin(predicted, [end for end in run.data.bounds if end is not None])]).size:
        note += f" It is held at {number(held[0])}, which the history has never passed."
    if predictions.bounds:
        low, high = (bound[future] for bound in predictions.bounds)
        band = line(
            after + after[::-1], np.append(high, low[::-1]), tint(FIT, 0.35), f"{COVERAGE:.0%} range", 1
        )
        traces.insert(0, band | {"fill": "toself", "fillcolor": tint(FIT, 0.2), "hoverinfo": "skip"})
        heights += [low, high]
        note += " The range comes from how far forecasts from earlier dates missed."
    else:
        note += " It has no range, because no forecast from an earlier date was tested."
    target, everything = run.model.target.name, np.concatenate(heights)
    chart = figure(traces, axis(type="date"), number_axis(target, (everything.min(), everything.max())))
    return panel(f"Forecast of {target}: {name}" if name else f"Forecast of {target}", chart, note, height=24)


def _rows_of(encoded: np.ndarray, series: Series, key: np.ndarray) -> np.ndarray:
    """One series' rows, in the order of their dates."""
    keys, stamps = encoded[list(series.keys)], encoded[series.date]
    rows = np.flatnonzero(
        np.isclose(keys, key[:, None], 0, 0, equal_nan=True).all(axis=0) & ~np.isnan(stamps)
    )
    return rows[np.argsort(stamps[rows], kind="stable")]
