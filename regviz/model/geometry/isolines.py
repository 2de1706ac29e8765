"""Contours of values on a grid, in the forms that marks take."""

import numpy as np

from regviz.model.arrays import Array, Box
from regviz.model.geometry.landscape import NO_POINTS


def grid_over(box: Box, columns: int, rows: int) -> tuple[Array, Array]:
    """The nodes across and up. They reach a little beyond the box, so that no edge of the grid is seen."""
    left, right, bottom, top = box
    across, up = (right - left) / 100, (top - bottom) / 100
    return np.linspace(left - across, right + across, columns), np.linspace(bottom - up, top + up, rows)


class Isolines:
    def __init__(self, across: Array, up: Array, values: Array) -> None:
        """`values` is up × across."""
        from contourpy import contour_generator

        finite = np.nan_to_num(values).clip(-1e150, 1e150)
        self._generator = contour_generator(
            across, up, finite, line_type="ChunkCombinedNan", fill_type="ChunkCombinedOffset"
        )

    def line(self, level: float) -> Array:
        """Broken by NaN."""
        points = self._generator.lines(level)[0][0]
        return NO_POINTS if points is None else np.asarray(points)

    def band(self, low: float, high: float) -> Array:
        """All that lies between two levels, as one polygon. Bridges of no width join its islands and holes."""
        points, offsets = (part[0] for part in self._generator.filled(low, high))
        if points is None:
            return NO_POINTS
        rings, starts = np.asarray(points, float), np.asarray(offsets, int)[:-1]
        return np.concatenate([rings, rings[starts[:-1][::-1]]])
