"""Ω = Σγ|w|^p: a star below p = 1, then the diamond and the circle, and at p = ∞ the square, Ω = max γ|w|."""

import math
from dataclasses import dataclass

import numpy as np

from regviz.errors import InputError
from regviz.language import later, tr
from regviz.model.arrays import Array, Mask
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.path import Path
from regviz.model.penalties.l1 import L1
from regviz.model.penalties.l2 import L2
from regviz.model.penalties.lp.square import AT_THE_BOUND, SquarePath
from regviz.model.penalties.lp.star import StarPath
from regviz.model.penalties.smooth import SmoothPenalty
from regviz.model.solvers.pure_newton import pure_newton
from regviz.model.solvers.root_finding import power_proximal

LEAST_P, DEFAULT_P, GREATEST_FINITE_P = 0.5, 1.5, 100.0
_CUSP = 40.0  # a cusp's cone of normals is a half plane; edges this steep stand for it
_DIAGONALS = np.array([(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)])


def check_p(p: float) -> float:
    if not (LEAST_P <= p <= GREATEST_FINITE_P or p == math.inf):
        raise InputError(tr("must be from {low:g} to {high:g}, or inf", low=LEAST_P, high=GREATEST_FINITE_P))
    return p


@dataclass(frozen=True)
class Lp(SmoothPenalty):
    p: float

    title, symbol, formula, region_title = later("Lp"), "Lp", "Σ@|w_q|^p", later("Lp constraint")
    reach_formula, keeps_its_shape = "{}^{{1/p}}", True

    @classmethod
    def create(cls, name: str, **parameters: float) -> "Lp":
        p = parameters["p"]
        return (Square if p == math.inf else Star if p < 1 else Lp)(name, p)

    @property
    def y_power(self) -> float:
        return 2 - self.p

    def cost(self, size: Array) -> Array:
        return size**self.p

    def slope(self, size: Array) -> Array:
        return self.p * size ** (self.p - 1)

    def curvature(self, size: Array) -> Array:
        return self.p * (self.p - 1) * size ** (self.p - 2)

    def size(self, cost: Array) -> Array:
        return cost ** (1 / self.p)

    def proximal(self, v: Array, strength: Array | float) -> Array:
        return power_proximal(v, strength, self.p)

    def stretch(self, rays: Array, gamma: Array, budget: float) -> Array:
        return self.size(np.array(budget)) / self.size(self.value(rays, gamma))

    def support(self, z: Array, gamma: Array, budget: float) -> Array:
        """By Hölder's inequality it is the dual norm, with 1/p + 1/q = 1. Below p = 1 a vertex is best, as at p = 1."""
        scaled = np.abs(z) / self.size(gamma)
        largest = scaled.max(axis=-1)
        if self.p > 1:
            q = self.p / (self.p - 1)
            shares = scaled / np.where(largest > 0, largest, 1.0)[..., None]  # so that their powers stay in range
            largest = largest * np.sum(shares**q, axis=-1) ** (1 / q)
        return largest * self.size(np.array(budget))

    def descent_in_size(self, descent: Array, w: Array, gamma: Array) -> Array:
        return self.support(descent, gamma, 1.0)

    def rim(self, ring: Array) -> Array:
        """The directions are closer together where the boundary turns."""
        return np.sign(ring) * np.abs(ring) ** (2 / min(self.p, 4))

    def unit_for(self, w: Array) -> float:
        return float(np.abs(w).max())

    def quick_solutions(self, A: Array, b: Array, strengths: Array) -> Array:
        return (
            pure_newton(A, b, strengths, self.p) if 1 < self.p < math.inf else super().quick_solutions(A, b, strengths)
        )

    def first_guesses(self, problem: Problem) -> Array:
        """Far from p = 2, points on the nearer of the two piecewise-linear paths are added."""
        if 1.4 < self.p < 4:
            return super().first_guesses(problem)
        nearer = L1 if self.p < 2 else Square(self.name, math.inf)
        knots = nearer.path(problem).nodes(math.inf)[:, problem.penalized]
        between = knots[:-1] + np.array([0.01, 0.1, 0.3, 0.6, 0.9])[:, None, None] * np.diff(knots, axis=0)
        return np.vstack([super().first_guesses(problem), knots, *between])

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        if self.p in (1, 2):
            return (L1 if self.p == 1 else L2).path(problem, down_to, up_to)
        return super().path(problem)


