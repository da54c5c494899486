import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from gbviz.boosting.kernels import exponentials
from gbviz.boosting.losses import LOSSES, MAX_LINK_MOVE, Logistic
from gbviz.boosting.settings import SETTINGS, Settings


@pytest.fixture(params=[(name, seed) for name in LOSSES for seed in range(6)], ids=str)
def case(request):
    name, seed = request.param
    rng = np.random.default_rng(seed)
    y = rng.poisson(3, 201).astype(float) if name == "poisson" or seed % 2 else rng.standard_t(3, 201)
    if LOSSES[name].for_classes:
        y = rng.choice([-1.0, 1.0], 201, p=[0.7, 0.3])
    return LOSSES[name].for_target("y", y, Settings(quantile=0.8)), y, rng.normal(size=201), rng


def test_every_loss_is_a_choice():
    assert LOSSES.keys() == SETTINGS["loss"].choices.keys()


def test_gradient_matches_finite_differences(case):
    loss, y, f, _ = case
    slope = (loss.value(y, f + 1e-6) - loss.value(y, f - 1e-6)) / 2e-6
    np.testing.assert_allclose(loss.gradient(y, f), -slope, atol=1e-6)


def test_best_constant_is_the_minimiser(case):
    loss, y, _, _ = case

    def total(r):
        return loss.value(y, np.full(len(y), r)).sum()

    assert total(loss.best_constant(y)) <= minimize_scalar(total, tol=1e-12).fun + 1e-9


@pytest.mark.parametrize("size", [1e-6, 1, 1e6])
def test_line_search_is_the_minimiser(case, size):
    loss, y, f, rng = case
    g = loss.gradient(y, f)
    h = (g + rng.normal(0, 2, len(y))) * (rng.random(len(y)) < 0.9)
    h *= np.sign(g @ h)

    def total(r):
        return loss.value(y, f + r * h).sum()

    found = loss.line_search(y, f, h * size, g) * size
    assert total(found) <= minimize_scalar(total, bracket=(0, 0.1), tol=1e-12).fun + 1e-9


def test_reported_error_is_the_mean_loss(case):
    loss, y, f, _ = case
    factor = 2 if loss == LOSSES["squared"]() else 1
    assert loss.error(y, f) == pytest.approx(factor * loss.value(y, f).mean(), rel=1e-12)


@pytest.mark.parametrize("margin", [-400, 0, 30])
def test_log_loss_is_exact_at_extreme_scores(margin):
    y = np.ones(3000)
    assert Logistic().error(y, y * margin) == pytest.approx(np.logaddexp(0, -2 * margin), rel=1e-12, abs=0)


def test_separable_classes_meet_the_cap():
    y = np.array([-1.0, 1, 1])
    assert Logistic().line_search(y, 0 * y, y / 4, y) == pytest.approx(4 * MAX_LINK_MOVE)


def test_the_compiled_exponential_matches_numpy():
    x = np.random.default_rng(0).uniform(-300, 300, 10_000) * np.logspace(-8, 0, 10_000)
    np.testing.assert_allclose(exponentials(x), np.exp(x), rtol=1e-13)
