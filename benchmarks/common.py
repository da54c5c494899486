"""Tables and timing shared by the benchmarks."""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd


def friedman(rows: int, features: int, kind: str = "uniform") -> pd.DataFrame:
    """Friedman #1. Other kinds keep the target and disguise the features."""
    rng = np.random.default_rng(0)
    x = rng.random((rows, features))
    if kind == "correlated":
        x = 0.4 * x + 0.6 * rng.random((rows, 1))
    y = 10 * np.sin(np.pi * x[:, 0] * x[:, 1]) + 20 * (x[:, 2] - 0.5) ** 2 + 10 * x[:, 3] + 5 * x[:, 4]
    table = pd.DataFrame(1 / (1 - x) ** 2 if kind == "skewed" else x).add_prefix("x")
    if kind == "mixed":
        for name in table.columns[::4]:
            table[name] = pd.Categorical((table[name] * 12).astype(int).astype(str))
        for name in table.columns[1::4]:
            table[name] = (table[name] * 3000).round().where(rng.random(rows) > 0.1)
    return table.copy().assign(y=y + rng.normal(size=rows))


def for_loss(table: pd.DataFrame, loss: str) -> pd.DataFrame:
    if loss == "logistic":
        return table.assign(y=(table.y > table.y.median()).astype(int))
    return table.assign(y=table.y.clip(0).round()) if loss == "poisson" else table


def seconds(
    work: Callable[[], object], repeats: int = 2, clock: Callable[[], float] = time.process_time
) -> float:
    """The least time of a few runs, by default on the processor."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def geometric_mean(ratios: np.ndarray) -> float:
    return float(np.exp(np.log(ratios).mean()))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))
