import gc

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module", autouse=True)
def _libraries_never_collected():
    """As in the server. The page collects garbage once a fit, and need not search the libraries for it."""
    gc.collect()
    gc.freeze()


@pytest.fixture
def mixed():
    """Numbers, gaps, a category and a date, with a numeric, a count and two class targets."""
    rng = np.random.default_rng(0)
    n = 300
    size, age = rng.lognormal(size=n), rng.uniform(0, 10, n)
    shop = rng.choice(["North", "South", "East"], n)
    signal = np.sin(age) + np.log(size) + (shop == "South")
    return pd.DataFrame(
        {
            "Size": size,
            "Age": np.where(rng.random(n) < 0.1, np.nan, age),
            "Shop": np.where(rng.random(n) < 0.05, None, shop),
            "Day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 400, n), "D"),
            "Amount": signal + rng.normal(0, 0.3, n),
            "Visits": rng.poisson(np.exp(signal / 2 + 1)),
            "Sold": np.where(signal + rng.normal(0, 0.7, n) > 0.5, "yes", "no"),
            "Grade": np.array(["low", "mid", "high"])[np.digitize(signal + rng.normal(0, 0.5, n), [-0.2, 1])],
        }
    )


@pytest.fixture
def options_for():
    """Arguments of `fit` that suit a loss, on the mixed table."""

    def options(loss="squared", **more):
        target = {"logistic": "Sold", "multinomial": "Grade", "poisson": "Visits"}.get(loss, "Amount")
        return {"target": target, "features": ["Size", "Age", "Shop", "Day"], "loss": loss, **more}

    return options
