"""Gaussian bumps, spread evenly over the inputs."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from regviz.language import later, tr
from regviz.model.arrays import Array, Span
from regviz.model.bases.family import Family


@dataclass(frozen=True, kw_only=True)
class GaussianBumps(Family):
    """Order q ≥ 1 is exp(−(x − μ_q)²/2s²). The centres μ run from end to end of `span`, and s is their spacing."""

    count: int | None = None  # of bumps, kept or not; None: the highest term
    span: Span = (-1.0, 1.0)

    title, symbol, degree_label, is_nested = later("Gaussian"), "g_{%s}", later("Bumps $Q$"), False

    @property
    def degree(self) -> int:
        return self.terms[-1] if self.count is None else self.count

    def spread_over(self, span: Span, degree: int) -> Self:
        return replace(self, span=span, count=degree)

    def _centres_and_width(self) -> tuple[Array, float]:
        low, high = self.span
        if self.degree < 2:  # a single bump sits in the middle
            return np.full(self.degree, (low + high) / 2), (high - low) / 2 or 1.0
        return np.linspace(low, high, self.degree), (high - low) / (self.degree - 1) or 1.0

    def columns(self, x: Array) -> Array:
        centres, width = self._centres_and_width()
        return np.column_stack([np.ones(len(x)), np.exp(-0.5 * ((x[:, None] - centres) / width) ** 2)])

    def has_infinite_variance(self, n: int) -> bool:
        """An odd number of bumps is flatter at the middle, by symmetry.

        All N inputs fall within ε of it with probability ε^N, and the variance is then ε^(−2·size).
        """
        if self.is_complete and self.degree % 2:
            return 2 <= n <= 2 * self.size
        return super().has_infinite_variance(n)

    def summary(self) -> str:
        if not self.is_complete:
            return tr("terms {terms} of $Q$ = {count} bumps", terms=", ".join(map(str, self.terms)), count=self.degree)
        return tr("$Q$ = 1 bump") if self.degree == 1 else tr("$Q$ = {count} bumps", count=self.degree)

    def python_lines(self, scaled: str) -> list[str]:
        centres, width = self._centres_and_width()
        first, last = centres[[0, -1]].tolist() if self.degree else self.span
        kept = "" if self.is_complete else f"[:, {list(self.terms)}]"
        return [
            f"centres, width = np.linspace({first!r}, {last!r}, {self.degree}), {width!r}",
            f"bumps = np.exp(-0.5 * (np.subtract.outer({scaled}, centres) / width) ** 2)",
            f"Z = np.column_stack([np.ones(len(x)), bumps]){kept}",
        ]
