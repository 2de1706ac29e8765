"""The solvers that square the features give what an independent solver does, or decline."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import lars_path

import regviz
from regviz.model.analysis import Analysis
from regviz.model.fitting.least_squares import Problem
from regviz.model.scene import Scene
from regviz.model.solvers.block_pivoting import dual_pivoting
from regviz.model.solvers.hat_matrix import hat_traces
from regviz.model.solvers.lasso_homotopy import lasso_knots
from regviz.model.solvers.linalg import column_norms, graded_svd, triangle
from regviz.model.solvers.pure_newton import pure_newton
from regviz.model.solvers.sweep_operator import swept_knots
from regviz.model.studies.trials import Recipe, weights_at

SEEDS = range(4)


def table(rows, inputs, seed):
    """With a free constant, and uneven factors."""
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(rows, inputs)) + 0.5 * rng.normal(size=(rows, 1))
    Z[:, 0] = 1
    return Z, Z[:, ::3].sum(axis=1) + rng.normal(size=rows), np.r_[0, rng.uniform(0.5, 2, inputs - 1)]


def assert_optimal(descent, w, gamma, lam, share, tolerance):
    """`descent` is minus the gradient of the summed error."""
    gradient, bounds = descent - 2 * lam * (1 - share) * gamma * w, lam * share * gamma
    excess = np.where(w == 0, np.abs(gradient) - bounds, np.abs(gradient - bounds * np.sign(w)))
    assert excess.max() < tolerance


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("shape", [(40, 12), (25, 60)])
def test_the_sweep_operator_finds_the_knots_and_errors_of_lars(shape, seed):
    Z, y, _ = table(*shape, seed)
    alphas, _, expected = lars_path(Z, y, method="lasso")
    found = swept_knots(np.column_stack([Z, y]), min(shape), 0.0, np.inf)
    assert found.mus == pytest.approx(alphas * len(y), abs=1e-8)
    assert np.array(found.points) == pytest.approx(expected.T, abs=1e-8)
    misses = np.linalg.norm(expected.T @ Z.T - y, axis=1)[1:]
    assert np.hypot(found.residuals, np.multiply(found.mus[1:], found.residual_rates)) == pytest.approx(
        misses, abs=1e-8
    )


def test_the_sweep_operator_declines_twins_ties_and_lost_digits():
    Z, y, _ = table(30, 5, 0)
    powers = np.linspace(0, 1, 30)[:, None] ** np.arange(10)
    for A, b, rank in (np.column_stack([Z, Z[:, 3]]), y, 5), (np.eye(3), np.ones(3), 3), (powers, y, 10):
        knots = swept_knots(np.column_stack([A, b]), rank, 0.0, np.inf)
        assert knots is None or not knots.finished


@pytest.mark.parametrize("seed", SEEDS)
def test_the_homotopy_takes_up_a_path_where_the_sweep_operator_stops(seed):
    Z, y, _ = table(70, 80, seed)
    system, norms = np.column_stack([Z, y]), np.linalg.norm(Z, axis=0)
    alphas, _, expected = lars_path(Z, y, method="lasso")
    for beginning in None, swept_knots(system, 70, 5.0, np.inf):
        found = lasso_knots(system, norms, np.linalg.norm(y), 70, beginning=beginning)
        assert found.mus == pytest.approx(alphas * len(y), abs=1e-8)
        assert np.array(found.points) == pytest.approx(expected.T, abs=1e-8)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_the_dual_form_is_optimal_down_to_zero(share, seed):
    Z, y, gamma = table(25, 60, seed)
    problem, lambdas = Problem(Z, y, gamma), np.append(0.0, np.geomspace(1e-5, 1e4, 200))
    A, b = problem.span.T @ problem.columns, problem.target @ problem.span
    weights = problem.weights(dual_pivoting(A, b, problem.factors, share, lambdas))
    for lam, w in zip(lambdas[1:], weights[1:], strict=True):
        assert_optimal(2 * (y - Z @ w) @ Z, w, gamma, lam, share, 1e-8 * max(lam, 0.1))
    least = regviz.solve(Z, y, penalty="elastic", l1_ratio=share, gamma=gamma, lam=0)
    assert weights[0] == pytest.approx(least.w, abs=1e-8)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("share", [0.0, 0.4, 1.0])
def test_a_well_conditioned_fit_is_optimal_and_counts_its_dimensions(share, seed):
    Z, y, gamma = table(50, 9, seed)
    for lam in 0.01, 3.0, 40.0, 1e4:
        fit = regviz.solve(Z, y, penalty="elastic", l1_ratio=share, gamma=gamma, lam=lam)
        assert_optimal(2 * (y - Z @ fit.w) @ Z, fit.w, gamma, lam, share, 1e-10)
        used = Z[:, fit.w != 0]
        hat = used @ np.linalg.solve(used.T @ used + np.diag(lam * (1 - share) * gamma[fit.w != 0]), used.T)
        assert fit.d_eff == pytest.approx(np.trace(hat))


@pytest.mark.parametrize("p", [1.3, 1.5, 3.0, 8.0])
def test_pure_newton_solves_a_stack_of_problems(p):
    A, b, gamma = map(np.array, zip(*(table(30, 7, seed) for seed in range(12)), strict=True))
    strengths = np.geomspace(1e-3, 1e3, 12)[:, None] * (gamma + 0.1)
    w = pure_newton(A, b, strengths, p)
    gradient = 2 * np.einsum("kn,knq->kq", b - np.einsum("knq,kq->kn", A, w), A)
    assert gradient == pytest.approx(strengths * p * np.sign(w) * np.abs(w) ** (p - 1), abs=1e-9)


@pytest.mark.parametrize("lam", [0.0, 1e-4, 0.3])
@pytest.mark.parametrize("settings", [{"penalty": "l1"}, {"penalty": "lp", "p": 1.5}, {"penalty": "lp", "p": 1.02}])
def test_data_sets_solved_together_get_their_own_fits(settings, lam):
    recipe = Recipe.of(Analysis(Scene(n=12, degree=8, **settings)))
    sets = [(x, np.sin(3 * x) + rng.normal(size=x.shape)) for rng, x in recipe.batches(7, 3)]
    found = weights_at(tuple(recipe.fits(x, y) for x, y in sets), lam)
    rows = (pair for x, y in sets for pair in zip(recipe.features(x), y, strict=True))
    expected = [regviz.solve(Z, y, lam=lam, gamma=recipe.gamma, **settings).w for Z, y in rows]
    assert found == pytest.approx(np.array(expected), rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("degree", [3, 12])
def test_hat_traces_match_the_singular_values(degree):
    columns = np.linspace(0, 1, 30)[:, None] ** np.arange(degree + 1)
    scales = np.geomspace(1e-6, 1e9, 16)[:, None] * np.linspace(1, 2, degree + 1)
    squares = np.linalg.svd(columns * scales[:, None], compute_uv=False) ** 2
    assert hat_traces(columns, scales, degree + 1) == pytest.approx((squares / (1 + squares)).sum(axis=1), 1e-9, 0)


def test_a_nearly_free_column_counts_as_one_dimension():
    columns = table(30, 4, 0)[0]
    rest = columns[:, 1:] - columns[:, 1:].mean(axis=0)  # what the constant leaves
    squares = np.linalg.svd(rest / 5, compute_uv=False) ** 2
    found = hat_traces(columns[:, ::-1], np.array([[0.2, 0.2, 0.2, 1e17]]), 4)
    assert found == pytest.approx(1 + np.sum(squares / (1 + squares)), 1e-12)


@pytest.mark.parametrize("unit", [1e-170, 1.0, 1e170])
@pytest.mark.parametrize("likeness", [1.0, 0.1, 1e-4, 1e-9])
def test_a_tall_triangle_keeps_its_digits(likeness, unit):
    matrix = np.random.default_rng(0).normal(size=(3000, 5))
    matrix[:, 3] = matrix[:, 1] + likeness * matrix[:, 3]
    expected = np.abs(np.linalg.qr(matrix, mode="r").diagonal())
    assert np.abs(triangle(unit * matrix).diagonal()) / unit == pytest.approx(expected, 1e-13 / likeness, 0)
    assert column_norms(unit * matrix) / unit == pytest.approx(np.linalg.norm(matrix, axis=0), 1e-13)


@pytest.mark.parametrize("share", [0.0, 0.5, 1.0])
def test_a_tall_logistic_fit_is_optimal_though_its_first_rows_miss_a_category(share):
    Z, y, gamma = table(6000, 6, 0)
    Z[:, 5], labels = np.arange(6000) % 90 == 1, np.sign(y - 1)
    w = regviz.solve(Z, labels, loss="logistic", penalty="elastic", l1_ratio=share, gamma=gamma, lam=0.5).w
    assert_optimal(labels * expit(-labels * (Z @ w)) @ Z, w, gamma, 0.5, share, 1e-6)


@pytest.mark.parametrize("decades", [0, 12])
def test_a_large_svd_keeps_its_small_values_whatever_the_columns_sizes(decades):
    orthonormal = np.linalg.qr(np.random.default_rng(0).normal(size=(90, 60)))[0]
    sizes = np.geomspace(3, 10.0**-decades, 60)
    matrix = orthonormal * np.random.default_rng(1).permutation(sizes)
    svd = graded_svd(matrix)
    assert svd.values == pytest.approx(sizes, rel=1e-12, abs=0)
    assert svd.left * svd.values @ svd.right.T == pytest.approx(matrix, abs=1e-13)
