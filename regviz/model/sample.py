"""A scene's points, and their reduction to a few rows so that nothing later depends on N."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from regviz.model.arrays import Array, Indices, Span
from regviz.model.bases.base import Basis
from regviz.model.data import Data
from regviz.model.linalg import triangle
from regviz.model.scene import Scene
from regviz.model.targets import RANDOM, Target, stream
from regviz.model.work import Report, ignore_progress

_CELLS_A_CHUNK = 100_000


@dataclass(frozen=True)
class Origin:
    """The part of a scene that decides the points, before the noise is scaled."""

    data: Data | None
    n: int
    seed: int
    target: Target | None
    domain: Span
    test_share: float

    @classmethod
    def of(cls, scene: Scene) -> Self:
        target = None
        if scene.target is not None:
            is_random = scene.target == RANDOM
            target = Target(scene.target, scene.target_degree, scene.seed) if is_random else Target(scene.target)
        return cls(scene.data, scene.n, scene.seed, target, scene.domain, scene.test_share)


class Sample:
    """All the rows. y = base + σ·draws, so that points glide when the noise changes."""

    def __init__(self, origin: Origin) -> None:
        data = origin.data
        if data is None:
            assert origin.target is not None
            x = stream(origin.seed, "inputs").uniform(*origin.domain, origin.n)
            data = Data(x[:, None], origin.target(x))
        self.data, self.x, self.base = data, data.x, data.y
        rows = len(data.y)
        self.draws = stream(origin.seed, "noise").standard_normal(rows) if data.draws is None else data.draws
        self.held_out = np.zeros(rows, bool) if data.held_out is None else data.held_out
        if data.held_out is None and origin.test_share and rows > 1:
            count = min(max(round(origin.test_share * rows), 1), rows - 1)
            self.held_out[stream(origin.seed, "split").permutation(rows)[:count]] = True
        self.train, self.test = np.flatnonzero(~self.held_out), np.flatnonzero(self.held_out)

    def y(self, noise: float, rows: Indices | slice = slice(None)) -> Array:
        return self.base[rows] + np.sqrt(noise) * self.draws[rows]

    @cached_property
    def x_span(self) -> Span:
        return float(self.x[:, 0].min()), float(self.x[:, 0].max())

    @cached_property
    def y_spread(self) -> float:
        """The training outputs' standard deviation before any noise is added, or 1 if they are all equal."""
        return _centre_and_spread(self.base[self.train])[1]

    @cached_property
    def is_binary(self) -> bool:
        return bool(np.all(np.abs(self.base) == 1))

    @cached_property
    def shown(self) -> Indices:
        """A seeded choice of rows, few enough to redraw in every frame."""
        return np.sort(stream(0, "display").choice(len(self.base), min(len(self.base), 400), replace=False))


sample_of = lru_cache(maxsize=3)(Sample)


def _centre_and_half_width(column: Array) -> Span:
    low, high = float(column.min()), float(column.max())
    return (low + high) / 2, (high - low) / 2 or 1.0


def _centre_and_spread(column: Array) -> Span:
    middle, half = _centre_and_half_width(column)
    unit = (column - middle) / half  # squares of the raw values might overflow
    return middle + half * float(unit.mean()), half * float(unit.std()) or 1.0


def reduce_rows(sample: Sample, basis: Basis, rows: Indices, report: Report = ignore_progress) -> Array:
    """R of [Z, base, draws] over these rows, a chunk at a time."""
    factor = np.zeros((0, basis.size + 2))
    step = _CELLS_A_CHUNK // factor.shape[1]
    for start in range(0, len(rows), step):
        report(start / len(rows))
        chunk = rows[start : start + step]
        block = np.column_stack([basis.features(sample.x[chunk]), sample.base[chunk], sample.draws[chunk]])
        factor = triangle(np.vstack([factor, block]))
    return factor


def with_noise(factor: Array, noise: float) -> tuple[Array, Array]:
    """Z and y from a result of `reduce_rows`."""
    return factor[:, :-2], factor[:, -2] + np.sqrt(noise) * factor[:, -1]


@dataclass(frozen=True, eq=False)
class Reduced:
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

    @classmethod
    def of(cls, scene: Scene) -> Self:
        return cls(Origin.of(scene), scene.raw_basis, scene.scale, scene.x_range)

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
        """One input is mapped by the range of all rows, because a polynomial explodes outside [−1, 1].

        Several are standardised by the training rows.
        """
        if self.scale == "none" or sample.data.source is None:
            return self.basis
        if sample.x.shape[1] == 1:
            measures = [_centre_and_half_width(np.array(self.x_range or sample.x_span))]
        else:
            measures = [_centre_and_spread(column[sample.train]) for column in sample.x.T]
        centres, scales = zip(*measures, strict=True)
        return replace(self.basis, centres=centres, scales=scales)
