"""The weights that many other data sets, drawn in the same way, would give."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report
from regviz.model.samples.targets import Target
from regviz.model.studies.trials import Ensemble, Recipe, weights_at

_BATCH = 20  # data sets between two reports
_DATA_SETS = 200
_SOLVED_DATA_SETS = 60  # where each is solved again at every λ


@dataclass(frozen=True, eq=False)
class Cloud:
    batches: tuple[Ensemble, ...]

    def at(self, lam: float) -> Array:
        """Return every data set's solution at λ, of shape (data sets, weights)."""
        return weights_at(self.batches, lam)

    @cached_property
    def unregularized(self) -> Array:
        return self.at(0.0)


@dataclass(frozen=True)
class Resampling:
    """The job of drawing and fitting the data sets."""

    recipe: Recipe
    target: Target
    noise: float

    @classmethod
    def of(cls, analysis: Analysis, penalty: Penalty) -> Self:
        recipe = Recipe.of(analysis, penalty)
        assert analysis.prepared.target is not None
        return cls(recipe, analysis.prepared.target, analysis.scene.noise)

    def run(self, report: Report) -> Cloud:
        recipe, batches = self.recipe, []
        count = _DATA_SETS if recipe.penalty.is_looked_up else _SOLVED_DATA_SETS
        for rng, x in recipe.batches(count, _BATCH):
            y = self.target(x) + math.sqrt(self.noise) * rng.standard_normal(x.shape[:2])
            batches.append(recipe.fits(x, y))
            report(len(batches) * _BATCH / (count + 1), Cloud(tuple(batches)))
        return Cloud(tuple(batches))


def vertex_share(weights: Array, gamma: Array) -> float:
    """Return the share of the rows of weights that have exactly one penalized weight that is not zero."""
    return float(np.mean(np.count_nonzero(weights[:, gamma > 0], axis=1) == 1))
