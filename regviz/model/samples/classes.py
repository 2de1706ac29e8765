"""Points of two classes: the generated sets in a plane, and the two values of a table's y."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from regviz.language import later
from regviz.model.arrays import Array, Span
from regviz.model.samples.data import Data
from regviz.model.samples.streams import stream

MOST_NOISE = 0.2  # where the noise slider ends: the shapes have all but dissolved
FRESH_POINTS = 4000  # on which E_out is measured
_LEADING_BITS = 20  # of a normal draw; the bits after them are as good as an independent uniform draw
_RAREST = 1e-6  # keeps a uniform draw away from 0 and 1, whose normal quantiles are infinite


def _polar(radius: Array | float, turns: Array) -> Array:
    return np.column_stack([radius * np.cos(math.tau * turns), radius * np.sin(math.tau * turns)])


def _blobs(y: Array, u: Array, v: Array) -> Array:
    """Return points in two long discs on a slant, so that the input which tells less still helps."""
    return np.outer(y, (0.4, 0.1)) + _polar(np.sqrt(u), v) @ np.array([(0.25, 0.0), (-0.2, 0.75)])


def _ring(y: Array, u: Array, v: Array) -> Array:
    return _polar(np.where(y > 0, 0.38 * np.sqrt(u), 0.72 + 0.14 * u), v)


def _moons(y: Array, u: Array, v: Array) -> Array:
    return y[:, None] * (_polar(0.58 + 0.08 * u, v / 2) - (0.31, 0.15))


def _xor(y: Array, u: Array, v: Array) -> Array:
    side = np.where(v < 0.5, 0.5, -0.5)
    return np.column_stack([side, side * y]) + _polar(0.36 * np.sqrt(u), 2 * v)


@dataclass(frozen=True)
class Shape:
    title: str
    place: Callable[[Array, Array, Array], Array]  # points × 2, from their classes and two uniform draws each


SHAPES = {
    "blobs": Shape(later("Two blobs"), _blobs),
    "ring": Shape(later("A ring"), _ring),
    "moons": Shape(later("Two moons"), _moons),
    "xor": Shape(later("XOR"), _xor),
}
FIRST_SHAPE = "moons"


@dataclass(frozen=True)
class Classes:
    """A shape inside [−1, 1]², with normal noise of this variance added to both inputs. The labels are never wrong."""

    shape: str
    noise: float

    def draw(self, rng: np.random.Generator, count: int) -> tuple[Array, Array]:
        """Return the inputs before they are blurred, of shape (count, 2), and the classes, which alternate."""
        y = np.where(np.arange(count) % 2, -1.0, 1.0)
        return SHAPES[self.shape].place(y, *rng.random((count, 2)).T), y

    def blur(self, draws: Array) -> Array:
        """Return how far the noise moves each point, of shape (points, 2)."""
        return math.sqrt(self.noise) * _normal_pairs(draws)

    def fresh(self) -> tuple[Array, Array]:
        """Return the inputs and classes of points that no fit has seen. They are the same for every seed."""
        x, y, pairs = _fresh_draws(self.shape)
        return x + math.sqrt(self.noise) * pairs, y


def _normal_pairs(draws: Array) -> Array:
    """Return two normal draws for each one, of shape (draws, 2). Its later digits supply the second."""
    from scipy.special import ndtri

    uniform = (np.abs(draws) * 2**_LEADING_BITS % 1).clip(_RAREST, 1 - _RAREST)
    return np.column_stack([draws, ndtri(uniform)])


@lru_cache(maxsize=len(SHAPES))
def _fresh_draws(shape: str) -> tuple[Array, Array, Array]:
    rng = stream(0, "fresh")
    return *Classes(shape, 0.0).draw(rng, FRESH_POINTS), _normal_pairs(rng.standard_normal(FRESH_POINTS))


@lru_cache(maxsize=3)
def two_values(data: Data) -> Span | None:
    """Return the lower and the higher value of y if it takes exactly two, and otherwise None."""
    y = data.y
    low, high = float(y.min()), float(y.max())
    return (low, high) if low < high and bool(((y == low) | (y == high)).all()) else None
