"""Columns and rows that may make a run mislead."""

import numpy as np
import pandas as pd

from gbviz.analysis.run import Run
from gbviz.modelling.defaults import strays
from gbviz.modelling.entities import fixes_target
from gbviz.modelling.features import Feature
from gbviz.modelling.roles import gives_target_away

FEWEST_FILLED = 20
SHARP_FALL = 0.25
UNLIKE_ANY = 1.5  # times the sharpest earlier fall


def giveaways(run: Run) -> list[str]:
    """The features from which the target can all but be read."""
    data, y = run.data, run.problem.y[run.model.focus]

    def is_looked_up(feature: Feature, x: np.ndarray) -> bool:
        return feature.is_category and not data.grouped_by and fixes_target(pd.Series(x), pd.Series(y))

    date = data.series.date if data.series and data.tests_later_rows else None  # it is tested on new ones
    return [
        feature.name
        for j, (feature, x) in enumerate(zip(data.features, data.encoded, strict=True))
        if j != date and len(data.features) > 1 and (gives_target_away(x, y) or is_looked_up(feature, x))
    ]


def aftermath(run: Run) -> dict[str, str]:
    """The features that are filled in for most of one class and no other, each with that class."""
    found, family = dict[str, str](), run.model.family
    if not family.for_classes or len(run.data.features) < 2:
        return found
    classes = family.observed(run.problem.y)
    classes = np.vstack([classes, 1 - classes]) if len(classes) == 1 else classes
    target = run.model.target
    labels = target.classes if family.every_class else (target.positive, target.negative)
    sizes = classes.sum(axis=1)
    for feature, x in zip(run.data.features, run.data.encoded, strict=True):
        is_filled = ~np.isnan(x) & (feature.is_category | feature.has_missing | (x != 0))
        if FEWEST_FILLED <= (rows := is_filled.sum()) <= 0.7 * len(x):
            k = (filled := classes @ is_filled).argmax()
            if filled[k] >= max(0.99 * rows, sizes[k] / 2) and sizes[k] < 0.7 * len(x):
                found[feature.name] = str(labels[k])
    return found


def stray_rows(run: Run) -> np.ndarray:
    """The table's rows whose target is far from all the others."""
    return (
        np.empty(0, int)
        if run.model.family.for_classes
        else np.unique(run.data.positions[strays(run.problem.y[0])])
    )


def unfinished_rows(run: Run) -> np.ndarray:
    """The table's rows of a series' last date, or last dates of 0, if it falls there as it never has."""
    data, series, y = run.data, run.data.series, run.problem.y[0]
    if series is None or run.model.family.for_classes or y.min() < 0:
        return np.empty(0, int)
    stamps = data.encoded[series.date]
    start = series.dates[
        min(np.searchsorted(series.dates, np.nanmax(stamps[y > 0])) + 1, len(series.dates) - 1)
    ]
    # Each shop beside its own row before, since the mean of all falls when a large one is missing.
    rows = pd.DataFrame({"date": stamps, "shop": data.members, "now": y})[stamps <= start].sort_values("date")
    rows["before"] = rows.groupby("shop").now.shift()
    levels = rows.dropna().groupby("date")[["before", "now"]].mean().clip(lower=1e-100)
    if len(levels) < 2 or levels.index[-1] != start:
        return np.empty(0, int)
    before, now = levels.to_numpy().T
    # Near 0 any fall is a large share, and far from it a large amount, so it must stand out as both.
    falls = np.array([before - now, np.log(before / now)])
    is_unlike = (falls[:, -1] > UNLIKE_ANY * falls[:, :-1].max(axis=1)).all()
    is_sharp = is_unlike and now[-1] < (1 - SHARP_FALL) * before[-1]
    return np.unique(data.positions[is_sharp & (stamps >= start)])
