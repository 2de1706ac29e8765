"""The 0/1 error, where y is ±1."""

from dataclasses import dataclass

import numpy as np

from regviz.model.analysis import Analysis
from regviz.model.jobs import Report, ignore_progress
from regviz.model.prepared import PreparedProblem


@dataclass(frozen=True)
class Misclassification:
    """The share of training rows, and of held-out rows, where the prediction's sign is not y."""

    prepared: PreparedProblem
    w: tuple[float, ...]

    def run(self, report: Report) -> tuple[float, float | None]:
        sample, step = self.prepared.sample, 5000
        wrong = np.empty(len(sample.base), bool)
        for start in range(0, len(wrong), step):
            report(start / len(wrong))
            rows = slice(start, start + step)
            wrong[rows] = (self.prepared.basis.features(sample.x[rows]) @ self.w >= 0) != (sample.base[rows] > 0)
        return float(wrong[sample.train].mean()), float(wrong[sample.test].mean()) if len(sample.test) else None


def misclassified(analysis: Analysis) -> tuple[float, float | None] | None:
    """None unless y is ±1."""
    if not (analysis.scene.imported and analysis.sample.is_binary):
        return None
    job = Misclassification(analysis.prepared, tuple(analysis.fit.w.tolist()))
    if analysis.sample.x.size > 5000:
        return analysis.worker.progress(job, wait=False).result
    return job.run(ignore_progress)
