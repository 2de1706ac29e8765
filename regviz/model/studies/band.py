"""The curves that a budget allows."""

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.arrays import Array


def band(analysis: Analysis, x: Array, budget: float) -> Array:
    """Return how far from the free weights' own curve a hypothesis with Ω(w) ≤ budget can be, at each x.

    That is the support function of the constraint region, in the direction of x's features.
    """
    problem = analysis.prepared.least_squares
    if budget == 0 or not len(problem.penalized):
        return np.zeros(len(x))
    z = np.abs(analysis.curves(np.eye(problem.size)[problem.penalized], x)).T
    with np.errstate(over="ignore", invalid="ignore"):
        return analysis.path.penalty.support(z, problem.factors, budget)
