import itertools
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import linprog
from sklearn.linear_model import ElasticNet, Lasso, Ridge

import regviz
from regviz import InputError

Z_D, Y_D = regviz.features([-1, 0, 1], 1), np.array([1.0, 2, 6])


@pytest.mark.parametrize(
    ("settings", "w", "numbers"),
    [
        ({"lam": 0}, (3, 2.5), {"C": 15.25, "d_eff": 2}),
        ({"lam": 2}, (1.8, 1.25), {"C": 4.8025, "e_in": 2.981667, "d_eff": 1.1}),
        ({"C": 4}, (1.653402, 1.125284), {"lam": 2.443324}),
        ({"C": 15.25}, (3, 2.5), {"lam": 0}),
        ({"C": 99}, (3, 2.5), {"lam": 0, "C": 99, "omega": 15.25}),
        ({"C": 0}, (0, 0), {"lam": np.inf, "e_in": 41 / 3}),
        ({"lam": 1e12}, (9e-12, 5e-12), {}),
        ({"lam": 2, "gamma": [0, 1]}, (3, 1.25), {"d_eff": 1.5}),
        ({"C": 0, "gamma": [0, 1]}, (3, 0), {}),
        ({"penalty": "l1", "C": 2}, (1.6, 0.4), {"lam": 8.4, "d_eff": 2}),
        ({"penalty": "l1", "C": 1}, (1, 0), {"lam": 12, "d_eff": 1}),
        ({"penalty": "l1", "lam": 10}, (4 / 3, 0), {}),
        ({"penalty": "l1", "lam": 18}, (0, 0), {"C": 0}),
        ({"penalty": "l1", "C": 0}, (0, 0), {"lam": 18}),
        ({"penalty": "l1", "C": 6}, (3, 2.5), {"lam": 0}),
        ({"penalty": "elastic", "lam": 2}, (2.125, 1.5), {"C": 5.1953125}),
        ({"penalty": "elastic", "C": 5.1953125}, (2.125, 1.5), {"lam": 2}),
        ({"penalty": "l0", "C": 1}, (3, 0), {}),
        ({"penalty": "l0", "lam": 13}, (3, 0), {"C": 1}),
    ],
)
def test_three_points(settings, w, numbers):
    fit = regviz.solve(Z_D, Y_D, **settings)
    assert fit.w == pytest.approx(w, rel=1e-6, abs=0)
    for name, value in numbers.items():
        assert getattr(fit, name) == pytest.approx(value, rel=1e-6, abs=0)


def test_knots():
    assert regviz.path(Z_D, Y_D, penalty="l1").knots == pytest.approx([18, 10, 0])


def test_a_free_intercept_absorbs_a_shift():
    assert regviz.solve(Z_D, Y_D + 100, lam=2, gamma=[0, 1]).w == pytest.approx([103, 1.25])


def test_a_tie():
    fit = regviz.solve(regviz.features([-1, 1], 1), [0, 2], penalty="l1", lam=2)
    assert fit.w == pytest.approx([0.5, 0.5])
    assert fit.unique


def test_twin_columns():
    twins = regviz.features([1, 1], 1, "monomial")
    assert regviz.solve(twins, [1, 3], lam=4).w == pytest.approx([0.5, 0.5])
    assert regviz.solve(twins, [1, 3], lam=0).w == pytest.approx([1, 1])
    assert regviz.solve(twins, [1, 3], penalty="elastic", lam=0).w == pytest.approx([1, 1])
    fit = regviz.solve(twins, [1, 3], penalty="l1", lam=2)
    assert fit.w.min() >= 0
    assert fit.w.sum() == pytest.approx(1.5)
    assert not fit.unique


@st.composite
def tied_problems(draw):
    """Small whole numbers make ties, twins and zero columns common."""
    n, size = draw(st.integers(1, 6)), draw(st.integers(1, 7))
    entries = st.sampled_from([-1.0, 0.0, 1.0, 2.0])
    Z = draw(arrays(float, (n, size), elements=entries, fill=st.nothing()))
    y = draw(arrays(float, n, elements=entries, fill=st.nothing()))
    return Z, y, draw(arrays(float, size, elements=st.sampled_from([1.0, 2.0, 0.0])))


@settings(max_examples=400)
@given(tied_problems(), st.sampled_from([0, 0.1, 0.5, 1, 2, 4]), st.sampled_from([0, 0.5, 1]))
def test_optimality_conditions_with_ties(problem, lam, mix):
    Z, y, gamma = problem
    fit = regviz.solve(Z, y, penalty="elastic", l1_ratio=mix, lam=lam, gamma=gamma)
    slack = 2 * Z.T @ (y - Z @ fit.w) - 2 * lam * (1 - mix) * gamma * fit.w
    bound = lam * mix * gamma
    assert np.all(np.abs(slack) <= bound + 1e-7)
    assert slack[fit.w != 0] == pytest.approx((bound * np.sign(fit.w))[fit.w != 0], abs=1e-7)
    assert fit.e_in == pytest.approx(np.mean((Z @ fit.w - y) ** 2), abs=1e-9)
    if mix == 1:
        assert np.all((fit.w == 0) | (np.abs(fit.w) > 1e-9) | (gamma == 0))


