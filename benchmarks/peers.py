"""The peers' test errors and CPU times on the real tables, stored in peers/ because they take an hour.

`python -m benchmarks.peers [catboost] [ebm]` measures them again.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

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


def stored(peer: str) -> dict[str, dict[str, float]]:
    """By table: the mean test `error`, and the mean CPU `seconds` of a fit."""
    return json.loads((FOLDER / f"{peer}.json").read_text())


def measure(peer: str) -> None:
    results = {}
    for case in (load(*entry) for entry in TUNED_ON + NOT_TUNED_ON):
        if peer == "catboost" or case.name in FOR_EBM:
            predict, start = {"catboost": catboost, "ebm": ebm}[peer], time.process_time()
            errors = [case.error(test, predict(case, train, test)) for train, test in case.splits()]
            seconds = (time.process_time() - start) / len(errors)
            results[case.name] = {"error": float(f"{np.mean(errors):.6g}"), "seconds": round(seconds, 2)}
            (FOLDER / f"{peer}.json").write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["catboost", "ebm"]:
        measure(name)
