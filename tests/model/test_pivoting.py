"""The shortcuts for many λ and for leave-one-out, against the QR solvers one problem at a time."""

from dataclasses import replace

import numpy as np
import pytest

from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.fitting.least_squares import Problem
from regviz.model.jobs import ignore_progress
from regviz.model.penalties.elastic import ElasticNet
from regviz.model.penalties.l1 import primal_pivoting
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene
from regviz.model.solvers.active_set import elastic_net
from regviz.model.solvers.lasso_homotopy import lasso_knots
from regviz.model.studies.folds import CrossValidation
from regviz.model.studies.repeats import omissions

LAMBDAS = np.array([0.0, 1e-9, 1e-2, 0.3, 2.0, 8.0, 30.0, 100.0, 1e4])


def case(seed, rows=40, size=9):
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(rows, size)) + seed % 3 * rng.normal(size=(rows, 1))
    gamma = rng.uniform(0.3, 3, size) * (np.arange(size) >= seed % 3)
    return Z, Z[:, ::3].sum(axis=1) + rng.normal(size=rows), gamma


def exact(Z, y, gamma, share, lambdas):
    problem = Problem(Z, y, gamma)
    A, b, factors = problem.columns, problem.target, problem.factors

    def solve(lam):
        if share < 1 and lam > 0:
            return elastic_net(A, b, factors, share, lam, starts=[])
        system, norms = np.column_stack([A / factors, b]), problem.norms / factors
        return lasso_knots(system, norms, problem.y_norm, len(factors), least_mu=lam / 2).points[-1] / factors

    return problem.weights(np.array([solve(lam) for lam in lambdas]))


@pytest.mark.parametrize("share", [1.0, 0.5, 0.05])
@pytest.mark.parametrize("seed", range(6))
def test_many_lambdas_give_the_same_weights_and_zeros(seed, share):
    Z, y, gamma = case(seed, size=24)
    problem = Problem(Z, y, gamma)
    found, expected = (
        problem.weights(primal_pivoting(problem, share).weights(LAMBDAS)),
        exact(Z, y, gamma, share, LAMBDAS),
    )
    assert found == pytest.approx(expected, abs=1e-10)
    assert np.array_equal(found == 0, expected == 0)


@pytest.mark.parametrize("share", [1.0, 0.5])
@pytest.mark.parametrize("seed", range(3))
def test_left_out_residuals_are_those_of_refitting(seed, share):
    Z, y, gamma = case(seed, rows=24)
    expected = [
        y[row] - exact(np.delete(Z, row, 0), np.delete(y, row), gamma, share, LAMBDAS) @ Z[row] for row in range(24)
    ]
    found = ElasticNet("elastic", share).leave_one_out(Problem(Z, y, gamma), LAMBDAS)
    assert found == pytest.approx(np.array(expected), abs=1e-9)


def test_what_would_lose_digits_is_left_unsolved():
    Z, y, gamma = case(0)
    Z[:, 1] = Z[:, 0] + 1e-7 * Z[:, 1]
    pivoting = primal_pivoting(Problem(Z, y, gamma), 0.5)
    assert np.isnan(pivoting.weights(LAMBDAS)).any(axis=1).tolist() == [True, True] + [False] * 7
    left_out = ElasticNet("elastic", 0.5).leave_one_out(Problem(Z, y, gamma), LAMBDAS)
    assert np.isnan(left_out).any(axis=0).tolist() == [True, True] + [False] * 7


@pytest.mark.parametrize("penalty", ["l1", "elastic"])
def test_validation_refits_only_what_the_shortcut_leaves(penalty):
    """One row alone has the last input, so that leaving it out leaves a column of zeros."""
    Z, y, _ = case(1, rows=30, size=5)
    Z[:, -1] = np.arange(30) == 7
    data = Data(Z, y, x_names=tuple("abcde"), source=Source(fingerprint=""))
    analysis = Analysis(with_data(Scene(), data).replace(penalty=penalty))
    job = CrossValidation(analysis.prepared, analysis.penalty, 0, omissions(analysis.prepared), tuple(LAMBDAS[2:]))
    shortcut = analysis.penalty.leave_one_out(analysis.prepared.unreduced, LAMBDAS[2:])
    assert penalty == "elastic" or np.flatnonzero(np.isnan(shortcut).any(axis=1)).tolist() == [7]
    assert job.run(ignore_progress).mean == pytest.approx(replace(job, folds=30).run(ignore_progress).mean, rel=1e-9)
