"""A scene's points, and their split into training and held-out rows."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from regviz.model.arrays import Array, Indices, Mask, Span
from regviz.model.samples.classes import Classes, two_values
from regviz.model.samples.data import Data
from regviz.model.samples.domains import Domain, Twins
from regviz.model.samples.streams import stream
from regviz.model.samples.targets import Target

_MOST_SHOWN = 400  # points that can be redrawn in every frame


@dataclass(frozen=True)
class Origin:
    """The part of a scene that decides the points, before the noise is scaled."""

    data: Data | None
    n: int
    seed: int
    target: Target | None
    domain: Domain
    test_share: float
    classes: Classes | None = None  # instead of a target and a domain; their noise moves the inputs


def _generated(origin: Origin) -> Data:
    """Return the points that the origin's classes or target give, before any noise."""
    rng = stream(origin.seed, "inputs")
    if origin.classes is not None:
        return Data(*origin.classes.draw(rng, origin.n), Twins.names)
    assert origin.target is not None
    x = origin.domain.draw(rng, (origin.n,))
    return Data(x.reshape(origin.n, -1), origin.target(x), origin.domain.names)


def _random_split(origin: Origin, rows: int) -> Mask:
    """Return which rows are held out. If any are to be, each side gets at least one."""
    held_out = np.zeros(rows, bool)
    if origin.test_share and rows > 1:
        count = min(max(round(origin.test_share * rows), 1), rows - 1)
        held_out[stream(origin.seed, "split").permutation(rows)[:count]] = True
    return held_out


class Sample:
    """All the rows. y = base + σ·draws, so that points glide when the noise changes.

    The draws of generated classes move x instead, from its place in `data`.
    """

    def __init__(self, origin: Origin) -> None:
        self.data = data = _generated(origin) if origin.data is None else origin.data
        self.x, self.base = data.x, data.y
        rows = len(data.y)
        self.draws = stream(origin.seed, "noise").standard_normal(rows) if data.draws is None else data.draws
        self.output_draws = self.draws
        if origin.classes is not None:
            self.x = data.x + origin.classes.blur(self.draws)
            self.output_draws = np.zeros(rows)
        self.held_out = _random_split(origin, rows) if data.held_out is None else data.held_out
        self.train = np.flatnonzero(~self.held_out)
        self.test = np.flatnonzero(self.held_out)

    def y(self, noise: float, rows: Indices | slice = slice(None)) -> Array:
        y = np.sqrt(noise) * self.output_draws[rows]
        y += self.base[rows]
        return y

    @cached_property
    def x_span(self) -> Span:
        return float(self.x[:, 0].min()), float(self.x[:, 0].max())

    @cached_property
    def y_spread(self) -> float:
        """Return the training outputs' standard deviation before any noise is added, or 1 if they are all equal."""
        return centre_and_spread(self.base[self.train])[1]

    @cached_property
    def levels(self) -> Span | None:
        """Return the two values of y if it has exactly two, and otherwise None."""
        return two_values(self.data)

    @cached_property
    def labels(self) -> Array:
        """Return +1 where y has its higher value, and −1 elsewhere."""
        return np.where(self.base == self.base.max(), 1.0, -1.0)

    @cached_property
    def shown(self) -> Indices:
        """Return a seeded choice of rows, few enough to redraw in every frame."""
        return np.sort(stream(0, "display").choice(len(self.base), min(len(self.base), _MOST_SHOWN), replace=False))


sample_of = lru_cache(maxsize=3)(Sample)


def centre_and_half_width(column: Array) -> Span:
    low, high = float(column.min()), float(column.max())
    return (low + high) / 2, (high - low) / 2 or 1.0


def centre_and_spread(column: Array) -> Span:
    """Return the column's mean and standard deviation. A constant column's spread counts as 1."""
    middle, half = centre_and_half_width(column)
    unit = (column - middle) / half  # squares of the raw values might overflow
    return middle + half * float(unit.mean()), half * float(unit.std()) or 1.0