class Star(Lp):
    """The penalty below p = 1, where it is not convex."""

    dimension_meaning = L1.dimension_meaning

    @property
    def is_convex(self) -> bool:
        return False

    @property
    def is_sparse(self) -> bool:
        return True

    def descent_in_size(self, descent: Array, w: Array, gamma: Array) -> Array:
        """Growing the size stretches w, by Euler's rule for a homogeneous Ω."""
        size = self.size(self.value(w, gamma))
        stretching = np.abs(np.vecdot(descent, w)) / np.where(size > 0, size, 1.0)
        return np.where(size > 0, stretching, self.support(descent, gamma, 1.0))

    def normals(self, point: Array, gamma: Array) -> Array:
        if gamma.all() and not point.all():
            return np.array([np.sign(point) + side * _CUSP * (point == 0) for side in (1, -1)])
        return np.where(gamma > 0, gamma * np.sign(point) * self.slope(np.abs(point)), 0.0)[None]

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        return StarPath(problem, self)

    def weights_of_each(self, paths: list[Path], lam: float) -> Array:
        stars = [path for path in paths if isinstance(path, StarPath)]
        weights = stars[0].search_each(stars, lam)
        return super().weights_of_each(paths, lam) if weights is None else weights


class Square(Lp):
    """The penalty at p = ∞."""

    formula, reach_formula = "max @|w_q|", "{}"
    dimension_meaning = later("the weights below the bound, and one for all those at it")
    effort, is_looked_up, has_flat_sides = 1.0, True, True

    @property
    def y_power(self) -> float:
        return 1.0

    @property
    def is_sparse(self) -> bool:
        return False

    @property
    def corners(self) -> Array:
        return _DIAGONALS

    def cost(self, size: Array) -> Array:
        return size

    def slope(self, size: Array) -> Array:
        return np.ones_like(size)

    def size(self, cost: Array) -> Array:
        return cost

    def value(self, w: Array, gamma: Array) -> Array:
        return (gamma * np.abs(w)).max(axis=-1, initial=0.0)

    def proximal(self, v: Array, strength: Array | float) -> Array:
        return L1.proximal(v, strength)

    def joint_proximal(self, v: Array, strength: float, gamma: Array) -> Array:
        """The costliest weights are cut to one bound, at which Σ(what is cut off)/γ equals the strength."""
        is_penalized, w = gamma > 0, v.copy()
        factors = gamma[is_penalized]
        costs = np.abs(v[is_penalized]) * factors
        order = np.argsort(-costs)
        inverse_squares = factors[order] ** -2.0
        bound = ((np.cumsum(costs[order] * inverse_squares) - strength) / inverse_squares.cumsum()).max(initial=0.0)
        w[is_penalized] = v[is_penalized].clip(-bound / factors, bound / factors)
        return w

    def support(self, z: Array, gamma: Array, budget: float) -> Array:
        return budget * np.sum(np.abs(z) / gamma, axis=-1)

    def rim(self, ring: Array) -> Array:
        return np.sign(ring[::16])

    def _at_the_bound(self, w: Array, gamma: Array) -> Mask:
        return (gamma * np.abs(w) >= self.value(w, gamma) * AT_THE_BOUND) & (gamma > 0)

    def normals(self, point: Array, gamma: Array) -> Array:
        return np.diag(np.sign(point))[self._at_the_bound(point, gamma)]

    def place(self, w: Array, gamma: Array) -> str:
        # It counts the weights that are below the bound.
        return {0: "vertex", 1: "edge"}.get(int(np.sum(~self._at_the_bound(w, gamma))), "face")

    def kkt_violation(self, descent: Array, w: Array, gamma: Array, lam: float, scale: Array) -> Array:
        """Only the weights at the bound have a gradient. It points inward, and its entries over γ sum to λ."""
        is_held = self._at_the_bound(w, gamma)
        excess = np.where(is_held, -descent * np.sign(w), np.abs(descent))
        if not is_held.any():
            return excess
        surplus = float(np.sum(np.abs(descent[is_held]) / gamma[is_held])) - lam
        norms = np.where(is_held, 1 / scale, 0.0)  # the surplus is shared out as the gradient's rounding is
        shares = norms / np.sum(norms[is_held] / gamma[is_held])
        return np.maximum(excess, shares * (abs(surplus) if w[is_held].any() else surplus))

    def path(self, problem: Problem, down_to: float = 0.0, up_to: float = math.inf) -> Path:
        return SquarePath(problem, self, up_to)
