"""The weights' posterior under a Gaussian prior, and draws from priors and posteriors that mix Gaussians."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.fitting.least_squares import Problem

_SWEEPS = 30
_STIFFEST = 1e290
_LEAST_CURVATURE = 1e-9  # of ZᵀZ with unit columns; it leaves a draw about six digits


@dataclass(frozen=True, eq=False)
class Posterior:
    """A Gaussian over the weights."""

    mean: Array
    root: Array  # the covariance is this times its transpose

    @property
    def covariance(self) -> Array:
        return self.root @ self.root.T


def check_proper(problem: Problem, lam: float) -> None:
    if problem.free_rank < problem.size - len(problem.penalized):
        raise Unavailable(tr("A free weight has a flat prior, and the points do not fix it, so there is no posterior."))
    if lam == 0 and problem.rank < problem.size:
        raise Unavailable(
            tr("At λ = 0 the prior is flat, and the points do not fix every weight, so there is no posterior. Raise λ.")
        )


def _triangles(problem: Problem, stiffness: Array, centres: Array | float, targets: Array) -> Array:
    """For each row d of `stiffness`, and its c and y, [R r] with RᵀR = ZᵀZ + diag(d) and Rᵀr = Zᵀy + √d·c.

    R's diagonal is positive, which makes it unique, so that draws move smoothly with λ and with the points.
    """
    size, places = problem.size, np.arange(problem.size)
    stack = np.zeros((len(stiffness), size + len(problem.y), size + 1))
    stack[:, places, places] = np.sqrt(stiffness.clip(max=_STIFFEST))
    stack[:, size:, :size], stack[:, :size, size], stack[:, size:, size] = problem.Z, centres, targets
    triangles = np.asarray(np.linalg.qr(stack, mode="r"))[:, :size]
    return triangles * np.sign(triangles[:, places, places, None])


def gaussian_posterior(problem: Problem, mode: Array, lam: float, noise: float) -> Posterior:
    """Its covariance is σ²(ZᵀZ + λΓ)⁻¹."""
    check_proper(problem, lam)
    triangle = _triangles(problem, min(lam, _STIFFEST) * problem.gamma[None], 0.0, problem.y)[0, :, :-1]
    return Posterior(mode, math.sqrt(noise) * solve_triangular(triangle, np.eye(problem.size)))


@np.errstate(divide="ignore", over="ignore", invalid="ignore")
def laplace_draws(
    problem: Problem, mode: Array, lam: float, noise: float, l1_share: float, rng: np.random.Generator, count: int
) -> Array:
    """count × size, under the prior exp(−λΣγ(r|w| + (1 − r)w²)/2σ²). Each row ends a Gibbs chain of its own.

    A Laplace prior is a Gaussian whose precision is itself random, and inverse Gaussian given the weight.
    """
    check_proper(problem, lam)
    rates = lam * l1_share * problem.gamma / (2 * noise)
    w = mode + np.where(rates > 0, 1 / rates, 0.0).clip(max=1e3 * np.abs(mode).max() + math.sqrt(noise))
    normals, chis = rng.standard_normal((2, _SWEEPS, count, problem.size))
    uniforms, blurs = rng.random((_SWEEPS, count, problem.size)), rng.standard_normal((_SWEEPS, count, len(problem.y)))
    ridge, deviation, halves = lam * (1 - l1_share) * problem.gamma, math.sqrt(noise), chis * chis / 2
    solve, targets = _ridge_solver(problem), problem.y + deviation * blurs
    for normal, half, uniform, target in zip(deviation * normals, halves, uniforms, targets, strict=True):
        # The variance, in units of 1/rate², from the two roots of Michael, Schucany and Haas's quadratic.
        pull = rates * np.abs(w)
        larger = pull + half + np.sqrt(half * (2 * pull + half))
        variance = np.where(uniform * (larger + pull) <= larger, larger, pull * pull / larger)
        stiffness = np.minimum(noise * rates * rates / np.maximum(variance, 1e-300) + ridge, _STIFFEST)
        w = solve(stiffness, normal, target)  # a fit to blurred outputs and a blurred prior is a Gaussian draw
    return w


def _ridge_solver(problem: Problem) -> Callable[[Array, Array, Array], Array]:
    """For rows of d, c and y, the w that minimises ‖√d·w − c‖² + ‖Zw − y‖². ZᵀZ is used if it keeps enough digits."""
    norms = np.where(problem.all_norms > 0, problem.all_norms, 1.0)
    units = problem.Z / norms
    gram = units.T @ units

    def by_gram(stiffness: Array, centres: Array, targets: Array) -> Array:
        stiffness = np.minimum(stiffness / norms / norms, _STIFFEST)
        systems = gram[None].repeat(len(targets), axis=0)
        systems.reshape(len(targets), -1)[:, :: problem.size + 1] += stiffness
        sides = targets @ units + np.sqrt(stiffness) * centres
        return np.linalg.solve(systems, sides[..., None])[..., 0] / norms

    def by_qr(stiffness: Array, centres: Array, targets: Array) -> Array:
        triangles = _triangles(problem, stiffness, centres, targets)
        return np.asarray(np.linalg.solve(triangles[..., :-1], triangles[..., -1:]))[..., 0]

    return by_gram if np.linalg.eigvalsh(gram)[0] > _LEAST_CURVATURE else by_qr
