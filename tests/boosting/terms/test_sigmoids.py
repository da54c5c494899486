import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import gbviz
from gbviz.boosting.terms.sigmoids import RIDGE

ONE_FULL_STEP = {"learner": "logistic", "rounds": 1, "step": "constant", "learning_rate": 1, "validation": 0}


def test_matches_weighted_logistic_regression(mixed):
    g, z = mixed.Amount - mixed.Amount.mean(), (mixed.Size - mixed.Size.mean()) / mixed.Size.std(ddof=0)
    design = np.column_stack([np.ones(len(z)), z])
    peer = LogisticRegression(alpha=RIDGE * g.abs().sum(), fit_intercept=False, tol=1e-12)
    signed = 2 * peer.fit(design, g > 0, sample_weight=g.abs()).predict_proba(design)[:, 1] - 1
    model = gbviz.fit(mixed, "Amount", ["Size"], **ONE_FULL_STEP)
    expected = mixed.Amount.mean() + signed * (signed @ g) / (signed @ signed)
    np.testing.assert_allclose(model.predict(mixed), expected, atol=1e-5)


def test_a_feature_that_says_nothing_adds_nothing():
    table = pd.DataFrame({"x": [0.0, 0, 1, 1, 2, 2], "y": [1.0, -1, 2, -2, 3, -3]})
    np.testing.assert_array_equal(gbviz.fit(table, "y", **ONE_FULL_STEP).predict(table), 0)
