"""Ordinary tables that are easy to get wrong, each with the figure that it must reach."""

import numpy as np
import pandas as pd
import pytest

import gbviz
from gbviz.examples.samples import sample_bytes

CASES = {}


def case(low=-np.inf, high=np.inf):
    return lambda function: CASES.setdefault(function.__name__, (function, low, high))


def normal(seed, rows, columns):
    random = np.random.default_rng(seed)
    return random, pd.DataFrame(random.normal(size=(rows, columns))).add_prefix("x")


def fresh_r2(table, rows, **settings):
    fresh = table[rows:]
    misses = gbviz.fit(table[:rows], "y", **settings).predict(fresh) - fresh.y
    return 1 - np.mean(misses**2) / fresh.y.var()


def pinball_over_constant(table, level, **settings):
    model, fresh = gbviz.fit(table[:1000], "y", **settings), table[1000:]
    misses = (fresh.y - model.predict(fresh, round=m) for m in (None, 0))
    ours, constant = (np.maximum(level * miss, (level - 1) * miss).mean() for miss in misses)
    return ours / constant


# The model


@case(high=0.92)
def median_of_mostly_zeros():
    random, t = normal(0, 6000, 3)
    t["y"] = random.poisson(np.exp(t.x0 + t.x1 / 2 - 1.3))
    return pinball_over_constant(t, 0.5, loss="absolute")


@case(high=0.72)
def low_quantile_of_counts():
    random, t = normal(1, 6000, 3)
    t["y"] = random.poisson(np.exp(t.x0 + 1))
    return pinball_over_constant(t, 0.1, loss="quantile", quantile=0.1)


@case(high=0.45)
def median_of_stars_by_trees():
    random, t = normal(0, 6000, 3)
    t["y"] = np.clip(np.round(4.8 + t.x0 + t.x1 / 2 + 0.3 * random.normal(size=6000)), 1, 5)
    return pinball_over_constant(t, 0.5, loss="absolute", learner="tree", rounds=300)


@case(low=0.85)
def a_thousand_stores():
    random, t = normal(0, 50_000, 1)
    store = random.integers(0, 1000, len(t))
    t["y"] = random.normal(size=1000)[store] + 0.3 * t.x0 + 0.3 * random.normal(size=len(t))
    return fresh_r2(t.assign(store=[f"S{k}" for k in store]), 30_000)


@case(low=0.9)
def a_difference_of_two_close_columns():
    random = np.random.default_rng(0)
    start, length = random.integers(0, 1000, 4000), random.integers(1, 30, 4000)
    return fresh_r2(pd.DataFrame({"start": start, "end": start + length, "y": length}), 2000)


@case(low=0.7)
def worst_auc_of_trees_on_a_rare_class():
    areas = []
    for seed in range(5):
        random, t = normal(seed, 60_000, 10)
        t["y"] = 1 * (random.random(len(t)) < 1 / (1 + np.exp(6.3 - t.x0 - t.x1)))
        model, fresh = gbviz.fit(t[:10_000], "y", learner="tree", rounds=300), t[10_000:]
        areas.append(pd.Series(model.predict(fresh)).rank(pct=True)[fresh.y.to_numpy() == 1].mean())
    return min(areas)


@case(high=5)
def largest_swing_across_a_gap():
    swings = []
    for seed in range(12):
        random = np.random.default_rng(seed)
        x = np.where(random.random(2000) < 0.02, -750, random.uniform(0, 10, 2000))
        t = pd.DataFrame({"x": x, "y": np.sqrt(np.maximum(x, 0)) + 0.3 * random.normal(size=2000)})
        swings.append(np.abs(gbviz.fit(t, "y").predict(pd.DataFrame({"x": np.linspace(-750, 0, 50)}))).max())
    return max(swings)


@case(high=3)
def largest_poisson_line_over_largest_count():
    ratios = []
    for seed in range(5):
        random = np.random.default_rng(seed)
        t = pd.DataFrame({"income": random.lognormal(10, 1.5, 6000)})
        t["y"] = random.poisson((t.income / 1e4) ** 0.4)
        ratios.append(
            gbviz.fit(t[:500], "y", loss="poisson", learner="linear").predict(t[500:]).max() / t.y.max()
        )
    return max(ratios)


@case(low=0)
def fewest_bikes_predicted():
    t = gbviz.read_table(sample_bytes("bike_rentals"))
    return gbviz.fit(t, "Bikes rented").predict(t).min()


