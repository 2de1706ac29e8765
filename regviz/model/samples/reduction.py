"""The features of a sample, reduced by QR to a few rows so that nothing later depends on N."""

from dataclasses import dataclass, replace

import numpy as np

from regviz.model.arrays import Array, Indices, Span
from regviz.model.bases.base import Basis
from regviz.model.bases.family import Family
from regviz.model.jobs import Report, ignore_progress
from regviz.model.samples.sample import Origin, Sample, centre_and_half_width, centre_and_spread, sample_of
from regviz.model.solvers.linalg import triangle

_CELLS_A_CHUNK = 100_000  # rows × columns that are factorised between two reports


def reduce_rows(sample: Sample, basis: Basis, rows: Indices, report: Report = ignore_progress) -> Array:
    """Return the R of a QR factorisation of [Z, base, draws] over these rows, found a chunk at a time.

    It has weights + 2 columns, and at most as many rows.
    """
    factor = np.zeros((0, basis.size + 2))
    step = _CELLS_A_CHUNK // factor.shape[1]
    for start in range(0, len(rows), step):
        report(start / len(rows))
        chunk = rows[start : start + step]
        block = np.column_stack([basis.features(sample.x[chunk]), sample.base[chunk], sample.output_draws[chunk]])
        factor = triangle(np.vstack([factor, block]))
    return factor


def _widened(span: Span) -> Span:
    """Return the span, or for a single value the room around it that rescaling would give."""
    low, high = span
    return span if low < high else (low - 1, high + 1)


def with_noise(factor: Array, noise: float) -> tuple[Array, Array]:
    """Return the reduced Z and y at this noise variance, from a result of `reduce_rows`."""
    return factor[:, :-2], factor[:, -2] + np.sqrt(noise) * factor[:, -1]


@dataclass(frozen=True, eq=False)
class Reduced:
    """A sample with its scaled basis. `train` and `test` are results of `reduce_rows`."""

    origin: Origin
    sample: Sample
    basis: Basis
    train: Array
    test: Array
    rank: int | None  # of the training features in exact arithmetic, where that is known


@dataclass(frozen=True)
class Reduction:
    """The job of building the features."""

    origin: Origin
    basis: Basis  # of raw inputs
    scale: str
    x_range: Span | None

    @property
    def is_slow(self) -> bool:
        data = self.origin.data
        return data is not None and len(data.y) * (self.basis.size + 2) > 2 * _CELLS_A_CHUNK

    def run(self, report: Report) -> Reduced:
        sample = sample_of(self.origin)
        basis = self._scaled_basis(sample)
        rank = basis.rank(sample.x[sample.train]) if sample.x.shape[1] == 1 else None
        train = reduce_rows(sample, basis, sample.train, report)
        test = reduce_rows(sample, basis, sample.test, lambda *_: report(0.99))
        return Reduced(self.origin, sample, basis, train, test, rank)

    def _scaled_basis(self, sample: Sample) -> Basis:
        """Return the basis with the centres and scales that suit the sample's inputs.

        One input is mapped by the range of all rows, because a polynomial explodes outside [−1, 1]. Several are
        standardised by the training rows.
        """
        is_table = sample.data.source is not None
        if self.scale == "none" and is_table and isinstance(self.basis, Family):
            return self.basis.spread_over(_widened(sample.x_span), self.basis.degree)
        if self.scale == "none" or (not is_table and sample.x.shape[1] == 1):
            return self.basis
        if sample.x.shape[1] == 1:
            measures = [centre_and_half_width(np.array(self.x_range or sample.x_span))]
        else:
            measures = [centre_and_spread(column[sample.train]) for column in sample.x.T]
        centres, scales = zip(*measures, strict=True)
        return replace(self.basis, centres=centres, scales=scales)
