"""What leave-one-out leaves out at a time: a single row, or all the rows that have the same inputs.

Leaving out a row says nothing about the gaps between the inputs while its twin stays in.
"""

from functools import cached_property, lru_cache

import numpy as np

from regviz.model.arrays import Array, Indices
from regviz.model.fitting.least_squares import Problem
from regviz.model.prepared import PreparedProblem
from regviz.model.samples.sample import Sample

_INPUTS_A_WEIGHT = 3  # with this many distinct inputs for each weight, single rows serve, as in the textbooks
_FEWEST_GROUPS = 4  # with fewer, the rest could not even show whether the points lie on a line
_COPIED = 0.75  # with a smaller share of distinct rows, the copies are no coincidence
_GLANCE = 5000  # rows; so many usually show that a long table has distinct inputs enough


def _distinct_inputs(x: Array) -> tuple[int, Indices]:
    """Return how many distinct rows x has, and which of them each row is."""
    distinct, groups = np.unique(x[:, 0] if x.shape[1] == 1 else x, axis=0, return_inverse=True)
    return len(distinct), groups.ravel()


@lru_cache(maxsize=16)
def equal_inputs(sample: Sample, weights: int) -> Indices | None:
    """Return each training row's group, numbered from 0, or None if a model of so many weights needs no groups."""
    enough = _INPUTS_A_WEIGHT * weights
    is_long = len(sample.train) > _GLANCE
    glanced = sample.train[:: len(sample.train) // _GLANCE + 1]
    if sample.data.source is None or (is_long and _distinct_inputs(sample.x[glanced])[0] >= enough):
        return None
    x = sample.x[sample.train]
    if ((x == x.min(axis=0)) | (x == x.max(axis=0))).all():  # indicators have no gaps
        return None
    count, groups = _distinct_inputs(x)
    if not _FEWEST_GROUPS <= count < len(x):
        return None
    if count < enough:
        return groups
    distinct_rows, _ = _distinct_inputs(np.column_stack([groups, sample.base[sample.train]]))
    are_copies = distinct_rows == count <= _COPIED * len(x)
    return groups if are_copies else None


class Omissions:
    """The training rows, divided into the parts that are left out one at a time."""

    def __init__(self, prepared: PreparedProblem, groups: Indices | None) -> None:
        self._prepared, self._groups = prepared, groups
        self.are_groups = groups is not None
        self.sizes = np.ones(prepared.problem.n, int) if groups is None else np.bincount(groups)
        self.count = len(self.sizes)

    def folds(self, order: Indices, count: int) -> list[Indices]:
        """Return the rows of `count` folds, which share out the parts in this order."""
        rows = self._prepared.sample.train
        if self._groups is None:
            return np.array_split(rows[order], count)
        return [rows[np.isin(self._groups, parts)] for parts in np.array_split(order, count)]

    @cached_property
    def _means(self) -> tuple[Array, Array]:
        """Return each group's mean y, and the sum of its squared deviations from that."""
        assert self._groups is not None
        y = self._prepared.y[self._prepared.sample.train]
        means = np.bincount(self._groups, y) / self.sizes
        return means, np.bincount(self._groups, (y - means[self._groups]) ** 2).astype(float)

    @cached_property
    def least_squares(self) -> Problem:
        """Return the problem with one row for each part.

        A group's row is its mean, weighted by its size, which leaves the fit the same.
        """
        prepared = self._prepared
        if self._groups is None:
            return prepared.unreduced
        Z, _ = prepared.rows(prepared.sample.train[np.unique(self._groups, return_index=True)[1]])
        root_sizes, gamma = np.sqrt(self.sizes), prepared.least_squares.gamma
        return Problem(Z * root_sizes[:, None], self._means[0] * root_sizes, gamma, rank=prepared.reduced.rank)

    @np.errstate(over="ignore")
    def mean_errors(self, residuals: Array) -> Array:
        """Return each part's mean squared error, from the residuals of `least_squares`. Both are parts × strengths."""
        if self._groups is None:
            return residuals**2
        return (residuals**2 + self._means[1][:, None]) / self.sizes[:, None]


@lru_cache(maxsize=6)
def omissions(prepared: PreparedProblem, weights: int | None = None) -> Omissions:
    """Return the parts for this problem. Models that are compared must share theirs, and give the largest's size."""
    return Omissions(prepared, equal_inputs(prepared.sample, weights or prepared.problem.size))
