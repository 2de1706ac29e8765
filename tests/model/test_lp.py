"""Lp against published values, 80-digit arithmetic, and brute force below p = 1."""

import math
import tracemalloc

import numpy as np
import pytest
from scipy.optimize import linprog, minimize

import regviz
from regviz.files.presets import preset
from regviz.files.results import fit_numbers
from regviz.files.scenes import decode, encode
from regviz.model.analysis import Analysis
from regviz.model.fitting.least_squares import Problem
from regviz.model.penalties.lp import Lp
from regviz.model.scene import Scene
from regviz.model.studies.lone_column import lone_column
from regviz.model.studies.paths import lambda_grid
from tests.model.exact import exactly, normal_equations, solve_exactly
from tests.model.test_certified import hard_problem
from tests.penalties import space_of

pytestmark = pytest.mark.usefixtures("eighty_digits")
D = regviz.features([-1, 0, 1], 1), [1, 2, 6]


@pytest.mark.parametrize(
    ("p", "strength", "w"),
    [
        (1.5, {"lam": 2}, (2.25, 1.5625)),
        (4, {"lam": 2}, (1.121123, 0.923710)),
        (math.inf, {"C": 2}, (2, 2)),
        (2, {"lam": 2}, (1.8, 1.25)),
        (1, {"C": 2}, (1.6, 0.4)),
        (0.5, {"lam": 2}, (2.902167, 2.336446)),
        (0.5, {"lam": 8}, (2.585384, 1.742431)),
        (0.5, {"lam": 9}, (2.528323, 0)),
    ],
)
def test_reference_values(p, strength, w):
    assert regviz.solve(*D, penalty="lp", p=p, **strength).w == pytest.approx(w, abs=1e-6)


def test_the_jump_and_the_budgets_that_it_skips():
    before, after = (regviz.solve(*D, penalty="lp", p=0.5, lam=lam) for lam in (8.606629, 8.606631))
    assert (before.w[1], after.w[1]) == (pytest.approx(5 / 3), 0)
    skipped = regviz.solve(*D, penalty="lp", p=0.5, C=(before.C + after.C) / 2)
    assert math.isnan(skipped.lam) and skipped.reliable
    assert regviz.solve(*D, penalty="lp", p=0.5, C=before.C + 0.1).lam < 8.6
    assert fit_numbers(Analysis(preset("lp").replace(p=0.5, C=1.5)))["lambda"] is None


@pytest.mark.parametrize("budget", [0.001, 0.05, 0.24, 0.9, 1.21, 1.3, 1.7])
def test_a_skipped_budget_stands_at_the_jump_over_it(budget):
    analysis = Analysis(preset("lp").replace(p=0.5, C=budget))
    before, after = (analysis.path.at(lam=analysis.fit.lam * factor) for factor in (0.9999, 1.0001))
    assert not analysis.fit.has_lambda and before.C > budget > after.C
    assert fit_numbers(analysis)["e_cv"] is None


def test_a_power_for_another_penalty_is_refused():
    with pytest.raises(regviz.InputError, match="p needs"):
        regviz.solve(*D, p=3, lam=1)


def newton_distance(gram, moments, w, lam, gamma, p):
    """How far an exact Newton step moves w, which near the optimum is its error."""
    live = [q for q in range(len(w)) if abs(w[q]) > 1e-14 * np.abs(w).max() or gamma[q] == 0 or p > 2]
    exact, power = exactly(w), exactly(p)
    pulls, prices = moments - gram @ exact, exactly(lam) * exactly(gamma) * power / 2
    bends = np.array([prices[q] * abs(exact[q]) ** (power - 2) if gamma[q] else 0 for q in live], object)
    hessian = gram[np.ix_(live, live)] + np.diag((power - 1) * bends)
    step = solve_exactly(hessian, pulls[live] - bends * exact[live])
    for q in set(range(len(w))) - set(live):  # an invisible weight balances each pull that is left
        assert abs(pulls[q] - gram[q, live] @ step) < prices[q] * exactly(1e-8 * np.abs(w).max()) ** (power - 1)
    return np.linalg.norm(step.astype(float))


