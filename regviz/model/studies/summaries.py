"""Summaries of the points that a picture of them needs."""

from functools import lru_cache

import numpy as np

from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array, Box, Indices, Span
from regviz.model.prepared import prepare
from regviz.model.samples.sample import Sample


@per_problem
def output_span(analysis: Analysis) -> Span:
    """The range of the outputs and of the target."""
    prepared = analysis.prepared
    low, high = prepared.y_span
    if prepared.target is None or analysis.scene.inputs > 1:
        return low, high
    values = prepared.target(analysis.target_inputs(np.linspace(*analysis.scene.domain, 65)))
    return min(low, float(values.min())), max(high, float(values.max()))


def curve_frame(analysis: Analysis) -> Span:
    """`output_span`, stretched to the line y = 0 that a penalized fit shrinks to, unless that flattens the data."""
    low, high = output_span(analysis)
    if analysis.has_free_intercept or analysis.loss.classifies or max(high, 0.0) - min(low, 0.0) > 3 * (high - low):
        return low, high
    return min(low, 0.0), max(high, 0.0)


@np.errstate(over="ignore")
def _cells(values: Array, start: float, end: float, count: int) -> Indices:
    """From 1 to `count` between start and end, and 0 or count + 1 outside."""
    places = values - start
    places /= (end - start) / count
    places += 1
    return places.clip(0, count + 1, out=places).astype(np.int32)


@lru_cache(maxsize=2)
def _columns(sample: Sample, left: float, right: float, count: int) -> Indices:
    """They stay the same while the noise moves."""
    return _cells(sample.x[:, 0], left, right, count)


@per_problem
def density(analysis: Analysis, box: Box, shape: tuple[int, int]) -> Array:
    """How crowded each cell of a grid over the box is, from 0 to 1 on a logarithmic scale, top row first."""
    (left, right, bottom, top), (rows, columns) = box, shape
    across = _columns(analysis.sample, left, right, columns)
    counts = np.zeros((rows + 2) * (columns + 2), np.intp)  # a border of cells takes what is out of view
    for chunk, y in analysis.prepared.y_in_chunks():
        np.add.at(counts, _cells(y, top, bottom, rows) * (columns + 2) + across[chunk], 1)
    counts = counts.reshape(rows + 2, -1)[1:-1, 1:-1]
    return np.where(counts > 0, 0.25 + 0.75 * np.log1p(counts) / np.log1p(max(counts.max(), 1)), 0.0)


def flat_errors_over_noise(analysis: Analysis) -> Span | None:
    """The error that the strongest regularization leaves, at the two ends of the noise slider.

    None where the noise does not raise it, or for a table that has none added.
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
