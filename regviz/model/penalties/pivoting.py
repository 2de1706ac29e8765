"""L1 and the elastic net at many λ at once, or with each row left out, where the columns are well conditioned.

Given its signs and zeros, a solution is one linear solve. Guesses at the signs are mended until the optimality
conditions hold. What does not get there, or would lose too many digits in XᵀX, is NaN, and is left to the QR solvers.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from regviz.model.arrays import EPS, Array, Indices
from regviz.model.jobs import Report
from regviz.model.losses.squared.linalg import binary_unit
from regviz.model.losses.squared.problem import Problem

_WORST_CONDITION = 1e8  # of XᵀX + αI, so at least about eight digits are left
_GUESSING_STEPS = 16
_BOLD_ROUNDS, _ROUNDS = 4, 40
_SLACK = 4 * EPS  # the rounding of a pull
_LEAST_SPARE = 1e-4  # 1 − a row's leverage; its residual is divided by this
_CELLS_A_CHUNK = 30_000  # few enough to stay in the processor's cache


class Pivoting:
    """Minimises ‖Xv − b‖² + α‖v‖² + 2Σ bound_q·|v_q|, where v is √γ·w in units that keep X and b near 1.

    The pulls Xᵀ(b − Xv) − αv are ±bound where v is not zero, and within the bounds elsewhere.
    """

    def __init__(self, problem: Problem, l1_share: float) -> None:
        self._problem, self._share, self._roots = problem, l1_share, np.sqrt(problem.factors)
        self._unit = binary_unit(float((problem.norms / self._roots).max(initial=0.0)))
        self._y_unit = binary_unit(problem.y_norm)
        self._X, self._b = problem.columns / self._roots / self._unit, problem.target / self._y_unit
        self._gram, self._first_pulls = self._X.T @ self._X, self._b @ self._X
        values, self._directions = np.linalg.eigh(self._gram)
        self._values = values.clip(min=0)
        is_trusted = problem.floor(0.0) == 0 and len(values) > 0
        self._least, self._most = self._values[[0, -1]] if is_trusted else (np.nan, np.nan)

    def _strengths(self, lambdas: Array) -> tuple[Array, Array]:
        """α as a column, and a row of bounds for each λ. α is NaN where XᵀX + αI is ill conditioned."""
        scaled = lambdas[:, None] / self._unit
        alphas = scaled * (1 - self._share) / self._unit
        # The columns were about 1 long before the free weights took their part, and their rounding is relative to that.
        alphas[~(np.maximum(self._most, 1.0) + alphas < _WORST_CONDITION * (self._least + alphas))] = np.nan
        return alphas, scaled / self._y_unit * (self._share / 2) * self._roots

    @np.errstate(all="ignore")
    def weights(self, lambdas: Array) -> Array:
        """A row of penalized weights for each λ."""
        return self._solutions(*self._strengths(lambdas)) * (self._y_unit / self._unit) / self._roots

    def _solutions(self, alphas: Array, bounds: Array) -> Array:
        v = np.full(bounds.shape, np.nan)
        is_empty = (np.abs(self._first_pulls) * (1 - 1e-13) <= bounds).all(axis=1)
        v[is_empty] = 0.0
        rows = np.flatnonzero(~is_empty & np.isfinite(alphas[:, 0]))
        signs, v[rows] = self._without_zeros(alphas[rows], bounds[rows])
        is_wrong = v[rows] * signs <= 1e-13 * np.abs(v[rows]).max(axis=1, keepdims=True, initial=0.0)
        is_open = (is_wrong & (bounds[rows] > 0)).any(axis=1)
        rows, start = rows[is_open], np.where(is_wrong, 0.0, v[rows])[is_open]
        if len(rows):
            alphas, bounds = alphas[rows], bounds[rows]

            def solve(which: Indices, signs: Array) -> tuple[Array, Array, Array]:
                found = self._with_signs(signs, alphas[which, 0], bounds[which])
                return found, found, self._first_pulls - found @ self._gram

            v[rows] = _mended(np.sign(self._guesses(start, alphas, bounds)), bounds, solve)
        return v

    def _without_zeros(self, alphas: Array, bounds: Array) -> tuple[Array, Array]:
        """L2's signs, and the solutions if they hold. One factorisation serves every λ."""

        def solve(pulls: Array) -> Array:
            return pulls @ self._directions / (self._values + alphas) @ self._directions.T

        signs = np.sign(solve(self._first_pulls))
        v = solve(self._first_pulls - bounds * signs)
        return signs, v + solve((self._b - v @ self._X.T) @ self._X - alphas * v - bounds * signs)

    def _guesses(self, v: Array, alphas: Array, bounds: Array) -> Array:
        """A few accelerated proximal steps find most of the signs, for less than one round of solving costs."""
        rate = 1 / self._most
        root = np.sqrt((self._least + alphas) / (self._most + alphas)).clip(min=0.1)
        momentum, shrink, high = (1 - root) / (1 + root), 1 / (1 + rate * alphas), rate * bounds
        step, push, low, ahead = np.eye(len(self._gram)) - rate * self._gram, rate * self._first_pulls, -high, v
        for _ in range(_GUESSING_STEPS):
            moved = ahead @ step + push
            last, v = v, (moved - np.minimum(np.maximum(moved, low), high)) * shrink
            ahead = v + momentum * (v - last)
        return v

    def _with_signs(self, signs: Array, alphas: Array, bounds: Array) -> Array:
        v, sides = np.zeros(signs.shape), self._first_pulls - bounds * signs
        for row, is_active, side, alpha in zip(v, signs != 0, sides, alphas.tolist(), strict=True):
            active = is_active.nonzero()[0]
            if len(active):
                row[active] = lapack.dposv(self._system(active, alpha), side[active], 1, 1, 1)[1]
        return v

    def _system(self, active: Indices, alpha: float) -> Array:
        system = self._gram.take(active, 0).take(active, 1)
        if alpha:
            system.ravel()[:: len(active) + 1] += alpha
        return system.T  # the same matrix, in the order that LAPACK need not copy

    @np.errstate(all="ignore")
    def left_out(self, lambdas: Array, report: Report) -> Array:
        """The residual of each row (down) left out at each λ (across). The problem must have all its rows."""
        alphas, bounds = self._strengths(lambdas)
        X, free = self._X, self._problem.free.left
        spare, step = 1 - np.vecdot(free, free), _CELLS_A_CHUNK // max(X.shape[1], 1) + 1
        residuals = np.full((len(lambdas), len(X)), np.nan)
        for index, v in enumerate(self._solutions(alphas, bounds)):
            alpha = float(alphas[index, 0])
            if np.isfinite(v).all() and np.isfinite(alpha):
                misses = self._b - X @ v
                nearby = _Nearby(self._system(np.arange(len(v)), alpha), v, misses @ X, bounds[index])
                for start in range(0, len(X), step):
                    report(index / len(lambdas))
                    rows = slice(start, start + step)
                    residuals[index, rows] = nearby.left_out(X[rows], misses[rows], spare[rows])
        return residuals.T * self._y_unit