# What it says of itself


@case(high=0.05)
def claimed_r2_on_repeated_noise():
    _, t = normal(0, 200, 11)
    errors = gbviz.fit(pd.concat([t] * 3, ignore_index=True), "x10").history.validation_error
    return 1 - errors.min() / errors[0]


@case(high=0.08)
def share_of_noise_tables_called_better_than_a_guess():
    tables = (t.assign(y=random.integers(0, 2, 50)) for random, t in (normal(k, 50, 10) for k in range(60)))
    return np.mean([gbviz.fit(t, "y", rounds=200).beats_baseline for t in tables])


@case(low=0.9)
def share_of_real_tables_called_better_than_a_guess():
    tables = (
        t.assign(y=t.x0 + random.normal(size=100)) for random, t in (normal(k, 100, 10) for k in range(30))
    )
    return np.mean([gbviz.fit(t, "y", rounds=200).beats_baseline for t in tables])


@case(high=0.1)
def importance_of_a_random_label_over_the_weakest_driver():
    random, t = normal(0, 4000, 3)
    t["y"] = 1 * (random.random(4000) < 1 / (1 + np.exp(2 - t.x0 - 0.7 * t.x1)))
    t["manager"] = [f"M{k}" for k in random.integers(0, 200, 4000)]
    importance = gbviz.fit(t, "y", learner="tree").importance()
    return importance["manager"] / importance["x1"]


@case(low=0.8, high=0.99)
def share_of_a_true_curve_inside_its_band():
    inside = []
    for seed in range(10):
        random, t = normal(seed, 1000, 4)
        t["y"] = np.sin(2 * t.x0) + t.x1**2 / 2 + t.x2 + random.normal(size=1000)
        band, truth = gbviz.fit(t, "y", rounds=400).effect("x0"), np.sin(2 * t.x0) - np.sin(2 * t.x0).mean()
        inside.append(
            truth.between(*(np.interp(t.x0, band.value, band[side]) for side in ("low", "high"))).mean()
        )
    return np.mean(inside)


@case(high=0.06)
def worst_miss_of_80_percent_coverage_by_price_third():
    random, t = normal(0, 20_000, 4)
    t["y"] = np.exp(12 + 0.5 * t.x0 + 0.3 * t.x1 + 0.2 * random.normal(size=len(t)))
    model, fresh = gbviz.fit(t[:3000], "y"), t[3000:].reset_index(drop=True)
    ranges = model.predict_range(fresh, coverage=0.8)
    inside = fresh.y.between(ranges.low.to_numpy(), ranges.high.to_numpy())
    return (inside.groupby(pd.qcut(model.predict(fresh), 3), observed=True).mean() - 0.8).abs().max()


# Dates


@case(high=8)
def error_90_days_ahead_of_a_trend_with_weekends():
    random = np.random.default_rng(0)
    t = pd.DataFrame(
        {"date": pd.date_range("2021-01-01", periods=1185), "promo": random.integers(0, 2, 1185)}
    )
    t["y"] = (
        100 + 0.2 * t.index + 10 * t.promo - 40 * (t.date.dt.day_of_week > 4) + 5 * random.normal(size=1185)
    )
    return np.mean((gbviz.fit(t[:1095], "y").predict(t[1095:]) - t.y[1095:]) ** 2) ** 0.5


@case(low=1.5)
def largest_houses_over_a_usual_one_despite_three_bargains():
    random = np.random.default_rng(0)
    area = np.sort(random.lognormal(7.3, 0.3, 2900))
    area[-3:] = 4700, 5100, 5600
    t = pd.DataFrame(
        {"area": area, "y": np.where(area < 4600, area, 1300) * random.lognormal(4.8, 0.2, 2900)}
    )
    usual, *largest = gbviz.fit(t, "y").predict(pd.DataFrame({"area": [1500, 5100, 5600]}))
    return min(largest) / usual


@case(low=0.87, high=0.93)
def share_below_a_high_quantile_by_trees():
    random, t = normal(0, 6000, 4)
    t["y"] = t.x0 + t.x1 * t.x2 + random.normal(size=6000)
    model = gbviz.fit(t[:1000], "y", loss="quantile", quantile=0.9, learner="tree", rounds=400)
    return np.mean(t.y[1000:] <= model.predict(t[1000:]))


@pytest.mark.parametrize("name", CASES)
def test_a_hard_case_holds(name):
    function, low, high = CASES[name]
    assert low <= function() <= high
