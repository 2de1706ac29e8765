"""This λ as a call to scikit-learn or glmnet, for the same feature matrix and no standardising.

Each call sets its tolerance, because the defaults stop far from the optimum. Where even that would not give regviz's
weights, there is no call, and Unavailable says why.
"""

import math
from dataclasses import dataclass

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Mask
from regviz.model.solvers.linalg import column_norms

_GLMNET_STEP = 1e-10  # it stops at steps of √thresh, as a share of y's length
_SCIKIT_LEARN_STEP = 1e-13
_LEAST_CURVATURE = 1e-4  # coordinate descent takes about 30/curvature passes
_CLASSIFIER = "LogisticRegression"
_SAGA_WORK = 4e7  # about how many multiplications it may take to gain a digit
_ORDINARY = 1e30  # both libraries have absolute cut-offs beyond this and its inverse


@dataclass(frozen=True)
class ScikitLearnCall:
    estimator: str
    arguments: dict[str, object]
    fits_intercept: bool

    @property
    def model(self) -> str:
        return call_text(self.estimator, self.arguments)

    @property
    def weights(self) -> str:
        return "model.coef_[0]" if self.estimator == _CLASSIFIER else "model.coef_"

    @property
    def fitting(self) -> str:
        return "fit(Z[:, 1:], y)" if self.fits_intercept else "fit(Z, y)"

    def __str__(self) -> str:
        return f"{self.model}.{self.fitting}"


def call_text(name: str, arguments: dict[str, object]) -> str:
    return f"{name}({', '.join(f'{key}={value}' for key, value in arguments.items())})"


class _Handed:
    """The problem as a library gets it: a free intercept is the library's own, and the other columns are centred."""

    def __init__(self, analysis: Analysis, library: str) -> None:
        if analysis.penalty.counts_weights:
            raise Unavailable(tr("{library} has no best-subset search.", library=library))
        if (l1_share := analysis.path.penalty.l1_share) is None:
            raise Unavailable(tr("{library} has only L2, L1 and their mixtures.", library=library))
        if analysis.loss.library_family is None:
            raise Unavailable(tr("{library} does not have this loss.", library=library))
        self.fit, self.l1_share = analysis.fit, l1_share
        problem = analysis.prepared.problem.least_squares_near(self.fit.w)
        self._library, self.n, self.has_intercept = library, problem.n, analysis.has_free_intercept
        first = int(self.has_intercept)
        self.gamma, self.w = problem.gamma[first:], self.fit.w[first:]
        self.lam = self.fit.lam if self.gamma.any() else 0.0
        if math.isinf(self.lam):
            raise Unavailable(tr("At C = 0 the multiplier λ is infinite."))
        if not len(self.gamma):
            raise Unavailable(tr("{library} needs a feature besides the intercept.", library=library))
        if not self.fit.unique:
            raise Unavailable(tr("The solution is not unique, so {library} may find another.", library=library))
        system = np.column_stack([problem.Z[:, first:], problem.y])
        self.raw_norms = column_norms(system)
        if self.has_intercept:
            ones = problem.Z[:, 0]
            system = system - np.outer(ones, ones @ system / (ones @ ones))
        self.columns, self._y = system[:, :-1], system[:, -1]
        self.y_length = float(column_norms(self._y))
        sizes = self.raw_norms[self.raw_norms > 0]
        self.require(bool(np.all((sizes > 1 / _ORDINARY) & (sizes < _ORDINARY))) and self.lam < _ORDINARY)

    def require(self, is_accurate: bool) -> None:
        if not is_accurate:
            text = tr(
                "{library} cannot be relied on to reach these weights: the problem is too ill-conditioned for it.",
                library=self._library,
            )
            raise Unavailable(text)

    def _system(self) -> Array:
        """The columns, with the squared part of the penalty as extra rows."""
        return np.vstack([self.columns, np.diag(np.sqrt(self.lam * (1 - self.l1_share) * self.gamma))])

    @property
    def moving(self) -> Mask:
        """The weights that are not 0, or not far from leaving it."""
        pulls = 2 * np.abs(self.columns.T @ (self._y - self.columns @ self.w))
        return (self.w != 0) | (pulls >= 0.9 * self.lam * self.l1_share * self.gamma)

    def least_singular_value(self, weights: Mask | slice = slice(None)) -> float:
        return float(np.linalg.svd(self._system()[:, weights], compute_uv=False)[-1])

    def require_svd_to_suffice(self) -> None:
        least = self.least_singular_value()
        self.require(least > 1e-7 * float(column_norms(self.raw_norms[:-1])) and self.raw_norms[:-1].max() > 1e-9)

    def require_descent_to_arrive(self, step: float, tolerance: float) -> None:
        """Coordinate descent stops short by about its last step over the least curvature among the moving weights."""
        moving = self.moving
        if not moving.any():
            return
        system = self._system()[:, moving]
        norms = column_norms(system)
        self.require(bool(np.all(norms > 1e-7 * self.raw_norms[:-1][moving])))
        curvature = float(np.linalg.svd(system / norms, compute_uv=False)[-1]) ** 2
        self.require(curvature > _LEAST_CURVATURE)
        reach = np.maximum(1, self.raw_norms[:-1][moving] / math.sqrt(self.n) * self.has_intercept)  # in the intercept
        shortfall = step * self.y_length / curvature * float((reach / norms).max())
        self.require(not self.w.any() or shortfall <= tolerance * float(column_norms(self.fit.w)))


