"""Measures against scikit-learn, with weights and ties."""

import numpy as np
import pytest
from sklearn import metrics

from gbviz.analysis import measures

RNG = np.random.default_rng(0)
W = RNG.integers(1, 4, 300).astype(float)


def test_for_numbers():
    y = RNG.gamma(2, size=300)
    p = y + RNG.normal(size=300)
    for ours, theirs in (
        (measures.r_squared, metrics.r2_score),
        (measures.mean_absolute, metrics.mean_absolute_error),
        (measures.root_mean_square, metrics.root_mean_squared_error),
    ):
        assert ours(y[None], p[None], W) == pytest.approx(theirs(y, p, sample_weight=W))
    pinball = metrics.mean_pinball_loss(y, p, sample_weight=W, alpha=0.9)
    assert measures.pinball(y[None], p[None], W, 0.9) == pytest.approx(pinball)
    assert measures.percentage_error(np.array([[0.0, 10]]), np.array([[1.0, 8]]), np.ones(2)) == 0.3


def test_for_two_classes():
    p = RNG.uniform(0.1, 0.9, 300).round(1)
    y = 1.0 * (RNG.random(300) < p)
    for ours, theirs in (
        (measures.area_under_curve, metrics.roc_auc_score),
        (measures.log_loss, metrics.log_loss),
    ):
        assert ours(y[None], p[None], W) == pytest.approx(theirs(y, p, sample_weight=W))
    for ours, theirs in (
        (measures.accuracy, metrics.accuracy_score),
        (measures.precision, metrics.precision_score),
        (measures.recall, metrics.recall_score),
    ):
        assert ours(y[None], p[None], W, 0.3) == pytest.approx(theirs(y, p >= 0.3, sample_weight=W))


def test_for_several_classes():
    p, y = RNG.dirichlet([1, 1, 1], 300), RNG.integers(0, 3, 300)
    actual = np.eye(3)[y].T
    assert measures.log_loss(actual, p.T, W) == pytest.approx(metrics.log_loss(y, p, sample_weight=W))
    expected = metrics.confusion_matrix(y, p.argmax(axis=1), sample_weight=W)
    np.testing.assert_array_equal(measures.confusion(actual, p.T, W), expected)
    assert measures.recall(actual, p.T, W, of=2) == pytest.approx(expected[2, 2] / expected[2].sum())


def test_gains_do_not_reward_the_order_of_tied_rows():
    y, shares = np.array([1.0, 1, 0, 0]), np.array([0.25, 0.5])
    assert list(measures.gains(y, np.array([4.0, 3, 2, 1]), np.ones(4), shares)) == [0.5, 1]
    assert list(measures.gains(y, np.ones(4), np.ones(4), shares)) == [0.25, 0.5]


def test_the_cheapest_threshold_is_the_cheapest():
    p = RNG.random(100_000)
    y = RNG.random(len(p)) < p
    costs = {t: 2 * ((p >= t) & ~y).sum() + 8 * ((p < t) & y).sum() for t in (0.1, 0.2, 0.3, 0.5, 0.8)}
    assert measures.cheapest_threshold(2, 8) == min(costs, key=costs.get)
