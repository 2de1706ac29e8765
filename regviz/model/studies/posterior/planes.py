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


class Planes:
    """Beyond two penalized weights it is a slice, where the product and its peak are still exact."""

    def __init__(self, analysis: Analysis, beliefs: Beliefs) -> None:
        self.sliced = analysis if plane_pair(analysis.scene) else analysis.variant(space="slice")
        landscape = landscape_for(self.sliced, beliefs.penalty)
        assert isinstance(landscape, Quadratic)
        self.landscape, self._beliefs, self._n = landscape, beliefs, beliefs.problem.n
        self.mode = landscape.locate(beliefs.mode)
        self.is_flat = beliefs.is_flat or not landscape.gamma.any()

    def prior(self, box: Box) -> list[Array]:
        """Polygons, from the widest in."""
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
        """Of the posterior, by quadrature along each ray from the mode. None where it is the mode."""
        if self.is_flat or self._beliefs.gaussian is not None:
            return None
        reach = self._reaches[0, :-1]
        radii = reach * (_NODES[:, None] + 1) / 2
        masses = _NODE_WEIGHTS[:, None] * reach * radii * np.exp(-self._rise(radii, slice(-1)) / 2)
        return self.mode + (masses * radii).sum(axis=0) @ self._rays[:-1] / masses.sum()

    @cached_property
    def _rays(self) -> Array:
        """Directions from the mode, in which the posterior is about equally wide."""
        beliefs, landscape = self._beliefs, self.landscape
        widths = np.array([beliefs.width_at(beliefs.lam * factor) for factor in landscape.gamma.tolist()])
        slopes = (landscape.directions * landscape.steepness).T * math.sqrt(self._n / beliefs.noise)
        triangle = np.linalg.qr(np.vstack([np.diag(1 / widths), slopes]), mode="r")
        return np.linalg.solve(triangle, _RING.T).T

    @cached_property
    def _along_rays(self) -> tuple[Array, Array]:
        """The rise of E_in along each ray is a·r² + b·r."""
        landscape = self.landscape
        steep = self._rays @ landscape.directions * landscape.steepness
        return np.sum(steep * steep, axis=1), -self._rays @ landscape.descents(self.mode)

    def _rise(self, radii: Array, rays: slice = slice(None)) -> Array:
        """Of −2·ln(density) from the mode, at rows of radii, one for each ray."""
        beliefs, gamma, (a, b) = self._beliefs, self.landscape.gamma, self._along_rays
        places = self.mode[:, None, None] + radii * self._rays[rays].T[:, None]  # weights first, which is far quicker
        costs = beliefs.penalty.value(places.transpose(1, 2, 0), gamma)
        extra = beliefs.lam * (costs - beliefs.penalty.value(self.mode, gamma))
        return (self._n * (a[rays] * radii + b[rays]) * radii + extra) / beliefs.noise

    @cached_property
    def _reaches(self) -> Array:
        """How far along each ray all of the mass, and then each region, ends. The rise is convex, so bisect."""
        levels = np.r_[_ALL_OF_IT, DEVIATIONS][:, None]
        if self._beliefs.gaussian is not None:
            return levels * np.ones(len(_RING))
        logs, step = np.zeros((len(levels), len(_RING))), 8.0
        for _ in range(15):
            logs += np.where(self._rise(np.exp(logs)) < levels * levels, step, -step)
            step /= 2
        return np.exp(logs)
