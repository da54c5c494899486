"""Mean absolute error of default forecasts, beside Prophet's stored results and last year's values."""

import numpy as np
import pandas as pd

import gbviz
from benchmarks.common import geometric_mean, header, row
from benchmarks.peers import stored
from benchmarks.real_series import DAYS_AHEAD, NOT_TUNED_ON, TUNED_ON, splits


def measure(history: pd.DataFrame, future: pd.DataFrame) -> tuple[float, float, float]:
    """Our error, that of last year's values, and the share inside our 80% range."""
    model = gbviz.fit(history, "y")
    ranges = model.predict_range(future)
    year = pd.Timedelta(days=364) if len(future) == DAYS_AHEAD else pd.DateOffset(years=1)
    last_year = history.set_index("ds").y.reindex(future.ds - year).to_numpy()
    errors = (np.nanmean(np.abs(future.y - guess)) for guess in (model.predict(future), last_year))
    return *errors, future.y.between(ranges.low, ranges.high).mean()


def main(sets: dict[str, list]) -> None:
    prophet, results = stored("prophet"), []
    for title, entries in sets.items():
        header(title, "gbviz", "Over Prophet", "Over last year", "80% range held")
        for entry in entries:
            ours, naive, held = np.mean([measure(*split) for split in splits(*entry)], axis=0)
            results.append((ours / prophet[entry[1]]["error"], ours / naive, held))
            row(f"{entry[0]} `{entry[1]}`", f"{ours:.4g}", *spelt(results[-1:]))
        row("Geometric mean", "", *spelt(results[-len(entries) :]))
    row("All series", "", *spelt(results))


def spelt(results: list[tuple[float, float, float]]) -> list[str]:
    over_prophet, over_last_year, held = np.transpose(results)
    return [
        f"{geometric_mean(over_prophet):.2f}",
        f"{geometric_mean(over_last_year):.2f}",
        f"{held.mean():.0%}",
    ]


if __name__ == "__main__":
    main({"Not tuned on": NOT_TUNED_ON, "Tuned on": TUNED_ON})
