import numpy as np
import pytest
from scipy.optimize import minimize, minimize_scalar
from sklearn.metrics import log_loss

from gbviz.boosting.families import FAMILIES, Absolute, Huber, Logistic, Multinomial
from gbviz.boosting.families.family import MAX_LINK_MOVE
from gbviz.boosting.logarithms import exponentials, log
from gbviz.boosting.problem import weighted_quantile
from gbviz.boosting.settings import SETTINGS, Settings


@pytest.fixture(params=[(name, seed) for name in FAMILIES for seed in range(4)], ids=str)
def case(request):
    """A family, y, F, weights that add up to 1 and a source of more numbers."""
    name, seed = request.param
    rng, kind = np.random.default_rng(seed), FAMILIES[name]
    values = rng.poisson(3, 201).astype(float) if name == "poisson" else rng.standard_t(3, 201)
    if kind.for_classes:
        values = rng.choice(3, 201, p=[0.3, 0.6, 0.1])
    y, w = kind.encode(values, 0, 3), rng.uniform(0.1, 3, 201) if seed % 2 else np.ones(201)
    return kind.for_target(y, w, Settings(quantile=0.8)), y, rng.normal(size=y.shape), w / w.sum(), rng


def test_every_family_is_a_choice():
    assert FAMILIES.keys() == SETTINGS["loss"].choices.keys()


def test_gradient_matches_finite_differences(case):
    family, y, f, _, _ = case
    for output, nudge in enumerate(1e-6 * np.eye(len(y))[:, :, None]):
        slope = (family.value(y, f + nudge) - family.value(y, f - nudge)) / 2e-6
        np.testing.assert_allclose(family.gradient(y, f)[output], -slope, atol=1e-6)


def test_best_constant_is_the_minimiser(case):
    family, y, _, w, _ = case

    def total(constants):
        return family.value(y, np.zeros(y.shape) + np.reshape(constants, (-1, 1))) @ w

    peer = minimize(total, np.zeros(len(y)), method="Powell", tol=1e-12)
    assert total(family.best_constant(y, w)) <= peer.fun + 1e-11


@pytest.mark.parametrize("size", [1e-6, 1, 1e6])
def test_line_search_is_the_minimiser(case, size):
    family, y, f, w, rng = case
    g = family.gradient(y, f)
    h = (g + rng.normal(0, 2, y.shape)) * (rng.random(y.shape) < 0.9)
    h *= np.sign(np.sum(g * h * w))

    def total(r):
        return family.value(y, f + r * h) @ w

    found = family.line_search(y, f, h * size, g, w) * size
    assert total(found) <= minimize_scalar(total, bracket=(0, 0.1), tol=1e-12).fun + 1e-11


def test_reported_error_is_the_mean_loss(case):
    family, y, f, w, _ = case
    factor = 2 if family == FAMILIES["squared"]() else 1
    assert family.error(y, f, w) == pytest.approx(factor * family.value(y, f) @ w, rel=1e-12)
    assert family.error(y, f, w) == pytest.approx(family.row_errors(y, f) @ w, rel=1e-12)


def test_a_step_gives_the_residuals_and_error_of_where_it_lands(case):
    family, y, f, w, rng = case
    h = rng.normal(size=f.shape)
    moved, g, error = family.after_step(y, f, 0.3, h, w)
    np.testing.assert_allclose(moved, f + 0.3 * h, atol=1e-14)
    np.testing.assert_allclose(g, family.gradient(y, moved), atol=1e-12)
    assert error == pytest.approx(family.row_errors(y, moved) @ w, rel=1e-12)


def test_multinomial_error_matches_scikit_learn():
    rng = np.random.default_rng(0)
    codes, f, w = rng.integers(0, 4, 100), rng.normal(size=(4, 100)), rng.dirichlet(np.ones(100))
    chances = np.exp(f) / np.exp(f).sum(axis=0)
    np.testing.assert_allclose(Multinomial().predict(f), chances)
    expected = log_loss(codes, chances.T, sample_weight=w)
    assert Multinomial().error(Multinomial.encode(codes, 0, 4), f, w) == pytest.approx(expected)


@pytest.mark.parametrize("delta", [1e-4, 0.3, 1.5, 50])
def test_huber_noise_matches_the_scatter_of_its_estimates(delta):
    family, w = Huber(delta), np.ones(200)
    samples = np.random.default_rng(0).normal(size=(400, 1, len(w)))
    scatter = np.std([family.best_constant(y, w) for y in samples]) * len(w) ** 0.5
    noises = [family.score_noise(y, np.zeros_like(y), w) for y in samples]
    assert np.median(noises) == pytest.approx(scatter, rel=0.15)
    assert np.max(noises) < 2 * scatter


def test_only_a_tied_target_has_its_corner_rounded():
    w, tied = np.ones(100), np.repeat([0.0, 1, 2, 5], [70, 10, 10, 10])[None]
    assert Absolute.for_target(tied + np.linspace(0, 0.1, 100), w, Settings()).corner == 0
    family = Absolute.for_target(tied, w, Settings())
    np.testing.assert_allclose(family.gradient(np.array([[-1, 0.05, 1]]), np.zeros((1, 3))), [[-1, 0.5, 1]])


@pytest.mark.parametrize("margin", [-400, 0, 30])
def test_log_loss_is_exact_at_extreme_scores(margin):
    y = np.ones((1, 3000))
    expected = np.logaddexp(0, -2 * margin)
    assert Logistic().error(y, y * margin, y[0] / 3000) == pytest.approx(expected, rel=1e-12, abs=0)


def test_separable_classes_meet_the_cap():
    y = np.array([[-1.0, 1, 1]])
    assert Logistic().line_search(y, 0 * y, y / 4, y, np.full(3, 1 / 3)) == pytest.approx(4 * MAX_LINK_MOVE)


def test_the_compiled_exponential_matches_numpy():
    x = np.random.default_rng(0).uniform(-300, 300, 10_000) * np.logspace(-8, 0, 10_000)
    np.testing.assert_allclose(exponentials(x), np.exp(x), rtol=1e-13)


def test_the_compiled_logarithm_matches_numpy():
    random = np.random.default_rng(0)
    x = np.concatenate([10 ** random.uniform(-300, 300, 2000), 1 + np.geomspace(1e-16, 1, 50), [0.5, 1]])
    np.testing.assert_allclose([log(one) for one in [*x, *1 / x]], np.log([*x, *1 / x]), rtol=1e-13)


def test_a_weighted_quantile_is_that_of_repeated_values():
    rng, levels = np.random.default_rng(0), np.arange(17) / 16
    values, counts = rng.normal(size=20), rng.permutation([1, 2, 3, 2] * 5)
    expected = np.quantile(np.repeat(values, counts), levels, method="averaged_inverted_cdf")
    np.testing.assert_allclose(weighted_quantile(values, counts, levels), expected)
