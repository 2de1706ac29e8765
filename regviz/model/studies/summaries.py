"""Summaries of the points that a picture of them needs."""

from contextlib import suppress
from functools import lru_cache

import numpy as np

from regviz.errors import Unavailable
from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array, Box, Indices, Span
from regviz.model.bases.base import Basis
from regviz.model.prepared import prepare
from regviz.model.samples.sample import Sample

_TARGET_POINTS = 65  # at which the target's range is measured
_TERM_POINTS = 61
_MOST_STRETCH = 3  # a frame grows by at most this factor to take in y = 0
_CURVE_POINTS = 129
_MOST_FOR_A_CURVE = 2  # and by at most this factor to take in the λ = 0 curve
_INTO_THE_MARGIN = 0.08  # of the frame's height: that curve may use some of the room around the frame
_FAINTEST = 0.25  # the density of a cell with one point is at least this, so that the point can be seen


@per_problem
def output_span(analysis: Analysis) -> Span:
    """Return the range of the outputs and of the target."""
    prepared = analysis.prepared
    low, high = prepared.y_span
    if prepared.target is None or analysis.scene.inputs > 1:
        return low, high
    values = prepared.target(analysis.target_inputs(np.linspace(*analysis.scene.domain, _TARGET_POINTS)))
    return min(low, float(values.min())), max(high, float(values.max()))


def curve_frame(analysis: Analysis) -> Span:
    """Return `output_span`, stretched to the y = 0 that a penalized fit shrinks to unless that flattens the data."""
    low, high = output_span(analysis)
    is_far_from_zero = max(high, 0.0) - min(low, 0.0) > _MOST_STRETCH * (high - low)
    if analysis.has_free_intercept or analysis.loss.classifies or is_far_from_zero:
        return low, high
    return min(low, 0.0), max(high, 0.0)


def frame_with_unregularized(analysis: Analysis) -> Span:
    """Return `curve_frame`, stretched to hold the λ = 0 curve unless that is so wild as to flatten the data."""
    low, high = curve_frame(analysis)
    with suppress(Unavailable):
        curve = analysis.curves(analysis.unregularized.w, np.linspace(*analysis.x_span, _CURVE_POINTS))
        spare = _INTO_THE_MARGIN * (high - low)
        least, most = min(low, float(curve.min()) + spare), max(high, float(curve.max()) - spare)
        if most - least <= _MOST_FOR_A_CURVE * (high - low):
            return least, most
    return low, high


def term_shapes(basis: Basis, x_span: Span) -> Array:
    """Return each term's curve over the inputs' range, scaled to run from 0 to 1, of shape (weights, points)."""
    curves = basis.features(np.linspace(*x_span, _TERM_POINTS)).T
    lows, heights = curves.min(axis=1, keepdims=True), np.ptp(curves, axis=1, keepdims=True)
    return np.divide(curves - lows, heights, out=np.full_like(curves, 0.5), where=heights > 0)


@np.errstate(over="ignore")
def _cells(values: Array, start: float, end: float, count: int) -> Indices:
    """Return each value's cell: from 1 to `count` between start and end, and 0 or count + 1 outside."""
    places = values - start
    places /= (end - start) / count
    places += 1
    return places.clip(0, count + 1, out=places).astype(np.int32)


@lru_cache(maxsize=2)
def _columns(sample: Sample, left: float, right: float, count: int) -> Indices:
    """Return each point's column of cells. It stays the same while the noise moves."""
    return _cells(sample.x[:, 0], left, right, count)


@per_problem
def density(analysis: Analysis, box: Box, shape: tuple[int, int]) -> Array:
    """Return how crowded each cell of a grid over the box is, from 0 to 1 on a logarithmic scale.

    The result has this shape, with the top row first.
    """
    left, right, bottom, top = box
    rows, columns = shape
    across = _columns(analysis.sample, left, right, columns)
    counts = np.zeros((rows + 2) * (columns + 2), np.intp)  # a border of cells takes what is out of view
    for chunk, y in analysis.prepared.y_in_chunks():
        np.add.at(counts, _cells(y, top, bottom, rows) * (columns + 2) + across[chunk], 1)
    counts = counts.reshape(rows + 2, -1)[1:-1, 1:-1]
    return np.where(counts > 0, _FAINTEST + (1 - _FAINTEST) * np.log1p(counts) / np.log1p(max(counts.max(), 1)), 0.0)


def flat_errors_over_noise(analysis: Analysis) -> Span | None:
    """Return the range of the error that the strongest regularization leaves, from end to end of the noise slider.

    It is None where the noise does not raise it, or for a table that has none added.
    """
    scene = analysis.scene
    if scene.generates_classes or analysis.loss.classifies or (scene.imported and not scene.noise):
        return None
    errors = []
    for noise in (0.0, analysis.noise_limit):
        prepared = prepare(analysis.prepared.reduced, noise, analysis.gamma, analysis.loss)
        base = prepared.problem.base
        errors += [float(error) for error in (prepared.e_in(base), prepared.e_out(base)) if error is not None]
    return min(errors), max(errors)
