import numpy as np
import pytest

import gbviz
from gbviz.analysis.effects import error_removed, waterfall
from gbviz.analysis.round_detail import RoundDetail
from gbviz.analysis.run import Run
from gbviz.boosting.lineup import LEARNERS
from gbviz.modelling.features import encode_table

pytestmark = [pytest.mark.parametrize("learner", LEARNERS), pytest.mark.filterwarnings("ignore:In “")]


@pytest.mark.parametrize("loss", ["squared", "logistic", "poisson", "multinomial"])
@pytest.mark.parametrize("m", [0, 30])
def test_a_waterfall_adds_up(mixed, options_for, learner, loss, m):
    model = gbviz.fit(mixed, **options_for(loss, learner=learner, rounds=30))
    rows = mixed.head(12).assign(Shop=["West", *mixed.Shop[1:12]])
    x = model.expand(encode_table(model.columns, rows))
    falls = [waterfall(model, m, row) for row in x.T]
    np.testing.assert_allclose([fall.prediction for fall in falls], model.predict(rows, round=m), rtol=1e-12)
    assert falls[0].start == pytest.approx(model.predict(rows, round=0)[0], rel=0.01)


def test_effects_are_centred_and_sum_to_the_score(mixed, options_for, learner):
    options = options_for("logistic", learner=learner, depth=1, rounds=40, validation=0, pairs=0)
    model = gbviz.fit(mixed, **options)
    x = model.expand(encode_table(model.columns, mixed))
    parts = np.vstack([*model.ensemble.effects({(j,): own[None] for j, own in enumerate(x)}, 25).values()])
    np.testing.assert_allclose(parts.mean(axis=1), 0, atol=1e-12)
    np.testing.assert_allclose(
        model.ensemble.mean(25) + parts.sum(axis=0), model.raw_score(mixed, 25), atol=1e-12
    )


def test_the_terms_share_out_the_fall_in_error(mixed, options_for, learner):
    model = gbviz.fit(mixed, **options_for(learner=learner, rounds=40))
    rounds = np.array([0, 1, 17, 30])
    shares, errors = error_removed(model, rounds), model.history.train_error
    np.testing.assert_allclose(sum(shares.values()), 1 - errors[rounds] / errors[0], atol=1e-12)
    assert model.term_name(max(shares, key=lambda term: shares[term][-1])) == "Size"


@pytest.mark.parametrize("loss", ["squared", "absolute", "logistic"])
def test_a_round_taken_apart_is_the_round_that_ran(mixed, options_for, learner, loss):
    run = Run(mixed, options_for(loss, learner=learner, rounds=40))
    run.advance()
    this, model = RoundDetail(run, 6), run.model
    assert model.term_name(this.contest.terms[this.scores.argmax()]) == model.history.feature[6]
    assert 0.2 * this.r == pytest.approx(model.history.step[6])
    assert this.error_at(this.step) == pytest.approx(model.history.train_error[6])
    worked = this.worked_table()
    assert len(worked) == 5
    np.testing.assert_allclose(worked.after, model.raw_score(mixed.iloc[worked.index - 1], round=6))
