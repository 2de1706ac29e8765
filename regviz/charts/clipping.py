"""Cutting lines and polygons to a rectangle. Far-off coordinates are slow on screen and break SVG and PDF."""

import numpy as np

from regviz.charts.chart import Rect
from regviz.model.arrays import Array

_MARGIN = 6.0
NEAR, _FAR = 3000.0, 1e13  # a painter's own clip deals with what is near


def _cut(points: Array, axis: int, limit: float, side: float) -> Array:
    """Insert a point wherever the line crosses the limit, then flatten what is beyond onto it."""
    beyond = (points[:, axis] - limit) * side
    crossings = np.flatnonzero(beyond[:-1] * beyond[1:] < 0)
    if len(crossings):
        is_leaving = beyond[crossings] < 0
        inner, outer = (
            crossings + ~is_leaving,
            crossings + is_leaving,
        )  # start from the inner end, for precision
        share = beyond[inner] / (beyond[inner] - beyond[outer])
        meetings = points[inner] + (points[outer] - points[inner]) * share[:, None]
        meetings[:, axis] = limit
        points = np.insert(points, crossings + 1, meetings, axis=0)
    column = points[:, axis]
    (np.minimum if side > 0 else np.maximum)(column, limit, out=column)
    return points


def _straight_along(closed: Array, axis: int, limit: float) -> Array:
    """Return a closed polygon without the corners that were flattened onto the limit, which keep one coordinate."""
    is_on_it = closed[:-1, axis] == limit
    ring = closed[:-1][~(is_on_it & np.roll(is_on_it, 1) & np.roll(is_on_it, -1))]
    return np.concatenate([ring, ring[:1]]) if len(ring) else np.full((2, 2), limit)


def clipped(points: Array, rect: Rect, is_polygon: bool = False, near: float = NEAR) -> Array:
    """Return the points (n × 2) cut to just outside the rectangle, unless no coordinate is larger than `near`.

    What lay outside a polygon then runs around the rectangle, and what lay outside a line becomes a break.
    Nothing is left of a point that lay outside, so a file does not give it away.
    """
    if not np.fmax.reduce(np.abs(points), axis=None, initial=0.0) > near:
        return points
    lows, highs = np.fmin.reduce(points), np.fmax.reduce(points)
    sides = [
        (0, rect.left - _MARGIN, -1.0, lows[0]),
        (0, rect.right + _MARGIN, 1.0, highs[0]),
        (1, rect.top - _MARGIN, -1.0, lows[1]),
        (1, rect.bottom + _MARGIN, 1.0, highs[1]),
    ]
    crossed = [(axis, limit, side) for axis, limit, side, extreme in sides if (extreme - limit) * side > 0]
    if not crossed:
        return points
    points = np.clip(np.concatenate([points, points[:1]]) if is_polygon else points, -_FAR, _FAR)
    for axis, limit, side in crossed:
        points = _cut(points, axis, limit, side)
        if is_polygon:
            points = _straight_along(points, axis, limit)
    if not is_polygon:
        hidden = np.zeros(len(points) + 1, bool)  # of the segment before each point
        hidden[[0, -1]] = True  # so that an end that lay outside goes too, with the coordinate that it kept
        for axis, limit, _ in crossed:
            on_frame = (points[:, axis] == limit) | np.isnan(points[:, axis])
            hidden[1:-1] |= on_frame[:-1] & on_frame[1:]
        points[hidden[:-1] & hidden[1:]] = np.nan
    return points


def near_arrows(points: Array) -> Array:
    """Return the tails and tips (2n × 2) of the arrows that have an end near the page."""
    arrows = points.reshape(-1, 2, 2)
    return arrows[np.abs(arrows).max(axis=2).min(axis=1) < NEAR].reshape(-1, 2)


def distance_to(starts: Array, ends: Array, x: float, y: float) -> float:
    """Return the distance from (x, y) to the nearest segment. One with NaN at an end is a break, and is skipped."""
    offsets, steps = (starts - (x, y)).clip(-1e9, 1e9), (ends - starts).clip(-1e9, 1e9)
    shares = -np.sum(offsets * steps, axis=1) / np.maximum(np.sum(steps * steps, axis=1), 1e-9)
    return float(np.fmin.reduce(np.hypot(*(offsets + shares.clip(0, 1)[:, None] * steps).T), initial=np.inf))
