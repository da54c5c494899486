import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gbviz

FOLDER = Path(__file__).parent / "reference"
CASES = json.loads((FOLDER / "cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_matches_mboost(case):
    table = pd.read_csv(FOLDER / "table.csv")
    model = gbviz.fit(table, **case["settings"])
    assert list(model.history.feature[1:]) == case["chosen"]
    for m, scores in case["raw_score"].items():
        np.testing.assert_allclose(model.raw_score(table, round=int(m)), scores, rtol=0, atol=1e-8)
