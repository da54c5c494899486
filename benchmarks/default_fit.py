"""The whole default fit, pairs and folds included: beside default CatBoost, by size, and on two cores."""

import os
import time
from functools import partial

import pandas as pd

import gbviz
from benchmarks import peers
from benchmarks.common import for_loss, friedman, geometric_mean, header, row, seconds
from benchmarks.real_tables import NOT_TUNED_ON, TUNED_ON, load
from gbviz.examples.samples import sample_bytes


def on_cores(count: int, table: pd.DataFrame, target: str) -> float:
    """Wall seconds."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:count])
    try:
        return seconds(partial(gbviz.fit, table, target), 1, time.perf_counter)
    finally:
        os.sched_setaffinity(0, cores)


def catboost(table: pd.DataFrame, classes: bool) -> float:
    from catboost import CatBoostClassifier, CatBoostRegressor

    peer = (CatBoostClassifier if classes else CatBoostRegressor)(
        thread_count=1, silent=True, allow_writing_files=False
    )
    return seconds(lambda: peer.fit(table.drop(columns="y"), table.y), 1, time.perf_counter)


def real_tables() -> None:
    """On each table's first split. EBM's stored times are scaled by how CatBoost's have moved since."""
    times, catboost_then, ebm_then = {}, peers.stored("catboost"), peers.stored("ebm")
    for case in (load(*entry) for entry in TUNED_ON + NOT_TUNED_ON):
        train, test = case.splits()[0]
        ours = seconds(partial(on_cores, 1, train, case.target), 2)  # the first may load kernels
        theirs = seconds(partial(peers.catboost, case, train, test), 1)
        times[case.name] = ours, theirs, catboost_then[case.name]["seconds"]
    ours, theirs, then = (line for _, line in pd.DataFrame(times).iterrows())
    ebm = pd.DataFrame(ebm_then).loc["seconds"] * geometric_mean(theirs / then)
    header("Real tables", "Tables", "Time over the peer's", "Median", "Worst", "Target")
    for peer, ratios, target in (("CatBoost", ours / theirs, 0.5), ("EBM", (ours / ebm).dropna(), 0.05)):
        figures = geometric_mean(ratios), ratios.median(), ratios.max()
        row(peer, len(ratios), *(f"{figure:.2g}" for figure in figures), f"≤ {target}")


def main() -> None:
    real_tables()
    large = friedman(100_000, 20)
    three = large.assign(y=pd.qcut(large.y, 3, labels=["low", "mid", "high"]).astype(str))
    header("Default fit", "One core (s)", "Two cores over one", "CatBoost (s)", "Over CatBoost")
    for name, table in (
        ("a number", large),
        ("two classes", for_loss(large, "logistic")),
        ("three classes", three),
    ):
        gbviz.fit(table.head(3000), "y", rounds=300)  # loads the compiled kernels
        one, two, theirs = (
            on_cores(1, table, "y"),
            on_cores(2, table, "y"),
            catboost(table, table is not large),
        )
        row(f"100,000 × 20, {name}", f"{one:.1f}", f"{two / one:.2f}", f"{theirs:.1f}", f"{one / theirs:.2f}")
    others = {
        "Bike rentals": gbviz.read_table(sample_bytes("bike_rentals")),
        "Concrete strength": gbviz.read_table(sample_bytes("concrete_strength")),
        "1,000,000 × 20": friedman(1_000_000, 20),
        "2,000 × 100": friedman(2000, 100),
        "2,000 × 1,000": friedman(2000, 1000),
    }
    for name, table in others.items():
        one, two = (on_cores(count, table, table.columns[-1]) for count in (1, 2))
        row(name, f"{one:.1f}", f"{two / one:.2f}", "", "")


if __name__ == "__main__":
    main()
