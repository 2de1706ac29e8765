"""The best subset of every size stands in for a path under L0."""

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Fit, trusted
from regviz.model.jobs import Progress, Report
from regviz.model.penalties.subset import MAX_SUBSETS, SubsetSearch
from regviz.model.prepared import PreparedProblem

_QUICK_SUBSETS = 2100  # all 2,048 subsets of 11 weights can be tried within a frame


@dataclass(frozen=True, eq=False)
class SubsetPath:
    """Row k is the best fit with at most k penalized weights."""

    weights: Array
    e_in: Array
    e_out: Array | None
    d_eff: Array

    @property
    def sizes(self) -> Array:
        return np.arange(len(self.weights), dtype=float)


def largest_size(problem: Problem, subsets: float = MAX_SUBSETS) -> int:
    """Return the greatest k for which searching every size up to k tries at most this many subsets."""
    search = SubsetSearch(problem)
    totals = accumulate(search.count(size) for size in range(problem.penalized_rank + 1))
    return max(sum(total <= subsets for total in totals) - 1, 0)


def largest_budget(gamma: tuple[float, ...]) -> int:
    """Return the greatest C up to which each size can be searched, for weights with these factors."""
    count = sum(factor > 0 for factor in gamma)
    return next((size - 1 for size in range(count + 1) if math.comb(count, size) > MAX_SUBSETS), count)


@dataclass(frozen=True)
class EverySize:
    """The job of finding the best subset of each size, until rounding defeats one."""

    prepared: PreparedProblem

    def run(self, report: Report) -> SubsetPath:
        prepared = self.prepared
        most = largest_size(prepared.least_squares)
        fits: list[Fit] = []
        for size in range(most + 1):
            fit = SubsetSearch(prepared.least_squares, lambda *_: report(len(fits) / (most + 1))).at(C=size)
            if fits and not fit.reliable:
                break
            fits.append(trusted(fit))
        weights = np.array([fit.w for fit in fits])
        d_eff = np.array([fit.d_eff for fit in fits])
        return SubsetPath(weights, prepared.e_in(weights), prepared.e_out(weights), d_eff)


def subset_path(analysis: Analysis) -> Progress[SubsetPath]:
    job = EverySize(analysis.prepared)
    return analysis.quick_or_slow(
        job, is_slow=SubsetSearch(analysis.prepared.least_squares).count_all() > _QUICK_SUBSETS
    )
