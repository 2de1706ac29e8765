"""Gradient descent on E_aug. L2 decays the weights as it steps; any other penalty steps and then shrinks them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regviz.model.arrays import Array, Indices
from regviz.model.fitting.loss import LossProblem
from regviz.model.fitting.penalty import Penalty
from regviz.model.jobs import Report
from regviz.model.losses.margin_problem import MarginProblem
from regviz.model.scene.settings import MAX_STEPS

_EXPLODED = 1e100  # a run ends once it has grown by this factor
_BLOCK = 100  # steps between two looks at whether a run has ended
_CELLS_A_BLOCK = 5_000_000  # steps × rows × weights: a tall table reports more often


@dataclass(frozen=True)
class Rule:
    """How one step is taken."""

    problem: LossProblem
    penalty: Penalty
    lam: float
    rate: float

    @cached_property
    def decays(self) -> bool:
        """Whether the penalty's part of a step comes first, as weight decay."""
        return self.penalty.is_quadratic or self.lam == 0

    @property
    def is_linear(self) -> bool:
        return self.decays and self.problem.loss.is_quadratic

    @cached_property
    def price(self) -> float:
        return self.rate * min(self.lam, 1e200) / self.problem.n

    @cached_property
    def _decay(self) -> Array:
        return 1 - 2 * self.price * self.problem.gamma

    @cached_property
    def _move(self) -> Callable[[Array], Array]:
        """−η∇E_in at one w. What can be is multiplied out beforehand, as a step's time goes on calling numpy."""
        problem, rate = self.problem, self.rate
        if problem.loss.is_quadratic:
            Z, y, gain = problem.Z, problem.y, problem.Z.T * (2 * rate / problem.n)
            return lambda w: gain.dot(y - Z.dot(w))
        if isinstance(problem, MarginProblem):
            signed, gain, derivatives = problem.signed, problem.signed.T * (rate / problem.n), problem.loss.derivatives
            return lambda w: gain.dot(derivatives(signed.dot(w))[0])
        return lambda w: rate * problem.descent(w)

    def step(self, w: Array) -> tuple[Array, Array]:
        """Where its first part leads, and where it ends."""
        if self.decays:
            return (decayed := self._decay * w), decayed + self._move(w)
        return (moved := w + self._move(w)), self.penalty.joint_proximal(moved, self.price, self.problem.gamma)

    @property
    def stacked(self) -> Array:
        """The A for which 2·AᵀA/N is the Hessian of what a step descends, or a bound on it."""
        roots = np.sqrt(min(self.lam, 1e200) * self.decays * self.problem.gamma)
        return np.vstack([self.problem.Z * math.sqrt(self.problem.loss.max_curvature / 2), np.diag(roots)])

    @cached_property
    def rate_limit(self) -> float:
        """Any smaller rate converges. For L2 with γ = 1 it is N/(s²_max + λ)."""
        steepest = float(np.linalg.norm(self.stacked, 2))
        return min(self.problem.n / steepest / steepest, 1e300) if steepest else 1.0


class Run(ABC):
    """The iterates from one start."""

    last: int  # the last step that is known
    diverges: bool

    @abstractmethod
    def at(self, steps: Indices) -> Array:
        """One row of weights for each step. Steps beyond `last` give the last."""


class LinearRun(Run):
    """Where a step is linear in w, each eigenvector of the Hessian closes a fixed share of its gap at every step."""

    def __init__(self, rule: Rule, start: Array) -> None:
        problem, self._start = rule.problem, start
        _, values, self._directions = np.linalg.svd(rule.stacked, full_matrices=False)
        self._shares = 2 * rule.rate / problem.n * values * values
        self._first = self._directions @ (rule.rate * problem.descent(start) - 2 * rule.price * problem.gamma * start)
        growth = float(self._shares.max()) - 1
        self.diverges = growth > 1 and bool(self._first.any())
        self.last = min(int(math.log(_EXPLODED) / math.log(growth)), MAX_STEPS) if growth > 1 else MAX_STEPS

    @np.errstate(all="ignore")
    def at(self, steps: Indices) -> Array:
        counts, shares = np.minimum(steps, self.last)[:, None], self._shares
        lengths = np.where(shares > 0, gap_closed(shares, counts) / shares, counts)  # in units of the first step
        return self._start + np.where(counts > 0, lengths * self._first, 0.0) @ self._directions


@np.errstate(all="ignore")
def gap_closed(shares: Array, steps: Indices | int) -> Array:
    """1 − (1 − share)^t, without losing a tiny share to rounding."""
    return np.where(shares < 0.5, -np.expm1(steps * np.log1p(-shares)), 1 - (1 - shares) ** steps)


class SteppedRun(Run):
    def __init__(self, rows: Array, is_settled: bool, diverges: bool) -> None:
        self._rows, self.diverges = rows, diverges
        self.last = MAX_STEPS if is_settled else len(rows) - 1

    def at(self, steps: Indices) -> Array:
        return self._rows[np.minimum(steps, len(self._rows) - 1)]


@dataclass(frozen=True)
class Stepping:
    """The job of taking the steps one by one. It ends early where the weights stop changing, or explode."""

    rule: Rule
    start: tuple[float, ...]
    steps: int

    @np.errstate(all="ignore")
    def run(self, report: Report) -> Run:
        rows = np.empty((self.steps + 1, len(self.start)))
        rows[0] = w = np.array(self.start)
        step, first = self.rule.step, math.dist(self.rule.step(w)[1], w)
        stride = max(min(_BLOCK, _CELLS_A_BLOCK // self.rule.problem.Z.size), 1)
        for done in range(0, self.steps, stride):
            report(done / self.steps)
            block = rows[done : done + stride + 1]
            for row in range(1, len(block)):
                block[row] = w = step(w)[1]
            lengths, sizes = (np.abs(each).max(axis=1) for each in (block[1:] - block[:-1], block[:-1]))
            is_settled = lengths <= 1e-16 * sizes
            if (has_ended := is_settled | ~(lengths <= min(_EXPLODED * first, 1e300))).any():
                settles = bool(is_settled[last := int(has_ended.argmax())])
                return SteppedRun(rows[: done + last + 1 + settles], is_settled=settles, diverges=not settles)
        # Below the limit no step is longer than the one before. Only least squares has no bound on its gradient.
        is_unstable = self.rule.problem.loss.is_quadratic and self.rule.rate > self.rule.rate_limit
        return SteppedRun(
            rows, is_settled=False, diverges=is_unstable and self.steps > 0 and math.dist(*rows[-2:]) > first
        )
