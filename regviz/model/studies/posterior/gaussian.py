"""The weights' posterior under a Gaussian prior, and draws from priors and posteriors that mix Gaussians."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.losses.squared.problem import Problem

_SWEEPS = 30
_STIFFEST = 1e290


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


def _triangles(problem: Problem, stiffness: Array) -> Array:
    """For each row d of `stiffness`, [R c] with RᵀR = ZᵀZ + diag(d) and Rᵀc = Zᵀy.

    R's diagonal is positive, which makes it unique, so that draws move smoothly with λ and with the points.
    """
    size, places = problem.size, np.arange(problem.size)
    stack = np.zeros((len(stiffness), size + len(problem.y), size + 1))
    stack[:, places, places] = np.sqrt(stiffness.clip(max=_STIFFEST))
    stack[:, size:, :size], stack[:, size:, size] = problem.Z, problem.y
    triangles = np.asarray(np.linalg.qr(stack, mode="r"))[:, :size]
    return triangles * np.sign(triangles[:, places, places, None])


def gaussian_posterior(problem: Problem, mode: Array, lam: float, noise: float) -> Posterior:
    """Its covariance is σ²(ZᵀZ + λΓ)⁻¹."""
    check_proper(problem, lam)
    triangle = _triangles(problem, min(lam, _STIFFEST) * problem.gamma[None])[0, :, :-1]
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
    for normal, chi, uniform in zip(
        *rng.standard_normal((2, _SWEEPS, count, problem.size)), rng.random((_SWEEPS, count, problem.size)), strict=True
    ):
        # The variance, in units of 1/rate², from the two roots of Michael, Schucany and Haas's quadratic.
        pull = rates * np.abs(w)
        larger = pull + chi * chi / 2 + np.abs(chi) * np.sqrt(pull + chi * chi / 4)
        variance = np.where(uniform * (larger + pull) <= larger, larger, pull * pull / larger)
        stiffness = noise * rates * rates / variance.clip(min=1e-300) + lam * (1 - l1_share) * problem.gamma
        triangles = _triangles(problem, stiffness)
        w = np.linalg.solve(triangles[..., :-1], triangles[..., -1:] + math.sqrt(noise) * normal[..., None])[..., 0]
    return w