@pytest.mark.parametrize("p", [1.01, 1.2, 1.5, 3, 10])
@pytest.mark.parametrize(("degree", "n", "basis"), [(10, 12, "legendre"), (15, 12, "monomial"), (30, 35, "monomial")])
def test_finite_powers_are_certified(p, degree, n, basis):
    Z, y = hard_problem(degree, n, basis)
    gram, moments = normal_equations(Z, y)
    gamma = np.arange(degree + 1) % 3 * 1.0 if degree == 10 else np.ones(degree + 1)
    for lam in (1.0, 1e-4, 1e-8):
        fit = regviz.solve(Z, y, penalty="lp", p=p, lam=lam, gamma=gamma)
        assert newton_distance(gram, moments, fit.w, lam, gamma, p) <= 1e-6 * np.linalg.norm(fit.w), lam
        by_budget = regviz.solve(Z, y, penalty="lp", p=p, C=fit.C, gamma=gamma)
        assert np.linalg.norm(by_budget.w - fit.w) <= 1e-6 * np.linalg.norm(fit.w), lam


@pytest.mark.parametrize("p", [1.0001, 1.01])
def test_a_start_on_a_knot_of_l1_is_left(p):
    Z, y = hard_problem(10, 12, "monomial", 1)
    fit = regviz.solve(Z, y, penalty="lp", p=p, lam=1)
    assert newton_distance(*normal_equations(Z, y), fit.w, 1, np.ones(11), p) <= 1e-6


@pytest.mark.parametrize("basis", ["legendre", "monomial"])
@pytest.mark.parametrize(("degree", "n"), [(10, 12), (15, 12), (20, 60), (30, 35)])
def test_the_square_is_certified(degree, n, basis):
    Z, y = hard_problem(degree, n, basis)
    gram, moments = normal_equations(Z, y)
    for lam in (1.0, 1e-4, 1e-8):
        w = regviz.solve(Z, y, penalty="lp", p=math.inf, lam=lam).w
        is_held = np.abs(w) >= np.abs(w).max() * (1 - 1e-12)
        merge = exactly(np.column_stack([np.sign(w) * is_held, np.eye(len(w))[:, ~is_held]]))
        pushed = merge.T @ moments
        pushed[0] -= exactly(lam) / 2
        solution = solve_exactly(merge.T @ gram @ merge, pushed)
        exact = merge @ solution
        assert all(abs(value) - solution[0] < 1e-40 for value in exact)
        assert all(((moments - gram @ exact) * exactly(np.sign(w)))[is_held] >= 0)
        assert np.linalg.norm(w - exact.astype(float)) <= 1e-6 * np.linalg.norm(w)


@pytest.mark.parametrize("p", [1.3, 4, math.inf])
def test_least_squares_with_many_solutions_has_the_least_penalty(p):
    Z, y = hard_problem(7, 5, "legendre")
    fit = regviz.solve(Z, y, penalty="lp", p=p, lam=0)
    if math.isinf(p):
        bounds = np.hstack([np.vstack([np.eye(8), -np.eye(8)]), -np.ones((16, 1))])
        least = linprog(np.eye(9)[8], bounds, np.zeros(16), np.pad(Z, ((0, 0), (0, 1))), y, (None, None)).fun
    else:
        through = {"type": "eq", "fun": lambda w: Z @ w - y}
        least = minimize(lambda w: np.sum(np.abs(w) ** p), np.linalg.pinv(Z) @ y, constraints=through, tol=1e-12).fun
    assert (fit.e_in, fit.omega) == (pytest.approx(0, abs=1e-18), pytest.approx(least, rel=1e-4))


@pytest.mark.parametrize("p", [0.5, 0.75, 0.97])
@pytest.mark.parametrize("seed", range(6))
def test_below_one_no_point_of_a_dense_grid_does_better(p, seed):
    rng, size = np.random.default_rng(seed), 2 + seed % 2
    Z = rng.normal(size=(7, 1)) + rng.normal(size=(7, size)) * [1, 0.3, 0.05][seed % 3]
    y, gamma = Z @ rng.normal(size=size) + 0.3 * rng.normal(size=7), rng.uniform(0.5, 2, size)
    least_squares = np.linalg.lstsq(Z, y)[0]
    axis = np.linspace(-1, 1, 401 if size == 2 else 61)
    grid = np.stack(np.meshgrid(*[axis * np.abs(axis)] * size), -1).reshape(-1, size) * np.abs(least_squares).sum()
    errors, costs = np.sum((grid @ Z.T - y) ** 2, axis=1), np.abs(grid) ** p @ gamma
    for lam in np.geomspace(0.003, 1, 6) * (y @ y):
        fit = regviz.solve(Z, y, penalty="lp", p=p, lam=lam, gamma=gamma)
        assert 7 * fit.e_in + lam * fit.omega <= (errors + lam * costs).min() + 1e-12
    fits_of_unit_cost = (grid[costs > 0] / costs[costs > 0, None] ** (1 / p)) @ Z.T
    squares, overlaps = np.sum(fits_of_unit_cost**2, axis=1), fits_of_unit_cost @ y
    for budget in np.linspace(0.1, 0.95, 6) * (np.abs(least_squares) ** p @ gamma):
        fit = regviz.solve(Z, y, penalty="lp", p=p, C=budget, gamma=gamma)
        assert fit.omega == pytest.approx(budget)
        stretch = budget ** (1 / p)  # which takes each of those points to the boundary
        assert 7 * fit.e_in <= (stretch**2 * squares - 2 * stretch * overlaps + y @ y).min() + 1e-12


