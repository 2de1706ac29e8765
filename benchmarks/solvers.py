"""The solvers and the noise experiment, beside scikit-learn."""

import time
from dataclasses import replace

import numpy as np
from sklearn.linear_model import Lasso, Ridge, lars_path

import regviz
from regviz.model.analysis import Analysis
from regviz.model.jobs import ignore_progress
from regviz.model.scene import Scene
from regviz.model.studies.noise import noise_figures

NOISE_TRIALS = 20  # for both sides; the loop would take a quarter of an hour over all 2,000


def in_turns(ours, theirs, arguments, repeats=1):
    """Milliseconds for each argument."""
    times = [], []
    for argument in arguments:
        for record, function in zip(times, (ours, theirs), strict=True):
            start = time.perf_counter()
            for _ in range(repeats):
                function(argument)
            record.append(1000 * (time.perf_counter() - start) / repeats)
    return times


def problem(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, 15)
    return regviz.features(x, 10), np.sin(np.pi * x) + 0.3 * rng.normal(size=15)


def ridge_loop(job):
    """The same input sets, cases and λ grid, with a fit and an exact E_out for each."""
    recipe = job.recipe
    nodes, weights = recipe.domain.quadrature()
    design = recipe.basis.features(nodes)
    totals = np.zeros((len(job.cases), len(job.lambdas)))
    for rng, inputs in recipe.batches(job.trials, 20):
        for x in inputs:
            Z = recipe.basis.features(x)
            for row, case in enumerate(job.cases):
                amplitudes = case.target.amplitudes(rng, 1)[0]
                y = case.target.modes(x) @ amplitudes + np.sqrt(case.noise) * rng.normal(size=len(x))
                truth = case.target.modes(nodes) @ amplitudes
                for column, lam in enumerate(job.lambdas):
                    w = Ridge(lam or 1e-9, fit_intercept=False).fit(Z, y).coef_
                    totals[row, column] += weights @ (design @ w - truth) ** 2 + case.noise
    return totals / job.trials


def measure():
    Z, y = problem(0)
    ridge, lasso = regviz.path(Z, y), regviz.path(Z, y, penalty="l1")
    lambdas = np.geomspace(1e-2, 10, 60).tolist()
    job = replace(noise_figures(Analysis(Scene())), trials=NOISE_TRIALS)
    return {
        "l2": in_turns(
            lambda lam: ridge.at(lam=lam), lambda lam: Ridge(lam, fit_intercept=False).fit(Z, y), lambdas, 20
        ),
        "l1": in_turns(
            lambda lam: lasso.at(lam=lam), lambda lam: Lasso(lam / 30, fit_intercept=False).fit(Z, y), lambdas, 20
        ),
        "path": in_turns(
            lambda data: regviz.path(*data, penalty="l1"),
            lambda data: lars_path(*data, method="lasso"),
            [problem(seed) for seed in range(60)],
            5,
        ),
        "noise": in_turns(lambda job: job.run(ignore_progress), ridge_loop, [job] * 3),
    }
