"""The target functions f."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import legendre

from regviz.errors import InputError
from regviz.language import later, tr
from regviz.model.arrays import Array, Span
from regviz.model.formulas.formula import parse_formula
from regviz.model.formulas.pieces import smooth_pieces
from regviz.model.formulas.tokens import FormulaError
from regviz.model.samples.classes import SHAPES
from regviz.model.samples.streams import stream

MAX_TARGET_DEGREE = 100
RANDOM = "legendre"
TWINS = "twins"  # the sum of two inputs, in their original units
TARGETS = {
    "sin": later("sin(πx)"),
    "quadratic": later("Quadratic"),
    "parabola": later("Legendre parabola"),
    "line": later("Line"),
    "even": later("cos(πx), even"),
    RANDOM: later("Random Legendre"),
    "five-points": later("The lecture's parabola"),
    TWINS: later("Two inputs"),
    **{name: shape.title for name, shape in SHAPES.items()},
}
_FORMULAS: dict[str, Callable[[Array], Array]] = {
    "sin": lambda x: np.sin(np.pi * x),
    "quadratic": lambda x: 2 * x * x - 0.7,
    "parabola": lambda x: 1.5 * x * x - 0.5,
    "line": lambda x: 1 + 1.5 * x,
    "even": lambda x: np.cos(np.pi * x),
    "five-points": lambda x: 0.6075 + 0.9762 * x + 3.6453 * x * x,
}


def is_formula(target: str | None) -> bool:
    """Return whether a scene's target is typed, and not one of the named ones."""
    return target is not None and target not in TARGETS


def tidy_target(text: str) -> str:
    """Return a target's name in lower case, or a formula as it was typed, without the spaces around it."""
    return text.strip().lower() if text.strip().lower() in TARGETS else text.strip()


def check_formula(text: str, domain: Span) -> None:
    """Raise InputError unless the formula can be a target on this domain. A misspelled name is told the names."""
    try:
        smooth_pieces(text, domain)
    except FormulaError as error:
        is_meant_as_name = len(text) < 30 and text.replace("-", "").isalpha() and error.place == 0
        if not is_meant_as_name:
            raise
        message = tr(
            "The target must be a formula in x, such as sin(2*pi*x), or one of {choices}, not {given!r}.",
            choices=", ".join(TARGETS),
            given=text,
        )
        raise InputError(message) from None


@dataclass(frozen=True)
class Target:
    """f = Σ amplitude·mode. A fixed target has one mode; a random one has N(0, 1) amplitudes and E[f²] = 1."""

    name: str  # or a typed formula
    degree: int = 0
    seed: int = 0
    units: float = 1.0  # of the second of the twins

    def modes(self, x: Array) -> Array:
        """Return each mode's value at each point of x, with the modes along a new last axis."""
        if self.name == TWINS:
            return x[..., :1] + x[..., 1:] / self.units
        if is_formula(self.name):
            return parse_formula(self.name)(x)[..., None]
        if self.name != RANDOM:
            return _FORMULAS[self.name](x)[..., None]
        orders = np.arange(self.degree + 1)
        return legendre.legvander(x, self.degree) / np.sqrt(np.sum(1 / (2 * orders + 1)))

    def amplitudes(self, rng: np.random.Generator, count: int) -> Array:
        """Return the amplitudes of `count` drawn targets, of shape (count, modes)."""
        return rng.standard_normal((count, self.degree + 1)) if self.name == RANDOM else np.ones((count, 1))

    @cached_property
    def own_amplitudes(self) -> Array:
        return self.amplitudes(stream(self.seed, "target"), 1)[0]

    def __call__(self, x: Array) -> Array:
        return self.modes(x) @ self.own_amplitudes