def test_below_one_four_weights_are_refused_but_a_free_one_does_not_count():
    Z, y = hard_problem(3, 9, "legendre")
    with pytest.raises(regviz.InputError, match=r"not convex.*up to 3 penalized weights, and there are 4"):
        regviz.solve(Z, y, penalty="lp", p=0.8, lam=1)
    assert regviz.solve(Z, y, penalty="lp", p=0.8, lam=1, gamma=[0, 1, 1, 1]).reliable


@pytest.mark.parametrize("p", [0.4, 101, math.nan, "two"])
def test_other_powers_are_refused(p):
    with pytest.raises(regviz.InputError, match=r"^p "):
        regviz.solve(*D, penalty="lp", p=p, lam=1)


def test_an_infinite_power_is_saved_as_json():
    scene = preset("lp").replace(p=math.inf)
    assert b'"p": "inf"' in encode(scene)
    assert decode(encode(scene), "scene") == scene
    assert fit_numbers(Analysis(scene))["parameters"] == {"p": "inf"}


@pytest.mark.parametrize("p", [0.5, 0.8, 1, 1.3, 2, 5, math.inf])
@pytest.mark.parametrize("terms", [(2, 9), (1, 2, 9)])
@pytest.mark.parametrize("budget", [0.6, 1.4])
def test_the_solution_is_the_lowest_point_of_the_drawn_boundary(p, terms, budget):
    space = space_of(Analysis(preset("lp").replace(p=p, terms=terms, C=budget)), "lp")
    outline = space.region.outline((0, 1, 0, 1))
    assert space.region.size(outline) == pytest.approx(budget)
    errors = [space.problem.e_in(space.landscape.weights_at(point)) for point in outline[::4]]
    assert min(errors) >= space.fit.e_in * (1 - 1e-7)
    if space.is_active:
        assert np.hypot(*space.region.split(space.optimum, space.downhill)[1]) < 1e-5 * np.hypot(*space.downhill)


@pytest.mark.parametrize(("penalty", "p"), [("l2", 2), ("l1", 2), ("elastic", 2), ("l0", 2), ("lp", 0.5), ("lp", 3)])
@pytest.mark.parametrize("lam", [0.5, 9, 20, 30])
def test_shrinkage_is_what_the_solver_does_to_an_orthogonal_column(penalty, p, lam):
    scene = decode(
        b'{"format": "regviz scene", "version": 2, "settings": {"degree": 1, "noise": 0},'
        b'"data": {"x": [[-1, 0, 1]], "y": [1, 2, 6]}}',
        "D",
    )
    assert isinstance(scene, Scene)
    analysis = Analysis(scene.replace(penalty=penalty, p=p, lam=lam))
    column = lone_column(analysis)
    assert (column.index, column.own, column.length**2) == pytest.approx((0, 3, 3))
    assert column.shrunk(analysis.penalty, lam, np.array([3.0]))[0] == pytest.approx(analysis.fit.w[0])


@pytest.mark.filterwarnings("ignore:Rounding defeats")
@pytest.mark.parametrize("p", [0.6, 1, 1.2, 3, 10, math.inf])
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-200, 1e-150), (1e-150, 1e100), (1e100, 1e-150), (1e150, 1e150)])
def test_at_extreme_units_least_squares_is_right_or_flagged(p, x_unit, y_unit):
    Z, y = D[0] * x_unit, np.array(D[1]) * y_unit
    fit = regviz.solve(Z, y, penalty="lp", p=p, lam=0)
    assert not fit.reliable or fit.w * x_unit / y_unit == pytest.approx([3, 2.5])
    for strength in ({"lam": 1}, {"C": 1}):
        fit = regviz.solve(Z, y, penalty="lp", p=p, **strength)
        assert not fit.reliable or fit.e_in <= np.mean(y * y) * (1 + 1e-9)


