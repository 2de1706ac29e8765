"""The degree that a table with one input opens at.

Each degree is scored at its validated λ, by its validation error plus how much its curve wiggles in the gaps between
the inputs. The highest degree whose score is nearly the least is taken, which leaves the penalty something to do.
The degrees are compared under L2, so the choice is the same for every penalty.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from regviz.errors import Unavailable
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.jobs import INLINE, ignore_progress
from regviz.model.penalties.l2 import L2
from regviz.model.scene import Scene
from regviz.model.studies.repeats import omissions
from regviz.model.studies.validation import over_lambdas

_NEARLY_LEAST = 1.1  # times the least score
_WIGGLE_WEIGHT = 2.0  # nothing has tested a wiggle, so it counts for more than an error that was measured
_PLACES = 300  # at which the wiggle is measured
_MOST_ROWS = 2000  # more would not change the choice


def chooses_degree(scene: Scene) -> bool:
    """Return whether validation picks the degree. Several inputs and a classifier open at a safe degree 1."""
    return scene.inputs == 1 and not scene.error_measure.classifies


def validated_degree(analysis: Analysis) -> int:
    """Return the degree for the scene's table, which is at most the scene's own."""
    thinned = _thinned(analysis)
    highest = analysis.scene.degree
    lowest = 2 if highest > 2 else min(highest, 1)  # two weights make the textbook's plane
    while highest > lowest and not _has_solver(thinned.variant(degree=highest)):
        highest -= 1

    errors: dict[int, float] = {}
    for degree in range(lowest, highest + 1):
        candidate = thinned.variant(degree=degree)
        with suppress(Unavailable):  # rounding defeats this degree
            parts = omissions(candidate.prepared, highest + 1)
            validation = over_lambdas(candidate, L2, 0, parts).run(ignore_progress)
            if validation.is_exact:
                return degree
            w = candidate.fit_at(L2, float(validation.strengths[validation.best])).w
            errors[degree] = validation.mean[validation.best] + _WIGGLE_WEIGHT * _wiggle(candidate, w)
    good = [degree for degree, error in errors.items() if error <= _NEARLY_LEAST * min(errors.values())]
    return max(good, default=highest)


@np.errstate(over="ignore")
def _wiggle(analysis: Analysis, w: Array) -> float:
    """Return the mean squared distance, over the range of x, from the curve to its own chords between the inputs."""
    inputs = np.unique(analysis.sample.x[analysis.sample.train])
    x = np.linspace(inputs[0], inputs[-1], _PLACES)
    chords = np.interp(x, inputs, analysis.curves(w, inputs))
    return float(np.mean((analysis.curves(w, x) - chords) ** 2))


def _has_solver(analysis: Analysis) -> bool:
    """Return whether the scene can be fitted at all. Lp below p = 1 takes only a few weights."""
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
