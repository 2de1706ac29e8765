"""What every penalty answers."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from regviz.language import later
from regviz.model.arrays import Array
from regviz.model.fitting.least_squares import Problem
from regviz.model.jobs import Report, ignore_progress
from regviz.model.solvers.root_finding import inverted

if TYPE_CHECKING:
    from regviz.model.fitting.path import Path

_AXES = np.array([(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)])
_SLACK = 1e-10  # of a weight's natural size: an error that matters nowhere, though near 0 it changes the slope
_LOG_REACH, _BISECTIONS = 60.0, 28  # for a multiplier's logarithm; they give six digits, which is ample for drawing


@dataclass(frozen=True)
class Penalty(ABC):
    """Ω(w) = Σγ_q·cost(|w_q|). Its fields after `name` are its parameters, and are read from the scene's settings.

    It is frozen, so it is its own cache key. Weights are along the last axis of an array, and `gamma` has one factor
    for each. Only `cost`, `slope` and `path` must be written: the rest follows, and is overridden for speed.
    """

    name: str

    title: ClassVar[str]  # in the menu
    symbol: ClassVar[str]  # in a key
    formula: ClassVar[str]  # Ω(w) in the markup of labels; the weights' factors go in place of the @
    region_title: ClassVar[str] = ""  # of its panel, if not `title`
    ink: ClassVar[str] = "other penalty"
    reach_formula: ClassVar[str] = ""  # `size` of {}, where that is short
    dimension_meaning: ClassVar[str] = later("the hat matrix's trace on the non-zero weights")
    effort: ClassVar[float] = 2.0  # about how many milliseconds a fit takes for each weight

    is_quadratic: ClassVar[bool] = False  # solutions are linear in y, so averages and leave-one-out have closed forms
    is_looked_up: ClassVar[bool] = False  # after one factorisation, any λ is nearly free
    has_flat_sides: ClassVar[bool] = False
    keeps_its_shape: ClassVar[bool] = False  # another budget or factor only stretches its region
    counts_weights: ClassVar[bool] = False  # C is a number of weights, and there is no region and no path in λ

    @abstractmethod
    def cost(self, size: Array) -> Array:
        """Return the cost of one weight of each size, with γ = 1."""

    @abstractmethod
    def slope(self, size: Array) -> Array:
        """Return the derivative of `cost`. At 0 it is the limit from above."""

    @abstractmethod
    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> "Path":
        """Return the problem's solutions. They need not reach below the λ `down_to`, or beyond the budget `up_to`."""

    def weights(self, problem: Problem, lambdas: Array) -> Array:
        """Return the weights as λ × size, to the eight digits or so that validation needs."""
        return self.path(problem, down_to=float(lambdas.min())).weights(lambdas)

    def leave_one_out(self, problem: Problem, lambdas: Array, report: Report = ignore_progress) -> Array:
        """Return the residual of each row when it is left out, as rows × λ, with NaN where that takes a refit.

        The problem must have all its rows, with no QR reduction.
        """
        return np.full((len(problem.y), len(lambdas)), np.nan)

    def weights_of_each(self, paths: list["Path"], lam: float) -> Array:
        """Return the weights of its paths at one λ, as paths × size. Their problems have one shape and the same γ."""
        return np.array([path.weights_at(lam) for path in paths])

    def rough_nodes(self, problems: list[Problem], budget: float) -> list[Array]:
        """Return `Path.nodes`, or fewer of them, for each of several problems that differ only in their outputs."""
        return [self.path(problem, up_to=budget).nodes(budget) for problem in problems]

    @classmethod
    def create(cls, name: str, **parameters: float) -> "Penalty":
        """Return the penalty with these parameters. A family whose members differ in kind chooses a subclass here."""
        return cls(name, **parameters)

    @classmethod
    def parameter_names(cls) -> tuple[str, ...]:
        return tuple(field.name for field in fields(cls))[1:]

    @property
    def parameters(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.parameter_names()}

    @property
    def simplest(self) -> "Penalty":
        """The plainest penalty with the same Ω: the elastic net at r = 1 is L1."""
        return self

    @property
    def is_convex(self) -> bool:
        return True

    @cached_property
    def is_sparse(self) -> bool:
        """Whether it has a kink at 0, which makes weights exactly zero."""
        return bool(self.slope(np.zeros(1))[0] > 0)

    @property
    def l1_share(self) -> float | None:
        """r, if it is r·L1 + (1 − r)·L2, which is all that other libraries fit."""
        return None

    @property
    def y_power(self) -> float:
        """The power of y's unit that λ carries."""
        return 0.0

    def check_budget(self, budget: float) -> None:  # noqa: B027  (most accept any)
        """Raise InputError for a C that has no meaning."""

    def value(self, w: Array, gamma: Array) -> Array:
        """Return Ω(w), for weights along the last axis."""
        return np.vecdot(self.cost(np.abs(w)), gamma)

    def size(self, cost: Array) -> Array:
        """Return the size of a weight with each cost, which is the inverse of `cost`."""
        return inverted(self.cost, cost)

    def proximal(self, v: Array, strength: Array | float) -> Array:
        """Return the w that minimises ½(w − v)² + strength·cost(|w|), entry by entry."""
        return np.sign(v) * inverted(lambda size: size + strength * self.slope(size), np.abs(v))

    def joint_proximal(self, v: Array, strength: float, gamma: Array) -> Array:
        """Return the w that minimises ½‖w − v‖² + strength·Ω(w)."""
        return self.proximal(v, strength * gamma)

    def stretch(self, rays: Array, gamma: Array, budget: float) -> Array:
        """Return, for each ray along the last axis, the t with Ω(t·ray) = budget."""
        return inverted(lambda t: self.value(t[..., None] * rays, gamma), np.full(rays.shape[:-1], budget))

    def support(self, z: Array, gamma: Array, budget: float) -> Array:
        """Return the region's support function: for each row of z ≥ 0, the greatest wᵀz with Ω(w) ≤ budget.

        Every factor is positive. At the maximiser γ·slope(w) is a multiple of z, and this bisects on that multiple.
        """
        low, high = np.full(len(z), -_LOG_REACH), np.full(len(z), _LOG_REACH)
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            w = inverted(self.slope, z / gamma * np.exp(middle)[:, None])
            is_over = self.value(w, gamma) > budget
            low, high = np.where(is_over, low, middle), np.where(is_over, middle, high)
        return np.sum(w * z, axis=1) * self.stretch(w, gamma, budget)

    def descent_in_size(self, descent: Array, w: Array, gamma: Array) -> Array:
        """Return how fast the least E_in falls as the size allowed to these weights grows, given −∇E_in there.

        It is the multiplier λ/N, times the slope of the cost at that size.
        """
        sizes, descent = np.abs(w), np.abs(descent)
        with np.errstate(divide="ignore", invalid="ignore"):
            multiplier = np.vecdot(descent, sizes) / np.vecdot(self.slope(sizes) * sizes, gamma)
        at_zero = (
            (descent / gamma).max(axis=-1) if self.is_sparse else np.hypot.reduce(descent / np.sqrt(gamma), axis=-1)
        )
        size = self.size(self.value(w, gamma))
        return np.where(size > 0, multiplier * self.slope(size), at_zero)

    def rim(self, ring: Array) -> Array:
        """Return the directions in which to draw the boundary, given points spread evenly round the unit circle."""
        return ring

    @property
    def corners(self) -> Array:
        """The region's corners in a plane, as corners × 2: anticlockwise, in units of its reach along each axis."""
        return _AXES if self.is_sparse else _AXES[:0]

    def normals(self, point: Array, gamma: Array) -> Array:
        """Return ∇Ω at a boundary point in a plane as 1 × 2, or a corner's two extreme normals, at any length."""
        slopes = gamma * self.slope(np.abs(point))
        smooth, kink = slopes * np.sign(point), slopes * (point == 0)
        return np.array([smooth + kink, smooth - kink]) if kink.any() else smooth[None]

    def place(self, w: Array, gamma: Array) -> str:
        """Return where on the boundary these penalized weights lie: "vertex", "edge", "face" or just "boundary"."""
        count = np.count_nonzero(w)
        if self.is_sparse and (count == 1 or self.has_flat_sides):
            return {1: "vertex", 2: "edge"}.get(int(count), "face")
        return "boundary"

    def kkt_violation(self, descent: Array, w: Array, gamma: Array, lam: float, scale: Array) -> Array:
        """Return how far each entry of `descent`, −∇‖Zw − y‖², lies outside λ·∂Ω(w). `scale` is a typical |w|."""
        ends, strengths = np.array([w - _SLACK * scale, w + _SLACK * scale]), lam * gamma
        slopes = np.where(strengths > 0, strengths * np.sign(ends) * self.slope(np.abs(ends)), 0.0)
        lowest, highest = np.sort(slopes, axis=0)  # a concave cost's slope falls
        return np.maximum(lowest - descent, descent - highest)