class _Nearby:
    """How one solution answers small changes.

    Each weight has a given and an outcome: its pull and its value if it is active, and the reverse if it is zero.
    The outcomes are linear in the givens, so other signs need a system only as large as the number that differ.
    Leaving a row out is the same as lowering its y until it has no residual, and that amount is its left-out residual.
    """

    def __init__(self, system: Array, v: Array, pulls: Array, bounds: Array) -> None:
        self._signs, self._bounds, self._is_active = np.sign(v), bounds, v != 0
        self._outcomes = np.where(self._is_active, v, pulls)
        active, idle = np.flatnonzero(v), np.flatnonzero(v == 0)
        inverse = np.linalg.inv(system[np.ix_(active, active)])
        follow = inverse @ system[np.ix_(active, idle)]
        # A row of features, times `_by_row`, is how the outcomes rise with that row's y.
        self._by_row = np.eye(len(v))
        self._by_row[np.ix_(active, active)], self._by_row[np.ix_(active, idle)] = inverse, -follow
        self._by_given = -self._by_row
        self._by_given[np.ix_(idle, active)] = -follow.T
        self._by_given[np.ix_(idle, idle)] = system[np.ix_(idle, active)] @ follow - system[np.ix_(idle, idle)]
        is_held = self._is_active & (bounds > 0)
        reach = np.where(self._is_active, np.inf, bounds + _SLACK)
        self._low, self._high = np.where(is_held & (v > 0), 0.0, -reach), np.where(is_held & (v < 0), 0.0, reach)

    def left_out(self, X: Array, misses: Array, spare: Array) -> Array:
        """For these rows of features, with their residuals, and 1 − their leverages under the free weights alone."""
        rates = X @ self._by_row
        spare = spare - (rates * X) @ self._is_active.astype(float)
        residuals = np.where(spare > _LEAST_SPARE, misses / spare, np.nan)
        outcomes = self._outcomes - residuals[:, None] * rates
        is_off = (outcomes < self._low) | (outcomes > self._high)
        rows = np.flatnonzero(is_off.any(axis=1))
        if len(rows):
            signs = np.where(is_off[rows], np.sign(outcomes[rows]) * ~self._is_active, self._signs)
            residuals[rows] += self._corrections(signs, outcomes[rows], rates[rows], spare[rows])
        return residuals

    def _corrections(self, signs: Array, outcomes: Array, rates: Array, spare: Array) -> Array:
        """To the left-out residuals of rows whose signs change."""
        is_active, bounds = self._is_active, self._bounds
        levers = rates * np.where(is_active, 1.0, -1.0) / spare[:, None]  # how each given moves the left-out residual

        def solve(which: Indices, signs: Array) -> tuple[Array, Array, Array]:
            start, rate, lever, is_differing = outcomes[which], rates[which], levers[which], signs != self._signs
            counts, changes = is_differing.sum(axis=1), np.zeros(signs.shape)
            for count in np.unique(counts[counts > 0]).tolist():
                rows = np.flatnonzero(counts == count)[:, None]
                at = is_differing[rows[:, 0]].nonzero()[1].reshape(-1, count)
                system = self._by_given[at[:, None], at[..., None]] - rate[rows, at, None] * lever[rows, at][:, None]
                wanted = signs[rows, at] * bounds[at]
                is_flipped = is_active[at] & (wanted != 0)  # its pull is known: it goes to the other bound
                system = np.where(is_flipped[..., None], np.eye(count), system)
                sides = np.where(is_flipped, 2 * wanted, wanted - start[rows, at])
                changes[rows, at] = np.linalg.solve(system, sides[..., None])[..., 0]
            shift = np.vecdot(changes, lever)[:, None]
            moved = start + changes @ self._by_given - shift * rate
            return shift, np.where(is_active, moved, changes), np.where(is_active, self._signs * bounds + changes, moved)

        try:
            return _mended(signs, np.broadcast_to(bounds, signs.shape), solve)[:, 0]
        except np.linalg.LinAlgError:  # without some row the columns are dependent
            return np.full(len(signs), np.nan)


