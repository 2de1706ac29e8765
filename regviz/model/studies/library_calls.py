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
# Naming the penalty is needed before scikit-learn 1.8, where it defaults to 'l2', and is deprecated from then on.
_PENALTY_IF_OLD = f"**({{'penalty': 'elasticnet'}} if {_CLASSIFIER}().get_params().get('penalty') == 'l2' else {{}})"
_SAGA_WORK = 4e7  # about how many multiplications it may take to gain a digit
_ORDINARY = 1e30  # both libraries have absolute cut-offs beyond this and its inverse


@dataclass(frozen=True)
class ScikitLearnCall:
    estimator: str
    arguments: dict[str, object]
    fits_intercept: bool

    @property
    def _depends_on_version(self) -> bool:
        return self.estimator == _CLASSIFIER and "l1_ratio" in self.arguments

    @property
    def model(self) -> str:
        """The expression makes the same model in scikit-learn 1.2 and in every later version."""
        call = call_text(self.estimator, self.arguments)
        return f"{call.removesuffix(')')}, {_PENALTY_IF_OLD})" if self._depends_on_version else call

    @property
    def fitting_lines(self) -> list[str]:
        """These lines of a script leave the fitted estimator in `model`."""
        note = "# Before version 1.8, scikit-learn fits L2 whatever l1_ratio is, unless the penalty is named."
        lines = [f"model = {self.model}", f"model.{self.fitting}"]
        return [note, *lines] if self._depends_on_version else lines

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


class _LibraryProblem:
    """This is the problem as a library gets it: it fits a free intercept itself, and centres the other columns."""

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
        """Return the columns, with the squared part of the penalty as one extra row for each weight."""
        return np.vstack([self.columns, np.diag(np.sqrt(self.lam * (1 - self.l1_share) * self.gamma))])

    @property
    def moving(self) -> Mask:
        """This mask marks the weights that are not 0, or whose gradient nearly suffices to move them from it."""
        gradient_sizes = 2 * np.abs(self.columns.T @ (self._y - self.columns @ self.w))
        return (self.w != 0) | (gradient_sizes >= 0.9 * self.lam * self.l1_share * self.gamma)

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
    posed = _LibraryProblem(analysis, "scikit-learn")
    if len(set(posed.gamma)) > 1:
        raise Unavailable(tr("scikit-learn penalizes all weights alike, so it has no λ for these factors γ."))
    lam, l1_share = posed.lam * float(posed.gamma[0]), posed.l1_share
    arguments: dict[str, object]
    if analysis.loss.classifies:
        estimator, arguments = _CLASSIFIER, _classifier_arguments(analysis, posed, lam)
    elif l1_share == 0 or lam == 0:
        posed.require_svd_to_suffice()
        estimator, arguments = "Ridge", {"alpha": lam, "solver": "'svd'"}
    else:
        posed.require_descent_to_arrive(_SCIKIT_LEARN_STEP, 1e-7)
        posed.require(lam * l1_share > 1e-7 * posed.y_length * posed.raw_norms[:-1].max())  # or its gap never closes
        estimator, arguments = "Lasso", {"alpha": lam * (2 - l1_share) / (2 * posed.n)}
        if l1_share < 1:
            estimator, arguments["l1_ratio"] = "ElasticNet", l1_share / (2 - l1_share)
        arguments |= {"tol": _SCIKIT_LEARN_STEP, "max_iter": "10**6"}
    if not posed.has_intercept:
        arguments["fit_intercept"] = False
    return ScikitLearnCall(estimator, arguments, posed.has_intercept)


def _classifier_arguments(analysis: Analysis, posed: _LibraryProblem, lam: float) -> dict[str, object]:
    """Return the arguments of LogisticRegression, which minimises C·Σ loss + ρ·L1 + (1 − ρ)·L2/2."""
    share, Z = posed.l1_share, analysis.prepared.problem.Z
    strength = 1 / (lam * (2 - share)) if lam else "np.inf"
    if share == 0 or lam == 0:
        least = posed.least_singular_value()
        posed.require(least > 1e-5 * max(float(column_norms(posed.raw_norms[:-1])), math.sqrt(posed.n)))
        return {"C": strength, "solver": "'newton-cholesky'", "tol": 1e-14, "max_iter": 1000}
    posed.require(bool(posed.w.any()))  # saga would stop before it had found the intercept
    # Its steps are set by the longest row, and its pace by the flattest direction.
    passes = float(np.vecdot(Z, Z).max()) / max(posed.least_singular_value(posed.moving) ** 2, 1e-300)
    posed.require(passes < 2e4 and passes * Z.size < _SAGA_WORK)
    return {"C": strength, "l1_ratio": share / (2 - share), "solver": "'saga'", "tol": 1e-13, "max_iter": "10**6"}


def glmnet_call(analysis: Analysis) -> str:
    posed = _LibraryProblem(analysis, "glmnet")
    if not posed.has_intercept and _has_constant_feature(analysis):
        if analysis.prepared.basis.has_intercept:
            raise Unavailable(tr("glmnet never penalizes the intercept. Set it free."))
        raise Unavailable(tr("glmnet leaves out a feature that is constant."))
    classifies, y = analysis.loss.classifies, analysis.prepared.problem.y
    if classifies and min(np.sum(y > 0), np.sum(y < 0)) < 2:
        raise Unavailable(tr("glmnet needs two points of each class."))
    if classifies:  # it bounds the probabilities, and gives up on a fit that is nearly perfect
        posed.require(analysis.fit.e_in > 0.02)
    if not classifies and posed.y_length <= 1e-9 * posed.raw_norms[-1]:
        raise Unavailable(tr("glmnet refuses a y that is constant."))
    posed.require_descent_to_arrive(_GLMNET_STEP, 1e-5)
    # glmnet standardises y before it fits, which rescales only the squared part of the penalty.
    l1, l2 = posed.l1_share / 2, (1 - posed.l1_share) * posed.y_length / math.sqrt(posed.n)
    if classifies:
        l1, l2 = posed.l1_share, 2 * (1 - posed.l1_share)
    lam = posed.lam * (l1 + l2) / posed.n * float(posed.gamma.mean())  # it divides the factors by their mean
    columns = "Z[, -1]" if posed.has_intercept else "Z"
    if len(posed.gamma) == 1:  # it insists on two columns
        columns = f"cbind({columns}, 0)"
    arguments = [columns, "y", f"lambda = {lam:.15g}", f"alpha = {l1 / (l1 + l2):.15g}"]
    if classifies:
        arguments.insert(2, f'family = "{analysis.loss.library_family}"')
    if len(set(posed.gamma)) > 1:
        arguments.append(f"penalty.factor = c({', '.join(f'{factor:.15g}' for factor in posed.gamma)})")
    if not posed.has_intercept:
        arguments.append("intercept = FALSE")
    return f"glmnet({', '.join(arguments)}, standardize = FALSE, thresh = {_GLMNET_STEP**2:.0e}, maxit = 1e7)"


def _has_constant_feature(analysis: Analysis) -> bool:
    basis, sample = analysis.prepared.basis, analysis.sample
    if basis.has_intercept:
        return True
    features = basis.features(sample.x[sample.train])
    return bool((features == features[0]).all(axis=0).any())
