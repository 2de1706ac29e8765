"""The target functions f."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import legendre

from regviz.language import later
from regviz.model.arrays import Array
from regviz.model.samples.streams import stream

MAX_TARGET_DEGREE = 100
RANDOM = "legendre"
TARGETS = {
    "sin": later("sin(πx)"),
    "quadratic": later("Quadratic"),
    "parabola": later("Legendre L₂"),
    "line": later("Line"),
    "even": later("cos(πx), even"),
    RANDOM: later("Random Legendre"),
    "five-points": later("The lecture's parabola"),
}
_FORMULAS: dict[str, Callable[[Array], Array]] = {
    "sin": lambda x: np.sin(np.pi * x),
    "quadratic": lambda x: 2 * x * x - 0.7,
    "parabola": lambda x: 1.5 * x * x - 0.5,
    "line": lambda x: 1 + 1.5 * x,
    "even": lambda x: np.cos(np.pi * x),
    "five-points": lambda x: 0.6075 + 0.9762 * x + 3.6453 * x * x,
}


@dataclass(frozen=True)
class Target:
    """f = Σ amplitude·mode. A fixed target has one mode; a random one has N(0, 1) amplitudes and E[f²] = 1."""

    name: str
    degree: int = 0
    seed: int = 0

    def modes(self, x: Array) -> Array:
        if self.name != RANDOM:
            return _FORMULAS[self.name](x)[..., None]
        orders = np.arange(self.degree + 1)
        return legendre.legvander(x, self.degree) / np.sqrt(np.sum(1 / (2 * orders + 1)))

    def amplitudes(self, rng: np.random.Generator, count: int) -> Array:
        return rng.standard_normal((count, self.degree + 1)) if self.name == RANDOM else np.ones((count, 1))

    def __call__(self, x: Array) -> Array:
        return self.modes(x) @ self.amplitudes(stream(self.seed, "target"), 1)[0]
