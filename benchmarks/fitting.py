"""CPU seconds of `gbviz.fit` beside its peers: 1,000 rounds of one run without pairs, set-up included."""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import gbviz
from benchmarks.common import for_loss, friedman, header, row, seconds

ROUNDS = 1000


def ours(table: pd.DataFrame, loss: str = "squared", repeats: int = 2, **settings: object) -> float:
    fit = partial(gbviz.fit, target="y", loss=loss, validation=0, pairs=0, **settings)
    table, models = for_loss(table, loss), []
    fit(table.head(500), rounds=60)  # loads the compiled kernels
    time = seconds(lambda: models.append(fit(table, rounds=ROUNDS).last_round), repeats)
    assert models[0] == ROUNDS, "a run that stops early is no fair comparison"
    return time


def lightgbm(table: pd.DataFrame, loss: str, depth: int) -> float:
    import lightgbm  # kept out of the processes whose memory is measured

    table = for_loss(table, loss)
    objective = "binary" if loss == "logistic" else "l2"
    options = {
        "objective": objective,
        "max_depth": depth,
        "num_leaves": 2**depth,
        "num_threads": 1,
        "verbose": -1,
    }
    return seconds(
        lambda: lightgbm.train(options, lightgbm.Dataset(table.drop(columns="y"), table.y), ROUNDS)
    )


def scikit_learn(table: pd.DataFrame) -> float:
    from sklearn.ensemble import HistGradientBoostingRegressor

    peer = HistGradientBoostingRegressor(max_iter=ROUNDS, max_depth=1, early_stopping=False)
    return seconds(lambda: peer.fit(table.drop(columns="y"), table.y), 1)


def ebm(table: pd.DataFrame) -> float:
    from interpret.glassbox import ExplainableBoostingRegressor

    # One of its rounds visits every feature.
    cycles = ROUNDS // (table.shape[1] - 1)
    plain = {
        "interactions": 0,
        "outer_bags": 1,
        "validation_size": 0,
        "smoothing_rounds": 0,
        "greedy_ratio": 0,
    }
    peer = ExplainableBoostingRegressor(max_rounds=cycles, early_stopping_rounds=0, n_jobs=1, **plain)
    return seconds(lambda: peer.fit(table.drop(columns="y"), table.y), 1)


def mboost(table: pd.DataFrame, loss: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for_loss(table, loss).to_csv(path, index=False)
        script = Path(__file__).with_name("mboost.R")
        command = [os.environ.get("RSCRIPT", "Rscript"), script, path, loss, str(ROUNDS)]
        return min(float(subprocess.check_output(command)) for _ in range(1 if len(table) > 10_000 else 3))


def compare(work: str, time: float, peer: str, theirs: float, target: float | None = None) -> None:
    verdict = "" if target is None else f"≤ {target:g}" + " **missed**" * (time / theirs > target)
    row(work, f"{time:.3g}", peer, f"{theirs:.3g}", f"{time / theirs:.3g}", verdict)


def main() -> None:
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # gbviz would use a thread for each core
    large, small = friedman(100_000, 20), friedman(1000, 10)
    header("Fit, 100,000 × 20 unless stated", "gbviz (s)", "Peer", "Peer (s)", "Ratio", "Target")
    times = {loss: ours(large, loss) for loss in ("squared", "logistic")}
    for loss, near, far in (("squared", 0.3, 1 / 50), ("logistic", 0.5, 1 / 20)):
        compare(f"Splines, {loss}", times[loss], "LightGBM stumps", lightgbm(large, loss, 1), near)
        compare(f"Splines, {loss}", times[loss], "mboost", mboost(large, loss), far)
    compare("Splines, squared", times["squared"], "scikit-learn histogram stumps", scikit_learn(large))
    compare("Splines, squared", times["squared"], "EBM, 1,000 feature updates", ebm(large))
    for loss in ("absolute", "huber", "quantile", "poisson"):
        compare(f"Splines, {loss}", ours(large, loss), "our logistic splines", times["logistic"], 2)
    for learner, target in (("linear", 2), ("logistic", 4)):
        time = ours(large, learner=learner)
        compare(f"{learner.title()} learner", time, "our logistic splines", times["logistic"], target)
    for depth, target in ((1, 0.5), (3, 0.7), (6, 0.8)):
        time = ours(large, learner="tree", depth=depth)
        compare(f"Trees, depth {depth}", time, "LightGBM", lightgbm(large, "squared", depth), target)
    for loss in ("squared", "logistic"):
        compare(f"Splines, {loss}, 1,000 × 10", ours(small, loss, 5), "mboost", mboost(small, loss), 0.1)
    for kind in ("mixed", "skewed", "correlated"):
        table = friedman(100_000, 20, kind)
        for loss, target in (("squared", 0.3), ("logistic", 0.5)):
            compare(
                f"Splines, {loss}, {kind} (not tuned on)",
                ours(table, loss),
                "LightGBM stumps",
                lightgbm(table, loss, 1),
                target,
            )
    many = friedman(1_000_000, 20)
    few_rounds, many_rounds = (
        gbviz.fit(large.head(10_000), "y", rounds=m, validation=0, pairs=0) for m in (500, 5000)
    )
    long, short = (seconds(partial(model.predict, many), 3) for model in (many_rounds, few_rounds))
    compare("Predict 1,000,000 rows, 5,000 rounds", long, "the same after 500", short)

    header("Splines, squared", "Seconds", "Nanoseconds a cell and round", "Peak memory (MB)")
    for shape in ((250_000, 20), (500_000, 20), (1_000_000, 20), (2000, 250), (2000, 500), (2000, 1000)):
        subprocess.run([sys.executable, "-m", __spec__.name, *map(str, shape)], check=True)


def one_size(rows: int, features: int) -> None:
    time = ours(friedman(rows, features), repeats=1)
    status = Path("/proc/self/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    row(
        f"{rows:,} × {features:,}",
        f"{time:.3g}",
        f"{time / rows / features / ROUNDS * 1e9:.2f}",
        f"{peak:.0f}",
    )


if __name__ == "__main__":
    one_size(*map(int, sys.argv[1:])) if sys.argv[1:] else main()
