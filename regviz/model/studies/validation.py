"""Which strengths and folds a scene is validated with."""

import numpy as np

from regviz.errors import Pending, Unavailable
from regviz.model.analysis import Analysis, per_problem
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Progress
from regviz.model.penalties.subset import L0, MAX_SUBSETS, BestSubset, SubsetSearch
from regviz.model.prepared import PreparedProblem
from regviz.model.solvers.linalg import mean_square
from regviz.model.studies.folds import CrossValidation, Validation
from regviz.model.studies.paths import lambda_grid
from regviz.model.studies.subsets import largest_size

DEFAULT_FOLDS = 10
_MAX_VALIDATED_SUBSETS = 5 * MAX_SUBSETS  # over all the folds
_SUBSETS_A_SIZE = 100  # what solving for one size's weights costs, in subsets tried


def _result(analysis: Analysis, job: CrossValidation) -> Progress[Validation]:
    if not analysis.loss.is_quadratic:  # no result comes soon enough for a frame to wait for it
        return analysis.worker.progress(job, wait=False)
    return analysis.quick_or_slow(job, is_slow=not job.has_closed_form)


def validate(analysis: Analysis) -> Progress[Validation]:
    """The validation error at every strength."""
    scene, prepared = analysis.scene, analysis.prepared
    folds = scene.folds or (DEFAULT_FOLDS if prepared.problem.n > analysis.loss.max_leave_one_out else 0)
    if analysis.penalty.counts_weights:
        return _result(analysis, _over_sizes(prepared, folds))
    return _result(analysis, _over_lambdas(analysis, analysis.penalty, folds))


@per_problem
def _over_lambdas(analysis: Analysis, penalty: Penalty, folds: int) -> CrossValidation:
    """Sparser values go on down to 0, since leaving rows out can make a far smaller λ matter."""
    path = analysis.path_for(penalty)
    if not analysis.loss.is_quadratic:  # every fit costs, and at λ = 0 a fold may have none
        return CrossValidation(analysis.prepared, path.penalty, folds, tuple(lambda_grid(path, 61).tolist()))
    grid = lambda_grid(path, 161)
    lower = np.append(0.0, grid[0] * np.logspace(-10, 0, 31)[:-1])
    lambdas = np.union1d(lower[lower >= path.floor], grid)
    return CrossValidation(analysis.prepared, path.penalty, folds, tuple(lambdas.tolist()))


def _over_sizes(prepared: PreparedProblem, folds: int) -> CrossValidation:
    """Every subset size, or as many as the limit allows. Leave-one-out gives way to 10 folds before any size does."""
    problem = prepared.least_squares
    each_fold = SubsetSearch(problem).count_all() + _SUBSETS_A_SIZE * problem.penalized_rank
    if not folds and problem.n > DEFAULT_FOLDS and problem.n * each_fold > _MAX_VALIDATED_SUBSETS:
        folds = DEFAULT_FOLDS
    most = largest_size(problem, min(_MAX_VALIDATED_SUBSETS / min(folds or problem.n, problem.n), MAX_SUBSETS))
    return CrossValidation(prepared, L0, folds, tuple(map(float, range(most, -1, -1))))


def leave_one_out_error(analysis: Analysis) -> float | None:
    """At the scene's own strength. None past the row limit, or where it would take too many subset searches."""
    prepared, fit = analysis.prepared, analysis.fit
    rows, is_subset = prepared.problem.n, analysis.penalty.counts_weights
    if not 2 <= rows <= analysis.loss.max_leave_one_out or not fit.has_lambda:
        return None
    if is_subset and rows * BestSubset(prepared.least_squares, None, fit.C).count > _MAX_VALIDATED_SUBSETS:
        return None
    job = CrossValidation(prepared, analysis.penalty, 0, (fit.C if is_subset else fit.lam,))
    if analysis.loss.is_quadratic:
        return float(_result(analysis, job).result.mean[0])
    try:
        error = float(_result(analysis, job).result.mean[0])
    except Pending:
        raise
    except Unavailable:  # leaving a point out left a single class
        return None
    return error if error < 1e290 else None  # or left the rest separable, at λ = 0


def quick_leave_one_out_error(analysis: Analysis) -> float | None:
    """Only where the closed form can keep up with a drag."""
    if (
        not (analysis.penalty.is_quadratic and analysis.loss.is_quadratic)
        or not 2 <= analysis.prepared.problem.n <= 1000
    ):
        return None
    residuals = analysis.penalty.leave_one_out(analysis.prepared.unreduced, np.array([analysis.fit.lam]))[:, 0]
    return float(mean_square(residuals, len(residuals)))
