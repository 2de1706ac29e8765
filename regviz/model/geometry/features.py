"""A cache key for work that depends on a problem's features alone, and so outlasts a drag of the noise."""

from dataclasses import dataclass, field
from typing import Self

from regviz.model.fitting.least_squares import Problem


@dataclass(frozen=True)
class Features:
    """Equal for problems that differ only in their outputs. QR has reduced them to a few rows, so this is cheap."""

    problem: Problem = field(compare=False)
    contents: tuple[bytes, bytes, int]

    @classmethod
    def of(cls, problem: Problem) -> Self:
        return cls(problem, (problem.Z.tobytes(), problem.gamma.tobytes(), problem.n))