@pytest.mark.parametrize("seed", range(6))
def test_interpolation_takes_the_least_penalty(seed):
    rng = np.random.default_rng(seed)
    Z, y = regviz.features(rng.uniform(-1, 1, 6), 12), rng.normal(size=6)
    assert regviz.solve(Z, y, lam=0).w == pytest.approx(np.linalg.pinv(Z) @ y)
    least = linprog(np.ones(26), A_eq=np.hstack([Z, -Z]), b_eq=y).fun
    assert pytest.approx(least) == regviz.solve(Z, y, penalty="l1", lam=0).C
    limit = regviz.solve(Z, y, penalty="elastic", lam=1e-12).w
    assert regviz.solve(Z, y, penalty="elastic", lam=0).w == pytest.approx(limit, rel=1e-5, abs=1e-7)


def test_agreement_with_scikit_learn():
    rng = np.random.default_rng(0)
    Z, y, lam = rng.normal(size=(40, 6)), rng.normal(size=40), 5.0
    tight = {"fit_intercept": False, "tol": 1e-14}
    peers = {
        "l2": Ridge(lam, fit_intercept=False),
        "l1": Lasso(lam / 80, **tight),
        "elastic": ElasticNet(1.5 * lam / 80, l1_ratio=1 / 3, **tight),
    }
    for penalty, peer in peers.items():
        assert regviz.solve(Z, y, penalty=penalty, lam=lam).w == pytest.approx(peer.fit(Z, y).coef_, abs=1e-9)


@pytest.mark.parametrize("size", range(5))
def test_best_subset_beats_every_other(size):
    rng = np.random.default_rng(size)
    Z, y = regviz.features(rng.uniform(-1, 1, 12), 7, "monomial"), rng.normal(size=12)
    subsets = [Z[:, list(subset)] for subset in itertools.combinations(range(8), size)]
    best = min(np.mean((A @ np.linalg.lstsq(A, y)[0] - y) ** 2) for A in subsets)
    fit = regviz.solve(Z, y, penalty="l0", C=size)
    assert fit.e_in == pytest.approx(best)
    assert np.count_nonzero(fit.w) == size


def test_too_many_subsets_are_refused():
    x = np.linspace(-1, 1, 60)
    with pytest.raises(InputError, match="300,540,195 subsets"):
        regviz.solve(regviz.features(x, 30), x, penalty="l0", C=15)


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("unit", [1e-150, 1e150])
def test_extreme_units(penalty, unit):
    lam = 2 * unit if penalty == "l1" else 2
    plain = regviz.solve(Z_D, Y_D, penalty=penalty, lam=2)
    fit = regviz.solve(Z_D, Y_D * unit, penalty=penalty, lam=lam)
    assert fit.w / unit == pytest.approx(plain.w)
    assert regviz.solve(Z_D, Y_D * unit, penalty=penalty, C=fit.C).w / unit == pytest.approx(plain.w)


@pytest.mark.parametrize("unit", [1e8, 1e40, 1e150])
def test_the_elastic_net_with_huge_outputs(unit):
    """Z is orthogonal here, so each weight is a soft threshold."""
    lam = 2 * unit
    w = (np.array([18, 10]) * unit - lam / 2) / (np.array([6, 4]) + lam)
    fit = regviz.solve(Z_D, Y_D * unit, penalty="elastic", lam=lam)
    assert fit.w == pytest.approx(w, rel=1e-12)
    assert regviz.solve(Z_D, Y_D * unit, penalty="elastic", C=fit.C).w == pytest.approx(w, rel=1e-9)


def test_rounding_is_owned_up_to():
    Z = regviz.features(np.arange(2000.0, 2011), 10, "monomial")
    with pytest.warns(RuntimeWarning, match="Rounding defeats"):
        assert not regviz.solve(Z, (-1.0) ** np.arange(11), lam=0).reliable


PENALTIES = ["l2", "l1", "elastic", "l0"]


def least_error(Z, y):
    """For well-conditioned columns."""
    return np.mean((Z @ np.linalg.lstsq(Z, y)[0] - y) ** 2)


@pytest.mark.filterwarnings("ignore:Rounding defeats")
@pytest.mark.parametrize("free", [0, 1, 2, 11])
@pytest.mark.parametrize("start", [100, 1990, 1e6, 1.7e9, 1e13])
def test_raw_powers_are_right_or_unreliable(start, free):
    unit = np.linspace(-1, 1, 30)
    y = np.sin(5 * unit)
    for degree, penalty in itertools.product(range(1, 11), PENALTIES):
        Z, gamma = regviz.features(start + np.arange(30), degree, "monomial"), np.arange(degree + 1) >= free
        fit = regviz.solve(Z, y, penalty=penalty, gamma=gamma, **{"C": 99} if penalty == "l0" else {"lam": 0})
        if fit.reliable:
            assert fit.e_in == pytest.approx(least_error(np.vander(unit, degree + 1), y), rel=0.01), (degree, penalty)


