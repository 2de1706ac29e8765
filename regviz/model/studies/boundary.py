"""A classifier of two inputs as a picture: its boundary, and bands of its confidence."""

from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array, Box
from regviz.model.bases.base import Basis
from regviz.model.geometry.isolines import Isolines, grid_over

SHARES = 0.1, 0.25, 0.5, 0.75, 0.9  # of the way from the lower class to the upper, where one band meets the next
_BEYOND_ANY_SCORE = 1e200  # closes the outermost bands; it is finite so that it can be interpolated
_LEAST_REACH = 1.0  # of the frame round generated classes


@lru_cache(maxsize=6)
def _grid_features(basis: Basis, box: Box, columns: int, rows: int) -> tuple[Array, Array, Array]:
    """Return the grid's two axes, and the features of its nodes, of shape (rows × columns, weights)."""
    across, up = grid_over(box, columns, rows)
    return across, up, basis.features(np.column_stack([np.tile(across, rows), up.repeat(columns)]))


class Decision:
    """One hypothesis over a box of inputs, sampled on a grid."""

    def __init__(self, analysis: Analysis, w: Array, box: Box, columns: int, rows: int) -> None:
        prepared = analysis.prepared
        across, up, features = _grid_features(prepared.basis, box, columns, rows)
        self._levels = prepared.scores_at(np.array(SHARES)).tolist()
        with np.errstate(over="ignore", invalid="ignore"):
            self._isolines = Isolines(across, up, (features @ w).reshape(rows, columns))

    @cached_property
    def boundary(self) -> Array:
        return self._isolines.line(self._levels[len(SHARES) // 2])

    @cached_property
    def bands(self) -> list[Array]:
        """Return a polygon for each band, from the surest of the lower class to the surest of the upper."""
        levels = [-_BEYOND_ANY_SCORE, *self._levels, _BEYOND_ANY_SCORE]
        return [self._isolines.band(low, high) for low, high in pairwise(levels)]


@per_problem
def still_decision(analysis: Analysis, w: bytes, box: Box, columns: int, rows: int) -> Decision:
    """Return the Decision of a hypothesis that does not move with λ, and so is traced once."""
    return Decision(analysis, np.frombuffer(w), box, columns, rows)


def input_box(analysis: Analysis) -> Box:
    x = analysis.sample.x
    low, high = x.min(axis=0), x.max(axis=0)
    if analysis.scene.generates_classes:
        low, high = np.minimum(low, -_LEAST_REACH), np.maximum(high, _LEAST_REACH)
    return float(low[0]), float(high[0]), float(low[1]), float(high[1])


def upper_shares(analysis: Analysis, w: Array, x: Array) -> Array:
    """Return the probability of the upper class at each x. Under the squared error it may leave [0, 1]."""
    low, high = analysis.sample.levels or analysis.prepared.y_span
    return (analysis.curves(w, x) - low) / (high - low)
