"""The numbers of descent, the posterior and capacity that a lesson can name."""

import math
from collections.abc import Callable

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.samples.averages import average_over
from regviz.model.studies.capacity import CapacityStudy
from regviz.model.studies.descent import Descent
from regviz.model.studies.posterior import Beliefs, prior_width
from regviz.model.studies.posterior.planes import Planes


def _step_e_out(analysis: Analysis) -> float | None:
    error = analysis.prepared.e_out(Descent(analysis).w)
    return None if error is None else float(error)


def _best_stop(analysis: Analysis) -> int | None:
    best = Descent(analysis).best_stop
    return None if best is None else best[0]


def _posterior_mean(analysis: Analysis) -> Array:
    planes = Planes(analysis, Beliefs(analysis))
    mean = planes.mean
    return analysis.fit.w if mean is None else planes.landscape.weights_at(mean)


def _curve_spread(analysis: Analysis) -> float | None:
    """Return the root mean square distance of the posterior's curves from their mean, over the inputs."""
    gaussian, prepared = Beliefs(analysis).gaussian, analysis.prepared
    if gaussian is None or prepared.target is None:
        return None
    return math.hypot(*(average_over(prepared.basis, prepared.domain).whitener @ gaussian.root).ravel())


def _peak_e_out(analysis: Analysis) -> float:
    """Return the median E_out at N = Q + 1, where the unpenalized fit just interpolates."""
    curve = analysis.worker.progress(CapacityStudy.against_points(analysis)).result
    errors = curve.medians(analysis.fit.lam, analysis.scene.noise)[1]
    return float(np.interp(analysis.scene.degree + 1, curve.places, errors))


STUDY_QUANTITIES: dict[str, Callable[[Analysis], object]] = {
    "rate": lambda a: Descent(a).rule.rate,
    "rate_limit": lambda a: Descent(a).rate_limit,
    "w_step": lambda a: Descent(a).w,
    "step_e_in": lambda a: float(a.prepared.e_in(Descent(a).w)),
    "step_e_out": _step_e_out,
    "best_stop": _best_stop,
    "matching_lam": lambda a: Descent(a).matching_lambda,
    "prior_width": prior_width,
    "posterior_mean": _posterior_mean,
    "curve_spread": _curve_spread,
    "peak_e_out": _peak_e_out,
}