@pytest.mark.parametrize(("p", "unit"), [(100, 1e-5), (25, 1e-20), (3, 1e-150)])
def test_the_least_costly_interpolant_where_its_cost_underflows(p, unit):
    """On w₀ + 2w₁ = y, the Lagrange condition gives w₁/w₀ = 2^(1/(p − 1))."""
    ratio, w = 2 ** (1 / (p - 1)), regviz.solve([[1, 2]], [unit], penalty="lp", p=p, lam=0).w
    assert w / unit == pytest.approx(np.array([1, ratio]) / (1 + 2 * ratio))


@pytest.mark.parametrize("rows", [2, 9], ids=["dependent", "independent"])
@pytest.mark.parametrize("lam", [0, 0.05, 2])
def test_stars_searched_together_match_those_searched_alone(rows, lam):
    rng, star, gamma = np.random.default_rng(rows), Lp.create("lp", p=0.6), np.array([0.0, 1, 2, 0.5])
    problems = [Problem(rng.normal(size=(rows, 4)), rng.normal(size=rows), gamma) for _ in range(8)]
    alone = [regviz.solve(each.Z, each.y, penalty="lp", p=0.6, gamma=gamma, lam=lam).w for each in problems]
    assert star.weights_of_each([star.path(each) for each in problems], lam) == pytest.approx(np.array(alone), abs=1e-7)


def test_many_weights_are_solved_in_batches_of_bounded_memory():
    rng, lambdas = np.random.default_rng(3), np.geomspace(0.1, 100, 90)
    Z, y = rng.normal(size=(260, 200)), rng.normal(size=260)
    path = Lp.create("lp", p=1.5).path(Problem(Z, y, np.ones(200)))
    tracemalloc.start()
    w, d_eff = path.weights_and_dimensions(lambdas)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(lambdas) * 200**2  # one stack of all the Hessians
    assert 2 * (y - w @ Z.T) @ Z == pytest.approx(1.5 * lambdas[:, None] * np.sign(w) * np.abs(w) ** 0.5, abs=1e-7)
    hessian = Z.T @ Z + np.diag(lambdas[50] * 0.375 / np.abs(w[50]) ** 0.5)
    assert d_eff[50] == pytest.approx(np.trace(np.linalg.solve(hessian, Z.T @ Z)))


def test_a_grid_of_lambda_can_span_more_than_a_float_can():
    scene = Scene(n=10, noise=1e300, domain=(0, 1), basis="monomial", degree=9, penalty="lp")
    logs = np.log10(lambda_grid(Analysis(scene).path, 9))
    assert logs[-1] - logs[0] > 310
    assert np.diff(logs) == pytest.approx((logs[-1] - logs[0]) / 8)


def test_a_lambda_that_overflows_beside_tiny_outputs_still_removes_every_weight():
    rng = np.random.default_rng(0)
    fit = regviz.solve(rng.normal(size=(12, 5)), 1e-140 * rng.normal(size=12), penalty="lp", lam=1e300)
    assert fit.reliable and not fit.w.any()


@pytest.mark.parametrize("seed", range(3, 8))
def test_a_budget_is_met_where_the_weights_have_few_digits(seed):
    Z, y = hard_problem(30, 35, "monomial", seed)
    fit = regviz.solve(Z, y, penalty="lp", p=1.01, lam=1e-8)
    by_budget = regviz.solve(Z, y, penalty="lp", p=1.01, C=fit.C)
    assert by_budget.reliable
    assert np.linalg.norm(by_budget.w - fit.w) <= 2e-6 * np.linalg.norm(fit.w)


@pytest.mark.parametrize(("twin", "budget", "is_unique"), [(0, 2.4, True), (1, 4.8, False)])
def test_twin_inputs_under_the_max_norm_have_one_solution_only_at_the_bound(twin, budget, is_unique):
    x = np.random.default_rng(0).normal(size=(30, 2))
    fit = regviz.solve(np.column_stack([x, x[:, twin]]), x @ [5.0, 0.2], penalty="lp", p=np.inf, C=budget)
    assert fit.unique == is_unique
