"""The weights' posterior: in closed form under a Gaussian prior, and by Gibbs sampling under a Laplace prior.

The sampler is that of the Bayesian lasso, which writes the Laplace density as a scale mixture of Gaussians.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import TINY, Array
from regviz.model.fitting.least_squares import Problem

_SWEEPS = 30  # of each Gibbs chain, which starts near the mode
_FARTHEST_START = 1e3  # times the mode's largest weight, however wide the prior is
_MOST_PRECISION = 1e290  # stands in for an infinite one, and leaves room to add to it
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
    """Raise Unavailable if the posterior is improper, because a weight with a flat prior is not fixed by the points."""
    if problem.free_rank < problem.size - len(problem.penalized):
        raise Unavailable(tr("A free weight has a flat prior, and the points do not fix it, so there is no posterior."))
    if lam == 0 and problem.rank < problem.size:
        raise Unavailable(
            tr("At λ = 0 the prior is flat, and the points do not fix every weight, so there is no posterior. Raise λ.")
        )


def _triangles(problem: Problem, precision: Array, centres: Array | float, targets: Array) -> Array:
    """Return [R r] with RᵀR = ZᵀZ + diag(d) and Rᵀr = Zᵀy + √d·c, of shape (draws, weights, weights + 1).

    Each draw has a row d of `precision`, a row c of `centres` and a row y of `targets`.
    R's diagonal is positive, which makes it unique, so that draws move smoothly with λ and with the points.
    """
    size, places = problem.size, np.arange(problem.size)
    stack = np.zeros((len(precision), size + len(problem.y), size + 1))
    stack[:, places, places] = np.sqrt(precision.clip(max=_MOST_PRECISION))
    stack[:, size:, :size], stack[:, :size, size], stack[:, size:, size] = problem.Z, centres, targets
    triangles = np.asarray(np.linalg.qr(stack, mode="r"))[:, :size]
    return triangles * np.sign(triangles[:, places, places, None])


def gaussian_posterior(problem: Problem, mode: Array, lam: float, noise: float) -> Posterior:
    """Return the Gaussian around the mode whose covariance is σ²(ZᵀZ + λΓ)⁻¹."""
    check_proper(problem, lam)
    triangle = _triangles(problem, min(lam, _MOST_PRECISION) * problem.gamma[None], 0.0, problem.y)[0, :, :-1]
    return Posterior(mode, math.sqrt(noise) * solve_triangular(triangle, np.eye(problem.size)))


@np.errstate(divide="ignore", over="ignore", invalid="ignore")
def laplace_draws(
    problem: Problem, mode: Array, lam: float, noise: float, l1_share: float, rng: np.random.Generator, count: int
) -> Array:
    """Return posterior draws under the prior exp(−λΣγ(r|w| + (1 − r)w²)/2σ²), of shape (count, weights).

    Each row ends a Gibbs chain of its own. A Laplace prior is a Gaussian whose precision is itself random, so a sweep
    draws the precisions given the weights, and then the weights given the precisions.
    """
    check_proper(problem, lam)
    deviation = math.sqrt(noise)
    rates = lam * l1_share * problem.gamma / (2 * noise)
    ridge = lam * (1 - l1_share) * problem.gamma
    solve = _ridge_solver(problem)

    prior_noise, normals = rng.standard_normal((2, _SWEEPS, count, problem.size))
    uniforms = rng.random((_SWEEPS, count, problem.size))
    output_noise = rng.standard_normal((_SWEEPS, count, len(problem.y)))

    prior_widths = np.where(rates > 0, 1 / rates, 0.0)
    w = mode + prior_widths.clip(max=_FARTHEST_START * np.abs(mode).max() + deviation)
    for sweep in range(_SWEEPS):
        variance = _mixing_variance(rates * np.abs(w), normals[sweep], uniforms[sweep])
        precision = np.minimum(noise * rates * rates / np.maximum(variance, TINY) + ridge, _MOST_PRECISION)
        # A ridge fit to perturbed outputs, with a perturbed prior mean, is a draw from the Gaussian posterior.
        w = solve(precision, deviation * prior_noise[sweep], problem.y + deviation * output_noise[sweep])
    return w


def _mixing_variance(size: Array, normal: Array, uniform: Array) -> Array:
    """Return a draw of each weight's prior variance in units of 1/rate², given its size rate·|w|. All shapes are equal.

    Its inverse is inverse Gaussian, and is drawn by Michael, Schucany and Haas's choice between a quadratic's roots.
    """
    half_square = normal * normal / 2
    larger = size + half_square + np.sqrt(half_square * (2 * size + half_square))
    return np.where(uniform * (larger + size) <= larger, larger, size * size / larger)


def _ridge_solver(problem: Problem) -> Callable[[Array, Array, Array], Array]:
    """Return the function from rows of d, c and y to the rows of w that minimise ‖√d·w − c‖² + ‖Zw − y‖².

    It solves the normal equations if ZᵀZ keeps enough digits, and otherwise uses QR.
    """
    norms = np.where(problem.all_norms > 0, problem.all_norms, 1.0)
    units = problem.Z / norms
    gram = units.T @ units

    def by_gram(precision: Array, centres: Array, targets: Array) -> Array:
        precision = np.minimum(precision / norms / norms, _MOST_PRECISION)
        systems = gram[None].repeat(len(targets), axis=0)
        systems.reshape(len(targets), -1)[:, :: problem.size + 1] += precision
        sides = targets @ units + np.sqrt(precision) * centres
        return np.linalg.solve(systems, sides[..., None])[..., 0] / norms

    def by_qr(precision: Array, centres: Array, targets: Array) -> Array:
        triangles = _triangles(problem, precision, centres, targets)
        return np.asarray(np.linalg.solve(triangles[..., :-1], triangles[..., -1:]))[..., 0]

    return by_gram if np.linalg.eigvalsh(gram)[0] > _LEAST_CURVATURE else by_qr
