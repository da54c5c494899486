"""The peers' test errors and CPU times on the real tables and series, stored in peers/ because they are slow.

`python -m benchmarks.peers [catboost] [ebm] [prophet]` measures them again.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import real_series
from benchmarks.real_tables import FOR_EBM, NOT_TUNED_ON, TUNED_ON, Case, load

FOLDER = Path(__file__).with_suffix("")


def catboost(case: Case, train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    from catboost import CatBoostClassifier, CatBoostRegressor

    labels = [name for name in train if name != case.target and train[name].dtype.kind not in "if"]
    x, new = (t.drop(columns=case.target).astype(dict.fromkeys(labels, str)) for t in (train, test))
    x, new = (t.fillna(dict.fromkeys(labels, "missing")) for t in (x, new))
    kind = CatBoostClassifier if case.classes else CatBoostRegressor
    peer = kind(cat_features=labels, thread_count=1, silent=True, allow_writing_files=False)
    peer.fit(x, train[case.target])
    return peer.predict_proba(new) if case.classes else peer.predict(new)


def ebm(case: Case, train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
    from interpret.glassbox import ExplainableBoostingClassifier, ExplainableBoostingRegressor

    peer = (ExplainableBoostingClassifier if case.classes else ExplainableBoostingRegressor)(n_jobs=1)
    with warnings.catch_warnings(action="ignore"):
        peer.fit(train.drop(columns=case.target), train[case.target])
    new = test.drop(columns=case.target)
    return peer.predict_proba(new) if case.classes else peer.predict(new)


def prophet_errors() -> dict[str, dict[str, float]]:
    """For each series, the mean absolute error of whichever seasonality mode turns out better."""
    from prophet import Prophet

    def error(mode: str, history: pd.DataFrame, future: pd.DataFrame) -> float:
        forecast = Prophet(seasonality_mode=mode, uncertainty_samples=0).fit(history).predict(future[["ds"]])
        return np.abs(forecast.yhat.to_numpy() - future.y).mean()

    results = {}
    for entry in real_series.TUNED_ON + real_series.NOT_TUNED_ON:
        splits = list(real_series.splits(*entry))
        best = min(
            np.mean([error(mode, *split) for split in splits]) for mode in ("additive", "multiplicative")
        )
        results[entry[1]] = {"error": float(f"{best:.6g}")}
    return results


def stored(peer: str) -> dict[str, dict[str, float]]:
    """By table: the mean test `error`, and the mean CPU `seconds` of a fit."""
    return json.loads((FOLDER / f"{peer}.json").read_text())


def table_errors(peer: str) -> dict[str, dict[str, float]]:
    results = {}
    for case in (load(*entry) for entry in TUNED_ON + NOT_TUNED_ON):
        if peer == "catboost" or case.name in FOR_EBM:
            predict, start = {"catboost": catboost, "ebm": ebm}[peer], time.process_time()
            errors = [case.error(test, predict(case, train, test)) for train, test in case.splits()]
            seconds = (time.process_time() - start) / len(errors)
            results[case.name] = {"error": float(f"{np.mean(errors):.6g}"), "seconds": round(seconds, 2)}
    return results


if __name__ == "__main__":
    for name in sys.argv[1:] or ["catboost", "ebm", "prophet"]:
        measured = prophet_errors() if name == "prophet" else table_errors(name)
        (FOLDER / f"{name}.json").write_text(json.dumps(measured, indent=2) + "\n")