def scikit_learn_call(analysis: Analysis) -> ScikitLearnCall:
    handed = _Handed(analysis, "scikit-learn")
    if len(set(handed.gamma)) > 1:
        raise Unavailable(tr("scikit-learn penalizes all weights alike, so it has no λ for these factors γ."))
    lam, l1_share = handed.lam * float(handed.gamma[0]), handed.l1_share
    arguments: dict[str, object]
    if analysis.loss.classifies:
        estimator, arguments = _CLASSIFIER, _classifier_arguments(analysis, handed, lam)
    elif l1_share == 0 or lam == 0:
        handed.require_svd_to_suffice()
        estimator, arguments = "Ridge", {"alpha": lam, "solver": "'svd'"}
    else:
        handed.require_descent_to_arrive(_SCIKIT_LEARN_STEP, 1e-7)
        handed.require(lam * l1_share > 1e-7 * handed.y_length * handed.raw_norms[:-1].max())  # or its gap never closes
        estimator, arguments = "Lasso", {"alpha": lam * (2 - l1_share) / (2 * handed.n)}
        if l1_share < 1:
            estimator, arguments["l1_ratio"] = "ElasticNet", l1_share / (2 - l1_share)
        arguments |= {"tol": _SCIKIT_LEARN_STEP, "max_iter": "10**6"}
    if not handed.has_intercept:
        arguments["fit_intercept"] = False
    return ScikitLearnCall(estimator, arguments, handed.has_intercept)


def _classifier_arguments(analysis: Analysis, handed: _Handed, lam: float) -> dict[str, object]:
    """It minimises C·Σ loss + ρ·L1 + (1 − ρ)·L2/2."""
    share, Z = handed.l1_share, analysis.prepared.problem.Z
    strength = 1 / (lam * (2 - share)) if lam else "np.inf"
    if share == 0 or lam == 0:
        least = handed.least_singular_value()
        handed.require(least > 1e-5 * max(float(column_norms(handed.raw_norms[:-1])), math.sqrt(handed.n)))
        return {"C": strength, "solver": "'newton-cholesky'", "tol": 1e-14, "max_iter": 1000}
    handed.require(bool(handed.w.any()))  # saga would stop before it had found the intercept
    # Its steps are set by the longest row, and its pace by the flattest direction.
    passes = float(np.vecdot(Z, Z).max()) / max(handed.least_singular_value(handed.moving) ** 2, 1e-300)
    handed.require(passes < 2e4 and passes * Z.size < _SAGA_WORK)
    return {"C": strength, "l1_ratio": share / (2 - share), "solver": "'saga'", "tol": 1e-13, "max_iter": "10**6"}


def glmnet_call(analysis: Analysis) -> str:
    handed = _Handed(analysis, "glmnet")
    if not handed.has_intercept and _has_constant_feature(analysis):
        if analysis.prepared.basis.has_intercept:
            raise Unavailable(tr("glmnet never penalizes the intercept. Set it free."))
        raise Unavailable(tr("glmnet leaves out a feature that is constant."))
    classifies, y = analysis.loss.classifies, analysis.prepared.problem.y
    if classifies and min(np.sum(y > 0), np.sum(y < 0)) < 2:
        raise Unavailable(tr("glmnet needs two points of each class."))
    if classifies:  # it bounds the probabilities, and gives up on a fit that is nearly perfect
        handed.require(analysis.fit.e_in > 0.02)
    if not classifies and handed.y_length <= 1e-9 * handed.raw_norms[-1]:
        raise Unavailable(tr("glmnet refuses a y that is constant."))
    handed.require_descent_to_arrive(_GLMNET_STEP, 1e-5)
    # glmnet standardises y before it fits, which rescales only the squared part of the penalty.
    l1, l2 = handed.l1_share / 2, (1 - handed.l1_share) * handed.y_length / math.sqrt(handed.n)
    if classifies:
        l1, l2 = handed.l1_share, 2 * (1 - handed.l1_share)
    lam = handed.lam * (l1 + l2) / handed.n * float(handed.gamma.mean())  # it divides the factors by their mean
    columns = "Z[, -1]" if handed.has_intercept else "Z"
    if len(handed.gamma) == 1:  # it insists on two columns
        columns = f"cbind({columns}, 0)"
    arguments = [columns, "y", f"lambda = {lam:.15g}", f"alpha = {l1 / (l1 + l2):.15g}"]
    if classifies:
        arguments.insert(2, f'family = "{analysis.loss.library_family}"')
    if len(set(handed.gamma)) > 1:
        arguments.append(f"penalty.factor = c({', '.join(f'{factor:.15g}' for factor in handed.gamma)})")
    if not handed.has_intercept:
        arguments.append("intercept = FALSE")
    return f"glmnet({', '.join(arguments)}, standardize = FALSE, thresh = {_GLMNET_STEP**2:.0e}, maxit = 1e7)"


def _has_constant_feature(analysis: Analysis) -> bool:
    basis, sample = analysis.prepared.basis, analysis.sample
    if basis.has_intercept:
        return True
    features = basis.features(sample.x[sample.train])
    return bool((features == features[0]).all(axis=0).any())
