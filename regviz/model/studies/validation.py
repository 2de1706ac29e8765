"""Which strengths and folds a scene is validated with.

Leave-one-out is exact, and for a classifier good to about six digits.
"""

import numpy as np

from regviz.errors import Pending, Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis, per_problem
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Progress
from regviz.model.penalties.subset import L0, MAX_SUBSETS, BestSubset, SubsetSearch
from regviz.model.prepared import PreparedProblem
from regviz.model.scene import Scene
from regviz.model.studies.folds import CrossValidation, Validation
from regviz.model.studies.paths import COARSE_GRID, FINE_GRID, lambda_grid
from regviz.model.studies.repeats import Omissions, omissions
from regviz.model.studies.subsets import largest_size

DEFAULT_FOLDS = 10
_MOST_REFITTED_WEIGHTS = 101  # a path over more takes up to a second, and leave-one-out needs one for each row
_MOST_REFITTED_CELLS = 5000  # rows × weights; a path takes about half a millisecond for each weight
_MAX_VALIDATED_SUBSETS = 5 * MAX_SUBSETS  # over all the folds
_NO_FIT = 1e290  # a larger mean error includes a fold that could not be fitted
_QUICK_ROWS = 1000  # for which the closed form takes less than a frame
_BELOW_GRID = np.logspace(-10, 0, 31)[:-1]  # shares of the grid's least λ: three a decade, for ten decades
_SUBSETS_A_SIZE = 100  # what solving for one size's weights costs, in subsets tried


def _result(analysis: Analysis, job: CrossValidation, wants_rough: bool = True) -> Progress[Validation]:
    comes_soon = job.has_formula or (wants_rough and analysis.loss.is_quadratic)
    if not comes_soon:  # so a frame does not wait for it
        return analysis.worker.progress(job, wait=False)
    return analysis.quick_or_slow(job, is_slow=not job.has_closed_form)


def max_leave_one_out(scene: Scene) -> int:
    """Return the most rows that are left out one at a time to choose a strength."""
    penalty, most = scene.regularizer, _max_left_out_at_one_strength(scene)
    refits_every_row = penalty.simplest.l1_share is None and not penalty.counts_weights
    return min(most, _MOST_REFITTED_CELLS // scene.size) if refits_every_row else most


def _max_left_out_at_one_strength(scene: Scene) -> int:
    needs_long_paths = not scene.regularizer.is_quadratic and scene.size > _MOST_REFITTED_WEIGHTS
    return DEFAULT_FOLDS if needs_long_paths else scene.error_measure.max_leave_one_out


def validate(analysis: Analysis, wants_rough: bool = True) -> Progress[Validation]:
    """Return the validation error at every strength. A rough result comes from the first few folds."""
    return _result(analysis, validation_job(analysis), wants_rough)


def validation_job(analysis: Analysis) -> CrossValidation:
    """Return the job that validates the scene's penalty, with the scene's folds or the default ones."""
    parts = omissions(analysis.prepared)
    folds = analysis.scene.folds or (DEFAULT_FOLDS if parts.count > max_leave_one_out(analysis.scene) else 0)
    if analysis.penalty.counts_weights:
        return _over_sizes(analysis.prepared, folds, parts)
    return over_lambdas(analysis, analysis.penalty, folds, parts)


def scheme_name(folds: int, is_grouped: bool) -> str:
    """Return how rows are left out, as the subject of a sentence."""
    if is_grouped:
        return tr("{count}-fold by input", count=folds) if folds else tr("Leave-one-input-out")
    return tr("{count}-fold", count=folds) if folds else tr("Leave-one-out")


@per_problem
def over_lambdas(analysis: Analysis, penalty: Penalty, folds: int, parts: Omissions) -> CrossValidation:
    """Return the job for a grid of λ. Sparser values go on down to 0, since leaving rows out can make them matter."""
    path = analysis.path_for(penalty)
    if not analysis.loss.is_quadratic:  # every fit costs, and at λ = 0 a fold may have none
        lambdas = lambda_grid(path, COARSE_GRID)
    else:
        grid = lambda_grid(path, FINE_GRID)
        lower = np.append(0.0, grid[0] * _BELOW_GRID)
        lambdas = np.union1d(lower[lower >= path.floor], grid)
    return CrossValidation(analysis.prepared, path.penalty, folds, parts, tuple(lambdas.tolist()))


def _over_sizes(prepared: PreparedProblem, folds: int, parts: Omissions) -> CrossValidation:
    """Return the job for as many subset sizes as the limit allows. Leave-one-out gives way before any size does."""
    problem = prepared.least_squares
    each_fold = SubsetSearch(problem).count_all() + _SUBSETS_A_SIZE * problem.penalized_rank
    if not folds and parts.count > DEFAULT_FOLDS and parts.count * each_fold > _MAX_VALIDATED_SUBSETS:
        folds = DEFAULT_FOLDS
    fits = min(folds or parts.count, parts.count)
    most = largest_size(problem, min(_MAX_VALIDATED_SUBSETS / fits, MAX_SUBSETS))
    return CrossValidation(prepared, L0, folds, parts, tuple(map(float, range(most, -1, -1))))


def leave_one_out_error(analysis: Analysis) -> float | None:
    """Return E_cv at the scene's own strength, or None past the limit on rows or on subset searches."""
    prepared, fit = analysis.prepared, analysis.fit
    parts = omissions(prepared)
    rows, is_subset = parts.count, analysis.penalty.counts_weights
    if not 2 <= rows <= _max_left_out_at_one_strength(analysis.scene) or not fit.has_lambda:
        return None
    if is_subset and rows * BestSubset(prepared.least_squares, None, fit.C).count > _MAX_VALIDATED_SUBSETS:
        return None
    job = CrossValidation(prepared, analysis.penalty, 0, parts, (fit.C if is_subset else fit.lam,))
    if analysis.loss.is_quadratic:
        return float(_result(analysis, job).result.mean[0])
    try:
        error = float(_result(analysis, job).result.mean[0])
    except Pending:
        raise
    except Unavailable:  # leaving a point out left a single class
        return None
    return error if error < _NO_FIT else None  # or left the rest separable, at λ = 0


def quick_leave_one_out_error(analysis: Analysis) -> float | None:
    """Return E_cv where the closed form can keep up with a drag, and otherwise None."""
    has_closed_form = analysis.penalty.is_quadratic and analysis.loss.is_quadratic
    if not has_closed_form or not 2 <= analysis.prepared.problem.n <= _QUICK_ROWS:
        return None
    parts = omissions(analysis.prepared)
    residuals = analysis.penalty.leave_one_out(parts.least_squares, np.array([analysis.fit.lam]))
    return float(parts.sizes / parts.sizes.sum() @ parts.mean_errors(residuals)[:, 0])
