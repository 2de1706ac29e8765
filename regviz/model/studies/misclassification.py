"""The 0/1 error, where y has two values."""

from dataclasses import dataclass

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.jobs import Report, ignore_progress
from regviz.model.prepared import PreparedProblem


@dataclass(frozen=True)
class Misclassification:
    """The share of training rows, and of held-out or fresh ones, that lie on the wrong side of the boundary."""

    prepared: PreparedProblem
    w: tuple[float, ...]

    def run(self, report: Report) -> tuple[float, float | None]:
        prepared, sample, step = self.prepared, self.prepared.sample, 5000
        w, boundary = np.array(self.w), float(prepared.scores_at(np.array(0.5)))
        if not prepared.loss.is_quadratic and not len(sample.test):  # the problem has every row's features
            wrong = (prepared.problem.Z @ w >= boundary) != (sample.labels > 0)
        else:
            wrong = np.empty(len(sample.base), bool)
            for start in range(0, len(wrong), step):
                report(start / len(wrong))
                rows = slice(start, start + step)
                wrong[rows] = (prepared.basis.features(sample.x[rows]) @ w >= boundary) != (sample.labels[rows] > 0)
        outside = wrong[sample.test]
        if prepared.fresh is not None:
            Z, y = prepared.fresh
            outside = (Z @ w >= boundary) != (y > 0)
        return float(wrong[sample.train].mean()), float(outside.mean()) if len(outside) else None


def misclassified(analysis: Analysis) -> tuple[float, float | None] | None:
    """None unless the points are of two classes."""
    if not analysis.scene.has_classes:
        return None
    job = Misclassification(analysis.prepared, tuple(analysis.fit.w.tolist()))
    if analysis.sample.x.size > 5000 and analysis.loss.is_quadratic:
        return analysis.worker.progress(job, wait=False).result
    return job.run(ignore_progress)