def _mended(signs: Array, bounds: Array, solve: Callable[[Indices, Array], tuple[Array, Array, Array]]) -> Array:
    """The results at the optimal signs. `solve(rows, their signs)` gives rows of results, of weights and of pulls.

    At first every wrong sign is changed at once. That can cycle, so later a round either drops weights or adds one.
    """
    rows, results = np.arange(len(signs)), None
    for round_ in range(_ROUNDS):
        found, v, pulls = solve(rows, signs)
        if results is None:
            results = np.full(found.shape, np.nan)
        is_zero, excess = signs == 0, np.abs(pulls) - bounds
        is_leaving, is_joining = ~((v * signs > 0) | is_zero), (excess > _SLACK) & is_zero
        is_open = (is_leaving | is_joining).any(axis=1)
        results[rows[~is_open]] = found[~is_open]
        if not is_open.any():
            break
        if round_ >= _BOLD_ROUNDS:
            is_joining &= excess == np.where(is_zero, excess, 0.0).max(axis=1, keepdims=True)
            is_joining &= ~is_leaving.any(axis=1, keepdims=True)
        rows, bounds, signs = rows[is_open], bounds[is_open], signs[is_open]
        signs = np.where(is_joining[is_open], np.sign(pulls[is_open]), signs * ~is_leaving[is_open])
    assert results is not None
    return results
