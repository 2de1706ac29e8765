"""The degree that a table with one input opens at.

It is the highest whose validation error is nearly the least. That leaves the penalty something to do, but spares it
the wiggles that no λ could tame. The degrees are compared under L2, so the choice is the same for every penalty.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from regviz.errors import Unavailable
from regviz.model.analysis import Analysis
from regviz.model.jobs import INLINE, ignore_progress
from regviz.model.penalties.l2 import L2
from regviz.model.scene import Scene
from regviz.model.studies.folds import Validation
from regviz.model.studies.repeats import omissions
from regviz.model.studies.validation import over_lambdas

_NEARLY_LEAST = 1.1
_MOST_ROWS = 2000  # more would not change the choice


def chooses_degree(scene: Scene) -> bool:
    """Several inputs and a classifier open at degree 1, where nothing can run wild between the points."""
    return scene.inputs == 1 and not scene.error_measure.classifies


def validated_degree(analysis: Analysis) -> int:
    """Return the degree for the scene's table, which is at most the scene's own."""
    thinned = _thinned(analysis)
    highest = analysis.scene.degree
    lowest = 2 if highest > 2 else min(highest, 1)  # two weights make the textbook's plane
    while highest > lowest and not _has_solver(thinned.variant(degree=highest)):
        highest -= 1

    validations: dict[int, Validation] = {}
    for degree in range(lowest, highest + 1):
        with suppress(Unavailable):  # rounding defeats this degree
            validations[degree] = _validated(thinned.variant(degree=degree), highest + 1)
    if not validations:
        return highest
    exact = [degree for degree, validation in validations.items() if validation.is_exact]
    if exact:
        return min(exact)
    errors = {degree: validation.mean[validation.best] for degree, validation in validations.items()}
    return max(degree for degree, error in errors.items() if error <= _NEARLY_LEAST * min(errors.values()))


def _validated(analysis: Analysis, most_weights: int) -> Validation:
    parts = omissions(analysis.prepared, most_weights)
    return over_lambdas(analysis, L2, 0, parts).run(ignore_progress)


def _has_solver(analysis: Analysis) -> bool:
    """Lp below p = 1 takes only a few weights."""
    try:
        return analysis.attempt is not None
    except Unavailable:
        return False


def _thinned(analysis: Analysis) -> Analysis:
    """Return the same scene on rows that are spread evenly in the order of x, with the first and the last."""
    sample = analysis.sample
    if len(sample.base) <= _MOST_ROWS:
        return analysis
    by_x = sample.train[np.argsort(sample.x[sample.train, 0])]
    spread = by_x[np.linspace(0, len(by_x) - 1, _MOST_ROWS).round().astype(int)]
    rows = np.union1d(spread, [sample.x.argmin(), sample.x.argmax()])  # which may be held out, and fix the scale
    data = replace(
        sample.data, x=sample.x[rows], y=sample.base[rows], held_out=sample.held_out[rows], draws=sample.draws[rows]
    )
    return Analysis(analysis.scene.replace(data=data), INLINE)
