import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor

import gbviz
from gbviz.boosting.families import FAMILIES
from gbviz.boosting.lineup import LEARNERS
from gbviz.modelling.training import Training

COUNTS = np.random.default_rng(0).integers(0, 4, 300)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("loss", FAMILIES)
def test_a_weight_of_2_counts_as_the_row_twice(mixed, options_for, loss, learner):
    options = options_for(loss, learner=learner, depth=2, rounds=12)
    weighted = gbviz.fit(mixed.assign(w=COUNTS), weights="w", **options)
    repeated = gbviz.fit(mixed.loc[mixed.index.repeat(COUNTS)], **options)
    np.testing.assert_allclose(weighted.raw_score(mixed, 12), repeated.raw_score(mixed, 12), atol=1e-6)
    if (learner, loss) not in {
        ("tree", "absolute"),
        ("tree", "quantile"),
    }:  # rounding settles their tied splits
        pd.testing.assert_frame_equal(weighted.history, repeated.history, rtol=1e-5)


def test_weighted_trees_match_scikit_learn():
    rng = np.random.default_rng(0)
    x, w = pd.DataFrame(rng.integers(0, 9, (400, 3)), columns=list("abc")), rng.uniform(0.2, 5, 400)
    y = np.sin(x.a) * x.b + rng.normal(size=400)
    peer = GradientBoostingRegressor(max_depth=2, n_estimators=30, learning_rate=0.2).fit(x, y, w)
    model = gbviz.fit(x.assign(y=y, w=w), "y", weights="w", learner="tree", depth=2, rounds=30, validation=0)
    assert model.features == ["a", "b", "c"]
    np.testing.assert_allclose(model.raw_score(x), peer.predict(x), atol=1e-9)


def test_survey_weights_do_not_pass_for_more_rows(mixed, options_for):
    small, large = (
        gbviz.fit(mixed.assign(w=scale * (1 + COUNTS)), weights="w", **options_for(rounds=30))
        for scale in (0.3, 500)
    )
    np.testing.assert_allclose(small.predict(mixed), large.predict(mixed), atol=1e-6)
    assert small.findings.verdict == pytest.approx(large.findings.verdict)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (-COUNTS, "negative in row"),
        (np.where(COUNTS, 1, np.nan), "missing"),
        (0, "0 in every"),
        ("a", "numbers"),
    ],
)
def test_bad_weights_get_a_message(mixed, weights, message):
    with pytest.raises(gbviz.InputError, match=message):
        gbviz.fit(mixed.assign(w=weights), "Amount", weights="w")


@pytest.mark.parametrize("whole", [True, False])
def test_nor_do_they_on_a_table_of_few_values(whole):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {name: random.integers(0, top, 1000) for name, top in {"a": 2, "b": 4, "Age": 60, "y": 2}.items()}
    )
    weights = random.uniform(750, 2250, 1000).round(0 if whole else 2)
    size = Training(table.assign(w=weights), "y", weights="w", rounds=0).problem.size
    assert size == pytest.approx(weights.sum() ** 2 / (weights @ weights), rel=0.02)
