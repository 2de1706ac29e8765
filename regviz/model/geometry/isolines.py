"""Contours of values on a grid, in the forms that marks take."""

import numpy as np

from regviz.model.arrays import Array, Box, Indices
from regviz.model.geometry.landscape import NO_POINTS

_TO_COMPLEX = np.array([1, 1j])
_LARGEST = 1e150  # the tracer's products of two values must not overflow
_GAP = np.full((1, 2), np.nan)


def grid_over(box: Box, columns: int, rows: int) -> tuple[Array, Array]:
    """Return the nodes across and up. They reach a little beyond the box, so that no edge of the grid is seen."""
    left, right, bottom, top = box
    across, up = (right - left) / 100, (top - bottom) / 100
    return np.linspace(left - across, right + across, columns), np.linspace(bottom - up, top + up, rows)


class Isolines:
    def __init__(self, across: Array, up: Array, values: Array) -> None:
        """`values` is up × across."""
        from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

        finite = np.fmax(np.minimum(np.where(np.isnan(values), 0.0, values), _LARGEST), -_LARGEST)
        self._generator = SerialContourGenerator(  # `contour_generator` spends longer on masks than this on tracing
            across[None].repeat(len(up), axis=0),
            up[:, None].repeat(len(across), axis=1),
            finite,
            None,  # type: ignore[arg-type]
            corner_mask=False,
            line_type=LineType.ChunkCombinedNan,
            fill_type=FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )

    def line(self, level: float) -> Array:
        """Return the contour at this level as points × 2, with NaN between its pieces."""
        points = self._generator.lines(level)[0][0]
        return NO_POINTS if points is None else np.asarray(points)

    def band(self, low: float, high: float) -> Array:
        """Return all that lies between two levels, as polygons with NaN between them."""
        islands = zip(*self._generator.filled(low, high), strict=True)
        parts = [part for rings, starts in islands for part in (_GAP, _bridged(np.asarray(rings), np.asarray(starts)))]
        return parts[1] if len(parts) == 2 else np.concatenate([NO_POINTS, *parts[1:]])


def _bridged(rings: Array, starts: Indices) -> Array:
    """Return an outline and its holes as one polygon. A bridge has no width, and is too short to cross a hole."""
    if len(starts) == 2:
        return rings
    outline, *holes = np.split(rings, starts[1:-1])
    for hole in holes:
        distances = np.abs(np.subtract.outer(outline @ _TO_COMPLEX, hole @ _TO_COMPLEX))
        out, inner = divmod(int(distances.argmin()), len(hole))
        outline = np.concatenate([outline[: out + 1], hole[inner:], hole[: inner + 1], outline[out:]])
    return outline
