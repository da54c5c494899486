import numpy as np
import pytest

import gbviz
from gbviz.analysis.effects import baseline, effects, importance, waterfall
from gbviz.analysis.round_detail import RoundDetail
from gbviz.analysis.run import Run
from gbviz.boosting.learners import LEARNERS
from gbviz.modelling.features import encode_table

pytestmark = pytest.mark.parametrize("learner", LEARNERS)


@pytest.mark.parametrize("loss", ["squared", "logistic", "poisson"])
@pytest.mark.parametrize("m", [0, 30])
def test_a_waterfall_adds_up(mixed, options_for, learner, loss, m):
    model = gbviz.fit(mixed, **options_for(loss, learner=learner, rounds=30))
    rows = mixed.head(12).assign(Shop=["West", *mixed.Shop[1:12]])
    totals = [waterfall(model, m, x).prediction for x in encode_table(model.columns, rows).T]
    np.testing.assert_allclose(totals, model.predict(rows, round=m), rtol=1e-12)


def test_effects_are_centred_and_sum_to_the_score(mixed, options_for, learner):
    model = gbviz.fit(mixed, **options_for("logistic", learner=learner, depth=1, rounds=40, validation=0))
    parts = np.array(list(effects(model, 25, dict(enumerate(encode_table(model.columns, mixed)))).values()))
    np.testing.assert_allclose(parts.mean(axis=1), 0, atol=1e-12)
    np.testing.assert_allclose(
        baseline(model, 25) + parts.sum(axis=0), model.raw_score(mixed, round=25), atol=1e-12
    )


def test_importance_shares_out_the_fall_in_error(mixed, options_for, learner):
    model = gbviz.fit(mixed, **options_for(learner=learner, rounds=40))
    rounds = np.array([0, 1, 17, 30])
    shares, errors = importance(model, rounds), model.history.train_error
    np.testing.assert_allclose(shares.sum(axis=1), 1 - errors[rounds] / errors[0], atol=1e-12)
    assert model.features[shares[-1].argmax()] == "Size"


@pytest.mark.parametrize("loss", ["squared", "absolute", "logistic"])
def test_a_round_taken_apart_is_the_round_that_ran(mixed, options_for, learner, loss):
    run = Run(mixed, options_for(loss, learner=learner, rounds=40))
    run.advance()
    this, model = RoundDetail(run, 6), run.model
    assert model.features[this.scores.argmax()] == model.history.feature[6]
    assert 0.2 * this.r == pytest.approx(model.history.step[6])
    assert this.error_at(this.step) == pytest.approx(model.history.train_error[6])
    worked = this.worked_table()
    assert len(worked) == 5
    np.testing.assert_allclose(worked.after, model.raw_score(mixed.iloc[worked.index - 1], round=6))
