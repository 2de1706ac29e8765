"""Gradient descent on E_aug. L2 decays the weights as it steps; any other penalty steps and then shrinks them."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from regviz.model.arrays import Array, Indices
from regviz.model.jobs import Report
from regviz.model.losses.base import LossProblem
from regviz.model.penalties.base import Penalty
from regviz.model.scene.settings import MAX_STEPS

_EXPLODED = 1e100  # a run ends once it has grown by this factor


@dataclass(frozen=True)
class Rule:
    """How one step is taken."""

    problem: LossProblem
    penalty: Penalty
    lam: float
    rate: float

    @property
    def decays(self) -> bool:
        """Whether the penalty's part of a step comes first, as weight decay."""
        return self.penalty.is_quadratic or self.lam == 0

    @property
    def is_linear(self) -> bool:
        return self.decays and self.problem.loss.is_quadratic

    @property
    def price(self) -> float:
        return self.rate * min(self.lam, 1e200) / self.problem.n

    def step(self, w: Array) -> tuple[Array, Array]:
        """Where its first part leads, and where it ends."""
        move = self.rate * self.problem.descent(w)
        if self.decays:
            decayed = (1 - 2 * self.price * self.problem.gamma) * w
            return decayed, decayed + move
        return w + move, self.penalty.joint_proximal(w + move, self.price, self.problem.gamma)

    @property
    def stacked(self) -> Array:
        """The A for which 2·AᵀA/N is the Hessian of what a step descends, or a bound on it."""
        roots = np.sqrt(min(self.lam, 1e200) * self.decays * self.problem.gamma)
        return np.vstack([self.problem.Z * math.sqrt(self.problem.loss.greatest_bend / 2), np.diag(roots)])

    @property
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
        first = length = math.dist(self.rule.step(w)[1], w)
        for count in range(self.steps):
            rows[count + 1] = following = self.rule.step(w)[1]
            length = math.dist(following.tolist(), w.tolist())
            if length <= 1e-16 * math.hypot(*w.tolist()):
                return SteppedRun(rows[: count + 2], is_settled=True, diverges=False)
            if not length <= min(_EXPLODED * first, 1e300):
                return SteppedRun(rows[: count + 1], is_settled=False, diverges=True)
            if count % 32 == 0:
                report(count / self.steps)
            w = following
        # Below the limit no step is longer than the one before. Only least squares has no bound on its gradient.
        is_unstable = self.rule.problem.loss.is_quadratic and self.rule.rate > self.rule.rate_limit
        return SteppedRun(rows, is_settled=False, diverges=is_unstable and length > first)
