"""A table's rows as a picture of predictions draws them: one by one, or as the means of small groups.

A row's predictions under several sets of weights are linear equations in its features, so they give away inputs that
are never plotted. A group is drawn at the prediction for its mean features, which gives away only that mean. The groups
follow from the table alone, because the differences between two groupings would give the rows away again.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regviz.model.analysis import Analysis, per_problem
from regviz.model.arrays import Array, Indices, Mask
from regviz.model.samples.sample import Sample, centre_and_spread
from regviz.model.studies.thinning import thinned_rows

GROUP_SIZE = 5
_MOST_ROWS = 500  # of each class, and of its held-out rows


class DrawnRows(NamedTuple):
    """One entry for each dot."""

    features: Array  # dots × weights
    y: Array
    labels: Array
    held_out: Mask


def has_private_inputs(analysis: Analysis) -> bool:
    """Whether the table has inputs that a picture of the fit does not plot. Two classes in a plane show both."""
    source, scene = analysis.sample.data.source, analysis.scene
    return source is not None and not source.is_public and scene.inputs > (2 if scene.has_classes else 1)


@per_problem
def single_rows(analysis: Analysis) -> DrawnRows:
    sample, prepared = analysis.sample, analysis.prepared
    rows = thinned_rows(sample)
    features = prepared.basis.features(sample.x[rows])
    return DrawnRows(features, sample.y(prepared.noise, rows), sample.labels[rows], sample.held_out[rows])


@per_problem
def grouped_rows(analysis: Analysis) -> DrawnRows:
    """Products of the inputs give more equations, so neighbouring groups are joined until there are more unknowns."""
    sample, prepared = analysis.sample, analysis.prepared
    joined = math.ceil(2 * prepared.basis.size / (GROUP_SIZE * analysis.scene.inputs))
    groups = [np.concatenate(run) for small in _smallest_groups(sample) for run in _runs(small, joined)]
    means = [prepared.basis.features(sample.x[rows]).mean(axis=0) for rows in groups]
    y = np.array([sample.y(prepared.noise, rows).mean() for rows in groups])
    firsts = np.array([rows[0] for rows in groups], np.intp)
    return DrawnRows(np.reshape(means, (-1, prepared.basis.size)), y, sample.labels[firsts], _flags(sample)[firsts])


def _runs(items: list[Indices], length: int) -> Iterator[list[Indices]]:
    """Yield consecutive runs of this length. The last takes what is left over, and too few items give none."""
    count = len(items) // length
    for run in range(count):
        yield items[run * length : (run + 1) * length if run + 1 < count else None]


def _flags(sample: Sample) -> Mask:
    """Return the table's own held-out rows. A random split changes with the seed, so groups ignore it."""
    return np.zeros(len(sample.base), bool) if sample.data.held_out is None else sample.data.held_out


@lru_cache(maxsize=2)
def _smallest_groups(sample: Sample) -> list[list[Indices]]:
    """Return, for each class and each flag, groups of five to nine rows that are alike, in order."""
    kinds = 2 * _flags(sample) + (sample.labels > 0 if sample.levels else 0)
    strata = [np.flatnonzero(kinds == kind) for kind in np.unique(kinds)]
    strata = [rows[:: math.ceil(len(rows) / _MOST_ROWS)] for rows in strata if len(rows) >= GROUP_SIZE]
    if not strata:
        return []
    everyone = np.concatenate(strata)
    ranks = np.empty(len(sample.base))
    ranks[everyone] = _rough_scores(sample.x[everyone], sample.base[everyone])
    ordered = [rows[np.lexsort((ranks[rows], sample.base[rows]))] for rows in strata]
    return [np.array_split(rows, len(rows) // GROUP_SIZE) for rows in ordered]


def _rough_scores(x: Array, y: Array) -> Array:
    """Return a prediction that no setting affects, to order rows that have the same y."""
    centres, spreads = np.transpose([centre_and_spread(column) for column in (*x.T, y)])
    standard = (np.column_stack([x, y]) - centres) / spreads
    return standard[:, :-1] @ (standard[:, -1] @ standard[:, :-1])
