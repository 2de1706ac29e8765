"""Gradient descent on E_aug, with a constant learning rate η.

Under L2 a step is weight decay and then a gradient step. Under any other penalty it is a proximal gradient step (ISTA,
for L1). With L2 and the squared error the iterates have a closed form in the Hessian's eigenvectors.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.model.arrays import HUGE, Array, Indices
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report
from regviz.model.losses.margin_problem import MarginProblem
from regviz.model.scene.settings import MAX_STEPS

LARGEST_LAMBDA = 1e200  # stands in for an infinite λ, which would make NaN of a weight or a factor that is 0
_CONVERGED = 1e-16  # a step that is a smaller share of the weights is lost in rounding
_EXPLODED = 1e100  # a run ends once it has grown by this factor
_BLOCK = 100  # steps between two looks at whether a run has ended
_CELLS_A_CHUNK = 100_000  # steps × weights, of the closed form at once
_CELLS_A_BLOCK = 5_000_000  # steps × rows × weights: a tall table reports more often


@dataclass(frozen=True)
class Rule:
    """The update rule, which says how one step is taken."""

    problem: LossProblem
    penalty: Penalty
    lam: float
    rate: float

    @cached_property
    def decays(self) -> bool:
        """Return whether the penalty's part of a step comes first, as weight decay."""
        return self.penalty.is_quadratic or self.lam == 0

    @property
    def is_linear(self) -> bool:
        return self.decays and self.problem.loss.is_quadratic

    @cached_property
    def penalty_step(self) -> float:
        """Return ηλ/N, the step size that applies to Ω."""
        return self.rate * min(self.lam, LARGEST_LAMBDA) / self.problem.n

    @cached_property
    def _decay(self) -> Array:
        return 1 - 2 * self.penalty_step * self.problem.gamma

    @cached_property
    def _gradient_step(self) -> Callable[[Array], Array]:
        """Return the function from one w to −η∇E_in(w).

        What can be is multiplied out beforehand, since most of a step's time goes on calling numpy.
        """
        problem, rate = self.problem, self.rate
        if problem.loss.is_quadratic:
            Z, y = problem.Z, problem.y
            scaled = Z.T * (2 * rate / problem.n)
            return lambda w: scaled.dot(y - Z.dot(w))
        if isinstance(problem, MarginProblem):
            signed, derivatives = problem.signed, problem.loss.derivatives
            scaled = signed.T * (rate / problem.n)
            return lambda w: scaled.dot(derivatives(signed.dot(w))[0])
        return lambda w: rate * problem.descent(w)

    def step(self, w: Array) -> tuple[Array, Array]:
        """Return the weights after the first part of a step from w, and after all of it."""
        if self.decays:
            decayed = self._decay * w
            return decayed, decayed + self._gradient_step(w)
        moved = w + self._gradient_step(w)
        return moved, self.penalty.joint_proximal(moved, self.penalty_step, self.problem.gamma)

    @property
    def hessian_root(self) -> Array:
        """Return the A, of shape (rows + weights, weights), for which 2·AᵀA/N is the Hessian or a bound on it.

        The Hessian is that of the smooth part of the objective.
        """
        roots = np.sqrt(min(self.lam, LARGEST_LAMBDA) * self.decays * self.problem.gamma)
        return np.vstack([self.problem.Z * math.sqrt(self.problem.loss.max_curvature / 2), np.diag(roots)])

    @cached_property
    def rate_limit(self) -> float:
        """Return the learning rate below which descent converges. For L2 with γ = 1 it is N/(s²_max + λ).

        Under the logistic loss that becomes N/(s²_max/8 + λ). s is a singular value of Z.
        """
        spectral_norm = float(np.linalg.norm(self.hessian_root, 2))
        return min(self.problem.n / spectral_norm / spectral_norm, HUGE) if spectral_norm else 1.0


class Run(ABC):
    """The iterates from one start."""

    last: int  # the last step that is known
    diverges: bool

    @abstractmethod
    def at(self, steps: Indices) -> Array:
        """Return the iterates, of shape (steps, weights). Steps beyond `last` give the last."""

    @abstractmethod
    def up_to(self, step: int) -> Array:
        """Return `at` for every step from 0 to this one, in little more memory than the result takes."""


