"""Four fits run from the least regularization to the most."""

import math
from typing import NamedTuple

import numpy as np

from regviz.errors import Unavailable
from regviz.model.analysis import Analysis, per_problem
from regviz.model.fitting.path import Fit, trusted
from regviz.model.fitting.penalty import Penalty
from regviz.model.studies.paths import sweep


@per_problem
def strip_lambdas(analysis: Analysis, penalty: Penalty) -> list[float]:
    """Return four round values of λ, rising. The first is 0, unless that has no solution."""
    curve = sweep(analysis, penalty)
    if not analysis.loss.is_quadratic:  # d_eff levels off early, and λ = 0 may have no solution
        most = curve.lambdas[np.argmax(curve.e_in >= 0.4 * curve.e_in[0] + 0.6 * curve.e_in[-1])]
        least = min(analysis.path_for(penalty).lambda_span[0] * 10, most / 1e4)
        lambdas = least * analysis.prepared.problem.is_separable, most / 1e3, most / 30, most
        return [float(f"{lam:.1g}") for lam in lambdas]
    simplest = analysis.path_for(penalty).penalty
    if not simplest.is_quadratic:  # L1's d_eff falls long before it underfits, so go by the error
        most = curve.lambdas[np.argmax(curve.e_in >= 0.7 * curve.e_in[0] + 0.3 * curve.e_in[-1])]
        if (is_emptied := curve.budgets == 0).any():  # in much noise, that rise of E_in is still overfitting
            most = max(most, curve.lambdas[is_emptied.argmax()] / 3)
        return [0.0, *(float(f"{most / divisor:.1g}") for divisor in (300, 10, 1))]
    share = (curve.d_eff - curve.d_eff[-1]) / max(curve.d_eff[0] - curve.d_eff[-1], 1e-9)

    def decade_at(level: float) -> int:
        return round(math.log10(curve.lambdas[np.argmax(share <= level)]))

    most = decade_at(0.2)
    step = max(round((most - decade_at(0.72)) / 2), 1)
    return [0.0, *(float(f"1e{most - back * step}") for back in (2, 1, 0))]


class StripFit(NamedTuple):
    lam: float
    fit: Fit | None  # None where rounding defeats the solver
    e_out: float | None


def strip_fits(analysis: Analysis) -> list[StripFit]:
    """Return the four fits, at the user's values of λ if there are any."""
    fits = []
    for lam in analysis.scene.strip_lambdas or strip_lambdas(analysis, analysis.penalty):
        try:
            fit = trusted(analysis.fit_at(analysis.penalty, lam))
        except Unavailable:
            fits.append(StripFit(lam, None, None))
            continue
        e_out = analysis.prepared.e_out(fit.w)
        fits.append(StripFit(lam, fit, None if e_out is None else float(e_out)))
    return fits
