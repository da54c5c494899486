"""The fit over time, for a dated series."""

import numpy as np

from gbviz.analysis import history
from gbviz.player.animation import Animation
from gbviz.player.serialize import Frames, Moving
from gbviz.present.axes import FeatureAxis
from gbviz.present.panels import Chart
from gbviz.present.theme import DATA, FIT, dot_size, dots, figure, line
from gbviz.present.words import listed, value_of

MOST_DATES = 2000  # in all charts together
MOST_SERIES = 4
CLOSE_UP = 90  # dates, once there are too many to see a week


def series_charts(animation: Animation) -> list[Chart]:
    """A chart for each of the longest few series, and a close-up of the first."""
    data, model, task = animation.run.data, animation.model, animation.task
    if data.series is None:
        return []
    times, keys = data.encoded[data.series.date], data.encoded[list(data.series.keys)]
    codes = np.zeros(len(times), int)
    for key in keys:
        codes = codes * len(times) + np.unique(key, return_inverse=True)[1]
    found, sizes = np.unique(codes, return_counts=True)
    room = max(int(min(MOST_DATES * animation.detail, animation.most_points)), CLOSE_UP)
    longest = found[np.argsort(-sizes, kind="stable")][: np.clip(room // sizes.max(), 1, MOST_SERIES)]
    charts: list[Chart] = []
    for code in longest:
        rows = np.flatnonzero((codes == code) & ~np.isnan(times))
        everything, rows = len(rows), rows[np.argsort(times[rows])][-room:]
        predicted = model.family.predict(history.scores(model.ensemble, data.x[:, rows]))[model.focus]
        actual = model.family.observed(animation.run.problem.y[:, rows])[model.focus][None]
        frames = Frames(predicted, limits := task.limits(actual, predicted))
        whose = listed(
            [
                f"{data.features[j].name} {value_of(data.features[j], data.encoded[j, rows[0]])}"
                for j in data.series.keys
            ]
        )
        spans = [len(rows), CLOSE_UP] if len(rows) > 4 * CLOSE_UP and not charts else [len(rows)]
        for span, title in zip(spans, ("Over time", "Latest dates"), strict=False):
            x = FeatureAxis(data.features[data.series.date], times[rows[-span:]])
            y = task.prediction_axis(task.fit_title, limits)
            note = f"The trend and the seasons appear as rounds go by{f', for {whose}' if whose else ''}."
            if span < everything:
                note += f" The latest {span:,} of {everything:,} dates."
            traces = _traces(x.place(times[rows[-span:]]), actual[0, -span:], frames.view()[-span:])
            charts.append(Chart(figure(traces, x.layout(), y), note, f"{title}: {whose}" if whose else title))
    return charts


def _traces(dates: list[str], actual: np.ndarray, predicted: Moving) -> list[dict[str, object]]:
    """A line through many dates would zigzag from week to week into a solid band."""
    if len(dates) > 4 * CLOSE_UP:
        return [dots(dates, actual, DATA, "Data", 3.5, 0.5), dots(dates, predicted, FIT, "Model F", 3, 0.8)]
    return [
        dots(dates, actual, DATA, "Data", dot_size(len(dates)) - 1),
        line(dates, predicted, FIT, "Model F", 2.2),
    ]