class LinearRun(Run):
    """Where a step is linear in w, each eigenvector of the Hessian closes a fixed share of its gap at every step."""

    def __init__(self, rule: Rule, start: Array) -> None:
        problem = rule.problem
        self._start = start
        _, singular_values, self._directions = np.linalg.svd(rule.hessian_root, full_matrices=False)
        self._shares = 2 * rule.rate / problem.n * singular_values * singular_values  # η times each eigenvalue
        first_step = rule.rate * problem.descent(start) - 2 * rule.penalty_step * problem.gamma * start
        self._first = self._directions @ first_step
        growth = float(self._shares.max()) - 1
        self.diverges = growth > 1 and bool(self._first.any())
        self.last = min(int(math.log(_EXPLODED) / math.log(growth)), MAX_STEPS) if growth > 1 else MAX_STEPS

    @np.errstate(all="ignore")
    def at(self, steps: Indices) -> Array:
        counts, shares = np.minimum(steps, self.last)[:, None], self._shares
        lengths = np.where(shares > 0, gap_closed(shares, counts) / shares, counts)  # in units of the first step
        return self._start + np.where(counts > 0, lengths * self._first, 0.0) @ self._directions

    def up_to(self, step: int) -> Array:
        rows, steps = np.empty((step + 1, len(self._start))), np.arange(step + 1)
        for chunk in np.array_split(steps, rows.size // _CELLS_A_CHUNK + 1):
            rows[chunk] = self.at(chunk)
        return rows


@np.errstate(all="ignore")
def gap_closed(shares: Array, steps: Indices | int) -> Array:
    """Return 1 − (1 − share)^t, broadcast over shares and steps t, without losing a tiny share to rounding."""
    return np.where(shares < 0.5, -np.expm1(steps * np.log1p(-shares)), 1 - (1 - shares) ** steps)


class SteppedRun(Run):
    """Iterates that were computed one by one, with a row for each step."""

    def __init__(self, rows: Array, taken: int, is_settled: bool, diverges: bool) -> None:
        """`rows` has room for all the steps that were asked for, and is filled up to the number `taken`."""
        self._rows, self._taken, self.diverges = rows, taken, diverges
        self.last = MAX_STEPS if is_settled else taken

    def at(self, steps: Indices) -> Array:
        return self._rows[np.minimum(steps, self._taken)]

    def up_to(self, step: int) -> Array:
        """The step must be among those that were asked for."""
        self._rows[self._taken + 1 : step + 1] = self._rows[self._taken]
        return self._rows[: step + 1]


@dataclass(frozen=True)
class Stepping:
    """The job of taking the steps one by one. It ends early where the weights stop changing, or explode."""

    rule: Rule
    start: tuple[float, ...]
    steps: int

    @np.errstate(all="ignore")
    def run(self, report: Report) -> Run:
        step, problem = self.rule.step, self.rule.problem
        rows = np.empty((self.steps + 1, len(self.start)))
        rows[0] = w = np.array(self.start)
        first_length = math.dist(step(w)[1], w)
        longest = min(_EXPLODED * first_length, HUGE)
        stride = max(min(_BLOCK, _CELLS_A_BLOCK // problem.Z.size), 1)
        for done in range(0, self.steps, stride):
            report(done / self.steps)
            block = rows[done : done + stride + 1]
            for row in range(1, len(block)):
                block[row] = w = step(w)[1]
            lengths = np.abs(np.diff(block, axis=0)).max(axis=1)
            is_settled = lengths <= _CONVERGED * np.abs(block[:-1]).max(axis=1)
            has_ended = is_settled | ~(lengths <= longest)  # a NaN ends it too
            if has_ended.any():
                last = int(has_ended.argmax())
                settles = bool(is_settled[last])
                return SteppedRun(rows, done + last + settles, is_settled=settles, diverges=not settles)
        # Below the limit no step is longer than the one before. Only least squares has no bound on its gradient.
        is_unstable = problem.loss.is_quadratic and self.rule.rate > self.rule.rate_limit
        has_grown = self.steps > 0 and math.dist(*rows[-2:]) > first_length
        return SteppedRun(rows, self.steps, is_settled=False, diverges=is_unstable and has_grown)
