"""Prior, likelihood and posterior over two weights, as nested regions of high density.

Each region ends where the density is exp(−k²/2) of its peak: for a Gaussian, k standard deviations out.
"""

import math
from functools import cached_property

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Box
from regviz.model.geometry.ellipses import Ellipses, Quadratic
from regviz.model.geometry.region import Region
from regviz.model.geometry.space import landscape_for, plane_pair
from regviz.model.studies.posterior import Beliefs
from regviz.model.studies.posterior.gaussian import check_proper

DEVIATIONS = np.array([3.0, 2.5, 2.0, 1.5, 1.0, 0.5])
_ALL_OF_IT = 7.0  # deviations that hold all but a billionth of the mass
_ANGLES = np.linspace(0, 2 * np.pi, 161)
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(40)
_BISECTIONS, _FIRST_STEP = 15, 8.0  # in the logarithm of a radius: within a factor e¹⁶, to a part in a thousand


class Planes:
    """The three densities in a plane. Beyond two penalized weights it is a slice, in which they are still exact."""

    def __init__(self, analysis: Analysis, beliefs: Beliefs) -> None:
        self.sliced = analysis if plane_pair(analysis.scene) else analysis.variant(space="slice")
        landscape = landscape_for(self.sliced, beliefs.penalty)
        assert isinstance(landscape, Quadratic)
        self.landscape, self._beliefs, self._n = landscape, beliefs, beliefs.problem.n
        self.mode = landscape.locate(beliefs.mode)
        self.is_flat = beliefs.is_flat or not landscape.gamma.any()

    def prior(self, box: Box) -> list[Array]:
        """Return the prior's regions from the widest in, as polygons of shape (corners, 2)."""
        beliefs = self._beliefs
        if self.is_flat:
            return []
        budgets = DEVIATIONS**2 * beliefs.noise / beliefs.lam
        return [Region(self.landscape.gamma, beliefs.penalty, budget).outline(box) for budget in budgets.tolist()]

    def likelihood(self, box: Box) -> list[Array]:
        relief, deviation = Ellipses(self.landscape, box), math.sqrt(self._beliefs.noise / self._n)
        return [polygon for _, polygon in relief.level_sets((DEVIATIONS * deviation).tolist())]

    def posterior(self, box: Box) -> list[Array]:
        beliefs = self._beliefs
        check_proper(beliefs.problem, beliefs.lam)
        if self.is_flat:
            return self.likelihood(box)
        if beliefs.is_noiseless or beliefs.is_pinned:
            return []
        return list(self.mode + self._reaches[1:, :, None] * self._rays)

    @property
    def mean(self) -> Array | None:
        """Return the posterior's mean, by Gauss–Legendre quadrature along each ray, or None where it is the mode.

        It is good to about 10⁻³ of the posterior's width.
        """
        if self.is_flat or self._beliefs.gaussian is not None:
            return None
        reach = self._reaches[0, :-1]
        radii = reach * (_NODES[:, None] + 1) / 2
        masses = _NODE_WEIGHTS[:, None] * reach * radii * np.exp(-self._rise(radii, slice(-1)) / 2)
        return self.mode + (masses * radii).sum(axis=0) @ self._rays[:-1] / masses.sum()

    @cached_property
    def _rays(self) -> Array:
        """Return directions from the mode in which the posterior is about equally wide, of shape (rays, 2)."""
        beliefs, landscape = self._beliefs, self.landscape
        widths = np.array([beliefs.width_at(beliefs.lam * factor) for factor in landscape.gamma.tolist()])
        slopes = (landscape.directions * landscape.steepness).T * math.sqrt(self._n / beliefs.noise)
        triangle = np.linalg.qr(np.vstack([np.diag(1 / widths), slopes]), mode="r")
        return np.linalg.solve(triangle, _RING.T).T

    @cached_property
    def _along_rays(self) -> tuple[Array, Array]:
        """Return a and b for each ray, such that E_in rises by a·r² + b·r at radius r."""
        landscape = self.landscape
        steep = self._rays @ landscape.directions * landscape.steepness
        return np.sum(steep * steep, axis=1), -self._rays @ landscape.descents(self.mode)

    def _rise(self, radii: Array, rays: slice = slice(None)) -> Array:
        """Return the rise of −2·ln(density) from the mode. `radii` and the result have shape (rows, rays)."""
        beliefs, gamma = self._beliefs, self.landscape.gamma
        a, b = self._along_rays
        places = self.mode[:, None, None] + radii * self._rays[rays].T[:, None]  # weights first, which is far quicker
        costs = beliefs.penalty.value(places.transpose(1, 2, 0), gamma)
        extra = beliefs.lam * (costs - beliefs.penalty.value(self.mode, gamma))
        return (self._n * (a[rays] * radii + b[rays]) * radii + extra) / beliefs.noise

    @cached_property
    def _reaches(self) -> Array:
        """Return the radii at which all of the mass, and then each region, ends, of shape (1 + regions, rays).

        The rise is convex along a ray, so they are found by bisection.
        """
        levels = np.r_[_ALL_OF_IT, DEVIATIONS][:, None]
        if self._beliefs.gaussian is not None:
            return levels * np.ones(len(_RING))
        logs = np.zeros((len(levels), len(_RING)))
        step = _FIRST_STEP
        for _ in range(_BISECTIONS):
            logs += np.where(self._rise(np.exp(logs)) < levels * levels, step, -step)
            step /= 2
        return np.exp(logs)
