import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from gbviz.analysis.comparison import common_errors
from gbviz.analysis.run import Run
from gbviz.analysis.scores import calibration, confusion, measures, overfits, score_rows, still_improving


@pytest.fixture
def run_with(mixed, options_for):
    def run_with(loss="squared", **settings):
        run = Run(mixed, options_for(loss, **{"rounds": 30} | settings))
        run.advance()
        return run, mixed.iloc[run.data.positions[run.data.n_train :]]

    return run_with


def test_scores_for_numbers(run_with):
    run, held = run_with("huber")
    pair = held.Amount, run.model.predict(held, round=20)
    expected = (
        metrics.r2_score(*pair),
        metrics.root_mean_squared_error(*pair),
        metrics.mean_absolute_error(*pair),
    )
    np.testing.assert_allclose(
        list(measures(run.model, score_rows(run.model, run.data, 20)).values()), expected
    )


@pytest.mark.parametrize("m", [0, 20])
def test_scores_for_classes(run_with, m):
    run, held = run_with("logistic", learner="tree", depth=1)
    rows, actual, chance = (
        score_rows(run.model, run.data, m),
        held.Sold == "yes",
        run.model.predict(held, round=m),
    )
    expected = (
        metrics.accuracy_score(actual, chance >= 0.4),
        metrics.roc_auc_score(actual, chance),
        metrics.log_loss(actual, chance),
    )
    np.testing.assert_allclose(list(measures(run.model, rows, 0.4).values()), expected)
    np.testing.assert_array_equal(
        confusion(rows, 0.4), metrics.confusion_matrix(actual, chance >= 0.4, labels=[True, False])
    )
    np.testing.assert_allclose(
        calibration(rows)[["actual", "predicted"]].T, calibration_curve(actual, chance, n_bins=10)
    )


def test_training_rows_are_not_passed_off_as_held_out(run_with):
    run, _ = run_with(validation=0)
    assert not score_rows(run.model, run.data, 5).held_out


def test_verdicts(run_with):
    short, deep = (
        run_with(rounds=10)[0].model,
        run_with(learner="tree", depth=6, rounds=200, learning_rate=0.5)[0].model,
    )
    assert (still_improving(short), overfits(short)) == (True, False)
    assert (still_improving(deep), overfits(deep)) == (False, True)


def test_runs_with_different_losses_share_one_measure(run_with):
    (squared, held), (absolute, _) = run_with(), run_with("absolute", knots=4)
    name, curves = common_errors([squared, absolute])
    assert name == "Mean absolute error"
    assert curves[0][1][9] == pytest.approx((held.Amount - squared.model.predict(held, round=9)).abs().mean())
    np.testing.assert_allclose(curves[1][0], absolute.model.train_errors)
