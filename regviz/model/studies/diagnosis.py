"""Whether too little regularization overfits, and whether too much underfits."""

from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.samples.averages import best_in_class

_CLEARLY = 1.15  # an error this many times the least is clearly worse
_ROUNDING = 1e-12  # of the flattest fit's error; a smaller error is as good as 0


def diagnose(analysis: Analysis, errors: Array) -> tuple[bool, bool]:
    """Return whether the weakest regularization overfits, and whether the strongest underfits.

    `errors` are out of sample, from the weakest to the strongest.
    A line through a parabola's points gains a little from shrinking, but its trouble is not overfitting. So the gain
    must exceed what the hypothesis set misses of a known target, or else the best fit must clearly beat the flattest.
    """
    prepared = analysis.prepared
    weakest, best, strongest = float(errors[0]), float(errors.min()), float(errors[-1])
    underfits = strongest > _CLEARLY * best
    if prepared.target is None:
        return weakest > (_CLEARLY if underfits else 2) * best, underfits
    missed = best_in_class(prepared.basis, prepared.domain, prepared.target)[1]
    return weakest > max(_CLEARLY * best, best + 2 * missed, _ROUNDING * strongest), underfits
