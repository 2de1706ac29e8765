"""The solvers against 80-digit arithmetic, on problems that defeat the usual ones."""

import numpy as np
import pytest

import regviz
from tests.model.exact import exactly, normal_equations, solve_exactly

pytestmark = pytest.mark.usefixtures("eighty_digits")
SHAPES = [(10, 12), (10, 40), (15, 12), (15, 30), (20, 21), (20, 60), (30, 15), (30, 35), (30, 90)]
LAMBDAS = [1.0, 1e-2, 1e-4, 1e-6, 1e-8]


def hard_problem(degree, n, basis, seed=0):
    rng = np.random.default_rng([degree, n, seed])
    x = rng.uniform(-1, 1, n)
    return regviz.features(x, degree, basis), np.sin(np.pi * x) + 0.3 * rng.normal(size=n)


def certified(gram, moments, w, lam, gamma, mix):
    """Solve exactly on the support of w, and prove that the result meets the optimality conditions."""
    size = len(w)
    support = [q for q in range(size) if w[q] != 0 or gamma[q] * mix == 0]
    prices = exactly(lam) * exactly(gamma)
    l1, l2 = prices * exactly(mix) / 2, prices * exactly(1 - mix)
    block, pushed = (gram + np.diag(l2))[np.ix_(support, support)], moments - l1 * exactly(np.sign(w))
    exact = exactly(np.zeros(size))
    exact[support] = solve_exactly(block, pushed[support])
    correlations = moments - gram @ exact
    for q in range(size):
        if q not in support:
            assert abs(correlations[q]) <= l1[q], f"weight {q} should not be zero"
        elif l1[q]:
            assert np.sign(float(exact[q])) == np.sign(w[q]), f"weight {q} has the wrong sign"
    return exact.astype(float)


def check(Z, y, gamma, lambdas):
    gram, moments = normal_equations(Z, y)
    for penalty, mix in [("l2", 0), ("l1", 1), ("elastic", 0.5)]:
        for lam in lambdas:
            fit = regviz.solve(Z, y, penalty=penalty, lam=lam, gamma=gamma)
            exact = certified(gram, moments, fit.w, lam, gamma, mix)
            assert np.linalg.norm(fit.w - exact) <= 1e-6 * np.linalg.norm(exact), (penalty, lam)
            assert fit.e_in == pytest.approx(np.mean((Z @ exact - y) ** 2), rel=1e-5, abs=1e-14)
            if fit.C > 0:
                by_budget = regviz.solve(Z, y, penalty=penalty, C=fit.C, gamma=gamma)
                assert np.linalg.norm(by_budget.w - exact) <= 1e-6 * np.linalg.norm(exact), (penalty, lam)
                assert np.array_equal(by_budget.w == 0, fit.w == 0)


@pytest.mark.parametrize("basis", ["legendre", "monomial"])
@pytest.mark.parametrize(("degree", "n"), SHAPES)
def test_hard_problems(degree, n, basis):
    check(*hard_problem(degree, n, basis), np.ones(degree + 1), LAMBDAS)


@pytest.mark.parametrize("basis", ["legendre", "monomial"])
@pytest.mark.parametrize("n", [14, 50])
@pytest.mark.parametrize("factor", [lambda q: 2.0**q, lambda q: 2.0**-q, lambda q: q > 0, lambda q: (q % 2) * (1 + q)])
def test_unequal_and_free_factors(factor, n, basis):
    check(*hard_problem(20, n, basis), factor(np.arange(21)).astype(float), [1.0, 1e-4, 1e-8])


def test_least_squares_on_badly_scaled_powers():
    rng = np.random.default_rng(1)
    x = rng.uniform(-9, -3, 82)
    Z, y = regviz.features(x, 10, "monomial"), np.tanh(x + 6) + 0.01 * rng.normal(size=82)
    exact = solve_exactly(*normal_equations(Z, y)).astype(float)
    for penalty in ("l2", "l1"):
        error = regviz.solve(Z, y, penalty=penalty, lam=0).w - exact
        assert np.linalg.norm(error) <= 1e-6 * np.linalg.norm(exact)
