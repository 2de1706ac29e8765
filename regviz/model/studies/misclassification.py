"""The 0/1 error, where y has two values."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.arrays import Array, Indices
from regviz.model.jobs import Report
from regviz.model.prepared import PreparedProblem

_SCORES_A_CHUNK = 100_000  # few enough to stay in the processor's cache
_ROWS_A_CHUNK = 5000  # at most, between two reports
_QUICK_INPUTS = 5000  # rows × inputs; so many are counted within a frame


class Mistakes(NamedTuple):
    """For each row of weights, the share of the points that lie on the wrong side of its boundary."""

    train: Array
    outside: Array | None  # of the held-out or fresh points


@dataclass(frozen=True)
class Misclassification:
    """The job of counting the mistakes of several hypotheses."""

    prepared: PreparedProblem
    weights: bytes  # rows × size

    def run(self, report: Report) -> Mistakes:
        prepared, sample = self.prepared, self.prepared.sample
        weights = np.frombuffer(self.weights).reshape(-1, prepared.problem.size)
        boundary = float(prepared.scores_at(np.array(0.5)))
        step = min(_SCORES_A_CHUNK // len(weights), _ROWS_A_CHUNK)

        def count(Z: Array, labels: Array) -> Array:
            groups = np.array_split(weights, len(weights) * len(Z) // _SCORES_A_CHUNK + 1)
            wrong = (row for group in groups for row in (group @ Z.T >= boundary) != (labels > 0))
            return np.array([np.count_nonzero(row) for row in wrong])  # quicker than along an axis

        def share_of(rows: Indices) -> Array:
            wrong = np.zeros(len(weights))
            for start in range(0, len(rows), step):
                report(start / len(sample.base))
                chunk = rows[start : start + step]
                wrong += count(prepared.basis.features(sample.x[chunk]), sample.labels[chunk])
            return wrong / len(rows)

        problem = prepared.problem  # unless it is reduced, it has every training row's features
        train = share_of(sample.train) if prepared.loss.is_quadratic else count(problem.Z, problem.y) / problem.n
        if prepared.fresh is not None:
            return Mistakes(train, count(*prepared.fresh) / len(prepared.fresh[1]))
        return Mistakes(train, share_of(sample.test) if len(sample.test) else None)


def mistakes(analysis: Analysis, weights: Array) -> Mistakes:
    """Return the 0/1 errors of each row of weights. A large table's are counted in the background."""
    job = Misclassification(analysis.prepared, weights.tobytes())
    if analysis.sample.x.size > _QUICK_INPUTS and (analysis.loss.is_quadratic or weights.ndim > 1):
        return analysis.worker.progress(job, wait=False).result
    return analysis.quick_or_slow(job, is_slow=False).result


def misclassified(analysis: Analysis) -> tuple[float, float | None] | None:
    """Return the fit's 0/1 error in and out of sample, or None unless the points are of two classes."""
    if not analysis.scene.has_classes:
        return None
    train, outside = mistakes(analysis, analysis.fit.w)
    return float(train[0]), None if outside is None else float(outside[0])