@pytest.mark.parametrize("degree", range(5, 11))
@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_powers_of_years_warn(degree, penalty):
    Z, y = regviz.features(np.arange(1990, 2020), degree, "monomial"), np.sin(np.arange(30) / 3)
    with pytest.warns(RuntimeWarning, match="Rounding defeats"):
        assert not regviz.solve(Z, y, penalty=penalty, lam=0).reliable
    with pytest.warns(RuntimeWarning, match="Rounding defeats"):
        assert not regviz.path(Z, y, penalty=penalty).at(lam=0).reliable


def test_weights_that_lack_their_error_warn():
    Z = regviz.features(np.arange(8) * 3.75, 15, "monomial")
    with warnings.catch_warnings(action="ignore"):
        fit = regviz.solve(Z, y := np.cos(np.arange(8) ** 2), lam=1)
    assert not fit.reliable or fit.e_in == pytest.approx(np.mean((Z @ fit.w - y) ** 2), rel=0.02)


def true_dependences(n=40):
    """Dependent columns, and well-conditioned ones that span the same space."""
    rng = np.random.default_rng(0)
    (a, b), one, group = rng.normal(size=(2, n)), np.ones(n), np.arange(n) % 4
    year, dummies = 1990.0 + np.arange(n) % 30, list(np.eye(4)[group].T)
    years, centred = [year**q for q in range(4)], [((year - 2005) / 15) ** q for q in range(4)]
    return {
        "twin": ([one, a, a, b], [one, a, b]),
        "dummies": ([one, *dummies, a], [*dummies, a]),
        "sum": ([one, a, b, a + b], [one, a, b]),
        "mixture": ([one, a, b, 0.3 * a - 1.7 * b], [one, a, b]),
        "constant and zero": ([one, 7.1 * one, 0 * one, a], [one, a]),
        "sum of alike": ([one, 1e7 + a, 1e7 + b, (1e7 + a) + (1e7 + b)], [one, a, b]),
        "twin among years": ([*years, year / 10], centred),
        "dummies among years": ([*years, *dummies], [*centred[1:], *dummies]),
        "repeated x": ([(group / 3) ** q for q in range(7)], dummies),
        "repeated years": ([(2000.0 + 3 * group) ** q for q in range(6)], dummies),
    }


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("name", true_dependences())
def test_true_dependences_still_solve(name, penalty):
    Z, plain = (np.column_stack(columns) for columns in true_dependences()[name])
    y, gamma = np.cos(np.arange(40) ** 2), np.arange(Z.shape[1]) > 0
    fits = [regviz.solve(Z, y, penalty=penalty, lam=0, gamma=gamma)]
    if penalty in ("l2", "l1"):
        fits.append(regviz.path(Z, y, penalty=penalty, gamma=gamma).at(lam=0))
    for fit in fits:
        assert fit.reliable
        assert np.mean((Z @ fit.w - y) ** 2) == pytest.approx(least_error(plain, y), rel=1e-4)
    assert regviz.solve(Z, y, penalty=penalty, lam=1).reliable


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"lam": -1}, "λ must be"),
        ({"lam": np.nan}, "λ must be"),
        ({"C": -1}, "C must be"),
        ({}, "λ or C"),
        ({"lam": 1, "C": 1}, "λ or C"),
        ({"lam": 1, "gamma": [1]}, "each of the 2"),
        ({"lam": 1, "gamma": [1, -1]}, "at least 0"),
        ({"lam": 1, "penalty": "l3"}, "'l3'"),
        ({"lam": 1, "penalty": "elastic", "l1_ratio": 2}, "ratio"),
        ({"C": 1.5, "penalty": "l0"}, "whole number"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        regviz.solve(Z_D, Y_D, **settings)


def test_bad_arrays_name_their_cause():
    with pytest.raises(InputError, match="y holds NaN"):
        regviz.solve(Z_D, [1, np.nan, 2], lam=1)
    with pytest.raises(InputError, match="shapes"):
        regviz.solve(Z_D, [1, 2], lam=1)
    with pytest.raises(InputError, match="degree"):
        regviz.features([0], 31)


def test_importing_regviz_loads_no_qt():
    code = "import sys, regviz; print('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


@pytest.mark.parametrize("rows", [1025, 3000])
def test_many_rows_are_reduced_in_blocks_to_the_same_solution(rows):
    rng = np.random.default_rng(rows)
    Z, y = rng.normal(size=(rows, 6)) * np.logspace(-6, 6, 6), rng.normal(size=rows)
    scales = np.abs(Z).max(axis=0)
    expected = np.linalg.lstsq(Z / scales, y)[0] / scales
    assert regviz.solve(Z, y, lam=0).w == pytest.approx(expected, rel=1e-9)
    twins = regviz.solve(np.column_stack([Z, Z[:, 3], 0 * y]), y, lam=0).w
    assert (twins[3] + twins[6], twins[7]) == pytest.approx((expected[3], 0), rel=1e-9)
