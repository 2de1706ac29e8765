"""The numbers that a lesson can name, besides a scene's own settings."""

import math
from collections.abc import Callable

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.bases import BASES
from regviz.model.bases.family import gram
from regviz.model.geometry.space import WeightSpace, probe_weights, target_weights
from regviz.model.quantities.studies import STUDY_QUANTITIES
from regviz.model.samples.averages import best_in_class
from regviz.model.studies.bias_variance import Moment, bias_and_variance
from regviz.model.studies.lone_column import lone_column
from regviz.model.studies.misclassification import misclassified
from regviz.model.studies.noise import noise_figures
from regviz.model.studies.paths import sweep
from regviz.model.studies.rivals import hard_and_soft
from regviz.model.studies.validation import leave_one_out_error, validate


def _tangential(analysis: Analysis) -> float | None:
    """Return the share of the gradient at the probe that lies along the boundary. It is 0 at the optimum."""
    scene = analysis.scene
    if scene.probe is None:
        return None
    space = WeightSpace(analysis, scene.penalty_named(scene.probe_on))
    probe = space.place_probe(np.array(scene.probe))
    descent = space.descent_at(probe)
    return math.hypot(*space.region.split(probe, descent)[1]) / (math.hypot(*descent) or 1.0)


def _probe_e_in(analysis: Analysis) -> float:
    probe = probe_weights(analysis)
    return analysis.fit.e_in if probe is None else analysis.prepared.problem.e_in(probe)


def _best_lambda(analysis: Analysis) -> float | None:
    curve = sweep(analysis, analysis.penalty)
    return None if curve.e_out is None else float(curve.lambdas[curve.e_out.argmin()])


def _validated_lambda(analysis: Analysis, cautious: bool) -> float | None:
    validation = validate(analysis).result
    if validation.setting != "lam":
        return None
    return float(validation.strengths[validation.one_standard_error if cautious else validation.best])


def _moment(analysis: Analysis) -> Moment:
    return bias_and_variance(analysis).result.at(analysis.fit.lam)


def _noise_minima(analysis: Analysis) -> np.ndarray:
    """Return the best λ and its E_out for each noise curve, of shape (curves, 2)."""
    curves = analysis.worker.progress(noise_figures(analysis)).result
    return np.array([(curve.lambdas[curve.best], curve.e_out[curve.best]) for curve in curves])


def _deterministic_noise(analysis: Analysis) -> float | None:
    prepared = analysis.prepared
    return None if prepared.target is None else best_in_class(prepared.basis, prepared.domain, prepared.target)[1]


def _gram(analysis: Analysis) -> tuple[np.ndarray, float]:
    """Return the Gram matrix of the scene's basis, and its condition number."""
    scene = analysis.scene
    family = BASES[scene.basis](terms=scene.orders)
    return gram(family.spread_over((-1.0, 1.0), scene.degree) if scene.inputs == 1 else family)


def _lone_weight(analysis: Analysis) -> float:
    column, lam = lone_column(analysis), analysis.lambda_for(analysis.penalty)
    return float(column.shrunk(analysis.penalty, lam, np.array([column.least_squares]))[0])


QUANTITIES: dict[str, Callable[[Analysis], object]] = {
    "n": lambda a: a.prepared.problem.n,
    "x": lambda a: a.sample.x[:, 0],
    "y": lambda a: a.prepared.y,
    "lam": lambda a: a.fit.lam,
    "C": lambda a: a.fit.C,
    "w": lambda a: a.fit.w,
    "w_lin": lambda a: a.unregularized.w,
    "w_target": lambda a: target_weights(a.variant(show_target=True)),
    "w_lone": _lone_weight,
    "gamma": lambda a: np.array(a.gamma),
    "omega": lambda a: a.fit.omega,
    "nonzero": lambda a: np.count_nonzero(a.fit.w),
    "state": lambda a: a.state,
    "e_in": lambda a: a.fit.e_in,
    "e_aug": lambda a: a.e_aug,
    "e_out": lambda a: a.e_out,
    "e_cv": leave_one_out_error,
    "e_in_01": lambda a: (misclassified(a) or (None, None))[0],
    "e_out_01": lambda a: (misclassified(a) or (None, None))[1],
    "separable": lambda a: a.prepared.problem.is_separable,
    "d_eff": lambda a: a.fit.d_eff,
    "rank": lambda a: a.prepared.problem.rank,
    "descent": lambda a: a.prepared.problem.descent(a.fit.w),
    "tangential": _tangential,
    "probe_e_in": _probe_e_in,
    "best_lam": _best_lambda,
    "cv_lam": lambda a: _validated_lambda(a, cautious=False),
    "one_se_lam": lambda a: _validated_lambda(a, cautious=True),
    "subsets": lambda a: hard_and_soft(a)[1].searched,
    "condition": lambda a: _gram(a)[1],
    "gram_diagonal": lambda a: np.diagonal(_gram(a)[0]),
    "deterministic_noise": _deterministic_noise,
    "bias": lambda a: _moment(a).bias,
    "variance": lambda a: _moment(a).variance,
    "expected_best_lam": lambda a: bias_and_variance(a).result.best_lambda()[0],
    "noise_best_lam": lambda a: _noise_minima(a)[:, 0],
    "noise_best_e_out": lambda a: _noise_minima(a)[:, 1],
    **STUDY_QUANTITIES,
}
