"""Exact leave-one-out residuals under L2, with no refitting."""

import numpy as np

from regviz.model.arrays import Array
from regviz.model.losses.squared.problem import Problem


def ridge_leave_one_out(problem: Problem, lambdas: Array) -> Array:
    """The residual of each row (down) left out at each λ (across): r_i/(1 − h_ii), or its limit at λ = 0.

    Both parts are built from what the fit misses, so neither is a difference of nearly equal numbers.
    """
    left, s, y = problem.svd.left, problem.svd.values, problem.target
    span = np.hstack([problem.free.left, left])
    outside, residual = 1 - np.einsum("ij,ij->i", span, span), y - left @ (left.T @ y)
    heavy = np.flatnonzero(outside < 1e-3)
    spikes = np.zeros((len(y), len(heavy)))
    spikes[heavy, np.arange(len(heavy))] = 1
    for _ in range(2):
        spikes -= span @ (span.T @ spikes)
    outside[heavy], residual[heavy] = np.einsum("ij,ij->j", spikes, spikes), y @ spikes
    pinned = outside < 1e-26  # least squares passes through these rows whatever their y
    with np.errstate(over="ignore", divide="ignore", invalid="ignore"):
        lost = 1 / (1 + s[:, None] * (s[:, None] / lambdas))
        votes, leverages = left * (left.T @ y), left * left
        errors = (residual[:, None] + votes @ lost) / (outside[:, None] + leverages @ lost)
        if pinned.any() and len(s):
            relative = np.where(lambdas == 0, (s[-1] / s[:, None]) ** 2, lost)
            errors[pinned] = (votes[pinned] @ relative) / (leverages[pinned] @ relative)
    errors[pinned & (leverages.sum(axis=1) < 1e-20)] = np.nan  # free weights alone fit these rows
    return errors
